"""The four ways of following a path against each other."""

from contextlib import suppress
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import verify
from verify import strategies
from verify.exact.balls import precision, rational
from verify.exact.reals import Field
from verify.kernel.dynamics.catalogue import COMBINATION, STRAIGHTFORWARD, TWO_SUBPOPULATIONS, Law
from verify.kernel.dynamics.enclosure import Enclosure
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.population import Population
from verify.kernel.dynamics.trapping.classic import Near
from verify.search.basins import precise
from verify.search.basins.budget import Budget, GaveUp
from verify.search.basins.floats import Integrator
from verify.search.basins.proposals import find_traps
from verify.search.basins.prover import prove
from verify.search.basins.watch import Watch

FORMS = st.sampled_from([STRAIGHTFORWARD, COMBINATION, TWO_SUBPOPULATIONS])
WEIGHTS = st.sampled_from([fmpq(1, 10), fmpq(1, 2), fmpq(9, 10), fmpq(1)])
slow = settings(max_examples=settings().max_examples // 3)


@st.composite
def games(draw, sizes=(3, 3, 4), ties=False, extremes=False):
    """A matrix and a start inside the simplex, as the integrators take them. Payoffs are at most 1."""
    shapes = [(size, size) for size in sizes]
    game = draw(strategies.games(shapes, symmetric=True, generic=not ties, extremes=extremes))
    start = draw(strategies.simplex_points(game.shape[0], interior=True, extremes=extremes))
    rows = [*game.adjusted(rescale="-1,1").payoffs[0], start]
    *matrix, start = ([fmpq(*value.as_integer_ratio()) for value in row] for row in rows)
    return matrix, start


def as_game(matrix):
    return verify.Game.symmetric([list(map(str, row)) for row in matrix])


def in_floats(population, traps, starts, tolerance):
    integrator = Integrator(population, tolerance)
    for number, trap in enumerate(traps):
        integrator.add_trap(trap.margins(float), number)
    return integrator(np.array(starts, dtype=float)).outcome


def numerical_limits(population, start, form):
    """By mpmath and by floats, with this form of field even where the product would use a simpler one."""
    assume(not population.is_at_rest())
    traps, population.law = find_traps(population), population.law._replace(form=form)
    path, slowly = precise.Path(population, 14), None
    tests = [(trap.margins(path.number), trap.end.point) for trap in traps]
    with suppress(GaveUp):
        slowly = path.follow(
            lambda x: next((end for margins, end in tests if min(margins(x), default=1) > 0), None), Budget(steps=120)
        )
    (quickly,) = in_floats(population, traps, [start], 1e-7)
    return slowly, traps[quickly].end.point if quickly >= 0 else None


@given(games(), FORMS, st.sampled_from([0, 1]))
def test_weights_0_and_1_are_imitation_and_the_replicator(game, form, weight):
    matrix, start = game
    dynamic = "replicator" if weight else "imitate-best"
    population = Population(Law(form, fmpq(weight)), Model.linear(matrix), start)
    found = list(filter(None, numerical_limits(population, start, form)))
    assume(found)
    result = verify.basin(as_game(matrix), dynamic, start=list(map(str, start)))
    assert all(list(map(str, limit)) == result.to_json()["limit"] for limit in found) or "tie" in result.note


@given(games(), st.sampled_from([("p", "combination"), ("rho", "two-subpopulations")]), st.sampled_from([0, 1]))
def test_the_command_agrees_at_the_ends_of_p_and_rho(game, mixed, weight):
    options = {"start": list(map(str, game[1])), "seconds": 0.5}
    pure = verify.basin(as_game(game[0]), "replicator" if weight else "imitate-best", **options)
    end = verify.basin(pure.game, mixed[1], **{mixed[0]: weight}, **options)
    assert pure.limit == end.limit or "undecided" in (pure.status, end.status)


@given(games(sizes=(2, 3, 4)) | games(ties=True))
def test_imitating_the_best_ends_where_best_response_does(game):
    """From inside the simplex the two follow the same lines, at different speeds."""
    options = {"start": list(map(str, game[1])), "seconds": 0.5}
    imitating, responding = (
        verify.basin(as_game(game[0]), name, **options) for name in ("imitate-best", "best-response")
    )
    assert imitating.limit == responding.limit or None in (imitating.limit, responding.limit)


@slow
@given(games(), FORMS, WEIGHTS)
def test_enclosures_hold_the_mpmath_path_and_floats_agree(game, form, weight):
    matrix, start = game
    population = Population(Law(form, weight), Model.linear(matrix), start)
    try:
        limit, witness = prove(Watch(population, Budget()), Budget(steps=100))
    except GaveUp:
        assume(False)
    assert set(map(str, numerical_limits(population, start, population.law.form))) <= {"None", str(limit.point)}
    reference = precise.Path(population, 26)
    with precision(witness["bits"]):
        enclosure, time = Enclosure(population, witness["order"]), fmpq(0)
        for name, h, *actions in witness["steps"]:
            before = enclosure.position
            getattr(enclosure, name)(arb(Field([]).read(h)), *actions)
            if name == "begin" and [w.rad() < 1e-12 for w in enclosure.position] == [True] * len(before):
                continue  # off a tie, beginning takes no time
            time += Field([]).read(h)
            for _ in range(200):
                if reference.time <= reference.number(time):
                    with suppress(GaveUp):
                        reference.follow(lambda _: None, Budget(steps=1))
            assert reference.time > reference.number(time)
            logarithms = reference.position_at(reference.number(time))
            for k in range(population.size):
                expected = arb(reference.mp.nstr(logarithms[k] - logarithms[enclosure.chart.anchor], 35), 1e-20)
                assert enclosure.position[k].overlaps(expected)


@slow
@given(games() | games(ties=True), FORMS, WEIGHTS, st.integers(0, 2**32))
def test_paths_from_the_rim_of_a_trap_go_to_its_limit(game, form, weight, seed):
    matrix, centre = game
    population = Population(Law(form, weight), Model.linear(matrix), centre, merge=False)
    traps, size = find_traps(population), population.size
    for trap in traps:
        limit, margins = np.array(trap.end.point, dtype=float), trap.margins(float)
        starts = np.random.default_rng(seed).dirichlet([0.5] * size, 30)
        for start in starts:
            while min(margins(start), default=1) <= 0:
                start[:] = limit + 0.9 * (start - limit)
        goals = [Near(population, own.end, [own.end.point, [fmpq(1, 10**4)]]) for own in traps]
        assert {own for own in in_floats(population, goals, starts, 1e-8) if own >= 0} <= {traps.index(trap)}


@given(games(sizes=(3, 4, 5)) | games(ties=True))
def test_exact_shares_fall_inside_sampled_ranges(game):
    exact = verify.basin(as_game(game[0]), "best-response", seconds=1)
    assert verify.check(exact.certificate).reason is None
    sampled = verify.basin(exact.game, "best-response", samples=300, confidence="0.9999999").basins
    assert sum(basin.low for basin in exact.basins) + exact.undecided >= 1 - Fraction(1, 10**11)
    assert sum(basin.low for basin in exact.basins) <= 1

    def is_within(basin, found):
        """Sampling names the whole set of equilibria where the exact answer may know the point."""
        return all(b.low <= a.low and a.high <= b.high for a, b in zip(basin.near, found.near, strict=True))

    for found in sampled:
        inside = [basin for basin in exact.basins if is_within(basin, found)]
        low = sum(basin.low for basin in inside)
        assert low <= found.high
        assert found.low <= low + exact.undecided + Fraction(1, 10**11)
    assert all(basin.low < Fraction(1, 10) or any(is_within(basin, own) for own in sampled) for basin in exact.basins)


@given(
    games(sizes=(2, 3, 4), ties=True, extremes=True),
    st.sampled_from(["best-response", "imitate-best", "replicator", "combination"]),
    st.data(),
)
def test_ties_and_faces_give_a_checked_answer_that_survives_relabelling(game, dynamic, data):
    matrix, start = game
    start[0] *= data.draw(st.integers(0, 1))
    start = [str(share / sum(start)) for share in start]
    order = data.draw(st.permutations(range(len(start))))
    result = verify.basin(as_game(matrix), dynamic, start=start, seconds=0.3)
    moved = as_game([[3 * matrix[i][k] + 1 for k in order] for i in order])
    other = verify.basin(moved, dynamic, start=[start[k] for k in order], seconds=0.3)
    if result.status == "proved":
        assert verify.check(result.certificate).reason is None
    if "undecided" not in (result.status, other.status):
        assert other.limit == (result.limit and tuple(result.limit[k] for k in order))


def test_a_brief_best_response_is_not_stepped_over():
    """Under the straightforward dynamic action 3 dies fast and action 4 slowly, so action 2 leads in between."""
    matrix = [[fmpq(a) for a in row] for row in [[0, 0, 0, 0], [-1, -1, -40, 5], [-9] * 4, [-1] * 4]]
    population = Population(
        Law(STRAIGHTFORWARD, fmpq(1, 2)), Model.linear(matrix), [fmpq(1, 4), fmpq(1, 100), fmpq(7, 50), fmpq(3, 5)]
    )
    path = precise.Path(population, 20)
    path.follow(lambda x: x[0] > 0.999, Budget(steps=300))
    assert [best for best, _ in groupby(stretch.mode.best for stretch in path.stretches)] == [(0,), (1,), (0,)]
    steps = prove(Watch(population, Budget()), Budget(steps=300))[1]["steps"]
    assert [step[2] for step in steps if step[0] == "rise"] == [1, 0]


def test_a_switch_is_located_to_the_digits_asked_for():
    """Imitating action 1 from (1/4, 3/4), its odds are e^t / 3, and the payoffs tie at odds 2."""
    matrix = [[fmpq(-1), fmpq(4)], [fmpq(0), fmpq(2)]]
    path = precise.Path(Population(Law(STRAIGHTFORWARD, fmpq(0)), Model.linear(matrix), [fmpq(1, 4), fmpq(3, 4)]), 50)
    path.follow(lambda x: abs(3 * x[0] - 2) < 3e-30, Budget(steps=500))
    with precision(200):
        assert abs(path.time - path.number(rational(arb(6).log()))) < 1e-47


@pytest.mark.parametrize("dynamic", ["replicator", "combination", "straightforward", "two-subpopulations"])
def test_the_reference_agrees_in_golmans_game_at_large_n(dynamic):
    options = {"set": {"N": 10**16}, "start": "1/100,9/10,1/100,3/100,1/20"}
    numerical = verify.basin("example:golman", dynamic, digits=15, **options)
    assert (numerical.status, numerical.limit) == (
        "numerical",
        verify.basin("example:golman", dynamic, **options).limit,
    )


def test_an_evolutionarily_stable_mix_can_repel_under_the_combination():
    """So no region round it can exist, and starting next to it must not count as arriving."""
    matrix = [[fmpq(a) for a in row] for row in [[-4, 600, -1200], [-600, -1, 300], [1200, -300, -2]]]
    start = [fmpq(1, 7) + fmpq(1, 10**7), fmpq(4, 7) - fmpq(1, 10**7), fmpq(2, 7)]
    assert verify.basin(as_game(matrix), start=list(map(str, start))).to_json()["limit"] == ["1/7", "4/7", "2/7"]
    path = precise.Path(Population(Law(COMBINATION, fmpq(1, 10)), Model.linear(matrix), start), 24)
    with suppress(GaveUp):
        path.follow(lambda _: False, Budget(steps=220))
    turns = [new.time for old, new in pairwise(path.stretches) if (old.mode.best, new.mode.best) == ((1,), (0,))]
    distances = [abs(path.shares_at(time)[0] - path.number(fmpq(1, 7))) for time in turns]
    assert len(distances) > 3
    assert all(after > 1.01 * before for before, after in pairwise(distances))
    assert verify.basin(as_game(matrix), "combination", p="1/10", start=list(map(str, start)), seconds=1).limit is None
