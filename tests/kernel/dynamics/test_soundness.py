import pytest
from flint import arb, fmpq

from tests.dynamics import asked, vector
from verify.kernel.dynamics.soundness import is_always_sound, is_defined, is_sound_at
from verify.kernel.dynamics.velocities import Field


@pytest.mark.parametrize(
    ("payoff", "expected"),
    [
        ("sqrt(x1)", True),
        ("sqrt(1 - x1)", True),
        ("sqrt(x1*x2)", True),
        ("sqrt((x1 - 1/2)^2)", True),
        ("sqrt(x1/(1 + x2) + sqrt(x2))", True),
        ("sqrt(Max(x1 - 1/2, 0))", True),
        ("sqrt(x1 - 1/2)", False),
        ("sqrt(x1*(x2 - 1/2))", False),
        ("sqrt((x2 - 1/2)/(1 + x1))", False),
        ("sqrt(1/8 - x1*x2)", False),
        ("sqrt(log(x1 + 1/2))", False),
        ("1/x1", False),
        ("sqrt(2 - 2*exp(x1) + exp(x1))", False),
        ("sqrt(1 + exp(x1) - 2*exp(x1))", False),
    ],
)
def test_a_root_needs_a_base_that_is_nowhere_negative(payoff, expected):
    model = asked({"fitness": [payoff, "0"]}).model
    assert is_defined(model, model.payoffs, [arb(fmpq(1, 2), fmpq(1, 2))] * 2) == expected


@pytest.mark.parametrize(
    ("payoff", "dynamic", "options", "always", "at_a_quarter"),
    [
        ("x1 - 1/2", "replicator", {}, True, True),
        ("x1 - 1/2", "smith", {}, True, True),
        ("sqrt(x1 - 1/4)", "smith", {}, False, True),
        ("sqrt(x1 - 1/8)", "bnn", {}, False, True),
        ("log(x1 - 1/2)", "replicator", {}, False, False),
        ("log(x1 - 1/2)", "protocol", {"rate": "x_j"}, False, False),
        ("x1 - 1/2", "protocol", {"rate": "pi_j"}, False, False),
        ("x1 - 1/4", "protocol", {"rate": "pi_j"}, False, True),
        ("x1 - 1/2", "protocol", {"rate": "sqrt(pi_j)"}, False, False),
        ("x1/3 - 1/12", "protocol", {"rate": "Max(pi_j, 0 - pi_j)"}, False, True),  # its form shows what no ball can
    ],
)
def test_payoffs_and_rates_must_be_real_and_no_rate_negative(payoff, dynamic, options, always, at_a_quarter):
    question = asked({"fitness": [payoff, "0"]}, dynamic, **options)
    assert is_always_sound(Field(question.law, question.model)) == always
    assert is_sound_at(question.law, question.model, vector("1/4 3/4")) == at_a_quarter


@pytest.mark.parametrize("payoff", ["sqrt(x1*x2/2)", "sqrt(x1*x2 + exp(x1) - exp(x1))", "log(x1 + 1/2)"])
def test_small_or_cancelled_factors_and_negative_payoffs_do_no_harm(payoff):
    model = asked({"fitness": [payoff, "0"]}).model
    assert is_defined(model, model.payoffs, [arb(fmpq(1, 2), fmpq(1, 2))] * 2)
