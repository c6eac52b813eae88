"""Equilibria of a symmetric game that is restricted to some of its actions."""

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq

from verify.exact.linear import Matrix, Vector, dot, is_positive, solve
from verify.exact.quantities import Exact


def equaliser(matrix: Matrix, support: Sequence[int], rows: Sequence[int] | None = None) -> list[Exact] | None:
    """The one mix with this support against which `rows` (by default, its own) earn the same, if there is one."""
    first, *others = support if rows is None else rows
    equations = [[matrix[i][k] - matrix[first][k] for k in support] for i in others]
    shares = solve([*equations, [1] * len(support)], [0] * len(others) + [1])
    if shares is None or min(shares) <= 0:
        return None
    by_action = dict(zip(support, shares, strict=True))
    return [by_action.get(k, fmpq(0)) for k in range(len(matrix[0]))]


def support_of(mix: Vector) -> list[int]:
    return [k for k, share in enumerate(mix) if share > 0]


def is_equilibrium(matrix: Matrix, actions: Sequence[int], mix: Vector) -> bool:
    payoffs = {i: dot(matrix[i], mix) for i in actions}
    best = max(payoffs.values())
    return all(k in payoffs and payoffs[k] == best for k in support_of(mix))


def extreme_equilibria(matrix: Matrix, actions: Sequence[int]) -> list[list[Exact]]:
    """Every isolated equilibrium among `actions`, and the corners of every continuum."""
    found: list[list[Exact]] = []
    for size in range(1, len(actions) + 1):
        for support in combinations(actions, size):
            for rows in combinations(actions, size) if size > 1 else [support]:
                mix = equaliser(matrix, support, rows)
                if mix and mix not in found and is_equilibrium(matrix, actions, mix):
                    found.append(mix)
    return found


def curvature(matrix: Matrix, actions: Sequence[int]) -> list[list[Exact]]:
    """The form -2·z·Az on the moves z among `actions` that keep the total, in the basis e_i - e_first."""
    r, *others = actions

    def entry(i: int, k: int) -> Exact:
        return matrix[i][r] + matrix[r][k] - matrix[i][k] - matrix[r][r]

    return [[entry(i, k) + entry(k, i) for k in others] for i in others]


def is_self_defeating(matrix: Matrix, actions: Sequence[int], strictly: bool = True) -> bool:
    """Whether z·Az < 0, or ≤ 0, for every such move. Strictly, an equilibrium among them is evolutionarily stable."""
    return is_positive(curvature(matrix, actions), strictly)
