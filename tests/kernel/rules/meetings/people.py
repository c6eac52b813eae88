"""A meeting against the plain way, in which each player is a person. Every kind of meeting is held to this."""

from collections import Counter
from fractions import Fraction
from math import log10

import pytest

from verify.kernel.rules.revision import digits_of


def holds(meeting, states, scores, plays, only_rising=False):
    """`states` maps each state's digits to its name, profile and shares. The functions take the digits."""
    codes = list(meeting.states())
    assert codes == sorted(set(codes))
    by_code = {code: tuple(digits_of(code, meeting.places)) for code in codes}
    assert sorted(by_code.values()) == sorted(states)
    assert meeting.log_states == pytest.approx(log10(len(codes)))
    assert meeting.has_plays or only_rising
    for code, digits in by_code.items():
        profile, crowds = meeting.profile_of(digits), meeting.crowds(digits)
        assert (meeting.name_of(digits), profile and list(profile), meeting.shares(digits)) == states[digits]
        assert sum(count for count, _ in crowds) == meeting.players
        assert sum(count * meeting.worth(k)[action] for k, (count, action) in enumerate(crowds)) == code
        moves = []
        for mover, ((count, action), found) in enumerate(zip(crowds, meeting.scores(digits), strict=True)):
            worths = list(meeting.worth(mover))
            moves += [(count > 0, own - worths[action]) for own in worths[action + 1 :] + worths[:action]]
            assert mover in meeting.peers(mover)
            if count:
                assert [Fraction(score, meeting.unit) for score in found] == scores(digits, mover)
        assert list(meeting.slips(digits)) == moves
        assert len({0, *(step for can, step in moves if can)}) <= meeting.changes
        assert meeting.changes <= len(moves) + len(crowds)  # or chains within the limits would be refused
        met = Counter()
        for profile, weight in plays(digits):
            met[meeting.game.position(profile)] += weight
        listed = [k for k in met if not only_rising or k == meeting.game.position(sorted(meeting.game.profiles[k]))]
        assert meeting.plays(digits) == {position: Fraction(met[position], met.total()) for position in listed}


def persons(counts):
    return [action for action, count in enumerate(counts) for _ in range(count)]


def mean(values):
    return Fraction(sum(values := list(values)), len(values))
