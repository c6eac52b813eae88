from collections import Counter
from itertools import combinations, product

import pytest

import verify
from tests.forgery import changed
from tests.stability import reason
from tests.theorems import proved
from verify.base.errors import Rejected
from verify.kernel.theory.maxima.boxes import _gains, confirmed_counts, halves
from verify.kernel.theory.maxima.functions import Symmetric

STAG, HAWK = {"matrix": [[4, 0], [3, 2]]}, {"matrix": [[0, 3], [1, 2]]}
LOGIT = {"choice": "logit"}


@pytest.mark.parametrize(("game", "shortfall"), [(STAG, "1"), (STAG, "-1"), (HAWK, "19"), (HAWK, "21")])
def test_a_population_has_one_least_shortfall(game, shortfall):
    certificate = proved(game, "population", **LOGIT).certificate
    assert "not the least" in reason(changed(certificate, ("witness", "shortfall"), shortfall))


SUM = ["sum"]
ONE_BY_ONE = [["cut", 0, 0], SUM, ["cut", 0, 1], SUM, ["cut", 0, 2], SUM, ["cut", 0, 3], SUM, SUM]


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        (ONE_BY_ONE, None),
        ([["cut", 0, 1], ["move", 1, 0], ["cut", 0, 2], SUM, ["move", 0, 1]], None),
        ([["cut", 0, 0], ["move", 1, 0, 1, 0], *ONE_BY_ONE[2:]], None),
        ([["cut", 0, 1], ["move", 1, 0, 1, 0], *ONE_BY_ONE[4:]], "does not raise"),  # it gains 0 at 1,3
        ([["cut", 0, 2], ["move", 1, 0], ["move", 0, 1]], "does not raise"),
        ([["cut", 0, 0], ["move", 0, 0, 1, 0], *ONE_BY_ONE[2:]], "does not raise"),  # nobody plays 0 there
        ([["move"]], "does not raise"),
        ([["move", 0]], "0 items"),
        ([SUM], "not the least"),
        ([["cut", 0, 4]], "from 0 to 3"),
        ([["cut", 2, 0]], "misses its box"),
        ([["cut", 0, 1], SUM, ["cut", 0, 1]], "misses its box"),
        ([[]], "a cut, a move or a sum"),
        (ONE_BY_ONE[:-1], "unsettled"),
        ([*ONE_BY_ONE, SUM], "after the last"),
    ],
)
def test_each_box_needs_its_reason(steps, why):
    certificate = proved(HAWK, "population", population=4, **LOGIT).certificate
    found = reason(changed(certificate, ("witness", "boxes"), steps))
    assert why in found if why else found is None


def test_a_shortfall_needs_its_boxes():
    certificate = proved(HAWK, "population", **LOGIT).certificate
    assert "not the least" in reason(changed(certificate, ("witness", "boxes"), ...))


STATES = [own for own in product(range(5), repeat=3) if sum(own) == 4]


def hull(states):
    return tuple(map(min, zip(*states, strict=True))), tuple(map(max, zip(*states, strict=True)))


def inside(box):
    return [own for own in STATES if all(a <= n <= b for n, a, b in zip(own, *box, strict=True))]


BOXES = sorted({hull(own) for own in combinations(STATES, 2)} | {hull(STATES), ((0, 0, 2), (1, 1, 4))})


def test_halves_are_tight_and_hold_every_state_once():
    for box, action in product(BOXES, range(3)):
        for most in range(box[0][action] - 1, box[1][action] + 1):
            parts = ([own for own in inside(box) if (own[action] > most) == side] for side in (True, False))
            assert halves(box, action, most, 4) == [hull(own) for own in parts if own]


def test_a_move_settles_a_box_exactly_if_it_gains_in_each_state():
    pairs, verdicts = [[0, 3, -2], [3, 1, 4], [-2, 4, 2]], set()

    def value(people):
        return sum(pairs[a][b] for a, b in combinations(people, 2))

    def gains(state, old, new):
        rest = Counter(dict(enumerate(state)))
        rest.subtract(old)
        return min(rest.values()) >= 0 and value([*rest.elements(), *new]) > value([*rest.elements(), *old])

    moves = [([a], [b]) for a, b in product(range(3), repeat=2)] + [
        ([0, 2], [1, 1]),
        ([2, 2], [0, 1]),
        ([0, 1], [1, 2]),
    ]
    for box, (old, new) in product(BOXES, moves):
        verdicts.add(truth := all(gains(own, old, new) for own in inside(box)))
        assert _gains(pairs, box, 4, old, new) == truth
    assert verdicts == {False, True}


def test_a_move_lists_each_player_s_old_and_new_action():
    """Where all four play the first action, it pays for one, two or three of them to leave."""
    potential = Symmetric(verify.load(HAWK))
    for movers in (1, 2, 3):
        steps = [*ONE_BY_ONE[:-1], ["move", *[0, 1] * movers]]
        assert confirmed_counts(potential, 4, potential.shortfall((2, 2)), steps) == [(2, 2)]


def test_two_players_may_gain_together_where_one_alone_would_lose():
    hunt = Symmetric(verify.Game.symmetric([[4, 0], [3, 2]]))
    steps = [["cut", 0, 0], ["sum"], ["cut", 0, 1], ["move", 0, 1], ["move", 0, 1, 0, 1]]
    assert confirmed_counts(hunt, 2, 0, steps) == [(0, 2)]
    with pytest.raises(Rejected, match="does not raise"):
        confirmed_counts(hunt, 2, 0, [*steps[:-1], ["move", 0, 1]])
