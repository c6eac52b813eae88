from itertools import product

import pytest

from verify.kernel.logic.splits import cases
from verify.kernel.logic.terms import apply, compare, number, read_formula, read_term, subterms, symbol, with_domain
from verify.kernel.logic.values import true_at

CHOICES = [
    *map(read_term, ["Max(x, y)", "Min(x, y, 1)", "Max(1/x, 0, 1/x + 1)", "Min(log(x), 1/y, 0)"]),
    apply("if", read_formula("1/x > y"), symbol("x"), symbol("y")),
]


@pytest.mark.parametrize("choice", CHOICES, ids=repr)
@pytest.mark.parametrize("comparison", [">", "<="])
def test_one_case_holds_just_where_the_formulas_do(choice, comparison):
    formulas = with_domain(
        [apply("or", read_formula("x*y == 0"), compare(choice, comparison, 0)), read_formula("x < 2")]
    )
    split = cases(formulas, choice)
    assert all(choice not in subterms(case) for case in split)
    for x, y in product(map(number, range(-1, 3)), repeat=2):
        point = {symbol("x"): x, symbol("y"): y}
        assert sum(true_at(case, point) for case in split) == true_at(formulas, point)
