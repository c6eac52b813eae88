from fractions import Fraction

import verify
from verify.kernel.rules.adaptive import Adaptive
from verify.kernel.rules.catalogue import RULES
from verify.kernel.rules.process import reached, read_scaled


def test_reached_starts_with_the_root():
    assert reached({1: [2, 3], 2: [1, 3], 3: [4], 4: [], 5: [1]}.get, 2) == [2, 1, 3, 4]


def test_values_are_scaled():
    assert (read_scaled("3/4"), read_scaled("3/4", 8)) == (Fraction(3, 4), 6)


def test_classes_are_described_by_their_roots():
    rule = Adaptive(verify.load("example:assurance"), {"memory": 1, "sample": 1})
    assert (rule.members(0), rule.members(2)) == ([0], [2, 1])
    assert (rule.describe(1, 1), rule.describe(1, 2)) == (("Stag,Hare", [1, 2]), ("{Stag,Hare;...}", None))
    assert "members" not in verify.stable("example:assurance", "adaptive", memory=1).classes[1]


def test_a_rule_has_a_theorem_just_if_it_has_hypotheses():
    game = verify.load({"matrix": [["1/2", 0], [0, "1/3"]]})
    for kind in RULES.values():
        assert kind.has_theorem == (kind(game, kind.stated(game, {}, "it")).hypotheses() is not None), kind
