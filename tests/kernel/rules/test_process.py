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
    assert verify.stable("example:assurance", "adaptive", memory=1).classes[1].members == ["Hare,Stag", "Stag,Hare"]


def test_the_rules_with_a_closed_form_have_hypotheses():
    game = verify.load({"matrix": [["1/2", 0], [0, "1/3"]]})
    rules = [RULES[name] for name in ("trial-and-error", "pareto", "kmr", "ring", "adaptive", "logit")]
    found = [kind.name for kind in rules if kind(game, kind.stated(game, {}, "it")).hypotheses()]
    assert found == ["trial-and-error", "pareto"]


def test_a_built_in_rule_has_probabilities_and_claims_nothing_more_unless_it_says_so():
    game = verify.load({"matrix": [["1/2", 0], [0, "1/3"]]})
    rule = RULES["pareto"](game, {"c": "3"})
    assert (rule.only_orders, rule.has_theorem, rule.has_one_population, rule.steps_in_full) == (False, False, False, 0)
