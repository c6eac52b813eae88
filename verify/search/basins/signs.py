"""Finding, with z3, what the checker needs to confirm signs under assumptions."""

from collections.abc import Iterable, Sequence
from typing import Any

from flint import fmpq

from verify.base.errors import InputError
from verify.exact.expressions import COMPARISONS, differences
from verify.exact.reals import Real
from verify.exact.values import symbols_related
from verify.kernel.dynamics.assumptions import Signs, are_met, polynomial_of
from verify.kernel.dynamics.question import Question

MILLISECONDS = 5_000


def _solve(constraints: Iterable[Any], unknowns: Sequence[Any]) -> list[fmpq] | None:
    import z3

    solver = z3.Solver()
    solver.set(timeout=MILLISECONDS)
    solver.add(*constraints)
    if solver.check() != z3.sat:
        return None
    values = [solver.model().eval(unknown, model_completion=True) for unknown in unknowns]
    return [fmpq(str((value if z3.is_rational_value(value) else value.approx(30)).as_fraction())) for value in values]


class FoundSigns(Signs):
    """It keeps what it has found, as `witness`."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.witness: dict[str, Any] = {"kind": "plain", "example": {}, "combinations": []}
        if question.symbols:
            self.witness["example"] = self._example(question.assume)

    def _example(self, assume: Sequence[str]) -> dict[str, str]:
        import z3

        atoms, constraints = [z3.Real(f"t{k}") for k in range(len(self.field.atoms))], []

        def term(polynomial: Any) -> Any:
            products = [
                [z3.RealVal(str(c)), *(a for a, p in zip(atoms, ps, strict=False) for _ in range(p))]
                for ps, c in polynomial.terms()
            ]
            return z3.Sum(*map(z3.Product, products))

        for difference, comparison in differences(assume):
            if isinstance(value := self.field.value(difference), Real):
                constraints += [
                    COMPARISONS[comparison](term(polynomial_of(self.field, value)), 0),
                    term(value.bottom) != 0,
                ]
        values, names = _solve(constraints, atoms), set().union(*map(symbols_related, assume))
        example = {
            str(atom): str(value) for atom, value in zip(self.field.atoms, values or (), strict=False) if atom in names
        }
        if values is None or not are_met(assume, example):
            raise InputError("no values were found that meet all the assumptions; they may contradict each other")
        return example

    def candidates(self, target: Any, strictly: bool) -> Iterable[Sequence[fmpq]]:
        import z3

        unknowns = [z3.Real(f"m{k}") for k in range(len(self.known))]
        sums = {powers: [z3.RealVal(str(-coefficient))] for powers, coefficient in target.terms()}
        for unknown, fact in zip(unknowns, self.known, strict=True):
            for powers, coefficient in fact.polynomial.terms():
                sums.setdefault(powers, []).append(z3.RealVal(str(coefficient)) * unknown)
        constraints = [unknown >= 0 for unknown in unknowns] + [z3.Sum(terms) == 0 for terms in sums.values()]
        if strictly:
            constraints.append(z3.Sum([m for m, fact in zip(unknowns, self.known, strict=True) if fact.strict]) > 0)
        if (multipliers := _solve(constraints, unknowns)) is not None:
            self.witness["combinations"].append(list(map(str, multipliers)))
            yield multipliers
