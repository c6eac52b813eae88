import pytest
from flint import fmpq

from verify.exact import linear, reals
from verify.exact.values import read_value


def exact(rows):
    field = reals.Field([str(entry) for row in rows for entry in row])
    return [[field.read(str(entry)) for entry in row] for row in rows]


def test_solving():
    assert linear.solve([[0, 2, 1], [3, 1, 0], [1, 1, 5]], [7, 5, 18]) == [1, 2, 3]
    assert linear.solve([[1, 0], [0, 1], [1, 1]], [1, 2, 3]) == [1, 2]
    assert linear.solve([[1, 0], [0, 1], [1, 1]], [1, 2, 4]) is None
    assert linear.solve([[1, 2], [2, 4]], [1, 2]) is None


def test_determinants():
    assert linear.absolute_determinant(exact([[1, 2], [3, 4]])) == 2
    assert linear.absolute_determinant(exact([["sqrt(2)", 2], [3, "sqrt(2)"]])) == 4
    assert linear.absolute_determinant(exact([["log(2)", 0], [0, 1]])) == read_value("log(2)")
    assert linear.absolute_determinant(exact([["log(2)", 0], [0, -2]])) == read_value("log(4)")
    assert linear.absolute_determinant(exact([["sqrt(2)", 2], [1, "sqrt(2)"]])) == 0


@pytest.mark.parametrize(
    ("rows", "strictly", "weakly"),
    [
        ([[2, 3], [3, 5]], True, True),
        ([[4, 2], [2, 1]], False, True),
        ([[2, 3], [3, 4]], False, False),
        ([[0, 0], [0, 1]], False, True),
        ([[0, 1], [1, 1]], False, False),
        ([[0, 0], [0, -1]], False, False),
    ],
)
def test_definiteness(rows, strictly, weakly):
    assert (linear.is_positive(exact(rows)), linear.is_positive(exact(rows), strictly=False)) == (strictly, weakly)


def test_definiteness_is_strict_by_default():
    assert not linear.is_positive(exact([[0]]))


def test_one_equation():
    assert linear.solve([[2]], [3]) == [fmpq(3, 2)]


def test_totals():
    assert [linear.total([fmpq(k) for k in range(1, n + 1)]) for n in range(6)] == [0, 1, 3, 6, 10, 15]
