from fractions import Fraction
from itertools import permutations, product

import verify
from tests.kernel.rules.meetings.people import holds, mean, persons
from tests.reference import entry
from verify.kernel.rules.meetings.populations import OnePopulation, Populations

MATRIX = [[Fraction(1, 2), 0, 7], [3, 2, -1], [5, 11, 4]]


def spread(size, width):
    return [own for own in product(range(size + 1), repeat=width) if sum(own) == size]


def test_one_population():
    def scores(counts, action):
        (others := persons(counts)).remove(action)
        return [mean(row[b] for b in others) for row in MATRIX]

    states = {
        own: (",".join(map(str, own)), [own.index(4)] * 2 if 4 in own else None, [Fraction(n, 4) for n in own])
        for own in spread(4, 3)
    }
    meeting = OnePopulation(verify.Game.symmetric(MATRIX), [4])
    holds(meeting, states, scores, lambda counts: ((pair, 1) for pair in permutations(persons(counts), 2)))
    assert meeting.scores([0, 2, 2])[0] == [0, 0, 0]
    assert (meeting.is_labelled, len(meeting.tables)) == (False, 1)


def test_a_population_for_each_of_three_roles():
    shape, sizes, numbers = (2, 3, 2), (3, 2, 2), (Fraction(k * k % 17, 2) for k in range(36))
    tables = [[[[next(numbers) for _ in range(2)] for _ in range(3)] for _ in range(2)] for _ in shape]

    def people(digits):
        return [persons(own) for own in (digits[:2], digits[2:5], digits[5:])]

    def scores(digits, mover):
        role, everyone = [0, 0, 1, 1, 1, 2, 2][mover], people(digits)
        met = ([*everyone[:role], [b], *everyone[role + 1 :]] for b in range(shape[role]))
        return [mean(entry(tables[role], profile) for profile in product(*own)) for own in met]

    states = {}
    for parts in product(*map(spread, sizes, shape)):
        agreed = [own.index(sum(own)) for own in parts if sum(own) in own]
        name, shares = (
            ";".join(",".join(map(str, own)) for own in parts),
            [Fraction(n, sum(o)) for o in parts for n in o],
        )
        states[sum(parts, ())] = name, agreed if len(agreed) == 3 else None, shares
    meeting = Populations(verify.Game(tables), sizes)
    holds(meeting, states, scores, lambda digits: ((own, 1) for own in product(*people(digits))))
    assert [list(meeting.peers(mover)) for mover in (1, 2, 6)] == [[0, 1], [2, 3, 4], [5, 6]]
