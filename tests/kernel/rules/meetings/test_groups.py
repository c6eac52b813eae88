from fractions import Fraction
from itertools import combinations, permutations, product

import verify
from tests.kernel.rules.meetings.people import holds, mean, persons
from verify.kernel.rules.meetings.groups import Groups


def earns(n1, n2, n3):
    return [Fraction(n1 * n1, 3), 1 - n1 * n2, 2**n3]


def test_the_others_are_drawn_without_replacement():
    def scores(counts, action):
        (others := persons(counts)).remove(action)
        return [mean(earns(*map(drawn.count, range(3)))[b] for drawn in combinations(others, 2)) for b in range(3)]

    states = {
        own: (",".join(map(str, own)), [own.index(5)] * 3 if 5 in own else None, [Fraction(n, 5) for n in own])
        for own in product(range(6), repeat=3)
        if sum(own) == 5
    }
    meeting = Groups(verify.Game.from_group(list("abc"), 3, earns), [5])
    holds(meeting, states, scores, lambda counts: ((own, 1) for own in permutations(persons(counts), 3)), True)


def test_up_to_1024_profiles_are_listed():
    groups = (verify.Game.from_group(["C", "D"], size, ["n1", "0"]) for size in (10, 11))
    assert [Groups(own, [20]).has_plays for own in groups] == [True, False]


def test_the_profiles_of_more_actions_pass_that_limit_sooner():
    groups = (verify.Game.from_group(list("abc"), size, ["n1", "0", "0"]) for size in (6, 7))
    assert [Groups(own, [20]).has_plays for own in groups] == [True, False]


def test_irrational_payoffs_add_up_with_rational_ones():
    """Of the six pairs among these four, one has no first action, four have one, and one has two."""
    meeting = Groups(verify.Game.from_group(["a", "b"], 3, ["sqrt(2*n1)", "1/2"]), [5])
    first, second = meeting.against(0, [[2, 2]])
    assert ((first - 2) ** 2, first > 2, second, type(second)) == (32, True, 3, int)
