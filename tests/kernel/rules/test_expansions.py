import pytest

import verify
from tests.kernel.rules.test_explicit import explicit


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (("2/3", "2/3"), "from a sum to more than 1"),
        (("1/2", "1/2", "eps^9"), "sum to more than 1"),
        (("1 - eps^2", "eps"), "sum to more than 1"),
        (("0.6666666666666667", "0.3333333333333334"), "rounding noise"),
        (("0.30000000000000004 - 3/10 + eps",), "left of cancelling"),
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
