"""Whether only one best-response solution leaves a tie.

The weight added after a tie is itself a best-response path among the tied actions, started from nothing. A straight
one heads for an equilibrium of that smaller game. Any other begins with infinitely many switches.
"""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations, product

from flint import fmpq

from verify.exact.linear import Matrix, Vector, dot, is_positive, solve
from verify.exact.quantities import Exact
from verify.kernel.dynamics.equilibria import extreme_equilibria, is_equilibrium, is_self_defeating, support_of

Actions = tuple[int, ...]
MAX_LISTED = 6


def undominated(matrix: Matrix, tied: Actions) -> Actions:
    """From a tie, an action never gains weight if another does as well against all, and better against it."""
    for i, j in permutations(tied, 2):
        if matrix[j][i] > matrix[i][i] and all(matrix[j][k] >= matrix[i][k] for k in tied):
            return undominated(matrix, tuple(k for k in tied if k != i))
    return tied


def cycle_growth(matrix: Matrix, cycle: Actions) -> Exact | None:
    """If each of three actions is beaten by the next, as in rock-paper-scissors: what one round does to leads."""
    result: Exact = fmpq(1)
    for before, action, after in zip(cycle[-1:] + cycle[:-1], cycle, cycle[1:] + cycle[:1], strict=True):
        win, loss = (matrix[other][action] - matrix[action][action] for other in (after, before))
        if not win > 0 > loss:
            return None
        result *= -loss / win
    return result


def growth_among(matrix: Matrix, actions: Actions) -> Exact | None:
    return (cycle_growth(matrix, actions) or cycle_growth(matrix, actions[::-1])) if len(actions) == 3 else None


def _switches(matrix: Matrix, tied: Actions) -> dict[Actions, set[Actions]] | None:
    """For each direction, by its support, those that can follow it at a smaller tie. None if they are not isolated."""
    ways: dict[Actions, Sequence[Vector]] = {}
    for size in range(1, len(tied)):
        for actions in combinations(tied, size):
            ways[actions] = found = extreme_equilibria(matrix, actions)
            middles = ([(x + y) / 2 for x, y in zip(a, b, strict=True)] for a, b in combinations(found, 2))
            if any(is_equilibrium(matrix, actions, middle) for middle in middles):
                return None
    following = {}
    for support, mix in {tuple(support_of(mix)): mix for found in ways.values() for mix in found}.items():
        keeping_up = {j for j in tied if dot(matrix[j], mix) >= dot(matrix[support[0]], mix)}
        reached = [found for actions, found in ways.items() if set(support) <= set(actions) <= keeping_up]
        following[support] = {tuple(support_of(after)) for found in reached for after in found} - {support}
    return following


def is_only_way(matrix: Matrix, tied: Actions, mix: Vector) -> bool:
    """True only if every solution from the tie adds weight in this mix."""
    left, support = undominated(matrix, tied), tuple(support_of(mix))
    if not is_equilibrium(matrix, tied, mix) or not set(support) <= set(left):
        return False
    if is_self_defeating(matrix, left):
        return True
    if (growth := growth_among(matrix, left)) is not None:
        return bool(growth <= 1)
    following = _switches(matrix, left) if len(left) <= MAX_LISTED else None
    if following is None or following.get(support) or len(extreme_equilibria(matrix, left)) > 1:
        return False
    try:
        TopologicalSorter(following).prepare()
    except CycleError:
        return False
    return True


def balance(matrix: Matrix, parts: Sequence[Actions]) -> list[Exact] | None:
    """The one state that uses just these actions of each population, and at which they tie, if there is one."""
    support = [k for part in parts for k in part]
    ties = [[matrix[i][k] - matrix[part[0]][k] for k in support] for part in parts for i in part[1:]]
    sums = [[int(k in part) for k in support] for part in parts]
    shares = solve([*ties, *sums], [0] * len(ties) + [1] * len(sums))
    if shares is None or min(shares) <= 0:
        return None
    return [shares[support.index(k)] if k in support else fmpq(0) for k in range(len(matrix[0]))]


def reactions(matrix: Matrix, parts: Sequence[Actions]) -> list[list[Exact]]:
    """How each action's lead over the first of its population changes as weight goes from a first to another."""
    pairs = [(i, part[0]) for part in parts for i in part[1:]]
    return [[matrix[i][k] - matrix[i][s] - matrix[r][k] + matrix[r][s] for k, s in pairs] for i, r in pairs]


def stakes(matrix: Matrix, parts: Sequence[Actions]) -> list[Exact]:
    """A positive factor for each population's payoffs that makes the actions weakly self-defeating, or else none.

    For two players that is to make their game zero-sum, but for terms that they cannot affect.
    """
    form, owners = reactions(matrix, parts), [number for number, part in enumerate(parts) for _ in part[1:]]
    scales: list[Exact] = [fmpq(1)] * len(parts)
    for a, b in combinations(range(len(form)), 2):
        if owners[a] != owners[b] and form[a][b] * form[b][a] < 0:
            scales[owners[b]] = -scales[owners[a]] * form[a][b] / form[b][a]
    scaled = [[scales[owner] * entry for entry in row] for owner, row in zip(owners, form, strict=True)]
    symmetric = [[-entry - scaled[b][a] for b, entry in enumerate(row)] for a, row in enumerate(scaled)]
    return scales if is_positive(symmetric, strictly=False) else []


def surviving(matrix: Matrix, parts: Sequence[Actions]) -> list[Actions]:
    """From a tie in several populations, an action never gains weight if another does strictly better against all."""
    for part in parts:
        for i, j in product(part, repeat=2):
            if sum(min(matrix[j][k] - matrix[i][k] for k in own) for own in parts) > 0:
                return surviving(matrix, [tuple(k for k in own if k != i) for own in parts])
    return list(parts)


def is_only_profile(matrix: Matrix, tied: Sequence[Actions], support: Sequence[Actions]) -> bool:
    """True only if every solution from a tie in several populations adds weight in the support's `balance`."""
    return all(tied) and surviving(matrix, tied) == list(support) and bool(stakes(matrix, support))
