"""The trusted rules against mpmath, on random terms."""

from contextlib import suppress
from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import verify
from verify.exact.balls import precision
from verify.kernel.logic.eventually import lasts_at
from verify.kernel.logic.motion import derivative
from verify.kernel.logic.steps import MAX_ORDER, pade
from verify.kernel.logic.tails import Tails
from verify.kernel.logic.terms import ONE, Open, compare, domain, read_term, symbol, with_domain
from verify.kernel.logic.values import Range, Ranges, holds

FUNCTIONS = {"log": mpmath.log, "exp": mpmath.exp, "Min": min, "Max": max, "^": mpmath.power}
FUNCTIONS |= {"+": mpmath.fadd, "-": mpmath.fsub, "*": mpmath.fmul, "/": mpmath.fdiv}


def expressions(*names, leaves=5, exp=True):
    shapes = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "log({})", "sqrt({})", "{}^2", "Max({}, {})"]
    shapes += ["exp({})", "({})^({})"] * exp
    return st.recursive(
        st.sampled_from([*names, *names, "1", "2", "(1/2)", "3"]),
        lambda parts: st.builds(str.format, st.sampled_from(shapes), parts, parts).map("({})".format),
        max_leaves=leaves,
    )


def value(term, point):
    """Raises ArithmeticError where the term is undefined or enormous."""
    if term.head in ("number", "symbol"):
        exact = Fraction(point.get(term.label, term.label))
        return mpmath.mpf(exact.numerator) / exact.denominator
    args = [value(arg, point) for arg in term.args]
    if term.head in ("exp", "^") and abs(args[-1]) > 1e100:
        raise OverflowError
    result = FUNCTIONS[term.head](*args)
    if not (isinstance(result, mpmath.mpf) and mpmath.isfinite(result)):
        raise ArithmeticError
    return result


@pytest.fixture(autouse=True, scope="module")
def many_digits():
    with mpmath.workdps(400):
        yield


@given(st.integers(0, MAX_ORDER), st.integers(0, MAX_ORDER), st.fractions(-50, 50, max_denominator=100))
def test_the_sign_of_pades_error(m, n, u):
    top, bottom = (value(read_term(str(polynomial)), {}) for polynomial in (pade(u, m, n), pade(-u, n, m)))
    error = bottom * mpmath.exp(value(symbol("u"), {"u": u})) - top
    assert mpmath.sign(error) == (-1) ** n * mpmath.sign(u.numerator) ** (m + n + 1)


@given(expressions("x"), st.fractions("1/10", 5, max_denominator=50))
def test_enclosures_and_derivatives(text, at):
    term, x, step = read_term(text), symbol("x"), Fraction(1, 10**60)
    with suppress(Open, ArithmeticError), precision(128):
        box = Ranges({x: Range(Range.exactly(at / 2).low, Range.exactly(2 * at).high)})
        low, high = (mpmath.mpf(end.str(30, radius=False)) for end in box.range(term))
        assert low - 1e-25 * abs(low) <= value(term, {"x": at}) <= high + 1e-25 * abs(high)
        assume(all(holds(condition, box.sign) for condition in domain([term], ["x"])))
        slope = (value(term, {"x": at + step}) - value(term, {"x": at})) * 10**60
        assert mpmath.almosteq(value(derivative(term, {x: ONE}), {"x": at}), slope, 1e-10, 1e-20)


@given(expressions("N", leaves=7), st.sampled_from([16, 100, 10**6]))
def test_lasting_signs(text, least):
    term = read_term(text)
    for comparison, sign in ((">", 1), ("<", -1)):
        claim = with_domain([compare(term, comparison)])
        with suppress(Open, ArithmeticError), precision(256):
            if all(holds(formula, Tails(Range.exactly(least)).sign) for formula in claim):
                assert not lasts_at(with_domain([compare(term * sign, "<=")]), "N", {})
                for n in (least, 2 * least, least**2, least**9):
                    assert sign * value(term, {"N": n}) >= 0


@given(expressions("N", leaves=7, exp=False))
def test_orders_of_growth(text):
    term = read_term(text)
    for comparison, sign in ((">", 1), ("<", -1), ("==", 0)):
        if lasts_at(with_domain([compare(term, comparison)]), "N", {}):
            with suppress(ArithmeticError):  # at this N, log(log(N)) is above each constant that is drawn
                far = value(term, {"N": 10**60})
                assert abs(far) < 1e-100 if sign == 0 else sign * far >= 0 or "log(log" in text.replace("((", "(")


@settings(max_examples=settings.default.max_examples // 2)
@given(expressions("x", "y"), st.sampled_from(["<", "<=", "=="]), expressions("x", "y"))
def test_verdicts_agree_with_values(left, comparison, right):
    result = verify.prove({"assume": ["x > 0", "y > 1"], "show": f"{left} {comparison} {right}"}, seconds=0.5)
    gap, claim = read_term(f"{right} - {left}"), result.claims[0]
    if claim.verdict == "proved":
        for x, y in ((1, 2), ("1/100", "101/100"), (7, 3), ("1/2", 20), (2, 2)):
            with suppress(OverflowError):
                at = value(gap, {"x": x, "y": y})
                assert {"<": at > 0, "<=": at > -1e-100, "==": abs(at) < 1e-100}[comparison]
    elif claim.verdict == "refuted":
        with suppress(OverflowError, ValueError):
            at = value(gap, claim.counterexample)
            assert {"<": at < 1e-100, "<=": at < 0, "==": at != 0}[comparison]
