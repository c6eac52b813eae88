"""`verify check`. It imports no solver, and searches for nothing."""

import os
from pathlib import Path
from typing import Annotated, Any

from verify.api.calls import call
from verify.api.results import Result
from verify.base.errors import InputError, Rejected, at, brief, require
from verify.base.files import read_text
from verify.base.options import Option
from verify.base.progress import Progress, tell
from verify.checker.stability import check_comparison, check_stability
from verify.kernel.certificate import BASIN, COMPARISON, MANIFEST, PROOF, STABILITY, TABLE, fields, parse_json
from verify.kernel.rules.catalogue import ALL, find_rule


class Verdict(Result):
    """`valid`, and `reason` if it is not. Otherwise `problem`, `claim` and `trusted`, in words."""

    view = "verdict.verdict"

    def __bool__(self) -> bool:
        return bool(self.valid)

    @property
    def summary(self) -> str:
        """What --check prints."""
        return f"Checked: the certificate is valid.\nTaken on trust: {'; '.join(self.trusted)}."


class TableVerdict(Verdict):
    """Also the number of `cells`, and those that are `unproved`, each with its `vary` and `standing`."""

    view = "verdict.table_verdict"

    @property
    def summary(self) -> str:
        return f"Checked: {self.claim}"


def _check_folder(folder: Path, rules: list[Any], progress: Progress) -> Verdict:
    from verify.checker.table import check_table

    if not (folder / MANIFEST).exists():
        raise InputError(f"{folder}: the folder has no {MANIFEST}, so it holds no finished table of `verify table`")
    try:
        return TableVerdict({"valid": True, "reason": None, **check_table(folder, rules, progress)})
    except (Rejected, InputError) as error:
        return TableVerdict(_rejection(error) | {"cells": None, "unproved": None})


def _rejection(error: Exception) -> dict[str, Any]:
    return {"valid": False, "reason": str(error), "problem": None, "claim": None, "trusted": []}


@call()
def check(
    certificate: object,
    rule: Annotated[object, Option("Run this rule of your own, which PATH is about.", "FILE.py:NAME", list)] = None,
    progress: Progress = tell,
) -> Verdict:
    """Whether a certificate, the file that holds one, or a table's folder, proves its claim.

    An unreadable file is an InputError. A certificate never makes this run code. If it is about a rule of your own,
    give that as `rule`; for a table, that may be a list.
    """
    rules = [find_rule(own) for own in (rule if isinstance(rule, list | tuple) else [rule]) if own not in (None, ALL)]
    if isinstance(certificate, str | os.PathLike) and os.path.isdir(certificate):
        return _check_folder(Path(certificate), rules, progress)
    if len(rules) > 1:
        raise InputError("a certificate is about one rule, so give --rule once")
    own, text = rules[0] if rules else None, None
    if isinstance(certificate, str | os.PathLike):
        with at(os.fspath(certificate)):
            text = read_text(certificate)
    try:
        is_rendering = text is not None and Path(str(certificate)).name in ("table.tex", "table.md", "table.csv")
        require(not is_rendering, "it belongs to a table; check the folder that holds it")
        document = certificate if text is None else parse_json(text)
        is_table = isinstance(document, dict) and document.get("format") == TABLE
        require(not is_table, "it belongs to a table; check the folder that holds it")
        kind, problem, claim, witness = fields(document, "the certificate", "format", "problem", "claim", "witness")
        known = (STABILITY, COMPARISON, BASIN, PROOF)
        require(kind in known, f"this release reads {', '.join(map(str, known))}, not {brief(kind)}")
        if kind == STABILITY:
            words = check_stability(problem, claim, witness, own)
        elif kind == COMPARISON:
            words = check_comparison(problem, claim, witness)
        elif kind == PROOF:
            from verify.checker.proof import check_proof  # which alone needs z3

            words = check_proof(problem, claim, witness)
        else:
            from verify.checker.basin import check_basin  # which needs python-flint

            words = check_basin(problem, claim, witness)
        return Verdict({"valid": True, "reason": None, **words})
    except (Rejected, InputError) as error:
        return Verdict(_rejection(error))
