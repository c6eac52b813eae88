"""Which outcome does a learning rule select? Exact answers, with certificates."""

from importlib import import_module
from time import time

__version__ = "0.6.0"
_IMPORTED_AT = time()
# Loaded on first use, so that the checker can run without any solver being imported.
_HOMES = {
    "Chain": "verify.games.chain",
    "Game": "verify.games.game",
    "InputError": "verify.base.errors",
    "Rule": "verify.kernel.rules.own",
    "basin": "verify.api.basin",
    "check": "verify.api.check",
    "eps": "verify.kernel.rules.quotients",
    "examples": "verify.api.examples",
    "falsify": "verify.api.falsify",
    "inspect": "verify.api.inspect",
    "load": "verify.games.readers",
    "prove": "verify.api.prove",
    "resistance": "verify.kernel.rules.orders",
    "stable": "verify.api.stable",
    "table": "verify.api.table",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name == "strategies":
        return import_module("verify.strategies")
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
