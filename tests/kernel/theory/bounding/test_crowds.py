from fractions import Fraction
from itertools import permutations, product
from random import Random

import pytest

import verify
from tests.bounds import CROSSING, TIMINGS, YOUNG, coordination, holds_the_chain
from tests.reference_rules import best
from verify.base.errors import Rejected
from verify.kernel.theory.bounding.crowds import Crowd
from verify.kernel.theory.bounding.together import Together


def crowd(matrix, timing):
    return (Together if timing == "simultaneous" else Crowd)(matrix, timing)


def run(reply, start, end):
    return {"best": reply, "start": list(start), "end": list(end)}


def may_mean(matrix, state, own, reply):
    replies = best([sum((x - (c == own)) * row[c] for c, x in enumerate(state)) for row in matrix])
    return reply in ([own] if own in replies else replies)


def is_free(matrix, timing, reply, state, end, periods=8):
    """By the rule itself."""
    movers = [a for a, x in enumerate(state) if (x if timing == "simultaneous" else x > end[a])]
    able = [a for a in movers if may_mean(matrix, state, a, reply)]
    if timing == "simultaneous" and able != movers and periods > 1:
        meant = [next(b for b in (reply, 0, 1, 2) if may_mean(matrix, state, a, b)) for a in range(3)]
        after = [sum(x for x, own in zip(state, meant, strict=True) if own == b) for b in range(3)]
        return is_free(matrix, timing, reply, after, end, periods - 1)
    if timing != "sequential" or not movers:
        return able == movers
    moved = ([x - (c == a) + (c == reply) for c, x in enumerate(state)] for a in able)
    return any(is_free(matrix, timing, reply, own, end) for own in moved)


def is_taken(model, reply, start, end):
    try:
        return bool(model.exact((0, 1), [run(reply, start, end)], (sum(start), 1)))
    except Rejected:
        return False


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_run_is_taken_only_if_the_rule_allows_it(timing):
    random, taken = Random(2), 0
    for _ in range(12):
        model = crowd(matrix := coordination(random, 3, 4), timing)
        for reply, start in product(range(3), (own for own in product(range(7), repeat=3) if sum(own) == 6)):
            end = [0 if timing == "simultaneous" else random.randint(0, x) for x in start]
            end[reply] += 6 - sum(end)
            found, truth = is_taken(model, reply, start, end), is_free(matrix, timing, reply, start, end)
            is_sharp = timing != "sequential" or sum(a > b for a, b in zip(start, end, strict=True)) <= 1
            assert found == truth if is_sharp else found <= truth
            taken += found
    assert taken > 150


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_reserve_makes_every_rounded_run_free(timing):
    random = Random(3)
    for _ in range(150):
        model, shares = crowd(matrix := coordination(random, 4, 6), timing), [random.randint(0, 3) for _ in range(4)]
        shares[0] += 1
        for reply in best([sum(map(int.__mul__, row, shares)) for row in matrix]):
            size = model.reserve(reply) + (spread := random.randint(0, 9))
            start = [share * spread // sum(shares) for share in shares]
            start[reply] += size - sum(start)
            assert is_taken(model, reply, start, [size * (a == reply) for a in range(4)])


def test_a_free_run_crosses_into_another_region():
    steps = [run(2, [12, 8, 0], [2, 8, 10]), run(1, [2, 8, 10], [0, 20, 0])]
    model = crowd(CROSSING, "sequential")
    with pytest.raises(Rejected, match="not free"):
        model.scaled((0, 1), steps)
    steps = [run(2, [12, 8, 0], [3, 8, 9]), run(1, [3, 8, 9], [0, 20, 0])]
    assert [model.reserve(reply) for reply in range(3)] == [2, 2, 10]
    assert model.scaled((0, 1), steps) == ((Fraction(2, 5), 12 + 12 + 4), [(1, -10), (1, -2)])
    assert crowd(CROSSING, "independent").scaled((0, 1), [run(2, [6, 4, 0], [0, 4, 6])]).cost[0] == 1
    with pytest.raises(Rejected, match="all turn"):
        crowd(CROSSING, "simultaneous").scaled((0, 1), steps)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([run(1, [5, 5, 0], [0, 9, 1])], "adds to another"),
        ([run(1, [5, 5, 0], [0, 11, 0])], "another sum"),
        ([run(1, [0, 0, 0], [0, 0, 0])], "another sum"),
        ([run(1, [9, 1, 0], [0, 10, 0])], "not free"),
        ([run(1, [5, 5, 0], [0, 10, 0]), run(2, [0, 0, 5], [0, 0, 5])], "another sum"),
        ([run(3, [5, 5, 0], [0, 10, 0])], "best reply"),
        ([run(1, [-1, 11, 0], [0, 10, 0])], "counts"),
    ],
)
def test_forged_paths(steps, message):
    model = crowd(YOUNG, "sequential")
    for price in (model.scaled, lambda *path: model.exact(*path, (10, 1))):
        with pytest.raises(Rejected, match=message):
            price((0, 1), steps)


def test_mistakes_are_the_distance_between_runs():
    model = crowd(YOUNG, "sequential")
    assert model.exact((0, 2), [run(1, [7, 3, 0], [1, 9, 0])], (10, 1)).cost == (0, 3 + 10)
    assert model.scaled((0, 2), []) == ((1, 0), [])


def test_from_which_size_all_come_to_agree():
    assert crowd([[3, 0, 0], [0, 2, 0], [0, 0, 1]], "sequential").classes(None) == ([(1, -2)], (0, 0))
    assert crowd(YOUNG, "sequential").classes(None).needs == [(1, -45)]
    with pytest.raises(Rejected, match="cycles"):
        crowd(YOUNG, "sequential").classes({})


def test_each_run_of_one_action_s_players_is_judged_exactly():
    model = crowd(CROSSING, "sequential")
    starts = (own for own in product(range(10), repeat=3) if sum(own) == 9)
    for start, (mover, reply) in product(starts, permutations(range(3), 2)):
        for count in range(1, start[mover] + 1):
            end = [x + count * ((a == reply) - (a == mover)) for a, x in enumerate(start)]
            assert is_taken(model, reply, start, end) == is_free(CROSSING, "sequential", reply, start, end)


@pytest.mark.parametrize("size", [5, 6, 7, 8])
def test_lower_bounds_count_only_the_other_players(size):
    holds_the_chain(verify.Game.symmetric(YOUNG), "kmr", population=size, revision="sequential")


def by_lemma_1a(matrix, reply, start, end):
    """A lead is whole, so the lemma's bound may be rounded up."""
    moves = {a: start[a] - end[a] for a in range(len(start)) if start[a] > end[a]}
    for other, (mover, count) in product(set(range(len(start))) - {reply}, moves.items()):
        lead = [x - y for x, y in zip(matrix[reply], matrix[other], strict=True)]
        first, last = (sum(map(int.__mul__, lead, stop)) for stop in (start, end))
        least = min(first, last + Fraction(first - last, count)) - lead[mover]
        least -= sum(max(0, lead[a] - lead[reply]) for a in moves if a != mover)
        if least <= (0 if other == mover else -1):
            return False
    return True


def test_a_run_of_several_actions_players_allows_for_those_who_are_ahead():
    random, verdicts = Random(7), set()
    for _ in range(40):
        model = crowd(matrix := coordination(random, 4, 5), "sequential")
        for reply in list(range(4)) * 10:
            start = [random.randint(1, 3) for _ in range(4)]
            end = [random.randint(0, x) for x in start]
            end[reply] += sum(start) - sum(end)
            verdicts.add(taken := is_taken(model, reply, start, end))
            assert taken == by_lemma_1a(matrix, reply, start, end) <= is_free(matrix, "sequential", reply, start, end)
    assert verdicts == {False, True}


def test_one_free_run_does_not_excuse_another():
    free, dear = run(1, [5, 5, 0], [0, 10, 0]), run(2, [0, 10, 0], [0, 0, 10])
    with pytest.raises(Rejected, match="not free"):
        crowd(YOUNG, "sequential").exact((0, 2), [free, dear], (10, 1))


def test_the_reserve_is_the_least_that_lemma_1b_allows():
    """The second action's lead over the third is (5, 2, -3), so h = 3 and δ = 2. That of the third has h = 0."""
    assert [crowd(YOUNG, "sequential").reserve(reply) for reply in (1, 2)] == [5, 2]


def test_a_player_sees_all_but_itself():
    assert crowd(YOUNG, "sequential").sides.seen == [(1, -1)]
