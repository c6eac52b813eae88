"""The graph of a `Revision`, with the rule's arithmetic run on arrays of all its states.

A rule with slips gets a second vertex for each state: the outcome so far, which mistakes may still change.
"""

import math
from array import array
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np

from verify.kernel.rules.logit import Logit
from verify.kernel.rules.revision import MAX_EDGES, Revision, refuse_large
from verify.search.graphs.graph import Graph

Array = Any
_WORD = 1 << 62


class _Draws(NamedTuple):
    """One mover's options in each state: `count` of them from `first` in the last two."""

    first: Array
    count: Array
    increment: Array
    cost: Array


def _tabulated(rule: Revision, mover: int, digits: list[Array]) -> _Draws:
    """The rule is asked once for each thing that the mover can see."""
    seen, which = np.unique(rule.observe(mover, digits), return_inverse=True)
    most = 0 if rule.has_slips else None
    rows = [[(more, p.resistance) for p, more in rule.options(mover, own, most)] for own in seen.tolist()]
    rows = [[option for option in row if not (rule.has_slips and option[1])] for row in rows]
    count, options = np.array(list(map(len, rows))), np.array(list(chain(*rows)), digits[0].dtype).reshape(-1, 2)
    return _Draws((np.cumsum(count) - count)[which], count[which], options[:, 0], options[:, 1])


def _regrets(rule: Logit, mover: int, codes: Array, payoffs: Array) -> _Draws:
    """Each state is an observation of its own here, so the regrets are worked out all at once."""
    increments = np.array(rule.increments(mover, codes))
    options = payoffs[codes + increments]
    costs, increments = (options.max(axis=0) - options).T, increments.T
    if rule.may_rest:
        costs[increments == 0] = 0
    width = increments.shape[1]
    return _Draws(codes * width, np.full(len(codes), width), increments.ravel(), costs.ravel())


def _drawn(draws: _Draws, source: Array, code: Array, cost: Array) -> tuple[Array, Array, Array]:
    """Each edge so far, once for each of the mover's options."""
    count, option = draws.count[source], draws.first[source]
    refuse_large("steps", math.log10(count.sum() or 1), MAX_EDGES)
    if (count != 1).any():
        option = np.repeat(option - (np.cumsum(count) - count), count) + np.arange(count.sum())
        source, code, cost = (np.repeat(own, count) for own in (source, code, cost))
    return source, code + draws.increment[option], cost + draws.cost[option]


def _edges(rule: Revision) -> Iterator[tuple[Array, Array, Array]]:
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

    def vertex(code: Array) -> Array:
        return (code if is_range else np.searchsorted(codes, code)).astype(np.int32) + size * rule.has_slips

    digits = [] if isinstance(rule, Logit) else rule.digits(codes)
    edges = start = everyone, rule.kept(codes), np.zeros(size, kind)
    for mover in range(rule.movers):
        draws = (
            _regrets(rule, mover, everyone, payoffs[mover])
            if isinstance(rule, Logit)
            else _tabulated(rule, mover, digits)
        )
        source, code, cost = edges = _drawn(draws, *(edges if rule.together else start))
        if not rule.together or mover == rule.movers - 1:
            moves = (target := vertex(code)) != source
            yield source[moves], target[moves], cost[moves]
    if rule.has_slips:
        yield everyone + size, everyone, np.zeros(size, np.int8)
        for possible, increment in rule.slips(digits):
            chosen = np.broadcast_to(possible, size)
            yield everyone[chosen] + size, vertex((codes + increment)[chosen]), np.ones(chosen.sum(), np.int8)


def revision_graph(rule: Revision) -> tuple[Graph, list[Any], int]:
    """The graph, its terms, and their denominator."""
    sources, targets, costs = (np.concatenate(own) for own in zip(*_edges(rule), strict=True))
    order = np.argsort(sources, kind="stable")
    first = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=len(rule.starts) << rule.has_slips))])
    costs = costs[order]
    if costs.dtype == object:
        numbers = {0: 0}
        labels = np.array([numbers.setdefault(cost or 0, len(numbers)) for cost in costs.tolist()])
        terms = list(numbers)
    elif costs.max(initial=0) <= len(costs):
        labels, terms = costs, list(range(costs.max(initial=0) + 1))
    else:  # each edge that has a cost is a term of its own
        labels, terms = np.cumsum(costs > 0) * (costs > 0), [0, *costs[costs > 0].tolist()]
    columns = ((first, "q"), (targets[order], "i"), (labels, "q"))
    starts, target, label = (array(kind, own.astype(kind).tobytes()) for own, kind in columns)
    return (
        Graph(starts, target, label, len(terms).bit_length()),
        terms,
        rule.game.scaled[1] if isinstance(rule, Logit) else 1,
    )
