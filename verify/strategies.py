"""Hypothesis strategies for games, graphs, acceptance functions, perturbed chains and points of the simplex.

Values are built valid, so nothing is filtered out. They shrink towards few actions and small whole payoffs.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import combinations
from math import prod
from numbers import Integral
from typing import TYPE_CHECKING, TypeVar

from hypothesis import strategies as st

from verify.base.errors import InputError, brief
from verify.exact.values import as_text
from verify.games.arrays import rows_of
from verify.games.counts import count_compositions
from verify.games.game import Game
from verify.games.normal_form import spell_shape
from verify.games.readers import load_game
from verify.search.conjectures import building
from verify.search.conjectures.choices import Choices
from verify.search.conjectures.family import Family, Shape, family

if TYPE_CHECKING:
    import networkx

__all__ = [
    "acceptance_functions",
    "chains",
    "coordination_games",
    "games",
    "graphs",
    "group_games",
    "potential_games",
    "simplex_points",
    "zero_sum_games",
]

Value = TypeVar("Value")


@cache
def _below(count: int) -> st.SearchStrategy[int]:
    return st.integers(0, count - 1)


def _strategy(build: Callable[[Choices], Value]) -> st.SearchStrategy[Value]:
    @st.composite
    def values(draw: st.DrawFn) -> Value:
        return build(Choices(lambda count: draw(_below(count))))

    return values()


def _family(shape: object, symmetric: bool, **properties: bool | None) -> Family:
    """Two players by default: solving for three loads the compiled engine, which overruns Hypothesis's deadline."""
    own = family(shape, symmetric, **properties)
    return own if shape is not None else replace(own, shapes=tuple(k for k in own.shapes if len(k) == 2))


def _of_shapes(shapes: Sequence[Shape], build: Callable[..., Game]) -> st.SearchStrategy[Game]:
    rising = sorted(shapes, key=lambda shape: len(shape) * prod(shape))
    return _strategy(lambda choices: build(choices, shape=choices.pick(rising), smaller=set(shapes)))


def _sizes(name: str, given: int | Sequence[int]) -> list[int]:
    sizes = list(given) if isinstance(given, Sequence) else [given]
    if not sizes or not all(isinstance(size, Integral) and int(size) > 0 for size in sizes):
        raise InputError(f"{name} takes a positive whole number, or several, not {brief(repr(given))}")
    return sorted(map(int, sizes))


def games(
    shape: object = None,
    *,
    symmetric: bool = False,
    interdependent: bool | None = None,
    generic: bool | None = None,
    has_pure_nash: bool | None = None,
    extremes: bool = True,
) -> st.SearchStrategy[Game]:
    """Games with exact payoffs, often with ties, near-ties or extreme scales.

    `shape` is "2x3" or (2, 3), or a list of such; by default 2x2 to 3x3. Each property is required if True,
    excluded if False, and free if None. In a generic game no player has the same payoff twice. Without `extremes`,
    payoffs are whole numbers from 0 to about 1,000.
    """
    own = _family(shape, symmetric, interdependent=interdependent, generic=generic, has_pure_nash=has_pure_nash)
    return _of_shapes(own.shapes, partial(building.game, family=own, extremes=extremes))


def coordination_games(
    shape: object = None, *, symmetric: bool = False, extremes: bool = True
) -> st.SearchStrategy[Game]:
    """Games in which everyone has the same actions, and all playing any one of them is a strict equilibrium."""
    shapes = _family(shape, symmetric).shapes
    if shape is not None and (uneven := [own for own in shapes if len(set(own)) > 1 or len(own) < 2]):
        raise InputError(
            f"a coordination game has two or more players with the same actions, not {spell_shape(uneven[0])}"
        )
    even = [own for own in shapes if len(set(own)) == 1]
    return _of_shapes(even, partial(building.coordination_game, symmetric=symmetric, extremes=extremes))


def potential_games(shape: object = None, *, symmetric: bool = False, extremes: bool = True) -> st.SearchStrategy[Game]:
    """Games with an exact potential: whoever moves alone gains just what the potential does."""
    shapes = _family(shape, symmetric).shapes
    return _of_shapes(shapes, partial(building.potential_game, symmetric=symmetric, extremes=extremes))


def zero_sum_games(shape: object = None, *, symmetric: bool = False, extremes: bool = True) -> st.SearchStrategy[Game]:
    """Games whose payoffs sum to 0 at every profile."""
    shapes = _family(shape, symmetric).shapes
    return _of_shapes(shapes, partial(building.zero_sum_game, symmetric=symmetric, extremes=extremes))


def group_games(
    actions: int | Sequence[int] = (2, 3), size: int | Sequence[int] = (2, 3, 4)
) -> st.SearchStrategy[Game]:
    """Symmetric games of `size` players, with a whole payoff for each action and each count of the others. Many tie."""
    widths, sizes = _sizes("actions", actions), _sizes("size", size)
    if sizes[0] < 2:
        raise InputError("a group needs at least 2 players")

    def build(choices: Choices) -> Game:
        width, players, values = choices.pick(widths), choices.pick(sizes), range(choices.pick([2, 4, 10, 1000]))
        rows = [[choices.pick(values) for _ in range(count_compositions(players - 1, width))] for _ in range(width)]
        return Game.from_group([str(action + 1) for action in range(width)], players, rows)

    return _strategy(build)


def graphs(
    nodes: int | Sequence[int] = range(2, 7), *, connected: bool = False, weighted: bool = False
) -> "st.SearchStrategy[networkx.Graph]":
    """Graphs of networkx on the nodes 0, 1, ..., with one edge at least, for the rule `network`. Weights are exact."""
    import networkx

    if (sizes := _sizes("nodes", nodes))[0] < 2:
        raise InputError("a graph needs at least 2 nodes")

    def build(choices: Choices) -> networkx.Graph:
        graph = networkx.empty_graph(size := choices.pick(sizes))
        graph.add_edges_from((node, choices.pick(range(node))) for node in range(1, size if connected else 2))
        density = choices.pick(range(4))
        graph.add_edges_from(pair for pair in combinations(range(size), 2) if choices.pick(range(4)) > 3 - density)
        for edge in graph.edges if weighted else ():
            graph.edges[edge]["weight"] = choices.pick([1, 2, 3, Fraction(1, 2), Fraction(1, 3), 100])
        return graph

    return _strategy(build)


def acceptance_functions(
    game: object, *, within_bounds: bool | None = True, linear: bool | None = None, per_player: bool | None = None
) -> st.SearchStrategy[dict[str, str | list[str]]]:
    """F and G for this game, as keywords for `verify.stable`: two expressions or, `per_player`, two lists of them.

    `within_bounds` they decrease strictly and meet Pradelski and Young's (3). Otherwise one at least breaks (3), and
    any may be flat or rise, but none is negative. None leaves a property free.
    """
    read = load_game(game)
    if not read.is_rational:
        raise InputError("acceptance functions are fitted to the payoffs, which must be rational numbers")
    return _strategy(lambda choices: building.acceptance_functions(choices, read, within_bounds, linear, per_player))


def chains(
    states: int | Sequence[int] = range(2, 7),
    *,
    irreducible: bool = False,
    exponents: Sequence[object] = building.EXPONENTS,
) -> st.SearchStrategy[dict[str, object]]:
    """Perturbed Markov chains, as the dicts that a chain file holds. They are valid for every eps up to 1.

    Each resistance is one of `exponents`, which are numbers or expressions that are not negative.
    """
    sizes, texts = _sizes("states", states), list(map(as_text, rows_of(exponents) or ()))
    if not texts:
        raise InputError(f"exponents takes a list of numbers or expressions, not {brief(repr(exponents))}")
    return _strategy(lambda choices: building.perturbed_chain(choices, sizes, irreducible, texts))


def simplex_points(
    size: int | Sequence[int], *, interior: bool | None = None, extremes: bool = True
) -> st.SearchStrategy[tuple[Fraction, ...]]:
    """Shares that sum to 1: none of them 0 if `interior`, and one at least if that is False.

    With `extremes`, points often lie very near a face or a vertex.
    """
    sizes = _sizes("size", size)
    if interior is False and sizes[0] == 1:
        raise InputError("a simplex of one action has no boundary")
    return _strategy(lambda choices: building.simplex_point(choices, choices.pick(sizes), interior, extremes))
