from fractions import Fraction
from itertools import combinations, product
from math import comb

import pytest

import verify
from verify.kernel.theory.maxima import functions
from verify.kernel.theory.maxima.functions import Symmetric, listed, of_roles
from verify.kernel.theory.theorem import Unmet

CROWDING = ["2*Min(n1, 1)", "Min(n2, 1) + 1/2", "1"]
TIES = ["-Min(n1, 2)", "-Min(n2, 2)", "-Min(n3, 2)"]


def group(size, payoff):
    return verify.Game.from_group(list("abc"), size, payoff)


def spread(size):
    return [own for own in product(range(size + 1), repeat=3) if sum(own) == size]


@pytest.mark.parametrize(
    ("size", "payoff", "cap"), [(7, CROWDING, 1), (7, TIES, 2), (8, ["n1^2", "-n2^3", "n3^2/2"], 0), (3, TIES, 1)]
)
def test_congestion_has_rosenthal_s_potential(size, payoff, cap):
    game = group(size, payoff)

    def rosenthal(counts):
        """The others' counts matter only on the player's own action."""
        return sum(
            game.earns(tuple(k if b == a else (size - 1 - k) * (b == (a + 1) % 3) for b in range(3)))[a]
            for a, count in enumerate(counts)
            for k in range(count)
        )

    potential, values = Symmetric(game), {own: rosenthal(own) - rosenthal((size, 0, 0)) for own in spread(size)}
    top = max(values.values())
    assert (potential.cap, potential.top, potential.pairs) == (cap, top, [])
    assert {own: Fraction(potential.at(own), potential.unit) for own in values} == values
    assert potential.best() == {own for own, value in values.items() if value == top}
    people = [0] * size + [1, 2]
    meetings = (tuple(map(own.count, range(3))) for own in combinations(people, size))
    assert potential.shortfall((size, 1, 1)) == sum(top - values[own] for own in meetings)


def test_a_gift_from_the_other_player_is_no_part_of_the_potential():
    common, gifts = [[0, 1, 0], [1, 0, 3], [0, 3, 2]], [2, 0, 5]
    potential = Symmetric(verify.Game.symmetric([[Fraction(row[b], 2) + gifts[b] for b in range(3)] for row in common]))
    assert (potential.unit, potential.cap, potential.pairs, potential.best()) == (2, 0, common, {(0, 1, 1)})


def test_a_cycle_of_gains_forbids_a_potential():
    with pytest.raises(Unmet, match="from 1,1 to 2,1 to 2,2 to 1,2 and back, the movers' gains sum to -4"):
        of_roles(verify.Game([[[1, 0], [0, 1]], [[0, 1], [1, 0]]]), [1, 1])
    for game in (verify.Game.symmetric([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]), group(4, ["n2^2", "0", "0"])):
        with pytest.raises(Unmet, match="no potential"):
            Symmetric(game)


def test_weights_may_make_a_potential():
    game = verify.Game([[[4, 0], [0, 2]], [[2, 0], [0, 1]]])
    assert of_roles(game, [1, 2]) == [0, -4, -4, -2]
    with pytest.raises(Unmet, match="times the size"):
        of_roles(game, [2, 1])


@pytest.mark.parametrize(("limit", "value"), [("MAX_MAXIMISERS", 3), ("MAX_LISTED", 6)])
def test_the_limits_on_a_list_are_met_exactly(monkeypatch, limit, value):
    monkeypatch.setattr(functions, limit, value)
    assert listed(iter([(0, 1)] * 3)) == [(0, 1)] * 3
    with pytest.raises(Unmet):
        listed(iter([(0, 1)] * 4))


def test_a_group_whose_payoffs_are_lines_is_a_sum_of_pairs():
    potential = Symmetric(verify.Game.from_group(["a", "b"], 5, ["3*n1", "n2 + 2"]))
    # Each of the four others gives 3 to a if it plays a, and to b it gives 1/2, or 3/2 if it plays b.
    assert (potential.size, potential.cap, potential.unit) == (2, 0, 1)
    assert potential.pairs == [[0, Fraction(-5, 2)], [Fraction(-5, 2), -1]]


def test_a_group_of_two_has_the_unit_of_its_table():
    potential = Symmetric(game := verify.Game.from_group(["a", "b"], 2, ["n1/3", "0"]))
    assert (potential.unit, potential.pairs) == (game.scaled[1], [[0, -1], [-1, -1]])


def test_meetings_are_named_and_listed_from_the_first_action_on():
    pair, three = (
        Symmetric(verify.Game.symmetric([[1, 0], [0, 1]], ["x", "y"])),
        Symmetric(group(3, ["n1^2", "0", "0"])),
    )
    assert list(map(pair.name, pair.values)) == ["x,x", "x,y", "y,y"]
    assert list(map(three.name, three.values))[:3] == ["3 on a", "2 on a + 1 on b", "2 on a + 1 on c"]


def test_the_cycle_that_is_named_has_the_gains_that_are_named():
    game = verify.Game.symmetric([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], list("rps"))
    with pytest.raises(Unmet, match=r"from r,r to r,p to p,s to r,s and back, the movers' gains sum to 6"):
        Symmetric(game)


@pytest.mark.parametrize(
    ("limit", "value", "job"),
    [
        ("MAX_PAYOFFS", 3 * comb(7 + 2, 2), lambda: Symmetric(group(8, ["n1^2", "0", "0"]))),
        ("MAX_PAYOFFS", 3 * comb(7 + 2, 2), lambda: Symmetric(group(7, CROWDING)).losses),
        ("MAX_MAXIMISERS", comb(6 + 2, 2), lambda: Symmetric(group(6, ["Min(n1, 0)"] * 3)).best()),
    ],
)
def test_the_limits_on_a_group_are_met_exactly(monkeypatch, limit, value, job):
    monkeypatch.setattr(functions, limit, value)
    assert job()
    monkeypatch.setattr(functions, limit, value - 1)
    with pytest.raises(Unmet):
        job()


def test_a_cap_is_tried_only_if_its_patterns_are_few(monkeypatch):
    for patterns, cap in ((4**3 * 2, 2), (4**3 * 2 - 1, 0)):
        monkeypatch.setattr(functions, "MAX_PATTERNS", patterns)
        assert Symmetric(group(20, TIES)).cap == cap
