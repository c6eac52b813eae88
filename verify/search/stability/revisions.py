"""The graph of a `Revision`, with the rule's arithmetic run on arrays of all its states.

A rule with slips gets a second vertex for each state: the outcome so far, which mistakes may still change.
"""

import math
from array import array
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from verify.exact.rationals import Rational
from verify.kernel.rules.logit import Logit
from verify.kernel.rules.revision import MAX_EDGES, Revision, refuse_large
from verify.search.graphs.graph import Graph

Array = NDArray[np.int64]  # or of Python's numbers, where those are too large
_WORD = 1 << 62


class _Draws(NamedTuple):
    """One mover's options in each state: `width` of them from `first` in the last two."""

    first: Array
    width: Array
    increment: Array
    cost: Array


Choices = Callable[[Revision, Array, Array], Iterator[_Draws]]  # from all states and all payoffs, for each mover


def tabulated(rule: Revision, codes: Array, payoffs: Array) -> Iterator[_Draws]:
    """The rule is asked once for each thing that a mover can see."""
    digits = rule.digits(cast(int, codes))
    return (_asked(rule, mover, rule.observe(mover, digits), codes) for mover in range(rule.movers))


def _asked(rule: Revision, mover: int, observed: int, codes: Array) -> _Draws:
    seen, which = np.unique(observed, return_inverse=True)
    most = 0 if rule.has_slips else None
    rows = [[(more, p.resistance) for p, more in rule.options(mover, own, most)] for own in seen.tolist()]
    rows = [[option for option in row if not (rule.has_slips and option[1])] for row in rows]
    count, options = np.array(list(map(len, rows))), np.array(list(chain(*rows)), codes.dtype).reshape(-1, 2)
    return _Draws((np.cumsum(count) - count)[which], count[which], options[:, 0], options[:, 1])


def regrets(rule: Revision, codes: Array, payoffs: Array) -> Iterator[_Draws]:
    """Under logit each state is an observation of its own, so the regrets are worked out all at once."""
    return (_regrets(cast(Logit, rule), mover, np.arange(len(codes)), own) for mover, own in enumerate(payoffs))


def _regrets(rule: Logit, mover: int, codes: Array, payoffs: Array) -> _Draws:
    stride, width, column = rule.places[mover], rule.game.shape[mover], codes[:, None]
    increments = (np.arange(width) - column // stride % width) * stride
    options = payoffs[column + increments]
    costs = np.repeat(payoffs.reshape(-1, width, stride).max(axis=1), width, axis=0).reshape(-1, 1) - options
    if rule.may_rest:
        costs[increments == 0] = 0
    return _Draws(codes * width, np.full(len(codes), width), increments.ravel(), costs.ravel())


def _drawn(draws: _Draws, source: Array, code: Array, cost: Array) -> tuple[Array, Array, Array]:
    """Each edge so far, once for each of the mover's options."""
    count, option = draws.width[source], draws.first[source]
    refuse_large("steps", math.log10(count.sum() or 1), MAX_EDGES)
    if (count != 1).any():
        option = np.repeat(option - (np.cumsum(count) - count), count) + np.arange(count.sum())
        source, code, cost = (np.repeat(own, count) for own in (source, code, cost))
    return source, code + draws.increment[option], cost + draws.cost[option]


def _edges(rule: Revision, choices: Choices) -> Iterator[tuple[NDArray[np.integer], ...]]:
    """Batches of sources, targets and costs."""
    size, tables = len(rule.starts), rule.game.scaled[0]
    try:
        payoffs = np.array([array("q", cast(list[int], table)) for table in tables])
        reach = 4 * max(int(payoffs.max()), -int(payoffs.min())) * rule.summands
    except (TypeError, OverflowError):  # they are not all machine words
        reach = _WORD
    kind = np.int64 if max(reach, 2 * rule.starts[-1], rule.largest) < _WORD else object
    everyone = np.arange(size)
    payoffs = np.array(tables, object) if kind is object else payoffs
    is_range = isinstance(rule.starts, range)
    codes = everyone.astype(kind) if is_range else np.array(rule.starts, kind)

    def vertex(code: Array) -> NDArray[np.int32]:
        return (code if is_range else np.searchsorted(codes, code)).astype(np.int32) + size * rule.has_slips

    edges = start = everyone, cast(Array, rule.kept(cast(int, codes))), np.zeros(size, kind)
    for mover, draws in enumerate(choices(rule, codes, payoffs)):
        source, code, cost = edges = _drawn(draws, *(edges if rule.together else start))
        if not rule.together or mover == rule.movers - 1:
            moves = (target := vertex(code)) != source
            yield source[moves], target[moves], cost[moves]
    if rule.has_slips:
        yield everyone + size, everyone, np.zeros(size, np.int8)
        for possible, increment in rule.slips(rule.digits(cast(int, codes))):
            chosen = np.broadcast_to(possible, size)
            yield everyone[chosen] + size, vertex((codes + increment)[chosen]), np.ones(chosen.sum(), np.int8)


def revision_graph(rule: Revision, choices: Choices) -> tuple[Graph, list[Rational]]:
    """The graph, and its terms."""
    sources, targets, costs = (np.concatenate(own) for own in zip(*_edges(rule, choices), strict=True))
    order = np.argsort(sources, kind="stable")
    first = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=len(rule.starts) << rule.has_slips))])
    costs = costs[order]
    if costs.dtype == object:
        numbers: dict[Rational, int] = {0: 0}
        labels = np.array([numbers.setdefault(cost or 0, len(numbers)) for cost in costs.tolist()])
        terms = list(numbers)
    elif costs.max(initial=0) <= len(costs):
        labels, terms = costs, list(range(costs.max(initial=0) + 1))
    else:  # each edge that has a cost is a term of its own
        labels, terms = np.cumsum(costs > 0) * (costs > 0), [0, *costs[costs > 0].tolist()]
    columns = ((first, "q"), (targets[order], "i"), (labels, "q"))
    starts, target, label = (array(kind, own.astype(kind).tobytes()) for own, kind in columns)
    return Graph(starts, target, label, len(terms).bit_length()), terms
