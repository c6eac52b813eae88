"""Whose code is using a formula, and on which line."""

import sys
from itertools import takewhile
from pathlib import Path
from threading import get_ident
from traceback import walk_stack
from types import FrameType

from verify.base.errors import InputError, brief
from verify.exact import formulas
from verify.exact.formulas import Formula


def is_users(frame: FrameType) -> bool:
    return not frame.f_globals.get("__name__", "").startswith("verify.")


def is_rules(frame: FrameType, formula: Formula) -> bool:
    """Whether a running rule asks. Another thread is the rule's unless verify is at work there."""
    if not ((guard := formulas.guard) and is_users(frame)):
        return False
    if guard.thread == get_ident():
        return True
    # Any thread may hold eps, and may copy or unpickle a result with formulas inside.
    is_anyones = formula.symbols == {"eps"} or "is_copy" in vars(formula)
    if not is_anyones and all(is_users(own) for own, _ in walk_stack(frame)):
        raise InputError(f"a formula is used in another thread{line_of(frame)}; keep payoffs in the rule's own thread")
    return False


def _is_pythons(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").partition(".")[0] in sys.stdlib_module_names


def line_of(frame: FrameType) -> str:
    """Or of its caller, where it is inside a library. The rule itself may be installed as one."""
    outward = [own for own in takewhile(is_users, (own for own, _ in walk_stack(frame))) if not _is_pythons(own)]
    frame = min(outward, key=lambda own: "-packages" in own.f_code.co_filename, default=frame)
    return f" at {Path(frame.f_code.co_filename).name}, line {frame.f_lineno}"


def refuse_form(item: object, frame: FrameType) -> None:
    if isinstance(item, Formula) and item.symbols - {"eps"} and is_rules(frame, item):
        raise InputError(
            f"the type or form of {brief(item)} is tested{line_of(frame)}, and is not that of the numbers that it"
            " stands for. Use comparisons, or give values with --set"
        )
