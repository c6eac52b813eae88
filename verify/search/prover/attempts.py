"""One try at a lemma about polynomials. The solver starts with few facts, and is given those that its models break."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import inf

from verify.exact import smt
from verify.exact.balls import rational, to_fraction
from verify.exact.rationals import spell
from verify.kernel.logic.steps import Bound, Encoding
from verify.kernel.logic.terms import Open, Term, apply, number
from verify.kernel.logic.values import Point, Range, Ranges
from verify.search.prover.bounds import PLANS, Bounds, Model
from verify.search.prover.budget import Budget
from verify.search.prover.library import Holds, Lemma
from verify.search.prover.points import recognised, rounded

BOUNDS_AT_FIRST, MAX_BOUNDS = 12, 200
SHORT = 150  # characters of a fact that is unlikely to make a problem hard


def _points(problem: Encoding, model: Model) -> Iterator[Point]:
    """The model's values for the symbols, and exact numbers that they may stand for."""
    pairs = list(zip(problem.atoms, model.values, strict=False))
    point = {atom.term: number(value) for atom, value in pairs if atom.kind == "symbol"}
    yield point
    if len(point) <= 6 and (roots := {name: root for name, value in point.items() for root in recognised(value.value)}):
        yield point | roots
    for atom, value in pairs:
        if atom.kind in ("log", "exp") and atom.term.args[0] in point and value.denominator < 1000:
            inverse = apply("exp" if atom.kind == "log" else "log", value)
            if (atom.kind == "log" and abs(value) < 10**6) or (atom.kind == "exp" and value > 0):
                yield point | {atom.term.args[0]: inverse}
        elif atom.kind in ("log", "exp") and not atom.term.symbols:
            yield from (point | {name: atom.term} for name in point if point[name].value == value)


class Attempt:
    """The search for a lemma in which the names in `opaque` stay folded."""

    def __init__(
        self, budget: Budget, formulas: list[Term], opaque: Sequence[str], confirm: Callable[[Point], None]
    ) -> None:
        self._budget, self._opaque, self._confirm = budget, opaque, confirm
        self._formulas = formulas
        self._problem = problem = Encoding(formulas, opaque)
        self._bounds, self._goal = Bounds(problem), len(formulas) - 1  # the last formula denies the goal
        self._texts = list(map(problem.text, range(len(problem.facts))))
        self._atoms = [smt.variables_in(text) for text in self._texts]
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
                size = box.range(
                    apply("^", term.args[0], Fraction(1, args[2].constant() or 1)) if kind == "root" else term
                )
                if size.high != 0 and not 1e-300 < abs(size.high) < 1e300:
                    return False
                pins[k] = rounded(to_fraction(rational(size.high)), 12)
        except Open:
            return False
        present = set().union(*self._atoms)
        pinned = [smt.relation(f"v{k}", "==", smt.numeral(value)) for k, value in pins.items() if k in present]
        (answer, values, _), _ = self._budget.ask(smt.script([*self._texts, *pinned]), ["nlsat"])
        for point in _points(problem, Model(problem, pins | values)) if answer == smt.SAT and not self._opaque else ():
            self._confirm(point)
        return answer == smt.SAT

    def _found(self, facts: list[int], bounds: list[Bound], tactic: str) -> Lemma:
        """The checker builds the very script that was refuted, since it meets the unknowns in the same order."""
        hints = {
            "unknowns": [atom.term for atom in self._problem.atoms],
            "definitions": [key for key, place in self._problem.definitions.items() if place in facts],
            "bounds": [{"powers": b.powers, "order": b.order, "anchor": list(map(spell, b.anchor))} for b in bounds],
            "tactic": tactic,
        }
        return Lemma([self._formulas[k] for k in facts if k <= self._goal], "polynomials", hints)

    def at_sight(self) -> Lemma | None:
        """If the signs of its coefficients settle the goal, or another formula is about the same polynomial."""
        compared = [text.partition(" ")[2] for text in self._texts[: self._goal + 1]]
        facts = [k for k, own in enumerate(compared) if own == compared[-1] and self._texts[k] != "true"]
        if len(facts) < 2 and self._texts[self._goal] != "false":
            return None
        needed = sorted({*facts, *self._problem.support(facts)})
        reply, tactic = self._budget.ask(self._problem.script(needed), ["core"])  # nlsat would expand the product
        return self._found(needed, [], tactic) if reply.verdict == smt.UNSAT else None

    def lemma(self, plan: str, quickly: bool, work: float = inf) -> Lemma | None:
        """No question is begun once `work` is spent."""
        until = self._budget.spent + work
        problem, texts, atoms = self._problem, self._texts, self._atoms
        facts, bounds, stalls = [self._goal], list[Bound](), 0
        tactics = smt.TACTICS[: 2 if quickly or self._budget.effort == 1 else None]
        while len(bounds) <= min(BOUNDS_AT_FIRST * self._budget.effort, MAX_BOUNDS) and self._budget.spent < until:
            active = set().union(
                *(atoms[k] for k in facts), *(smt.variables_in(problem.text(bound)) for bound in bounds)
            )
            facts += [k for k, own in enumerate(atoms) if k not in facts and len(own) <= 1 and own <= active]
            facts = sorted({texts[k]: k for k in facts if texts[k] != "true"}.values())
            needed = sorted({*facts, *problem.support([*facts, *bounds])})
            (answer, values, _), tactic = self._budget.ask(problem.script([*needed, *bounds]), tactics)
            if answer == smt.UNSAT:
                return self._found(needed, bounds, tactic)
            if answer != smt.SAT:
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
            if len(bounds) % 4 == 2 and self._survives_pinning(model) and self._opaque and self._budget.effort == 1:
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
