"""A population's state as one of the whole game, and in a message."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeVar

from flint import arb

from verify.base.errors import brief
from verify.exact.quantities import Exact
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population

T = TypeVar("T")


def with_absent(population: Population, shares: Iterable[T], zero: T) -> list[T]:
    """For a population whose cells are single actions."""
    given = dict(zip(chain(*population.cells), shares, strict=True))
    return [given.get(k, zero) for k in range(population.whole.size)]


def the_state(model: Model, shares: Sequence[Exact | arb | float]) -> str:
    texts = [f"{float(own):.6g}" if isinstance(own, arb | float) else str(own) for own in shares]
    return "the state " + brief("; ".join(map(", ".join, model.split(texts))), 200)
