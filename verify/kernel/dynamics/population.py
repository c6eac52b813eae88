"""A start as its dynamic sees it. Under imitation absent actions never appear, and some present ones move as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, permutations
from operator import sub
from typing import TYPE_CHECKING

from flint import arb, fmpq

from verify.base.errors import require
from verify.exact.linear import Vector, dot
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.catalogue import PROTOCOL, REPLICATOR, Law
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import BALLS

if TYPE_CHECKING:
    from verify.kernel.dynamics.velocities import Field

MAX_MIRRORS = 120


def _grouped(actions: Sequence[int], signature: Callable[[int], list[Exact]]) -> list[list[int]]:
    signatures: list[list[Exact]] = []
    cells: list[list[int]] = []
    for action in actions:
        own = signature(action)
        if own not in signatures:
            signatures.append(own)
            cells.append([])
        cells[signatures.index(own)].append(action)
    return cells


def _mirror(law: Law, model: Model, start: Vector) -> Sequence[int]:
    """Each action's twin in the other population, if swapping twins changes neither the game nor the start.

    A Lipschitz field has only one path from the start, which the swap must then leave as it is.
    """
    size, matrix = model.sizes[0], model.matrix
    is_lipschitz = not law.jumps and (law.form != PROTOCOL or law.is_smith)
    if not (is_lipschitz and matrix and model.sizes == (size, size) and model.speeds[0] == model.speeds[1]):
        return ()
    for twins in islice(permutations(model.blocks[1]), MAX_MIRRORS):
        swap = [*twins, *sorted(range(size), key=twins.__getitem__)]
        if all(start[i] == start[twins[i]] for i in range(size)) and all(
            matrix[i][k] == matrix[twins[i]][own] for i in range(size) for k, own in enumerate(swap)
        ):
            return twins
    return ()


def is_classic(law: Law, model: Model) -> bool:
    """Whether this is Golman's setting: one of his dynamics, for one population with linear payoffs."""
    return law.is_golman and model.populations == 1 and bool(model.matrix)


class Population:
    """`model`, `field` and `start` are on `cells` of the actions of the `whole` model.

    `matrix` is that of `model`. In Golman's setting, rows for the absent actions that matter follow.
    """

    start: list[Exact]

    def __init__(self, law: Law, whole: Model, start: Vector, merge: bool = True, stand_in: bool = False) -> None:
        """Without `merge`, each cell is one action, which suits every start on the same face.

        With `stand_in`, only the limit matters, and another law may be followed.
        """
        self.law, self._start = law.simplest(), start
        self.whole, self.is_classic, matrix = whole, is_classic(law, whole), whole.matrix
        # With two actions the better one's share grows, as under the replicator, which has no jump to slide along.
        self.stands_in = stand_in and law.jumps and whole.sizes == (2,) and not matrix and min(start) > 0
        self.stands_in = self.stands_in and abs(sub(*whole.payoffs(list(map(ball, start)), BALLS))) > 0
        if self.stands_in:
            self.law = law = REPLICATOR
        is_on_face = self.is_classic or (law.imitates and not law.jumps)
        present = support_of(start) if is_on_face else list(range(whole.size))
        if merge and (twins := _mirror(law, whole, start)):
            self.cells = [[k, twin] for k, twin in enumerate(twins) if k in present]
            self.size, self.start = len(self.cells), [start[k] for k, _ in self.cells]
            self.matrix = [[matrix[i][k] + matrix[i][twin] for k, twin in self.cells] for i, _ in self.cells]
            self.model = Model.linear(self.matrix, speeds=whole.speeds[:1])
            return
        if not merge or not self.is_classic:
            self.cells = [[action] for action in present]
        elif self.law.is_replicator:
            # The coarsest cells whose members earn the same for as long as they keep their proportions. They then do.
            self.cells, count = [present], 0
            while count < len(self.cells):
                count = len(self.cells)
                self.cells = _grouped(present, lambda action: self._row(matrix[action]))
        else:
            # Only copies: other lasting ties can be left at any time by a solution that follows a best response.
            self.cells = _grouped(present, lambda action: [matrix[action][k] for k in present])
        self.size = len(self.cells)
        self.start = [sum((start[k] for k in cell), fmpq(0)) for cell in self.cells]
        if not self.is_classic:
            from verify.kernel.dynamics.poles import face_with_gaps

            self.model = face_with_gaps(whole, present)
            self.matrix = self.model.matrix
            return
        self.matrix = [self._row(matrix[cell[0]]) for cell in self.cells]
        for action in range(0 if self.law.is_replicator else len(matrix)):
            if action not in present and (row := self._row(matrix[action])) not in self.matrix:
                self.matrix.append(row)

    @cached_property
    def model(self) -> Model:
        return Model.linear(self.matrix[: self.size], speeds=self.whole.speeds)

    @cached_property
    def field(self) -> "Field":
        from verify.kernel.dynamics.velocities import Field  # Golman's setting has a form of its own

        return Field(self.law, self.model)

    def _row(self, row: Vector) -> list[Exact]:
        if all(len(cell) == 1 for cell in self.cells):
            return [row[cell[0]] for cell in self.cells]
        weights = [[self._start[k] for k in cell] for cell in self.cells]
        return [dot([row[k] for k in cell], own) / sum(own) for cell, own in zip(self.cells, weights, strict=True)]

    @cached_property
    def rivals(self) -> range:
        """The rows that a limit must beat. Where replicating moves everyone, absent actions cannot hold a path up."""
        return range(len(self.matrix) if self.law.may_wait else self.size)

    def is_at_rest(self) -> bool:
        """Whether all present actions earn the same. Golman keeps every Nash equilibrium as a steady state."""
        first, *others = (dot(row, self.start) for row in self.matrix[: self.size])
        return all(payoff == first for payoff in others)

    def lifted(self, shares: Vector) -> list[Exact]:
        """Shares of cells as shares of the game's actions."""
        result: list[Exact] = [fmpq(0)] * len(self._start)
        for cell, share, mass in zip(self.cells, shares, self.start, strict=True):
            for action in cell:
                result[action] = share if self._start[action] == mass else share * self._start[action] / mass
        return result

    def lifted_limit(self, limit: Limit) -> Limit:
        """A limit on the cells as one of the game. Raises Rejected."""
        if self.stands_in and len(limit.support or ()) != 1:
            ends = limit.bounds or [(share, share) for share in limit.point or ()]
            a, b, c, d = self.model.payoffs.jacobian([arb.union(ball(low), ball(high)) for low, high in ends], BALLS)
            require(a - b - c + d < 0, "the path meets a tie of best responses that it may pass")
        support = limit.support and tuple(sorted(action for cell in limit.support for action in self.cells[cell]))
        bounds = limit.bounds and tuple(zip(*map(self.lifted, zip(*limit.bounds, strict=True)), strict=True))
        return replace(limit, support=support, point=limit.point and tuple(self.lifted(limit.point)), bounds=bounds)
