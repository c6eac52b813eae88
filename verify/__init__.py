"""Which outcome does a learning rule select? Exact answers, with certificates."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.api.basin import basin
    from verify.api.check import check
    from verify.api.examples import examples
    from verify.api.falsify import falsify
    from verify.api.inspect import inspect
    from verify.api.prove import prove
    from verify.api.stable import stable
    from verify.api.table import table
    from verify.base.errors import InputError
    from verify.games.chain import Chain
    from verify.games.game import Game
    from verify.games.readers import load
    from verify.kernel.rules.own import Rule, eps

__version__ = "0.2.0"
__all__ = [
    "Chain",
    "Game",
    "InputError",
    "Rule",
    "basin",
    "check",
    "eps",
    "examples",
    "falsify",
    "inspect",
    "load",
    "prove",
    "stable",
    "table",
]

# Loaded on first use, so that the checker can run without any solver being imported.
_HOMES = {
    "Chain": "verify.games.chain",
    "Game": "verify.games.game",
    "InputError": "verify.base.errors",
    "Rule": "verify.kernel.rules.own",
    "basin": "verify.api.basin",
    "check": "verify.api.check",
    "eps": "verify.kernel.rules.own",
    "examples": "verify.api.examples",
    "falsify": "verify.api.falsify",
    "inspect": "verify.api.inspect",
    "load": "verify.games.readers",
    "prove": "verify.api.prove",
    "stable": "verify.api.stable",
    "table": "verify.api.table",
}


def __getattr__(name: str) -> object:
    if name == "strategies":
        return import_module("verify.strategies")
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
