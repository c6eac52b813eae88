"""Floors and sums in a term without symbols, worked out."""

from collections.abc import Callable

from verify.exact.balls import tick
from verify.kernel.logic.terms import ZERO, Open, Term, number, rebuilt, subterms, summand, whole_number

MAX_SUMMANDS = 50_000  # in all the sums of one term


def _total(terms: list[Term]) -> Term:
    half = len(terms) // 2
    return _total(terms[:half]) + _total(terms[half:]) if half else terms[0] if terms else ZERO


def worked_out(root: Term, floor: Callable[[Term], int], holds: Callable[[Term, Callable[[Term], Term]], bool]) -> Term:
    """The term must be defined. `holds` gives the truth of a formula, whose terms it works out as it needs them."""
    room = MAX_SUMMANDS

    def added(own: Term) -> Term:
        nonlocal room
        low, high = map(whole_number, own.args[:2])
        if low is None or high is None or (room := room - max(high - low + 1, 0)) < 0:
            raise Open("a sum has too many terms")
        parts = (summand(own, number(k)) for k in range(low, high + 1))
        if own.head == "gaps":
            return number(sum(not all(holds(formula, plain) for formula in defined) for defined, _ in parts))
        return _total([plain(term) for _, term in parts])

    def plain(root: Term) -> Term:
        tick()
        done: dict[Term, Term] = {}
        for term in subterms([root], lambda term: term.is_plain):
            own = term if term.is_plain else rebuilt(term, tuple(done[arg] for arg in term.args), term.body)
            done[term] = added(own) if own.body else number(floor(own.args[0])) if own.head == "floor" else own
        return done[root]

    return plain(root)
