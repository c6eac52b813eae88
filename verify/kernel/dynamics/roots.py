"""Every zero of some equations on a face of the product of simplices, by bisection and Krawczyk's test."""

from collections import deque
from collections.abc import Sequence

from flint import arb, arb_mat

from verify.kernel.dynamics.model import Model
from verify.kernel.dynamics.program import BALLS, Program

Box = list[arb]
FINEST = 2.0**-22  # a box this small is not cut again
NARROW, ROUNDS = 2.0**-132, 24  # a zero is enclosed to this radius, within so many of Krawczyk's steps


class Roots:
    """`found` has narrow balls round each simple zero. If `is_finished`, any other is in the tiny boxes `left`.

    `equations` has one output for each action of the face but its populations' first, whose shares follow.
    """

    def __init__(self, model: Model, face: Sequence[int], equations: Program, boxes: int) -> None:
        self.size, self.first = model.size, {model.owner[k]: k for k in reversed(face)}
        self.moves = [(k, self.first[model.owner[k]]) for k in face if k not in self.first.values()]
        self.values, self.equations = equations.bound(BALLS), equations
        self.found, self.left = list[Box](), list[Box]()
        queue, settled = deque([[arb(0.5, 0.5)] * len(self.moves)]), list[Box]()
        while queue and boxes > 0:
            box, boxes = queue.popleft(), boxes - 1
            shares = self.shares(box)
            if any(own < 0 for own in shares) or any(
                own != 0 for own in self.values(list(map(arb.nonnegative_part, shares)))
            ):
                continue
            wide = [arb(own.mid(), own.rad() * 1.25) for own in box]  # so that a zero on the rim is inside
            image = self._image(wide)
            if not all(map(arb.overlaps, box, image)):
                continue
            if all(map(arb.contains_interior, wide, image)) and (root := self._narrowed(image)):
                if not any(all(map(arb.contains, own, root)) for own in settled):
                    settled.append(wide)
                    self.found.append(self.shares(root))
            elif (widest := max(own.rad() for own in box)) < FINEST:
                self.left.append(shares)
            else:
                at = [own.rad() for own in box].index(widest)
                halves = [arb(box[at].mid() + side * widest / 2, widest / 2) for side in (-1, 1)]
                queue += [[*box[:at], half, *box[at + 1 :]] for half in halves]
        self.is_finished = not queue

    def shares(self, box: Box) -> Box:
        shares = [arb(int(k in self.first.values())) for k in range(self.size)]
        for (k, anchor), own in zip(self.moves, box, strict=True):
            shares[k], shares[anchor] = own, shares[anchor] - own
        return shares

    def _image(self, box: Box) -> Box:
        """Krawczyk's. It holds each zero in the box, and if it lies strictly inside, there is exactly one."""
        count, shares, centre = len(box), self.shares(box), [own.mid() for own in box]
        flat = self.equations.jacobian(shares, BALLS)  # recorded only if a box gets this far, since that is costly
        rows = [flat[i * self.size : (i + 1) * self.size] for i in range(count)]
        slope = arb_mat([[row[k] - row[anchor] for k, anchor in self.moves] for row in rows])
        unit = arb_mat([[int(i == k) for k in range(count)] for i in range(count)])
        back = slope.mid().solve(unit, nonstop=True).mid()
        if not all(own.is_finite() for own in [*back.entries(), *flat, *self.values(shares)]):
            return box
        middle, residual = (arb_mat(count, 1, own) for own in (centre, self.values(self.shares(centre))))
        return list((middle - back * residual + (unit - back * slope) * (arb_mat(count, 1, box) - middle)).entries())

    def _narrowed(self, box: Box) -> Box:
        """Empty if that is slow."""
        for _ in range(ROUNDS):
            if all(own.rad() < NARROW for own in box):
                return box
            box = list(map(arb.intersection, box, self._image(box)))
        return []
