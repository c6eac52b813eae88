import mpmath
import pytest
from flint import arb, fmpq

from verify.exact.expressions import NotRational, parse
from verify.exact.reals import Field
from verify.kernel.dynamics.expressions import evaluated
from verify.kernel.dynamics.program import BALLS, EXACT, RECORDING, Op, Program, record
from verify.kernel.dynamics.series import SUM
from verify.search.basins.floating import FLOATS

FORMULAS = {
    "x^5/y - 3*y^-2 + x^0": lambda x, y: x**5 / y - 3 / y**2 + 1,
    "exp(x*y) - log(x + y)": lambda x, y: mpmath.exp(x * y) - mpmath.log(x + y),
    "sqrt(x) + y^(5/3) + x^y": lambda x, y: x**0.5 + y ** (mpmath.mpf(5) / 3) + x**y,
    "Max(x, y, 1/2)*Min(x, y) + abs(x - y)": lambda x, y: max(x, y, 0.5) * min(x, y) + abs(x - y),
    "Max(x - 1, 0) + x/4": lambda x, y: max(x - 1, 0) + x / 4,
}


def program(*texts):
    def function(inputs):
        return [
            evaluated(parse(text), dict(zip("xy", inputs, strict=True)), RECORDING, Field([]).value) for text in texts
        ]

    return record(2, function)


@pytest.mark.parametrize("text", FORMULAS)
@pytest.mark.parametrize("point", [(0.25, 0.375), (1.5, 0.75)])
def test_values_and_derivatives(text, point):
    expected = [FORMULAS[text](*point), *(mpmath.diff(FORMULAS[text], point, own) for own in ((1, 0), (0, 1)))]
    for numbers, kind in ((FLOATS, float), (BALLS, arb)):
        found = [
            *(own := program(text))(list(map(kind, point)), numbers),
            *own.jacobian(list(map(kind, point)), numbers),
        ]
        assert list(map(float, found)) == pytest.approx(list(map(float, expected)))


def test_a_ball_astride_a_kink_holds_both_slopes():
    slope, _ = program("Max(3*x, -x)").jacobian([arb(0, 0.1), arb(0)], BALLS)
    assert slope.contains(3)
    assert slope.contains(-1)


def test_switches_can_be_fixed():
    own, point = program("Max(x, 0) + 10*Max(y, 0)"), [fmpq(-1), fmpq(2)]
    assert own.switches(point, EXACT) == point
    assert [own.fixed(signs)(point, EXACT) for signs in ([True, False], [None, True])] == [[-1], [20]]


def test_exact_numbers_say_when_they_cannot_tell():
    assert program("exp(x) + log(y) + sqrt(x) + sqrt(y)")([fmpq(0), fmpq(1)], EXACT) == [2]
    for text in ("exp(x)", "log(x)", "sqrt(x)"):
        with pytest.raises(NotRational):
            program(text)([fmpq(2), fmpq(1)], EXACT)
    with pytest.raises(NotRational):
        EXACT.step(fmpq(0))


def test_equal_operations_are_done_once():
    assert len(program("exp(x*y)", "exp(x*y)").ops) == 2


@pytest.mark.parametrize("exponent", [fmpq(1, 2), fmpq(3, 2), fmpq(-1, 2)])
@pytest.mark.parametrize("ends", [(-1 / 16, 1 / 4), (-1, 4), (1 / 4, 4), (1 / 16, 1 / 4)])
def test_the_power_of_a_ball_is_that_of_its_part_that_is_not_negative(ends, exponent):
    found = BALLS.power(arb(ends[0]).union(ends[1]), exponent)
    assert found.is_finite() == (ends[0] > 0 or exponent > 0)
    assert all(found.contains(arb(max(own, 0)) ** exponent) for own in ends if found.is_finite())


def test_a_step_at_zero_may_be_anything_between():
    assert (BALLS.step(arb(0.5)), BALLS.step(arb(-0.5))) == (1, 0)
    assert BALLS.step(arb(0)).contains(arb(0).union(1).mid())


def test_a_jump_has_no_slope_and_can_be_fixed_or_left():
    own, point = record(1, lambda x: [RECORDING.step(x[0])]), [fmpq(2)]
    assert own.jacobian(point, EXACT) == [0]
    assert [own.fixed([side])(point, EXACT) for side in (True, False, None)] == [[1], [0], [1]]
    assert own.fixed([None])([fmpq(-2)], EXACT) == [0]


@pytest.mark.parametrize(
    ("text", "is_total"), [("exp(x*y) + Max(x, 0)", True), ("x*y/x", False), ("log(x*y)", False), ("sqrt(x*y)", False)]
)
def test_which_programs_have_values_everywhere(text, is_total):
    assert program(text).is_total == is_total


def test_a_sum_has_no_constant_unless_it_is_given_one():
    assert Program(1, [Op(SUM, (0,), (fmpq(3),))], [1])([fmpq(2)], EXACT) == [6]


def test_sums_that_differ_only_in_their_factors_are_both_done():
    assert program("2*x + y", "x + 2*y")([fmpq(1), fmpq(10)], EXACT) == [12, 21]


def test_a_kept_sum_is_worked_out_once_however_often_the_program_is_recorded():
    def sums(x):
        both = RECORDING.keep(x[0] + x[1])
        return [both + 1, both + 2, RECORDING.keep(2 * x[0]) + 1]

    once = record(2, sums)
    for own in (once, record(2, lambda x: once(x, RECORDING))):
        assert [op.inputs for op in own.ops] == [(0, 1), (2,), (2,), (0,)]


def test_a_sum_that_was_not_kept_merges_into_later_ones():
    inner = program("x + y")
    assert [op.inputs for op in record(2, lambda x: [inner(x, RECORDING)[0] - x[1] + 1]).ops] == [(0,)]
