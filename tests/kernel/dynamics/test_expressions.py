import pytest
from flint import fmpq

from tests.kernel.dynamics.test_program import FORMULAS, program
from verify.base.errors import InputError
from verify.kernel.dynamics.program import EXACT
from verify.search.basins.floating import FLOATS


@pytest.mark.parametrize("text", ["floor(x)", "x^(10^7)"])
def test_refusals(text):
    with pytest.raises(InputError):
        program(text)


def test_the_limit_on_exponents_is_met_exactly():
    for sign in "+-":
        assert program(f"x^(0 {sign} 10^6)")([fmpq(-1), fmpq(0)], EXACT) == [1]
        with pytest.raises(InputError, match="limit"):
            program(f"x^(0 {sign} (10^6 + 1))")


def test_a_part_without_symbols_is_read_exactly():
    assert program("x*sqrt(4) + floor(5/2)")([fmpq(3), fmpq(0)], EXACT) == [8]


def test_a_first_power_is_the_base_even_at_zero():
    assert program("x^1 + y^3")([fmpq(0), fmpq(0)], EXACT) == [0]


@pytest.mark.parametrize("text", FORMULAS)
@pytest.mark.parametrize("point", [(0.25, 0.375), (1.5, 0.75)])
def test_values(text, point):
    assert program(text)(point, FLOATS) == pytest.approx([float(FORMULAS[text](*point))])
