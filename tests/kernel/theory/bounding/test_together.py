from collections import Counter
from fractions import Fraction
from itertools import combinations, count, product
from random import Random

import numpy as np
import pytest

import verify
from tests.bounds import CROSSING, YOUNG, coordination
from tests.kernel.theory.bounding.test_crowds import is_free, is_taken, may_mean, run
from verify.base.errors import Rejected
from verify.kernel.theory.bounding.cases import COST, dot, examined
from verify.kernel.theory.bounding.together import Together, _determinant, divisions
from verify.search.stability.bounding.branches import cycles

SWAPPING = [[1, 0, 0], [0, 1, 0], [0, 0, 2]]
ROTATING = [[10, 4, 1, 6], [7, 9, 1, 1], [0, 6, 10, 4], [0, 3, 8, 7]]


def meets(case, values, size):
    return all(
        dot(row.terms.values(), (values.get(x, 0) for x in row.terms)) >= dot(row.least, (size, 1)) for row in case.rows
    )


def test_every_period_of_the_rule_is_in_a_case():
    random, size = Random(4), 7
    for _ in range(25):
        model = Together(matrix := coordination(random, 3, 3), "simultaneous")
        cases = model.relaxations(0)[1].cases
        for state in (own for own in product(range(size + 1), repeat=3) if sum(own) == size):
            used = [a for a in range(3) if state[a]]
            values = {("state", 1, a): x for a, x in enumerate(state)} | {(COST, 1, a): state[a] for a in (1, 2)}
            for replies in product(*([b for b in range(3) if may_mean(matrix, state, a, b)] for a in used)):
                meant = {
                    ("meant", 1, b): sum(state[a] for a, x in zip(used, replies, strict=True) if x == b)
                    for b in replies
                }
                whole = values | meant | {("meant", 0, 0): size}
                assert any(case.outcome == sorted(set(replies)) and meets(case, whole, size) for case in cases)


def test_only_a_division_in_two_is_followed():
    cases = Together(YOUNG, "simultaneous").relaxations(0)[1].cases
    assert {(len(case.outcome), len(case.reaches), case.is_final) for case in cases} == {
        (1, 1, True),
        (2, 0, False),
        (3, 3, True),
    }
    assert {tuple(case.outcome) for case in cases if not case.is_final} == set(combinations(range(3), 2))


def classes(matrix):
    model = Together(matrix, "simultaneous")
    return model.classes(cycles(model.cycles()))


def test_halves_that_swap_are_counted():
    assert classes(YOUNG).slack == (0, 0)
    assert classes(SWAPPING).slack == (2 * 4, 2 * 4)
    assert (1, -14) in classes(SWAPPING).needs
    assert len(verify.stable(verify.Game.symmetric(SWAPPING), "kmr", population=20).classes) == 4


def test_three_groups_that_rotate_are_counted():
    assert classes(ROTATING).slack[1] > classes(ROTATING).slack[0] > 0


def test_a_witness_must_follow_the_groups():
    model = Together(YOUNG, "simultaneous")
    for witness in ({}, {"cases": [{}] * 4}):
        with pytest.raises(Rejected, match="no period"):
            model.classes(witness)


def test_other_classes_are_found_wherever_the_chain_has_them():
    random = Random(5)
    for _ in range(12):
        found = classes(matrix := coordination(random, 3, 3))
        for size in range(2, 13):
            chain = verify.stable(verify.Game.symmetric(matrix), "kmr", population=size)
            assert len(chain.classes) == 3 or any(found.slack) or any(dot(need, (size, 1)) < 0 for need in found.needs)


def test_a_run_is_played_out_for_several_periods():
    model, found = Together(YOUNG, "simultaneous"), set()
    for reply, start in product(range(3), (own for own in product(range(7), repeat=3) if sum(own) == 6)):
        end = [6 * (action == reply) for action in range(3)]
        found.add(truth := is_free(YOUNG, "simultaneous", reply, start, end))
        assert is_taken(model, reply, start, end) == truth
    assert found == {False, True}


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_determinants(size):
    for rows in np.random.default_rng(0).integers(-3, 4, (5, size, size)):
        assert _determinant(rows.tolist()) == round(np.linalg.det(rows))


def test_the_divisions_are_the_widest_that_some_total_lead_allows():
    for lead in product((1, 2), (-2, -1), range(-3, 4), (0, 2)):
        ways = set()
        for total in (Fraction(k, 2) for k in range(-8, 9)):
            first = frozenset(a for a, x in enumerate(lead) if total > x or (total == x and a != 1))
            second = frozenset(a for a, x in enumerate(lead) if total < x or (total == x and a != 0))
            ways |= {(first, second)} if first and second else set()
        widest = [own for own in ways if sum(own[0] <= a and own[1] <= b for a, b in ways) == 1]
        assert Counter((own[0], own[1]) for own in divisions(lead, 0, 1)) == Counter(widest)


def test_a_case_holds_no_period_that_miscounts_the_players_or_the_mistakes():
    """In a pure coordination game, four players meant the first action, two err, and the halves swap."""
    cases = Together(SWAPPING, "simultaneous").relaxations(0)[1].cases
    values = {("meant", 0, 0): 4, (COST, 1, 1): 2} | {(kind, 1, a): 2 for kind in ("state", "meant") for a in (0, 1)}

    def is_held(change):
        return any(case.outcome == [0, 1] and meets(case, values | change, 4) for case in cases)

    assert is_held({})
    assert is_held({("meant", 0, 0): 2})
    assert is_held({("meant", 0, 0): 1, (COST, 1, 0): 1})
    assert not is_held({("meant", 0, 0): 1})
    assert not is_held({("meant", 0, 0): 5})
    assert not is_held({(COST, 1, 1): 1})
    assert not is_held({("meant", 1, 1): 3})
    assert not is_held({("state", 1, 2): 1, (COST, 1, 2): 1})
    assert not is_held({(kind, 1, a): Fraction(3, 2) for kind in ("state", "meant") for a in (0, 1)})


def test_a_cycle_s_case_holds_just_the_states_whose_groups_move_so():
    for case in Together(ROTATING, "simultaneous").cycles().cases:
        (now,) = case.history
        for counts in product((0, 1, 3), repeat=len(now)):
            size, state = sum(counts) or 1, [dict(zip(now, counts, strict=True)).get(a, 0) for a in range(4)]
            values = {("share", k): Fraction(x, size) for k, x in enumerate(counts)} | {(COST,): Fraction(1, size)}
            assert meets(case, values, 0) == all(counts)
            assert meets(case, values, 9) == all(counts)
            assert not meets(case, {name: value * Fraction(9, 10) for name, value in values.items()}, 0)
            scores = [[dot(row, state) - row[own] for row in ROTATING] for own in now]
            for part in case.cases if all(counts) else ():
                are_best = (own[b] == max(own) for own, b in zip(scores, part.history[1], strict=True))
                assert meets(part, values, 0) == all(are_best)


def test_groups_that_could_merge_are_not_followed():
    """The first two actions see the same lead of the third over the fourth."""
    cases = Together([[int(a == b) for b in range(4)] for a in range(4)], "simultaneous").cycles().cases
    assert sorted(part.history[1] for part in cases[0].cases) == [(1, 0), (1, 2), (1, 3), (2, 0), (3, 0)]


def test_a_cycle_that_needs_few_players_is_ruled_out_from_the_next_size_on():
    found = set()
    for matrix in (YOUNG, CROSSING, ROTATING, [[5, 0, 4], [0, 6, 4], [3, 3, 5]]):
        model = Together(matrix, "simultaneous")
        witness = cycles(model.cycles())
        shares = [
            share for _, (_, share), is_open in examined(model.cycles(), witness, (0, 0)) if is_open and share > 0
        ]
        sizes = [next(size for size in count(1) if Fraction(1, size) < share) for share in shares]
        assert model.classes(witness).needs[: len(sizes) + 1] == [(1, -size) for size in (2, *sizes)]
        found |= set(sizes)
    assert max(found) > 2


def test_following_the_groups_for_one_period_is_enough():
    model = Together([[3, 0], [0, 2]], "simultaneous")
    # The lead of the second action takes two of its values in steps of 5, and an exit costs 2 + 2 - 1.
    assert model.classes({"cases": [{"cases": [{}]}]}).slack == (0, 2 * 3)


def test_an_exit_is_priced_by_the_greatest_reserve():
    reserves = list(map(Together(ROTATING, "simultaneous").reserve, range(4)))
    assert min(reserves) < max(reserves)
    assert classes(ROTATING).slack[0] == 3 * 2 * (max(reserves) + 3)


def test_a_scaled_run_takes_everyone():
    model = Together(YOUNG, "simultaneous")
    assert model.scaled((0, 1), [run(1, [1, 1, 0], [0, 2, 0])]).cost[0] == Fraction(1, 2)
    with pytest.raises(Rejected, match="all turn"):
        model.scaled((0, 1), [run(1, [1, 1, 0], [1, 1, 0])])


def test_a_group_in_a_cycle_may_be_one_player_but_no_less():
    (case,) = Together([[1, 0], [0, 1]], "simultaneous").cycles().cases
    for share, is_met in [(Fraction(1, 5), True), (Fraction(1, 6), False)]:
        assert meets(case, {("share", 0): share, ("share", 1): 1 - share, (COST,): Fraction(1, 5)}, 5) == is_met
