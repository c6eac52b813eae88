import pytest

import verify
from tests.kernel.rules.test_explicit import explicit
from verify.exact.expressions import MAX_TOKENS
from verify.games.chain import Chain
from verify.kernel.rules.expansions import check_sum, leading_of


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (("2/3", "2/3"), "from a sum to more than 1"),
        (("1/2", "1/2", "eps^9"), "sum to more than 1"),
        (("1 - eps^2", "eps"), "sum to more than 1"),
        (("0.6666666666666667", "0.3333333333333334"), "rounding noise"),
        (("0.30000000000000004 - 3/10 + eps",), "left of cancelling"),
        (("(1 - 1/10^12)*0.30000000000000004 - 0.30000000000000004",), "left of cancelling"),
        (("-1/2",), "is negative"),
        (("eps^2 - eps",), "is negative"),
        (("1/(2*eps)",), "exceeds 1"),
        (("1/eps",), "exceeds 1"),
        (("1/(eps - eps)",), "from a to b: "),
    ],
)
def test_refusals(texts, message):
    with pytest.raises(verify.InputError, match=message):
        explicit(*texts)


def test_a_row_may_sum_to_exactly_one():
    assert explicit("1 - eps/(1 + eps)", "eps/(1 + eps)", "eps - eps").terms == [(0, 1), (1, 1), None]
    assert explicit("0.30000000000000004*eps").terms[0][0] == 1


def test_noise_is_measured_against_the_least_decimal():
    assert explicit("1.2345678901234567e-20 + 0.30000000000000004*eps").terms[0][0] == 0


def test_a_resistance_may_be_zero_but_not_less():
    chain = Chain(["a", "b"], resistances=[["a", "b", text] for text in ("log(1)", "1/2 + 0", "0 - 1/2")])
    assert [leading_of(chain, k) for k in (0, 1)] == [(0, 1), (0.5, 1)]
    with pytest.raises(verify.InputError, match=r"is negative$"):
        leading_of(chain, 2)


def test_a_limit_above_one_needs_no_sum_of_formulas():
    """Which could not be had here, since the second term divides by 0."""
    with pytest.raises(verify.InputError, match=r"^the probabilities from a sum to more than 1"):
        check_sum(Chain(["a", "b"], [["a", "b", "3/2"], ["a", "b", "1/(eps - eps)"]]), 0, [0, 1], 1.5)


def test_a_generated_probability_may_be_long():
    chain = Chain(["a", "b"], [["a", "b", "1 + eps" + " + 0" * MAX_TOKENS]], is_generated=True)
    with pytest.raises(verify.InputError, match=r"^the probabilities from a sum to more than 1"):
        check_sum(chain, 0, [0], 1)
