"""A little linear algebra on lists of exact numbers."""

from collections.abc import Iterable, Sequence
from math import prod
from operator import mul
from typing import TypeVar, cast

from flint import arb, fmpq, fmpq_mat

from verify.exact.quantities import Exact

Vector = Sequence[Exact]
Matrix = Sequence[Vector]
Entry = TypeVar("Entry", Exact, arb)


def dot(a: Sequence[Entry], b: Iterable[Entry]) -> Entry:
    total: Entry = sum(map(mul, a, b))
    return total


def _echelon(rows: list[list[Exact]], columns: int) -> tuple[list[Exact], list[list[Exact]]] | None:
    """Clears below the diagonal of the first so many columns. None if those columns are dependent."""
    pivots = []
    for column in range(columns):
        found = next((k for k in range(column, len(rows)) if rows[k][column] != 0), None)
        if found is None:
            return None
        rows[column], rows[found] = rows[found], rows[column]
        pivots.append(rows[column][column])
        rows[column] = [entry / pivots[-1] for entry in rows[column]]
        for k in range(column + 1, len(rows)):
            rows[k] = [entry - rows[k][column] * above for entry, above in zip(rows[k], rows[column], strict=True)]
    return pivots, rows


def solve(matrix: Sequence[Sequence[Exact | int]], right: Sequence[Exact | int]) -> list[Exact] | None:
    """The solution of matrix·x = right, if there is exactly one. There may be more equations than unknowns."""
    size = len(matrix[0])
    found = _echelon([[fmpq(0) + entry for entry in (*row, b)] for row, b in zip(matrix, right, strict=True)], size)
    if found is None or any(row[size] != 0 for row in found[1][size:]):
        return None
    solution: list[Exact] = []
    for k in reversed(range(size)):
        solution.insert(0, found[1][k][size] - dot(found[1][k][k + 1 : size], solution))
    return solution


def absolute_determinant(matrix: Matrix) -> Exact:
    try:
        return abs(fmpq_mat(cast("list[list[fmpq]]", matrix)).det())
    except TypeError:  # not all rational
        found = _echelon(list(map(list, matrix)), len(matrix))
        return prod((own if own > 0 else -own for own in found[0]), start=fmpq(1)) if found else fmpq(0)


def is_positive(form: Sequence[Sequence[Entry]], strictly: bool = True) -> bool:
    """Whether a symmetric matrix is positive definite, or semidefinite. Strictly, it may be one of balls."""
    rows = cast(Matrix, list(form))  # balls take the same steps
    while rows:
        (pivot, *top), *rest = rows
        if pivot > 0:
            rows = [[entry - row[0] * above / pivot for entry, above in zip(row[1:], top, strict=True)] for row in rest]
        elif not strictly and pivot == 0 and all(entry == 0 for entry in top):
            rows = [row[1:] for row in rest]
        else:
            return False
    return True


def total(values: Sequence[Exact]) -> Exact:
    """Summed in halves: neighbours have like denominators, which then cancel early."""
    half = len(values) // 2
    return total(values[:half]) + total(values[half:]) if half else sum(values, fmpq(0))
