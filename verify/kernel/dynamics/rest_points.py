"""Every rest point of a dynamic, and each connected set of them, face by face."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NotRequired, TypedDict, final

from flint import arb

from verify.base.errors import InputError, LimitError
from verify.exact.balls import precision, rational, to_fmpq, to_fraction
from verify.exact.linear import Vector
from verify.exact.quantities import Exact, ball
from verify.kernel.dynamics.catalogue import LOGIT
from verify.kernel.dynamics.claims import Head, head
from verify.kernel.dynamics.continua import Face, faces_of, joined, pieces_on
from verify.kernel.dynamics.equilibria import support_of
from verify.kernel.dynamics.limits import Limit, Range, Shown, limit_json
from verify.kernel.dynamics.linearised import Linearised
from verify.kernel.dynamics.program import RECORDING, Op, Program, record
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.roots import Box, Roots
from verify.kernel.dynamics.series import PRODUCT, SUM
from verify.kernel.dynamics.sets import equilibria_on, spanned
from verify.kernel.dynamics.soundness import is_sound
from verify.kernel.dynamics.vanishing import is_at_rest, vanishes
from verify.kernel.dynamics.velocities import Field

MAX_FACES, MAX_WORK, BITS = 4_095, 10**9, 256
DENOMINATORS = (100, 10**9)  # of guesses at an exact zero; a wide ball suggests only a short one


class RestPoint(TypedDict):
    kind: str | None
    point: Shown[str] | None
    near: Shown[Range] | None
    support: Shown[int] | None
    stability: str | None
    nash: bool | None
    ess: bool | None
    corners: NotRequired[list[Shown[str]]]


@final
class RestClaim(Head):
    rest_points: list[RestPoint]
    complete: bool
    status: str


def _needed(program: Program, face: Face) -> Program:
    """The outputs of a face's actions, without the products that an absent share makes 0, or what only those use."""
    size, outputs = program.size, [program.outputs[k] for k in face]
    absent, needed, kept = set(range(size)) - set(face), set(outputs), dict[int, Op]()
    for at in reversed(range(size, size + len(program.ops))):
        if at in needed:
            op = program.ops[at - size]
            kept[at] = Op(SUM, ()) if op.kind == PRODUCT and not absent.isdisjoint(op.inputs) else op
            needed.update(kept[at].inputs)
    place = {at: k for k, at in enumerate([*range(size), *reversed(kept)])}
    ops = [Op(op.kind, tuple(place[k] for k in op.inputs), op.factors, op.constant) for op in reversed(kept.values())]
    part = Program(size, ops, [place[at] for at in outputs])
    part.shared = {place[at] for at in program.shared & needed}  # so that a certificate's work buys the same boxes
    return part


class Census:
    """The faces whose equations are not linear share so much `work`, in operations on balls."""

    def __init__(self, question: Question, work: int) -> None:
        self.question, self.model, self.law, self.work = question, question.model, question.law, work
        if question.symbols:
            raise InputError(f"--rest-points needs numbers; use --set {min(question.symbols)}=...")
        if self.law.may_wait and self.law.imitates:
            raise InputError(
                f"--rest-points does not go with {question.dynamic}, whose imitators wait for absent actions"
            )
        self.field, self.is_complete, self.is_proved = Field(self.law, self.model), True, True
        self.pieces: dict[Face, Sequence[Vector]] = {}
        self.searched, self.terms = 0, 0  # faces, and terms in their equations
        self.rows: list[tuple[tuple[int, Face, list[Exact]], RestPoint]] = []

    def faces(self) -> list[Face]:
        if not (self.law.imitates or self.law.rests_at_ties):
            return [tuple(range(self.model.size))]
        if (count := prod(2**size - 1 for size in self.model.sizes)) > MAX_FACES:
            raise LimitError(f"the game has {count:,} faces, and the limit for --rest-points is {MAX_FACES:,}")
        return list(faces_of(self.model))

    def equations(self, face: Face) -> Program:
        law, owner, first = self.law, self.model.owner, {self.model.owner[k]: k for k in reversed(face)}
        source = self.model.payoffs if law.rests_at_ties else self.field.drift if law.imitates else self.field.velocity
        part = _needed(source, face)
        is_relative = int(law.rests_at_ties or law.imitates)
        return record(
            self.model.size,
            lambda x: [
                values[k] - values[first[owner[k]]] * is_relative
                for shares in [[own * int(k in face) for k, own in enumerate(x)]]
                for values in [dict(zip(face, part(shares, RECORDING), strict=True))]
                for k in face
                if k not in first.values()
            ],
        )

    def _add(self, limit: Limit, stability: str | None, nash: bool | None, ess: bool | None) -> None:
        shown, support = limit_json(self.model, limit), limit.support or ()
        row = RestPoint(
            kind=shown["kind"], point=shown["limit"], near=shown["near"], support=shown["support"],
            stability=stability, nash=nash, ess=ess,
        )  # fmt: skip
        if "corners" in shown:
            row["corners"] = shown["corners"]
        self.rows.append(((len(support), support, list(limit.point or [low for low, _ in limit.bounds or ()])), row))

    def _point(self, near: Box, point: Vector | None, used: Sequence[int]) -> None:
        if not is_sound(self.field, near):  # a pole may push a path off a vertex
            self.is_complete = False
            return
        local = Linearised(self.field, near, point, used)
        if (nash := local.nash()) or self.law.imitates or not self.law.rests_at_ties:
            is_linear = bool(self.model.matrix) or "payoffs" in self.question.game
            limit = Limit.within(near, used) if point is None else Limit.at(point)
            self._add(limit, local.stability(), nash, local.ess(is_linear))
            self.is_proved &= local.is_proved
        else:  # only equilibria are at rest
            self.is_complete &= nash is not None

    def _set(self, faces: Sequence[Face]) -> None:
        points = list({str(point): point for face in faces for point in self.pieces[face]}.values())
        if len(points) == 1:
            return self._point(list(map(ball, points[0])), points[0], faces[0])
        is_linear = bool(self.model.matrix)
        best = [point for face in faces for point in equilibria_on(self.model, face)] if is_linear else []
        whole = spanned(points, {k for point in best or points for k in support_of(point)}, bool(best))
        stability = None if self.law.jumps else "neutral"
        ends = (Linearised(self.field, list(map(ball, point)), point, support_of(point)) for point in points)
        nash = bool(best) if is_linear else any(own.nash() for own in ends) or None
        self._add(replace(whole, corners=tuple(points)), stability, nash, False)
        return None

    def _exact(self, equations: Program, shares: Box) -> Vector | None:
        """A zero in these balls with short fractions for shares."""
        for longest in DENOMINATORS:
            point = [to_fmpq(to_fraction(rational(own)).limit_denominator(longest)) for own in shares]
            is_mix = min(point) >= 0 and all(sum(mix) == 1 for mix in self.model.split(point))
            if is_mix and all(map(arb.contains, shares, point)) and is_at_rest(equations, point):
                return point
        return None

    def _solve(self, face: Face) -> None:
        model, equations, is_open = self.model, self.equations(face), self.law.imitates or self.law.rests_at_ties
        self.searched, self.terms = self.searched + 1, self.terms + sum(len(op.inputs) + 3 for op in equations.ops)
        vertices = [model.vertex(own) for own in product(*([k for k in face if k in b] for b in model.blocks))]
        axes = [[a - b for a, b in zip(own, vertices[0], strict=True)] for own in vertices[1:]]
        box = [arb(0.5, 0.5) * int(k in face) for k in range(model.size)]
        may_be_set = axes and self.law.imitates and is_at_rest(equations, vertices[0])  # far cheaper than the proof
        is_set = may_be_set and vanishes(equations, vertices[0], axes)
        if not axes or (is_set and is_sound(self.field, box)):
            self.pieces[face] = vertices
            return
        roots = Roots(model, face, equations, self.work // (len(equations.ops) * (len(face) + 1) + 20))
        self.is_complete &= roots.is_finished and not roots.left
        exact = [self._exact(equations, shares) for shares in (*roots.found, *roots.left * roots.is_finished)]
        for point in {str(own): own for own in exact if own}.values():
            if tuple(used := support_of(point)) == face or not is_open:  # or else a smaller face has it
                self._point(list(map(ball, point)), point, used)
        for near in (own for own, point in zip(roots.found, exact, strict=False) if point is None):
            # Under logit no share is 0 at rest, so it is positive unless the ball shows otherwise.
            if all(near[k] > 0 or (self.law.form == LOGIT and not near[k] < 0) for k in face):
                self._point(near, None, face)
            else:
                self.is_complete &= any(own < 0 for own in near)

    def claim(self, stops: Callable[["Census"], bool] = lambda _: False) -> RestClaim:
        """Those faces are searched from the smallest, until it `stops` before one."""
        model, law = self.model, self.law
        with precision(BITS):
            faces = self.faces()
            self.work //= max(1, sum(len(face) > model.populations for face in faces))
            if model.matrix and law.rests_at_ties:
                self.pieces = pieces_on(model, faces, () if law.imitates else range(model.size))
            else:
                for face in sorted(faces, key=len):
                    if stops(self):
                        self.is_complete = False
                        break
                    self._solve(face)
            for group in joined(self.pieces):
                self._set(group)
        rows, status = (
            [row for _, row in sorted(self.rows, key=lambda own: own[0])],
            "proved" if self.is_proved else "numerical",
        )
        return RestClaim(**head(self.question), rest_points=rows, complete=self.is_complete, status=status)
