"""Every trap that is proposed must hold paths of a field that shares no code with it."""

import numpy as np
import pytest
from scipy.integrate import odeint

import verify
from tests.kernel.dynamics.trapping.setting import TIT_FOR_TAT, ZEEMAN, crowd, fitness, velocity
from verify.exact.quantities import to_float
from verify.search.basins.proposals import find_traps, limit_near, traps_near


def path(a, dynamic, start, times):
    return odeint(lambda x, _: velocity(a, dynamic, x / x.sum()), start, times, rtol=1e-9, atol=1e-14, mxstep=20_000)


def hunt(dynamic, seed, games):
    """From the rim of each trap near a path's end, the path keeps to it and closes in on its limit."""
    random, kinds = np.random.default_rng(seed), set()
    for _ in range(games):
        a = random.integers(-2, 3, (size := random.integers(3, 6), size))
        population, start = (
            crowd("; ".join(" ".join(map(str, row)) for row in a), dynamic),
            random.dirichlet(np.ones(size)),
        )
        end = path(a, dynamic, start, [0, 60])[-1].clip(1e-30)
        for trap in dict.fromkeys([*find_traps(population), *traps_near(population, end / end.sum())]):
            margins, away = trap.margins(to_float), random.dirichlet(np.ones(size))
            centre = np.array(trap.end.point or end, float)
            inside = (x for t in 0.7 ** np.arange(50) if min(margins(x := centre + t * (away - centre)), default=1) > 0)
            if (rim := next(inside, None)) is not None:
                *_, last = path(a, dynamic, rim, [0, 1, 10, 100, 1e3, 1e4, 1e5])
                low, high = np.array(trap.limit.bounds or [(own, own) for own in trap.limit.point], float).T
                assert np.all((low - 0.02 < last) & (last < high + 0.02)), (a, trap.witness, rim)
                kinds.add(type(trap).__name__)
    return kinds


@pytest.mark.parametrize(("dynamic", "kind"), [("replicator", "Flat"), ("smith", "Gains"), ("bnn", "Gains")])
def test_traps_hold_paths(dynamic, kind):
    assert kind in hunt(dynamic, 0, 15)


@pytest.mark.parametrize(
    ("source", "dynamic", "shares", "kind", "support"),
    [
        (TIT_FOR_TAT, "bnn", [0.2, 0.7999, 0.0001], "set", (0, 1)),
        (ZEEMAN, "combination", [0.333333, 0.333333, 0.333334], "point", (0, 1, 2)),
        (fitness("x2^2", "x2^2", "-1"), "replicator", [0.3, 0.7, 1e-12], "set", (0, 1)),
        (fitness("0", "(1/2 - x2)^3"), "replicator", [0.4999, 0.5001], "point", (0, 1)),
        (fitness("1/2", "1 - x2^2", "0"), "replicator", [0.292893, 0.707107, 1e-12], "point", (0, 1)),
    ],
)
def test_a_numerical_limit(source, dynamic, shares, kind, support):
    limit = limit_near(crowd(source, dynamic), shares)
    assert (limit.kind, limit.support) == (kind, support)


@pytest.mark.parametrize(
    ("source", "shares"),
    [
        (ZEEMAN, [0.8, 1e-12, 0.2]),
        (ZEEMAN, [1e-12, 1e-12, 1]),
        ("0 0 0; 0 1 -9; -1 0 0", [1, 1e-60, 1e-12]),  # once the third has gone, the second invades
        ("0 0 0; 0 1 -9; -1 0 0", [1, 0, 1e-12]),
        (TIT_FOR_TAT, [0.5, 0.5, 1e-12]),
        (fitness("x2^2", "x2^2", "1/3"), [0.5, 0.5, 1e-12]),
    ],
)
def test_no_limit_where_paths_leave(source, shares):
    assert limit_near(crowd(source), shares) is None


@pytest.mark.parametrize(
    ("game", "dynamic", "start", "trap"),
    [
        ("example:tit-for-tat", "replicator", "1/3,1/3,1/3", "flat"),
        ("example:group-stag-hunt", "bnn", "1/2,1/2", "sink"),
        ("example:zeeman", "smith", "1/4,1/4,1/2", "sink"),
    ],
)
def test_a_path_is_proved(game, dynamic, start, trap):
    found = verify.basin(game, dynamic, start=start)
    assert found.certificate["witness"]["trap"]["kind"] == trap
    assert verify.check(found.certificate)


def test_tit_for_tat_ends_where_the_reference_does():
    found = verify.basin("example:tit-for-tat", start="1/3,1/3,1/3")
    end = path(np.array([[30, 30, 0], [30, 30, 9], [50, 14, 10]]), "replicator", [1 / 3] * 3, [0, 50])[-1]
    assert (found.kind, found.limit, found.support) == ("set", None, [1, 2])
    assert all(
        own.low - 1e-8 <= share <= own.high + 1e-8 < own.low + 1e-6 for own, share in zip(found.near, end, strict=True)
    )
