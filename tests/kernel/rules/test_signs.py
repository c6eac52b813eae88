"""Signs at one ε that balls leave open."""

import pytest

from verify.base.errors import InputError
from verify.exact.balls import precision
from verify.exact.expressions import MAX_TOKENS, parse
from verify.kernel.rules.at_epsilon import sign_at
from verify.kernel.rules.epsilon import Epsilon


@pytest.mark.parametrize(
    ("text", "epsilon", "sign"),
    [
        ("eps - 1/10", "1/10", 0),
        ("eps - 1/10 + 10^-100", "1/10", 1),
        ("eps - 1/10 - 10^-10000", "1/10", -1),
        ("eps - 1/10 + 10^-10000", "1/10", 1),
        ("Max(0, eps - 1/10)", "1/10", 0),
        ("Min(ε, 1/100) - 1/100", "1/10", 0),
        ("Min(eps, 1/100) - eps", "1/1000", 0),
        ("sqrt((eps - 1/100)^2) - eps + 1/100", "1/10", 0),
        ("sqrt(eps) - 1/3", "1/9", 0),
        ("sqrt(eps - 1/10)", "1/10", 0),
        ("log(eps) + log(2) + log(5)", "1/10", 0),
        ("Min(eps, 1/100) - eps", "1e-400", 0),
        ("Max(eps, 10^-500) - eps", "1e-400", 0),
        ("Max(eps, 10^-400*(1 + 10^-99)) - eps", "1e-400", 1),
        ("sqrt((eps - 10^-500)^2) - eps + 10^-500", "1e-400", 0),
        ("eps - 10^-400", "1e-400", 0),
        ("1 - eps^(10^9) - 1", "1/10", -1),
        ("exp(eps) - 1 - eps", "1e-1000", 1),
        ("eps^(1/3)/(1 + eps^(1/3)) + 1/(1 + eps^(1/3)) - 1", "1e-1000000", 0),
        ("(1 - eps^(1/3)) - 1", "1e-1000000", -1),
    ],
)
def test_signs(text, epsilon, sign):
    with precision(128):
        assert sign_at(Epsilon(epsilon), parse(text)) == sign


@pytest.mark.parametrize("text", ["(eps - 10^-400)/(eps - 10^-400)", "sqrt(eps - 2*10^-400)", "log(eps - 10^-400)"])
def test_what_has_no_value_there_is_refused(text):
    with precision(128), pytest.raises(InputError, match=r"zero|not real"):
        sign_at(Epsilon("1e-400"), parse(text))


def test_a_formula_may_grow_longer_than_a_user_may_write():
    product = "*".join(f"(1 + eps^{2**k})" for k in range(MAX_TOKENS.bit_length() - 1))
    with precision(128):
        assert sign_at(Epsilon("1e-400"), parse(f"{product} - 1")) == 1
