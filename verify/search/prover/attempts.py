"""One try at a solver step. The solver starts with few facts, and is given those that its models break."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import z3

from verify.exact.balls import rational, to_fraction
from verify.exact.rationals import spell
from verify.kernel.logic.arguments import Point
from verify.kernel.logic.solvers import SAT, TACTICS, UNSAT, ask_z3
from verify.kernel.logic.steps import Bound, Problem, numeral
from verify.kernel.logic.terms import Open, Term, apply, number
from verify.kernel.logic.values import Range, Ranges
from verify.search.prover.bounds import PLANS, Bounds, Model
from verify.search.prover.points import recognised, rounded

Step = dict[str, Any]
FIRST_SLICE, TRIVIAL = 0.1, 0.01  # seconds
BOUNDS_AT_FIRST, MAX_BOUNDS = 12, 200
SHORT = 150  # characters of a fact that is unlikely to make a problem hard


class OutOfTime(Exception):
    pass


class Holds(Exception):
    """The formulas have a solution, so no step can refute them."""

    def __init__(self, point: Point | None) -> None:
        self.point = point


class Solver:
    """z3 until a deadline. `effort` scales the time that one question may take."""

    def __init__(self, seconds: float) -> None:
        self._deadline, self.effort = time.monotonic() + seconds, 1
        self._context = z3.Context()  # a new one costs more than most questions

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTime

    def ask(self, script: str, tactics: Sequence[str]) -> tuple[str, str, Any]:
        for tactic in tactics:
            self.check_time()
            seconds = min(FIRST_SLICE * self.effort, self._deadline - time.monotonic())
            began = time.monotonic()
            answer, values = ask_z3(script, tactic, seconds, self._context)
            if answer == UNSAT and time.monotonic() - began > TRIVIAL:
                answer, _ = ask_z3(script, tactic, 2 * seconds)  # as the checker will run it
            if answer in (SAT, UNSAT):
                break
        return answer, tactic, values


def _points(problem: Problem, model: Model) -> Iterator[Point]:
    """The model's values for the symbols, and exact numbers that they may stand for."""
    pairs = list(zip(problem.atoms, model.values, strict=False))
    point = {atom.term: number(value) for atom, value in pairs if atom.kind == "symbol"}
    yield point
    if len(point) <= 6 and (roots := {name: root for name, value in point.items() for root in recognised(value.label)}):
        yield point | roots
    for atom, value in pairs:
        if atom.kind in ("log", "exp") and atom.term.args[0] in point and value.denominator < 1000:
            inverse = apply("exp" if atom.kind == "log" else "log", value)
            if (atom.kind == "log" and abs(value) < 10**6) or (atom.kind == "exp" and value > 0):
                yield point | {atom.term.args[0]: inverse}
        elif atom.kind in ("log", "exp") and not atom.term.symbols:
            yield from (point | {name: atom.term} for name in point if point[name].label == value)


class Attempt:
    """The search for a step in which the names in `opaque` stay folded."""

    def __init__(
        self, solver: Solver, formulas: list[Term], opaque: Sequence[str], confirm: Callable[[Point], None]
    ) -> None:
        self._solver, self._opaque, self._confirm = solver, opaque, confirm
        self._problem = problem = Problem(formulas, opaque)
        self._bounds, self._goal = Bounds(problem), len(formulas) - 1  # the last formula denies the goal
        self._texts = list(map(problem.text, range(len(problem.facts))))
        self._atoms = [_atoms_in(text) for text in self._texts]
        self._has_model = self._needs_bounds = False

    def is_worth(self, plan: str) -> bool:
        return not self._has_model if plan == PLANS[0] else self._needs_bounds

    def _widened(self, facts: list[int], active: set[int]) -> list[int]:
        """The short facts on the same atoms, or failing those, all that bear on them."""
        rest = [k for k in range(len(self._texts)) if k not in facts and self._atoms[k] & active]
        return [k for k in rest if self._atoms[k] <= active and len(self._texts[k]) < SHORT] or rest

    def _survives_pinning(self, model: Model) -> bool:
        """Whether there is still a model once the logarithms and powers have nearly their true values."""
        problem = self._problem
        curved = {k: atom for k, atom in enumerate(problem.atoms) if problem.point(k)}
        inner = set().union(*(atom.term.symbols for atom in curved.values()))
        pins = {
            k: model.values[k]
            for k, atom in enumerate(problem.atoms)
            if atom.kind == "symbol" and atom.term.label in inner
        }
        box = Ranges({problem.atoms[k].term: Range.exactly(value) for k, value in pins.items()})
        try:
            for k, (kind, term, _, args) in curved.items():
                size = box.range(apply("^", term.args[0], 1 / (args[2].constant() or 1)) if kind == "root" else term)
                if size.high != 0 and not 1e-300 < abs(size.high) < 1e300:
                    return False
                pins[k] = rounded(to_fraction(rational(size.high)), 12)
        except Open:
            return False
        script = problem.script(range(len(problem.facts)), []).removesuffix("(check-sat)")
        present = _atoms_in(script)
        script += "".join(f"(assert (= v{k} {numeral(value)}))" for k, value in pins.items() if k in present)
        answer, _, values = self._solver.ask(script, ["nlsat"])
        for point in _points(problem, Model(problem, pins | values)) if answer == SAT and not self._opaque else ():
            self._confirm(point)
        return answer == SAT

    def step(self, plan: str, quickly: bool) -> Step | None:
        problem, texts, atoms = self._problem, self._texts, self._atoms
        facts, bounds, stalls = [self._goal], list[Bound](), 0
        tactics = list(TACTICS)[: 2 if quickly or self._solver.effort == 1 else None]
        while len(bounds) <= min(BOUNDS_AT_FIRST * self._solver.effort, MAX_BOUNDS):
            active = set().union(*(atoms[k] for k in facts), *(_atoms_in(problem.text(bound)) for bound in bounds))
            facts += [k for k, own in enumerate(atoms) if k not in facts and len(own) <= 1 and own <= active]
            facts = sorted({texts[k]: k for k in facts if texts[k] != "true"}.values())
            script = problem.script(facts, bounds)
            answer, tactic, values = self._solver.ask(script, tactics)
            if answer == UNSAT:
                hints = [[list(map(list, b.powers)), list(b.order), list(map(spell, b.anchor))] for b in bounds]
                return {"opaque": list(self._opaque), "facts": facts, "bounds": hints, "z3": tactic, "smtlib": script}
            if answer != SAT:
                if (stalls := stalls + 1) > (0 if quickly or len(bounds) > 3 else 2):
                    return None
                facts += self._widened(facts, active)
                continue
            model, chosen = Model(problem, values), {"true", *(texts[k] for k in facts)}
            broken = [k for k, fact in enumerate(problem.facts) if texts[k] not in chosen and not model.meets(fact)]
            if near := [k for k in broken if atoms[k] & active]:
                first, *others = sorted(near, key=lambda k: len(texts[k]))
                facts += [first, *(k for k in others if "(*" not in texts[k])]
                continue
            for point in () if self._opaque or broken else _points(problem, model):
                self._confirm(point)
            if len(bounds) % 4 == 2 and self._survives_pinning(model) and self._opaque and self._solver.effort == 1:
                self._has_model, self._needs_bounds = True, False
                return None
            bound = self._bounds.broken_by(model, active, bounds, plan)
            if bound := bound or (None if broken else self._bounds.broken_by(model, set().union(*atoms), bounds, plan)):
                self._needs_bounds = True
                bounds.append(bound)
            elif broken:
                facts += [k for k in broken if len(texts[k]) < SHORT] or [min(broken, key=lambda k: len(texts[k]))]
            elif self._opaque or any(map(problem.point, range(len(problem.atoms)))):
                self._has_model = self._needs_bounds = True
                return None
            else:
                raise Holds(None)
        return None


def _atoms_in(text: str) -> set[int]:
    return set(map(int, re.findall(r"v(\d+)", text)))
