"""Least trees on a few classes, and what bounds on their costs say about stability."""

from collections.abc import Mapping, Sequence

from verify.exact.rationals import Rational, common_denominator, scale

Pair = tuple[int, int]
Range = tuple[Rational, Rational]


def _contracted(edges: Mapping[Pair, tuple[Rational, Pair]]) -> list[Pair]:
    """Edmonds' algorithm. Each edge has its cost, and the pair that it stands for."""
    best: dict[int, tuple[Rational, int]] = {}
    for (source, target), (cost, _) in edges.items():
        best[source] = min((cost, target), best.get(source, (cost, target)))
    for start in best:
        walk = [start]
        while walk[-1] in best and best[walk[-1]][1] not in walk:
            walk.append(best[walk[-1]][1])
        if walk[-1] in best and best[walk[-1]][1] == start:
            break
    else:
        return [edges[source, target][1] for source, (_, target) in best.items()]
    merged: dict[Pair, tuple[Rational, Pair]] = {}
    for (source, target), (cost, _) in edges.items():
        pair = start if source in walk else source, start if target in walk else target
        if pair[0] != pair[1]:
            edge = cost - best[source][0], (source, target)
            merged[pair] = min(edge, merged.get(pair, edge))
    chosen = {source: best[source][1] for source in walk} | dict(_contracted(merged))
    return [edges[pair][1] for pair in chosen.items()]


def least_tree(costs: Mapping[Pair, Rational], root: int) -> list[Pair]:
    """Every class must have a way to the root."""
    unit = common_denominator(costs.values())
    return _contracted({pair: (scale(cost, unit), pair) for pair, cost in costs.items() if pair[1] != pair[0] != root})


def potential(costs: Mapping[Pair, Rational], root: int) -> Rational:
    return sum(costs[pair] for pair in least_tree(costs, root))


def verdicts(ranges: Sequence[Range]) -> list[bool | None]:
    """Whether each class has the least potential. None where the bounds leave it open."""
    least = min(high for _, high in ranges)
    return [
        low <= least and (all(high <= other for k, (other, _) in enumerate(ranges) if k != own) or None)
        for own, (low, high) in enumerate(ranges)
    ]
