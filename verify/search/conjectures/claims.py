"""What `verify falsify` tests: a function of a game, from a file, from Python or from the ledger."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from verify.base.arguments import takes
from verify.base.errors import InputError, at, brief
from verify.base.files import read_text
from verify.base.interrupts import heed
from verify.base.user_code import beside, named, own_line, run_module
from verify.games.game import Game
from verify.search.conjectures.choices import Choices


@dataclass(frozen=True)
class Conjecture:
    """`holds` fails by returning False or by `assert`, or says why with a Failure, or returns SKIPPED.

    `requires` are its hypotheses, as keywords of `family`.
    """

    name: str
    holds: Callable[[Game], object]
    requires: Mapping[str, bool] = field(default_factory=dict)
    shape: str | None = None  # where the default shapes will not do
    sample: Callable[[Choices], Game] | None = None  # of that shape, where few random games meet the hypotheses


class Failure(NamedTuple):
    """`crash` names the exception, unless the function returned False or an assertion failed."""

    reason: str
    crash: str | None = None


SKIPPED = Failure("", "skipped")


def attempt(holds: Callable[[Game], object], game: Game) -> Failure | None:
    try:
        result = holds(game)
        if isinstance(result, Failure):
            return result
        if isinstance(result, tuple | Iterator):
            return Failure(
                f"it returned a {type(result).__name__}, which is no verdict; return True or False", "TypeError"
            )
        return None if result is None or result else Failure(f"it returned {brief(repr(result))}")
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # pytest's outcomes and sys.exit are no Exceptions
        kind = type(error).__name__
        if kind in ("UnsatisfiedAssumption", "Skipped"):  # hypothesis.assume, pytest.skip
            return SKIPPED
        line = own_line(error, getattr(holds, "path", None))
        place, message = f"{Path(line.filename).name}, line {line.lineno}", brief(error, 400)
        if isinstance(error, AssertionError) or kind == "Failed":  # pytest.fail
            return Failure(f"{message or line.line or 'an assertion failed'} ({place})")
        return Failure(f"{kind} at {place}: {message}" if message else f"{kind} at {place}", kind)
    finally:
        heed()


@dataclass(frozen=True)
class InFile:
    """A function that travels as its file's text, so that a worker needs no copy of the file."""

    source: str
    path: str
    name: str

    def __call__(self, *arguments: object) -> object:
        with beside(self.path):
            return getattr(run_module(self.source, self.path), self.name)(*arguments)


def _function(function: object, name: str, has_rule: bool) -> Callable[..., object]:
    if not callable(function) or isinstance(function, type):
        raise InputError(f"{name} is not a function")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise InputError(f"{name} must return its verdict, but it is a generator or async")
    if not takes(function, 1 + has_rule):
        needed = "two arguments under --rule, the game and the rule's result" if has_rule else "one argument, the game"
        raise InputError(f"{name} must take {needed} (and so have no @given)")
    return function


def _from_file(path: str, name: str, has_rule: bool) -> InFile:
    with at(path):
        found = InFile(read_text(path), os.path.abspath(path), name)
        _function(named(found.source, found.path, name, "function"), name, has_rule)
    return found


def read_claim(claim: object, ledger: Callable[[], Mapping[str, Conjecture]], has_rule: bool = False) -> Conjecture:
    """With `has_rule`, its function takes a second argument, which the caller must supply."""
    if isinstance(claim, Conjecture):
        return claim
    if not isinstance(claim, str | os.PathLike):
        name = getattr(claim, "__name__", brief(repr(claim)))
        return Conjecture(name, _function(claim, name, has_rule))
    text = str(os.fspath(claim))
    path, _, name = (text, "", "") if text.endswith(".py") else text.rpartition(":")
    if (path := path.removesuffix(":")).endswith(".py"):  # pytest writes two colons
        return Conjecture(text, _from_file(path, name, has_rule))
    if has_rule:
        raise InputError(
            f"--rule goes with FILE.py:FUNCTION, not {brief(text)!r}: a claim of the ledger has its own rule"
        )
    if text not in (known := ledger()):
        near = get_close_matches(text, known, 3, 0.3)
        hint = f". Those include {', '.join(near)}" if near else ""
        raise InputError(
            f"{brief(text)!r} is neither FILE.py:FUNCTION nor a claim of the ledger that is about games{hint}"
        )
    return known[text]
