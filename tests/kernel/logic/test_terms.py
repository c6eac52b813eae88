import pytest

from verify.exact.expressions import MAX_NESTING
from verify.kernel.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    apply,
    closure,
    compare,
    conjuncts,
    domain,
    is_affine,
    is_formula,
    joined,
    named,
    negated,
    number,
    read_formula,
    read_term,
    rebuilt,
    replaced,
    subterms,
    summand,
    summed,
    symbol,
    whole,
    whole_number,
    with_domain,
)

x, y = symbol("x"), symbol("y")


@pytest.mark.parametrize(
    "text",
    [
        "x - (y - 1)",
        "x - y - 1",
        "(x + y)*x",
        "x/(y*x)",
        "(x^y)^2",
        "x^(y^2)",
        "(-2)^x",
        "x^(1/2)",
        "-(x + y)",
        "(-x)^2",
        "x*(-y)",
        "x/x",
        "0*log(x)",
        "Max(x, y, 1)",
        "1/0",
        "(-x)*y",
        "1/2*x",
        "x + 1/2",
        "(-2) + x",
        "x*(1/2)",
    ],
)
def test_a_term_is_spelled_as_it_was_typed(text):
    assert repr(read_term(text)) == text


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("0 < x <= y + 1", "x > 0 and y + 1 >= x"),
        ("x == 1 or x != y and y > 0, x >= 0", "(x == 1 or (x != y and y > 0)) and x >= 0"),
        ("((x > 0 or y > 0)) and (x) < (y)", "(x > 0 or y > 0) and y > x"),
        ("1 > 0 and x > 0 and x > 0", "x > 0"),
        ("1 > 1 and x > 0", "false"),
        ("1 >= 1 or x > 0", "true"),
        ("log(1) + 2 == exp(0) + 1", "true"),
        ("sqrt(x) + 0 > 0", "x^(1/2) > 0"),
    ],
)
def test_formulas(text, spelled):
    assert repr(read_formula(text)) == spelled


def test_operators_and_identity():
    assert [x + 1, x - 1, 1 - x, x * 2, x / 2, 2 / x, -x] == list(
        map(read_term, ["x+1", "x-1", "1-x", "x*2", "x/2", "2/x", "0-x"])
    )
    assert named("a", x) is not named("a", y)
    assert (named("a", x * y).symbols, repr(named("a", x) * 2)) == ({"x", "y"}, "a*2")
    assert [whole_number(term) for term in (number(-3), read_term("1/2"), x)] == [-3, None, None]
    assert [is_formula(term) for term in (TRUE, FALSE, apply(">", x), x)] == [True, True, True, False]


@pytest.mark.parametrize(
    ("text", "moving", "conditions"),
    [
        ("1/log(x)", "", "x > 0, log(x) != 0"),
        ("x^2 + x^0", "x", "1 > 0"),
        ("x^(-1)", "", "x != 0"),
        ("x^y", "", "x >= 0, x > 0 or y > 0"),
        ("x^y", "y", "x > 0"),
    ],
)
def test_domains(text, moving, conditions):
    assert apply("and", *domain([read_term(text)], moving)) is read_formula(conditions)


def test_each_side_of_a_disjunction_has_its_own_domain():
    assert with_domain([read_formula("x < 0 or log(x) > 1")]) == [read_formula("x < 0 or x > 0 and log(x) > 1")]
    assert conjuncts([TRUE]) == []


def test_negation_and_closure():
    formula = read_formula("x > 0 and (y >= 0 or x == y) and y != 1")
    assert negated(formula) is read_formula("x <= 0 or y < 0 and x - y != 0 or y - 1 == 0")
    assert closure(formula) is read_formula("x >= 0 and (y >= 0 or x == y)")


def test_replacing_and_listing():
    assert replaced([named("a", x + y), x * y], {y: ZERO}) == [named("a", x), x * 0]
    assert subterms([x * y + x]) == [x, y, x * y, x * y + x]
    assert subterms([x * y + x], lambda term: term.head == "*") == [x * y, x, x * y + x]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*x - x/y + log(y)", True),
        ("x*x", False),
        ("y/x", False),
        ("x*(x + 1)", False),
        ("exp(x)", False),
        ("y*log(x)", False),
        ("x^2", False),
    ],
)
def test_affine_terms(text, expected):
    assert is_affine(named("a", read_term(text)), "x") == expected


def test_a_whole_power_is_a_real_one_where_the_two_agree():
    assert apply("power", x, 2) is apply("^", x, 2)
    assert apply("power", 2, y) is apply("^", 2, y)
    assert apply("power", x, y).head == apply("power", -2, y).head == "power"


def test_a_whole_power_needs_a_whole_exponent_and_no_pole():
    assert apply("power", number(1) / 2, y).head == "^"
    assert list(domain([apply("power", x, y)])) == [whole(y), read_formula("x != 0 or y >= 0")]


def test_a_term_is_plain_if_no_part_of_it_is_opaque():
    floor = apply("floor", x)
    assert [term.is_plain for term in (x, x + y, floor, floor + y)] == [True, True, False, False]


def test_a_sum_hides_its_index_and_shows_its_other_parts():
    k, n = symbol("k"), symbol("n")
    total = summed(read_term("(x + y)/k + 2"), k, x, n)
    assert total.args == (x, n, x + y)
    assert repr(replaced([total], {k: y, y: k * k})[0]) == "Sum((x + k*k)/k + 2, (k, x, n))"
    assert summand(total, n) == ([read_formula("n != 0")], read_term("(x + y)/n + 2"))
    assert summand(rebuilt(total, total.args, symbol("#0")), n) == ([], n)


def test_a_sum_needs_whole_bounds_in_order_and_all_its_terms():
    k = symbol("k")
    bounds = [whole(x), whole(y), compare(y + 1, ">=", x)]
    assert list(domain([summed(k * symbol("a"), k, x, y)])) == bounds
    *first, gaps = domain([summed(1 / k, k, x, y)])
    assert (first, repr(gaps)) == (bounds, "the number of undefined terms in Sum(1/k, (k, x, y)) == 0")
    assert not list(domain([gaps]))


def test_brackets_are_opened_only_in_pairs_and_only_so_deep():
    def left_of(text):
        chains = []
        joined(text, lambda chain: chains.append(chain) or TRUE)
        return chains

    assert left_of("(x) < (y)") == ["(x) < (y)"]
    assert left_of("()") == [""]
    assert left_of("(" * (MAX_NESTING + 1) + "x > 0" + ")" * (MAX_NESTING + 1)) == ["(x > 0)"]
