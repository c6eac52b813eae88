from fractions import Fraction
from types import SimpleNamespace

import sympy

import verify
from tests.stationary import chain
from verify.kernel.stationary.states import state_rows

FORK = chain("s t 1/2", "t s 1/3", "s a eps", "t b eps^2", "b c 1/2", "c b 1/4", "u a eps", "z z 1", "v u eps")


def test_limits_within_a_class_and_with_symbols():
    result = verify.stable(FORK, states=True)
    assert {row.name: row.limit for row in result.state_masses} == {
        "a": 1,
        "b": Fraction(1, 3),
        "c": Fraction(2, 3),
        "z": 1,
    }
    free = verify.stable(chain("a b p", "b a 1/2", "b c eps", "c a 1"), assume="0 < p < 1", states=True)
    assert sympy.simplify(free.regions[0].state_masses[0].limit * (1 + 2 * sympy.Symbol("p"))) == 1
    assert verify.check(result.certificate).valid
    assert verify.check(free.certificate).valid


def test_the_starts_come_first_in_their_order_and_then_the_rest_by_name():
    process = SimpleNamespace(starts=["z", "unstable", "m"], name_of=str.upper)
    rows = state_rows(process, dict.fromkeys("bmaz", "1/4"), {})
    assert rows == [{"name": name, "limit": "1/4"} for name in "ZMAB"]
