from fractions import Fraction

import pytest
from flint import fmpq

from tests.dynamics import asked
from verify import InputError
from verify.exact.expressions import evaluate
from verify.kernel.dynamics.catalogue import find_dynamic

QUALITIES = ("imitates", "is_replicator", "is_linear", "is_split", "is_normalised", "may_wait")


@pytest.mark.parametrize(
    ("name", "weight", "qualities"),
    [
        ("best-response", None, "is_linear may_wait"),
        ("imitate-best", None, "imitates is_linear may_wait"),
        ("replicator", None, "imitates is_replicator"),
        ("combination", "1/2", "imitates is_normalised"),
        ("combination", "1", "imitates is_replicator"),
        ("straightforward", "1/2", "imitates"),
        ("two-subpopulations", "1/2", "imitates is_split is_normalised may_wait"),
        ("two-subpopulations", "0", "imitates is_linear may_wait"),
    ],
)
def test_what_each_dynamic_says_of_itself(name, weight, qualities):
    dynamic = find_dynamic(name)
    assert list(dynamic.defaults.values()) == (["1/2"] if weight else [])
    assert dynamic.is_split == (name == "two-subpopulations") == (dynamic.parameter == "rho")
    law = dynamic.law({parameter: fmpq(weight) for parameter in dynamic.defaults}).simplest()
    assert [quality for quality in QUALITIES if getattr(law, quality)] == qualities.split()


def test_refusals():
    for name in ("smyth", None, ["replicator"]):
        with pytest.raises(InputError, match="unknown dynamic"):
            find_dynamic(name)
    for weight in ("-1/100", "101/100"):
        with pytest.raises(InputError, match="between 0 and 1"):
            find_dynamic("combination").law({"p": fmpq(weight)})


@pytest.mark.parametrize(
    ("rate", "imitates", "is_safe"),
    [
        ("x_j", True, True),
        ("x_j^2*Max(pi_j - pi_i, 0)^3/2", True, True),
        ("abs(pi_j)*x_j", True, True),
        ("x_j*pi_j", True, False),
        ("x_j + exp(pi_j)", False, True),
        ("1/x_j", False, True),
        ("sqrt(x_j)*(pi_j - pi_i)^2", False, True),
        ("x_j^(1/2)*pi_j^3", False, False),
        ("Min(1, pi_j)", False, False),
        ("Max(pi_i, pi_j)", False, False),
        ("Max(pi_i, pi_j, -pi_i)", False, True),
        ("x_i - x_j", False, False),
        ("log(x_j)", False, False),
    ],
)
def test_what_the_form_of_a_rate_shows(rate, imitates, is_safe):
    law = find_dynamic("protocol").law({}, rate)
    assert (law.imitates, law.keeps_simplex) == (imitates, is_safe)


@pytest.mark.parametrize(
    ("dynamic", "options", "is_smith", "rests_at_ties"),
    [
        ("smith", {}, True, True),
        ("protocol", {"rate": "Max(pi_j - pi_i, 0)"}, True, True),
        ("protocol", {"rate": "exp(pi_j)"}, False, False),
        ("bnn", {}, False, True),
        ("logit", {}, False, False),
    ],
)
def test_which_laws_rest_at_ties(dynamic, options, is_smith, rests_at_ties):
    law = asked("example:assurance", dynamic, **options).law
    assert (law.is_smith, law.rests_at_ties) == (is_smith, rests_at_ties)


@pytest.mark.parametrize(
    ("rate", "copying"),
    [("x_j", 1), ("x_j^1*5", 5), ("x_j^3", Fraction(1, 9)), ("2*x_j^2/7", Fraction(2, 21)), ("x_j + 1", None)],
)
def test_copying_is_the_rate_divided_by_the_share(rate, copying):
    tree = find_dynamic("protocol").law({}, rate).copying
    assert (tree and evaluate(tree, {"x_j": Fraction(1, 3)})) == copying


@pytest.mark.parametrize(
    ("dynamic", "rate", "jumps", "sees_only_gaps"),
    [
        ("replicator", "", False, True),
        ("imitate-best", "", True, True),
        ("smith", "", False, True),
        ("protocol", "exp(pi_j)", False, False),
    ],
)
def test_which_fields_jump_and_which_see_the_level_of_payoffs(dynamic, rate, jumps, sees_only_gaps):
    law = find_dynamic(dynamic).law({}, rate)
    assert (law.jumps, law.sees_only_gaps) == (jumps, sees_only_gaps)


def test_no_mutation_is_the_replicator_but_no_noise_is_no_logit():
    mutator = find_dynamic("replicator-mutator")
    assert mutator.law({"mutation": fmpq(0)}) == find_dynamic("replicator").law({})
    assert not any(mutator.law({"mutation": fmpq(1, own)}).imitates for own in (1, 100))
    with pytest.raises(InputError, match="noise must be positive"):
        find_dynamic("logit").law({"noise": fmpq(0)})
