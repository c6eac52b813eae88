import pytest

from tests.kernel.logic.asking import is_refuted
from verify.kernel.logic import addition


def is_exactly(term, value):
    return [is_refuted({"show": f"{term} {sign} {value}"}) for sign in ("==", "!=")] == [False, True]


@pytest.mark.parametrize(("low", "high"), [(1, 0), (3, 3), (-2, 2), (1, 6)])
def test_a_sum_of_floors_and_of_sums(low, high):
    expected = sum(k // 2 + sum(j * k for j in range(-3, k + 1)) for k in range(low, high + 1))
    assert is_exactly(f"Sum(floor(k/2) + Sum(j*k, (j, -3, k)), (k, {low}, {high}))", expected)


def test_a_sum_with_an_undefined_term_refutes_nothing_by_its_value():
    assert is_exactly("Sum(1/k, (k, 1, 3))", "11/6")
    assert not is_exactly("Sum(1/k, (k, -1, 2))", "1/2")


def test_all_the_sums_of_a_term_share_one_limit_and_an_empty_one_takes_none(monkeypatch):
    monkeypatch.setattr(addition, "MAX_SUMMANDS", 5)
    assert is_exactly("Sum(k, (k, 1, 2)) + Sum(k, (k, 2, 4)) + Sum(k, (k, 1, 0))", 12)
    assert not is_exactly("Sum(k, (k, 1, 3)) + Sum(k, (k, 2, 4))", 15)


def test_a_sum_may_have_parts_that_are_free_of_its_index():
    assert is_exactly("Sum(k + sqrt(4), (k, 1, 3))", 12)
