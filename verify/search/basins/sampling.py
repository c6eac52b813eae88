"""Basin shares from uniform starts. They are statistical, and rest on numerical paths."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import partial

import numpy as np
from flint import fmpq

from verify.base.pace import Count
from verify.base.parallel import Workers
from verify.base.progress import Progress
from verify.base.threads import turn
from verify.exact.quantities import floor
from verify.kernel.dynamics.claims import BasinRow, SharesClaim, head
from verify.kernel.dynamics.limits import POINT, SET, Limit, limit_json
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.shares import decimal, grouped
from verify.search.basins.binomial import lower_bound, upper_bound
from verify.search.basins.floats.endings import UNSETTLED
from verify.search.basins.sorter import Rough, Sorter, is_same_point, may_meet, threads, uniform

BLOCK = 100_000
Block = tuple[np.random.Generator, tuple[int, int]]  # the generator as it stands before some starts, and their shape


def _blocks(size: int, samples: int, seed: int) -> Iterator[Block]:
    """A worker draws its own starts. Which are replayed depends on the block, so its size is fixed."""
    source = np.random.default_rng(seed)
    for done in range(0, samples, BLOCK):
        shape = min(BLOCK, samples - done), size
        yield deepcopy(source), shape
        if done + BLOCK < samples:
            uniform(source, shape)


def _follow(sorters: Sequence[Sorter], threads: int, block: Block) -> list[Rough]:
    starts = uniform(deepcopy(block[0]), block[1])
    with turn:
        return [sorter.roughly(starts, threads) for sorter in sorters]


def _count_pairs(
    sorters: Sequence[Sorter], samples: int, seed: int, cluster: Workers, progress: Progress
) -> Counter[tuple[int, int]]:
    """How many starts have each pair of outcomes, under the first sorter and the last."""
    pairs: Counter[tuple[int, int]] = Counter()
    task = partial(_follow, sorters, 1 if cluster.is_used else threads())
    with cluster.started(progress):
        count = Count("Following paths", samples, progress)
        for found in cluster.map(task, _blocks(sorters[0].question.size, samples, seed)):
            outcomes = [sorter.finish(own) - UNSETTLED for sorter, own in zip(sorters, found, strict=True)]
            width = len(sorters[-1].limits) - UNSETTLED
            tally = np.bincount(outcomes[0] * width + outcomes[-1])
            for code in np.flatnonzero(tally).tolist():
                pairs[code // width + UNSETTLED, code % width + UNSETTLED] += int(tally[code])
            count.reach(pairs.total())
    return pairs


def _is_endless(limit: Limit | None) -> bool:
    return limit is not None and limit.kind not in (POINT, SET)


def sample(
    question: Question,
    rival: Question | None,
    samples: int,
    seed: int,
    confidence: fmpq,
    cluster: Workers,
    progress: Progress,
) -> tuple[SharesClaim, str]:
    """The answer, and why starts are undecided. A `rival` is the same game under a dynamic to compare with."""
    progress("Finding the regions that hold paths, and compiling if this is the first time")
    sorters = [Sorter(own, samples) for own in (question, rival) if own]
    pairs = _count_pairs(sorters, samples, seed, cluster, progress)
    limits, theirs = ([*own.limits, None] for own in (sorters[0], sorters[-1]))  # so that UNSETTLED is None
    counts: Counter[int] = Counter()
    for (outcome, _), count in pairs.items():
        counts[outcome] += count
    risk = (1 - confidence) / 2

    def bounds(certain: int, possible: int) -> tuple[str, str]:
        low, high = lower_bound(certain, samples, risk), upper_bound(certain + possible, samples, risk)
        return decimal(low), decimal(high, up=True)

    def row(limit: Limit, count: int) -> BasinRow:
        low, high = bounds(count, counts[UNSETTLED])
        return BasinRow(**limit_json(question.model, limit), share=None, low=low, high=high, count=count)

    reached = [(limit, n) for outcome, n in sorted(counts.items()) if (limit := limits[outcome])]
    cycles = [row(limit, n) for limit, n in reached if _is_endless(limit)]
    endless, basins = sum(own["count"] for own in cycles), grouped(question, [(own, fmpq(n)) for own, n in reached])
    basins = [(own, hits) for own, hits in basins if hits or sorters[0].may_rest(own.point or [])]
    answer: SharesClaim = {
        **head(question),  # type: ignore[typeddict-item]
        "basins": [row(limit, sum(map(floor, hits))) for limit, hits in basins],
        "cycles": cycles,
        "undecided": str(fmpq(counts[UNSETTLED] + endless, samples)),
        "no_limit": str(fmpq(endless, samples)),
        "confidence": decimal(confidence),
        "samples": samples,
        "seed": seed,
        "status": "statistical",
    }
    if rival:
        ends = [((limits[a], theirs[b]), n) for (a, b), n in pairs.items()]
        ends = [(pair, n) for pair, n in ends if not any(map(_is_endless, pair))]
        alike = [(mine, other, n) for (mine, other), n in ends if mine and other and may_meet(mine, other)]
        # Two paths into one set may end at different points of it.
        same = sum(n for mine, other, n in alike if is_same_point(mine, other))
        low, high = bounds(same, sum(n for pair, n in ends if None in pair) + sum(n for *_, n in alike) - same)
        answer["overlap"] = {**head(rival), "low": low, "high": high, "count": same}
    if not sorters[0].integrator.is_usable:
        return answer, "the payoffs are beyond the range of floats, and precise paths are slow"
    why = "their paths neither settled nor came round again, or might owe that to numerical error"
    if sorters[0].continua and sorters[0].continua.has_others:
        why += ", or ended on a set of rest points that is not shown to be joined to a listed one"
    return answer, why
