"""Finding, with z3, what the checker needs to confirm signs under assumptions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from typing import TypedDict

from flint import fmpq, fmpq_mpoly

from verify.base.errors import InputError
from verify.exact import smt
from verify.exact.balls import to_fmpq
from verify.exact.expressions import Apply, Tree
from verify.exact.reals import Field, Quotient
from verify.exact.relations import differences
from verify.exact.written import spell_tree
from verify.kernel.dynamics.assumptions import Signs, is_example, polynomial_of, symbols_assumed
from verify.kernel.dynamics.question import Question

ROUNDS = (smt.WORK_PER_SECOND // 10, smt.WORK_PER_SECOND)
PLAIN_VALUES = (None, "2", "1/2", "-2", "-1/2", "100", "-100")  # None stands for the value that z3 found
MAX_EXAMPLES = len(PLAIN_VALUES) ** 4


class SignsWitness(TypedDict):
    kind: str
    example: dict[str, str]
    combinations: list[list[str]]


def _solve(assertions: Sequence[str], unknowns: int, tactics: Sequence[str]) -> list[fmpq] | None:
    verdict, values, _ = smt.ask_in_turn(smt.script(assertions), ROUNDS, tactics)
    return [to_fmpq(values.get(k, 0)) for k in range(unknowns)] if verdict == smt.SAT else None


def _text(polynomial: fmpq_mpoly) -> str:
    return smt.polynomial(
        (c, [f"v{k}" for k, power in enumerate(powers) for _ in range(power)]) for powers, c in polynomial.terms()
    )


def _domain(atom: Tree) -> list[str]:
    """What a logarithm or a root needs in order to be real."""
    match atom:
        case Apply("log", (inside,)):
            return [f"{spell_tree(inside)} > 0"]
        case Apply("sqrt", (inside,)):
            return [f"{spell_tree(inside)} >= 0"]
        case Apply("^", (inside, Fraction() as power)) if power.denominator != 1:
            return [f"{spell_tree(inside)} >= 0"]
    return []


class FoundSigns(Signs):
    """It keeps what it has found, as `witness`."""

    def __init__(self, question: Question) -> None:
        super().__init__(question)
        example = self._example(question) if question.assume else {}
        self.witness = SignsWitness(kind="plain", example=example, combinations=[])

    def _examples(self, question: Question) -> Iterator[dict[str, str]]:
        """z3 takes exp(a) for a symbol of its own, so its values may fail. Some plain ones are then tried too."""
        payoffs, names = list(chain(*question.game["matrix"])), sorted(symbols_assumed(question))
        relations = [*question.assume, *chain(*map(_domain, self.field.atoms))]
        links = differences(relations)
        field, assertions = Field([*payoffs, *(difference for difference, _ in links)]), []
        for difference, comparison in links:
            if isinstance(value := field.value(difference), Quotient):
                assertions.append(smt.relation(_text(polynomial_of(field, value)), comparison))
                assertions.append(smt.relation(_text(value.bottom), "!="))
        for payoff in map(field.read, payoffs):
            if isinstance(payoff, Quotient):
                assertions.append(smt.relation(_text(payoff.bottom), "!="))
        atoms = field.atoms
        if (values := _solve(assertions, len(atoms), smt.TACTICS)) is not None:
            found = {str(atom): str(value) for atom, value in zip(atoms, values, strict=True) if atom in names}
            for chosen in islice(product(PLAIN_VALUES, repeat=len(names)), MAX_EXAMPLES):
                yield {name: own or found.get(name, "0") for name, own in zip(names, chosen, strict=True)}

    def _example(self, question: Question) -> dict[str, str]:
        for example in self._examples(question):
            with suppress(InputError):  # a sign at that point is undecided
                if is_example(question, example):
                    return example
        raise InputError(
            "no values were found that meet all the assumptions with every payoff defined;"
            " they may contradict each other"
        )

    def candidates(self, target: fmpq_mpoly, strictly: bool) -> Iterable[Sequence[fmpq]]:
        """A linear problem, with a multiplier for each fact and an equation for each monomial."""
        sums: dict[tuple[int, ...], list[tuple[fmpq, list[str]]]] = {own: [(-c, [])] for own, c in target.terms()}
        for k, fact in enumerate(self.known):
            for powers, coefficient in fact.polynomial.terms():
                sums.setdefault(powers, []).append((coefficient, [f"v{k}"]))
        assertions = [smt.relation(f"v{k}", ">=") for k in range(len(self.known))]
        assertions += [smt.relation(smt.polynomial(terms), "==") for terms in sums.values()]
        if strictly:
            strict = [f"v{k}" for k, fact in enumerate(self.known) if fact.strict]
            assertions.append(smt.relation(smt.joined("+", strict), ">"))
        if (multipliers := _solve(assertions, len(self.known), ["core"])) is not None:
            self.witness["combinations"].append(list(map(str, multipliers)))
            yield multipliers
