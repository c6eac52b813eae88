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


ZEROS = {"0*({})": 0, "({})*0": 0, "({})^0": 1}


@pytest.mark.parametrize("zero", ZEROS)
@pytest.mark.parametrize(
    ("factor", "is_dropped"),
    [
        *((own, True) for own in ("x*y + 1", "log(x)", "1/x", "sqrt(x + 1/2)", "1/(x - 2)", "1/(-x - 1/2)")),
        *((own, False) for own in ("1/(x - 1/2)", "log(x - 2)", "1/y", "log(x) + 1/y", "1/Max(x - 2, 0)")),
    ],
)
def test_a_zero_drops_a_factor_only_if_that_has_a_value_at_every_state(zero, factor, is_dropped):
    """x is a share, and y may be anything."""
    assert program(zero.format(factor)).is_total == is_dropped


@pytest.mark.parametrize(("zero", "value"), ZEROS.items())
def test_a_factor_that_is_kept_counts_only_where_it_has_no_value(zero, value):
    own = program(zero.format("1/y"))
    assert [own([fmpq(0), y], EXACT) for y in (fmpq(1), fmpq(-1), fmpq(-2), fmpq(1, 3))] == [[value]] * 4
    with pytest.raises(ZeroDivisionError):
        own([fmpq(0), fmpq(0)], EXACT)
