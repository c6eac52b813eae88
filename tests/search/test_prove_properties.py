"""The trusted rules against mpmath, on random terms."""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from unittest.mock import patch

import mpmath
import pytest
from hypothesis import assume, given, reject
from hypothesis import strategies as st

import verify
from verify.exact import smt
from verify.exact.balls import precision
from verify.exact.expressions import parse, symbols_in
from verify.kernel.logic.eventually import lasts_at
from verify.kernel.logic.flows import derivative
from verify.kernel.logic.steps import MAX_ORDER, pade
from verify.kernel.logic.tails import Tails
from verify.kernel.logic.terms import CHOICES, ONE, Open, compare, domain, read_term, subterms, symbol, with_domain
from verify.kernel.logic.values import Range, Ranges, holds
from verify.search.prover import search

FUNCTIONS = {"log": mpmath.log, "exp": mpmath.exp, "Min": min, "Max": max, "^": mpmath.power}
FUNCTIONS |= {"+": mpmath.fadd, "-": mpmath.fsub, "*": mpmath.fmul, "/": mpmath.fdiv}


def expressions(*names, leaves=5, exp=True):
    shapes = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "log({})", "sqrt({})", "{}^2", "Max({}, {})"]
    shapes += ["exp({})", "({})^({})"] if exp else []
    return st.recursive(
        st.sampled_from([*names, *names, "1", "2", "(1/2)", "3"]),
        lambda parts: st.builds(str.format, st.sampled_from(shapes), parts, parts).map("({})".format),
        max_leaves=leaves,
    )


def value(term, point):
    """Raises ArithmeticError where the term is undefined or enormous."""
    if term.head in ("number", "symbol"):
        exact = Fraction(point.get(term.label, term.value))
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
    with mpmath.workdps(400), pytest.MonkeyPatch.context() as changes:
        changes.setattr(smt, "is_installed", lambda _: False)  # cvc5 would take most of the time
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


# Terms with a pole, or a boundary of their domain, at a point of GRID.
POLES = ["1/x", "1/(x - y)", "x/x", "log(x)", "sqrt(y)", "x^y", "1/(exp(x) - 1)", "0/(y - 1)", "x", "y", "0", "1", "-1"]
GRID = [{"x": x, "y": y} for x, y in product((-2, -1, 0, "1/2", 1, 3), repeat=2)]
SHAPES = [
    "{} + {}",
    "{} - {}",
    "({})*({})",
    "Max({}, {})",
    "Max({}, {}, {})",
    "Min({}, {}, {})",
    "Min({0}, {1}, {0} + 1)",
]
TERMS = st.one_of(
    st.sampled_from(POLES),
    st.builds(str.format, st.sampled_from(SHAPES), *[st.sampled_from(POLES).map("({})".format)] * 3),
    expressions("x", "y", leaves=4),
)
RELATIONS = st.tuples(TERMS, st.sampled_from(["<", "<=", ">=", "==", "!="]), TERMS)
EITHER = st.lists(RELATIONS, min_size=1, max_size=2)
CLAIMS = st.tuples(st.lists(EITHER, max_size=2), EITHER)


def evaluated(tree, point):
    """From the text's own tree, with nothing of the kernel. Raises ArithmeticError where it is undefined."""
    if isinstance(tree, str):
        return evaluated(parse(str(point[tree])), {})
    if isinstance(tree, Fraction):
        return mpmath.mpf(tree.numerator) / tree.denominator
    args = [arg if abs(arg) > 1e-300 else mpmath.mpf(0) for arg in (evaluated(own, point) for own in tree.args)]
    if max(map(abs, args)) > 1e4 and tree.head in ("exp", "^"):
        reject()
    is_plain_power = tree.head == "^" and not symbols_in(tree.args[1]) and args[1] == int(args[1])
    if tree.head == "^" and not (is_plain_power or args[0] > 0 or args[0] == 0 < args[1]):
        raise ArithmeticError
    result = (FUNCTIONS | {"sqrt": mpmath.sqrt})[tree.head](*args)
    if not (isinstance(result, mpmath.mpf) and mpmath.isfinite(result)):
        raise ArithmeticError
    return result


def is_true(either, point):
    for left, comparison, right in either:
        with suppress(ArithmeticError):
            gap = evaluated(parse(f"({left}) - ({right})"), point)
            sign = 0 if abs(gap) < 1e-300 else mpmath.sign(gap)
            if sign in {"<": [-1], "<=": [-1, 0], ">=": [0, 1], "==": [0], "!=": [-1, 1]}[comparison]:
                return True
    return False


def spelled(either):
    return " or ".join(map(" ".join, either))


def about_a_pole(term):
    """A true lemma that speaks only where the term is defined, and the claim that it is defined everywhere."""
    is_defined = [(term, "==", term)]
    return ([is_defined], [(f"Max({term}, 0, {term} + 1)", ">=", "0")]), ([], is_defined)


def cases_first(question, tries=search._Question.tries):
    """The search splits only as a last resort, so it would seldom put that rule to the test."""
    if choice := next((term for term in subterms(question._formulas) if term.head in CHOICES), None):
        yield question._by_cases(choice)
    yield from tries(question)


@given(st.tuples(CLAIMS, CLAIMS) | TERMS.map(about_a_pole), st.sampled_from([cases_first, search._Question.tries]))
def test_verdicts_agree_with_values(pair, tries):
    """The second claim uses the first, which brings in terms that may be undefined where the second speaks."""
    first, second = pair
    texts = [{"assume": list(map(spelled, assume)), "show": spelled(show)} for assume, show in (first, second)]
    try:
        with patch.object(search._Question, "tries", tries):
            result = verify.prove(texts[0], texts[1] | {"uses": "claim-1"}, seconds=0.3)
    except verify.InputError as error:
        assume_of = first[0] if "claim-1" in str(error) else second[0]
        if "contradict" not in str(error):
            raise
        assert not any(all(is_true(own, point) for own in assume_of) for point in GRID)
        return
    for (assumed, shown), claim in zip((first, second), result.claims, strict=True):
        points = {"proved": GRID, "refuted": [{"x": 1, "y": 1} | (claim.counterexample or {})], "undecided": []}
        for point in points[claim.verdict]:
            fails = all(is_true(own, point) for own in assumed) and not is_true(shown, point)
            assert fails == (claim.verdict == "refuted"), point
    assert verify.check(result.certificate).reason is None
