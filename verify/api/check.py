"""`verify check`: find out which format it has been given, and give the verdict."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from verify.api.checking import Words
from verify.api.results import Result
from verify.base.errors import InputError, Rejected, at, brief, require
from verify.base.options import Option
from verify.base.texts import text_of
from verify.base.threads import turn
from verify.kernel.certificate import IN_A_TABLE, MANIFEST, opened, parse_json


class Verdict(Result):
    """`valid`, and `reason` if it is not. Otherwise `problem`, `claim` and `trusted`, in words.

    That of a table also has the number of `cells`, and those that are `unproved`, each with its `vary` and `standing`.
    """

    view = "verdict.verdict"

    def __bool__(self) -> bool:
        return bool(self.valid)


def _judged(confirm: Callable[[], Words]) -> dict[str, object]:
    try:
        return {"valid": True, "reason": None, **confirm()}
    except (Rejected, InputError) as error:
        reason = str(error)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        reason = f"it is malformed ({type(error).__name__}: {brief(error, 200)})"
    return {"valid": False, "reason": reason, "problem": None, "claim": None, "trusted": []}


def _confirm(document: object, rule: object = None) -> Words:
    """Only the checker of this one format is loaded."""
    certificate = opened(document)
    match certificate.name:
        case "eqverify/stable" | "eqverify/comparison":
            from verify.api.checking import stable

            return stable.confirm(certificate, rule)
        case "eqverify/basin":
            from verify.api.checking import basin

            return basin.confirm(certificate)
        case "eqverify/prove":
            from verify.api.checking import prove

            return prove.confirm(certificate)
    raise Rejected(f"this release does not know the format {brief(certificate.name)}")


def _verdict(certificate: object, rule: object, progress: Callable[[str], None] | None) -> Verdict:
    if isinstance(certificate, Result) and (certificate := getattr(certificate, "certificate", None)) is None:
        raise InputError("this result has no certificate, since it is not proved or is a table. Give a table's folder")
    rules = [own for own in (rule if isinstance(rule, list | tuple) else [rule]) if own not in (None, "all")]
    for own in rules:  # a rule that cannot be loaded is bad input, and no fault of the certificate
        from verify.kernel.theory.posing import find_rule

        find_rule(own)
    if isinstance(certificate, str | os.PathLike) and (folder := Path(certificate)).is_dir():
        from verify.api.checking import table

        if not (folder / MANIFEST).exists():
            raise InputError(f"{folder}: the folder has no {MANIFEST}, so it holds no finished table of `verify table`")
        return Verdict({"cells": None, "unproved": None} | _judged(lambda: table.confirm(folder, rules, progress)))
    if len(rules) > 1:
        raise InputError("a certificate is about one rule, so give --rule once")
    if not isinstance(certificate, str | os.PathLike):
        return Verdict(_judged(lambda: _confirm(certificate, *rules)))
    with at(os.fspath(certificate)):
        text = text_of(certificate)

    def confirm() -> Words:
        require(Path(certificate).name not in ("table.tex", "table.md", "table.csv"), IN_A_TABLE)
        return _confirm(parse_json(text), *rules)

    return Verdict(_judged(confirm))


def check(
    certificate: object,
    rule: Annotated[object, Option("Run this rule of your own, which PATH is about.", "FILE.py:NAME", list)] = None,
    progress: Callable[[str], None] | None = None,
) -> Verdict:
    """Whether a certificate, the file or result that holds one, or a table's folder, proves its claim.

    An unreadable file is an InputError. A certificate never makes this run code. If it is about a rule of your own,
    give that as `rule`; for a table, that may be a list.
    """
    with turn:
        return _verdict(certificate, rule, progress)
