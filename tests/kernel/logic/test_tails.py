import pytest

from verify.exact.balls import precision
from verify.kernel.logic.tails import Tails
from verify.kernel.logic.terms import Open, read_term
from verify.kernel.logic.values import Range


def sign(text, least):
    with precision(128):
        try:
            return Tails(Range.exactly(least)).sign(read_term(text))
        except Open:
            return None


@pytest.mark.parametrize(
    ("text", "early", "late", "lasting"),
    [
        ("N - 100", 100, 101, 1),
        ("1/2 - 50/N + 0*N", 100, 101, 1),
        ("10*log(N) - N", 35, 36, -1),
        ("sqrt(4*N) - 20", 100, 101, 1),
        ("log(log(N)) - 2", 1618, 1619, 1),
        ("N^(1/10) - 2/3*log(N)^(1/2) - 1/2", 15, 10**6, 1),
        ("N^(1/100) - log(N)/4", 16, 10**220, 1),
        ("exp(50/N) - 2", 72, 73, -1),
        ("exp(N/10) - 100", 46, 47, 1),
        ("2^(N/10)*exp(-N/20) - 2", 35, 10**3, 1),
        ("N^20/exp(N) - 1", 89, 10**3, -1),
        ("log(2*N^2) - 10", 104, 10**3, 1),
        ("exp(N)^2/exp(2*N) - 20/N", 20, 21, 1),
        ("N - 1", 15, 16, 1),
        ("2*N - log(N)^3", 20, 21, 1),  # their ratio turns at exp(3)
        ("log(log(N))/2 - log(log(log(N)))", 3814279, 3814280, 1),  # and this one at exp(exp(exp(1)))
        ("exp(-50/N) - 1 + 1/4", 173, 174, 1),
        ("10^4 - exp(N/2)", 16, 19, -1),
    ],
)
def test_a_sign_is_given_only_from_where_it_lasts(text, early, late, lasting):
    assert (sign(text, early), sign(text, late)) == (None, lasting)


@pytest.mark.parametrize(
    "text", ["Max(N, 1)", "log(log(log(log(N))))", "1/(N - 100)", "log(50 - N)", "2*exp(N*(exp(-50/N) - 1)) - 1"]
)
def test_what_cannot_be_bounded(text):
    assert sign(text, 20) is None
