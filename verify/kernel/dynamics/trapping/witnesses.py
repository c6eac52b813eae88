"""From a witness to its trap. Each kind's module is loaded only for it."""

from flint import fmpq

from verify.base.errors import Rejected
from verify.exact.balls import precision, to_fmpq
from verify.exact.witnessed import read_fraction
from verify.kernel.certificate import fields, listed, mapping, numbers, strings
from verify.kernel.dynamics.equilibria import equaliser
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.trapping.trap import BITS, Trap


def _fractions(items: object, length: int) -> list[fmpq]:
    return [to_fmpq(read_fraction(text)) for text in strings(items, "the trap's numbers", length)]


def _actions(population: Population, items: object, ordered: bool = True) -> list[int]:
    actions = numbers(items, "the trap's actions", 0, population.size)
    if not actions or (actions if ordered else sorted(actions)) != sorted(set(actions)):
        raise Rejected(f"the trap's actions must be different{' and in order' * ordered}, and there must be some")
    return actions


def _at_support(population: Population, support: list[int]) -> Trap | None:
    law, model = population.law, population.model
    if population.is_classic:
        from verify.kernel.dynamics.trapping.vertices import ranking

        if len(support) == 1 and (cone := ranking(population, support)):
            return cone
        from verify.kernel.dynamics.trapping.classic import trap_at

        return trap_at(population, support)
    from verify.kernel.dynamics.trapping.ties import gains

    applies = model.matrix and model.populations == 1 and law.rests_at_ties and not law.is_golman
    return gains(population, point) if applies and (point := equaliser(model.matrix, support)) else None


def _found(population: Population, witness: object) -> Trap | None:
    if isinstance(witness, list):
        return _at_support(population, _actions(population, witness))
    kind = mapping(witness, "the trap").get("kind")
    if kind == "sink":
        from verify.kernel.dynamics.trapping.sinks import sink

        _, centre, axes, free, rate = fields(witness, "the trap", "kind", "centre", "axes", "free", "rate")
        size = population.size - population.model.populations
        given = [_fractions(axis, size) for axis in listed(axes, "the trap's axes", size)]
        (count,), (speed,) = numbers([free], "the trap's free axes", 0, size), _fractions([rate], 1)
        return sink(population, _fractions(centre, size), given, count, speed)
    if kind == "interval":
        from verify.kernel.dynamics.trapping.sinks import interval

        return interval(population, *_fractions(fields(witness, "the trap", "kind", "centre", "end")[1:], 2))
    if kind == "flat":
        from verify.kernel.dynamics.trapping.ties import flat

        _, face, lead = fields(witness, "the trap", "kind", "face", "lead")
        return flat(population, _actions(population, face), *_fractions([lead], 1))
    from verify.kernel.dynamics.trapping.vertices import corner, ranking

    if kind == "corner":
        _, vertex, stray = fields(witness, "the trap", "kind", "vertex", "stray")
        return corner(population, _actions(population, vertex), *_fractions([stray], 1))
    if kind != "ranking":
        raise Rejected("the trap is of no known kind")
    return ranking(population, _actions(population, fields(witness, "the trap", "kind", "order")[1], ordered=False))


def attempt(population: Population, witness: object) -> Trap | None:
    with precision(BITS):
        try:
            trap = _found(population, witness)
        except ZeroDivisionError:  # a matrix is singular, or too nearly so
            return None
    if trap is not None:
        trap.witness = witness
    return trap


def confirm(population: Population, witness: object) -> Trap:
    """Raises Rejected."""
    if (trap := attempt(population, witness)) is None:
        raise Rejected("no region that holds paths is known round that rest point")
    return trap
