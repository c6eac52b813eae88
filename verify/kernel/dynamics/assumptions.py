"""Signs of formulas under `--assume`, each by a combination of the assumptions that anyone can multiply out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from verify.base.errors import InputError, brief
from verify.exact.expressions import Apply, NotReal, symbols_in
from verify.exact.formulas import symbols_of
from verify.exact.quantities import Exact, sign
from verify.exact.reals import Field, Quotient
from verify.exact.relations import COMPARISONS, differences, symbols_related
from verify.exact.settings import substitute
from verify.kernel.dynamics.question import Question


class Fact(NamedTuple):
    """A polynomial in the field's atoms that is positive, or if not `strict` at least not negative."""

    polynomial: fmpq_mpoly
    strict: bool


def polynomial_of(field: Field, value: Exact) -> fmpq_mpoly:
    """A polynomial with the sign of the value, wherever that is defined."""
    return value.top * value.bottom if isinstance(value, Quotient) else field.ring.constant(value)


def facts(field: Field, assume: Sequence[str]) -> list[Fact]:
    """The products of every two of: 1, the assumptions, and the atoms whose sign is known."""
    given = [Fact(field.ring.constant(1), True)]
    for difference, comparison in differences(assume):
        polynomial = polynomial_of(field, field.value(difference))
        directions = {"<": [-1], "<=": [-1], "==": [1, -1], "!=": [], ">=": [1], ">": [1]}[comparison]
        given += [Fact(direction * polynomial, len(comparison) == 1) for direction in directions]
    for index, atom in enumerate(field.atoms):
        if not symbols_in(atom):
            given.append(Fact(sign(field.value(atom)) * field.ring.gen(index), True))
        elif isinstance(atom, Apply) and atom.head == "exp":
            given.append(Fact(field.ring.gen(index), True))
    pairs = combinations_with_replacement(given, 2)
    return [Fact(a.polynomial * b.polynomial, a.strict and b.strict) for a, b in pairs]


def follows(target: fmpq_mpoly, known: Sequence[Fact], multipliers: Sequence[fmpq], strictly: bool) -> bool:
    """Whether the target is this combination of the facts, and so positive, or at least not negative."""
    used = [(fact, multiplier) for fact, multiplier in zip(known, multipliers, strict=True) if multiplier != 0]
    combination = sum((fact.polynomial * multiplier for fact, multiplier in used), 0 * target)
    is_signed = all(multiplier > 0 for _, multiplier in used) and (not strictly or any(fact.strict for fact, _ in used))
    return bool(is_signed and combination == target)


def symbols_assumed(question: Question) -> set[str]:
    return set().union(*map(symbols_related, question.assume))


def is_example(question: Question, values: Mapping[str, str]) -> bool:
    """Whether these values meet the assumptions and leave the payoffs defined. If none did, anything would follow.

    Only symbols may have values, since a value for the token 0 or exp would rewrite the assumptions.
    """
    if not (assumed := symbols_assumed(question)) <= values.keys() <= assumed | question.symbols:
        return False
    known = [substitute(text, values) for text in question.assume]
    payoffs = [substitute(text, values) for row in question.game.get("matrix", ()) for text in row] if values else []
    try:
        links = differences(known)
        field = Field([*payoffs, *(difference for difference, _ in links)])
        for text in payoffs:
            field.read(text)
        return all(COMPARISONS[comparison](sign(field.value(difference)), 0) for difference, comparison in links)
    except NotReal:
        return False


class Signs(ABC):
    """The `Sign` of values that may hold symbols."""

    def __init__(self, question: Question) -> None:
        self.field = question.reader.field
        self.known = facts(question.reader.field, question.assume) if question.symbols else []

    @abstractmethod
    def candidates(self, target: fmpq_mpoly, strictly: bool) -> Iterable[Sequence[fmpq]]:
        """Multipliers of the known facts that may add up to the target."""

    def _shows(self, target: fmpq_mpoly, strictly: bool) -> bool:
        return any(follows(target, self.known, own, strictly) for own in self.candidates(target, strictly))

    def __call__(self, value: Exact, weakly: bool = False) -> int:
        if not symbols_of(value):
            return sign(value)
        target = polynomial_of(self.field, value)
        if self._shows(target, not weakly):
            return 1
        if self._shows(-target, True):
            return -1
        if self._shows(target, False) and self._shows(-target, False):
            return 0
        raise InputError(
            f"the answer turns on the sign of {brief(value)}, which was not found to follow from the assumptions."
            f' Add one, as in --assume "{brief(value)} > 0", or give values with --set.'
        )
