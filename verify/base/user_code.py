"""Running a Python file that the user names on the command line, as FILE.py:NAME. No other file is ever run."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from verify.base.errors import InputError, at, brief
from verify.base.files import read_text


def own_line(error: BaseException, path: str | None) -> traceback.FrameSummary:
    """The last line of the user's own file that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    path = path or frames[min(1, len(frames) - 1)].filename
    return next((frame for frame in reversed(frames) if frame.filename == path), frames[-1])


@contextmanager
def beside(path: str) -> Iterator[None]:
    """Let the file import its neighbours, as it could if it were run."""
    sys.path.insert(0, folder := os.path.dirname(path))
    try:
        yield
    finally:
        sys.path.remove(folder)


@contextmanager
def without_overflow() -> Iterator[None]:
    """numpy would only warn of one, and go on with a wrong number. The user's code may be the first to import it."""
    numpy = sys.modules.get("numpy")
    with numpy.errstate(over="raise") if numpy else warnings.catch_warnings():
        if not numpy:
            warnings.filterwarnings("error", "overflow encountered", RuntimeWarning)
        yield


def numpy_advice(error: BaseException) -> str:
    if "overflow encountered in scalar" in str(error) or "fmpq from object of type <class 'numpy." in str(error):
        return ". numpy's numbers overflow, even in a Fraction; write int(n), as in Fraction(1, 2) ** int(n)"
    return '. If inf is right there, use np.errstate(over="ignore")' if "overflow encountered" in str(error) else ""


@lru_cache(maxsize=8)
def run_module(source: str, path: str) -> ModuleType:
    module = ModuleType(f"_user_{Path(path).stem}")
    module.__file__, sys.modules[module.__name__] = path, module
    try:
        with beside(path):
            # Under `python -O` the assertions would be left out, and every claim would hold.
            exec(compile(source, path, "exec", dont_inherit=True, optimize=0), module.__dict__)
    except SyntaxError as error:
        raise InputError(f"line {error.lineno}: not valid Python ({error.msg})") from None
    except (Exception, SystemExit) as error:
        line = own_line(error, path).lineno
        fault = f"{type(error).__name__}: {brief(error, 400)}{numpy_advice(error)}"
        raise InputError(f"line {line}: loading the file raised {fault}") from None
    return module


def named(source: str, path: str, name: str, what: str) -> object:
    module = run_module(source, path)
    if not hasattr(module, name):
        own = [k for k, item in vars(module).items() if getattr(item, "__module__", None) == module.__name__]
        problem = f"there is no {what} {brief(name)!r}" if name else f"name a {what}, as in FILE.py:{what.upper()}"
        raise InputError(f"{problem}; the file has {brief(', '.join(own), 200) or 'none'}")
    return getattr(module, name)


def load_class(place: str) -> object:
    path, _, name = place.rpartition(":") if not place.endswith(".py") else (place, "", "")
    with at(path):
        if "numpy" in (source := read_text(path)):  # or the file could silence the warning, as many silence all
            import numpy  # noqa: F401
        with without_overflow():
            return named(source, os.path.abspath(path), name, "class")
