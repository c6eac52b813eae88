import pytest
from flint import arb, fmpq

from verify.exact.balls import precision
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import record
from verify.kernel.dynamics.roots import Roots


def roots(sizes, face, equations, boxes=3000):
    with precision(256):
        return Roots(Model(sizes, record(sum(sizes), list)), face, record(sum(sizes), lambda x: equations(*x)), boxes)


@pytest.mark.parametrize(
    ("sizes", "face", "equations", "zeros"),
    [
        ([2], [0, 1], lambda a, b: [(2 * b - 1) * (2 * a * a - 1) * (b + 1)], [[0.5, 0.5], [0.5**0.5, 1 - 0.5**0.5]]),
        ([2], [0, 1], lambda a, b: [(1000 * b - 333) * (3 * b - 1)], [[2 / 3, 1 / 3], [0.667, 0.333]]),
        ([3], [1, 2], lambda a, b, c: [b - 3 * c + a], [[0, 0.75, 0.25]]),
        ([3], [0, 1, 2], lambda a, b, c: [b - c, (4 * b - 1) * (4 * c - 3)], [[0.5, 0.25, 0.25]]),
        ([2, 2], range(4), lambda a, b, c, d: [a - 2 * d, c - 4 * d], [[0.4, 0.6, 0.8, 0.2]]),
    ],
)
def test_each_simple_zero_is_found_once(sizes, face, equations, zeros):
    found = roots(sizes, face, equations)
    assert (found.is_finished, found.left) == (True, [])
    assert sorted([float(x.mid()) for x in own] for own in found.found) == [pytest.approx(own) for own in zeros]
    assert all(x.rad() < 1e-38 for own in found.found for x in own)
    with precision(256):
        assert all(value.contains(0) for own in found.found for value in equations(*own))


def test_a_double_zero_is_left_in_a_tiny_box():
    found = roots([2], [0, 1], lambda _, b: [(3 * b - 1) * (3 * b - 1)])
    assert (found.found, found.is_finished) == ([], True)
    assert any(b.overlaps(arb(fmpq(1, 3))) and b.rad() < 1e-6 for _, b in found.left)


def test_a_pole_is_no_zero_and_a_line_of_zeros_never_ends():
    assert not roots([2], [0, 1], lambda _, b: [1 / (3 * b - 1)]).found
    assert not roots([3], [0, 1, 2], lambda a, b, _: [a - b, b - a], 100).is_finished


@pytest.mark.parametrize(
    ("equations", "boxes"),
    [
        (lambda a, b, c, d: [b + 1, d - d], 1),  # one equation has no zero
        (lambda a, b, c, d: [10 * (b - d) - 9, 10 * (b + d) - 19], 1),  # the only zero has b = 7/5
        (lambda a, b, c, d: [3 * (2 * b - 1) * (2 * b - 1) + 2, d - d], 3),  # which shows on each half
    ],
)
def test_so_many_boxes_show_that_there_is_no_zero(equations, boxes):
    assert [roots([2, 2], range(4), equations, own).is_finished for own in (boxes - 1, boxes)] == [False, True]


@pytest.mark.parametrize(
    ("second", "zeros"),
    [
        (lambda d: (4 * d - 1) * (4 * d - 3), [1 / 4, 3 / 4]),
        (lambda d: 2 * d * d - 1, [0.5**0.5]),
        (lambda d: 9 * d * d - 6 * d + 2, []),
    ],
)
def test_one_easy_coordinate_settles_nothing_about_the_other(second, zeros):
    found = roots([2, 2], range(4), lambda a, b, c, d: [3 * b - 1, second(d)])
    assert sorted(float(own[3].mid()) for own in found.found) == pytest.approx(zeros)
    assert all(x.rad() < 1e-38 for own in found.found for x in own)


def test_the_halves_of_a_box_leave_no_gap():
    for k in range(1, 23):
        left = roots([2], [0, 1], lambda _, b, k=k: [(23 * b - k) * (23 * b - k)]).left
        assert any(b.contains(fmpq(k, 23)) for _, b in left)
