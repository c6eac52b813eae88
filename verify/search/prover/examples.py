"""The search for counterexamples to claims with floors, sums or unknown functions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise, product

from verify.base.errors import InputError
from verify.kernel.logic.abstraction import Abstraction
from verify.kernel.logic.functions import X, flipped, made_concrete, properties_of
from verify.kernel.logic.refutations import failures, refutes, written
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.terms import (
    ZERO,
    Open,
    Term,
    apply,
    compare,
    conjuncts,
    number,
    read_term,
    replaced,
    subterms,
    symbol,
)
from verify.kernel.logic.values import Point
from verify.search.prover.cuts import Cuts
from verify.search.prover.library import Holds
from verify.search.prover.points import Space, length, may_hold
from verify.search.prover.search import Search

_FAMILIAR = "0; 1; x; -x; x^2; -x^2; exp(x); exp(-x); -exp(-x); -exp(x); x^2 + 1; Max(x, 0); Min(x, 0); -1"
_LENGTHS = (1, 2, 0, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 40, 100, 300, 1000, 4000, 15_000)
_SHORT = 12
_SMALL = [Fraction(1, 10**digits) for digits in (0, 1, 2, 4, 8, 16, 64, 256)]
Values = dict[str, str]


def _fits(term: Term, stated: frozenset[str]) -> bool:
    return (own := properties_of(term)) is not None and own >= stated


def _through(table: Mapping[Fraction, Fraction], stated: frozenset[str], small: Fraction) -> Term:
    """A function with these values and properties, if there is one and `small` is small enough."""
    if "concave" in stated and "convex" not in stated:
        return -_through({x: -y for x, y in table.items()}, flipped(stated), small)
    nodes, way = sorted(table.items()) or [(Fraction(0), Fraction(1))], -1 if "decreasing" in stated else 1
    tilt = way * small * (not stated.isdisjoint(["strictly increasing", "strictly decreasing"]))
    rising = X if way > 0 else -X
    chords = [(v - y) / (u - x) for (x, y), (u, v) in pairwise(nodes)] or [tilt]
    if "strictly convex" in stated:
        ends = chords[0] - (abs(chords[0]) or 1), chords[-1] + (abs(chords[-1]) or 1)
        slopes = [(a + b) / 2 for a, b in pairwise([ends[0], *chords, ends[1]])]
        pieces = [
            number(small) * apply("exp", rising - way * x) + number(slope - small * way) * (X - x) + (y - small)
            for (x, y), slope in zip(nodes, slopes if len(nodes) > 1 else chords, strict=True)
        ]
        term = apply("Max", *pieces)
    elif "convex" in stated:
        lines = [
            *dict.fromkeys(
                number(c) * X + (y - c * x) if c else number(y) for (x, y), c in zip(nodes, chords, strict=False)
            )
        ]
        term = apply("Max", *lines) if len(lines) > 1 else lines[0]
    else:
        term = number(tilt) * (X - nodes[0][0]) + nodes[0][1] if tilt else number(nodes[0][1])
        for ((x, _), (u, _)), chord in zip(pairwise(nodes), chords, strict=False):
            term += number(chord - tilt) * (apply("Min", apply("Max", X, x), u) - x) if chord != tilt else ZERO
    return term if _fits(term, stated) else apply("Max", term, number(small) * apply("exp", rising))


class _Hunt:
    def __init__(self, search: Search, statement: Statement, is_thorough: bool) -> None:
        self._search, self._statement, self._is_thorough = search, statement, is_thorough
        self._names = statement.symbols - {statement.claim.for_large}
        self._integers = [term.label for term in statement.integers if term.label in self._names]

    def _accepts(self, case: list[Term], functions: Mapping[str, Term], *parts: Point) -> Values | None:
        self._search.check()
        point = {name: value for part in parts for name, value in part.items()}
        with suppress(InputError):  # a value may be too long to read back
            values = written(self._statement, point) | {f"{name}(x)": repr(term) for name, term in functions.items()}
            if may_hold(case, point) and refutes(self._statement, values):
                return values
        return None

    def _lengths(self, case: list[Term]) -> Iterator[Point]:
        """Values for the whole symbols in the bounds of sums, from the least up."""
        ends = {name for term in subterms(case) if term.body for end in term.args[:2] for name in end.symbols}
        names = [symbol(name) for name in sorted(ends & self._names)]
        is_dear = self._statement.functions or any(t.body and not t.body.is_plain for t in subterms(case))
        longest = _LENGTHS[-1] if not is_dear else 100 * self._search.effort if self._is_thorough else _SHORT
        sizes = [size for size in _LENGTHS if size <= longest]
        for values in sorted(islice(product(sizes, repeat=len(names)), 5000), key=sum)[: 100 * self._search.effort]:
            yield dict(zip(names, map(number, values), strict=True))

    def drawn(self, case: list[Term], functions: Mapping[str, Term]) -> Iterator[Values | None]:
        case = made_concrete(case, functions) if functions else case
        if self._statement.claim.for_large:
            case = replaced(case, {self._statement.large: number(10**12)})
        for fixed in self._lengths(case):
            names = self._names - {name.label for name in fixed}
            size, formulas = sum(int(n.value) for n in fixed.values()), conjuncts(replaced(case, fixed))
            if size > _SHORT and formulas and formulas[-1].head == "!=":  # floats would raise false alarms
                formulas.append(compare(formulas[-1].args[0] * formulas[-1].args[0], ">", Fraction(1, 10**12)))
            space, count = Space(formulas, names, self._integers), min(300 * self._search.effort, 3000) // (1 + size)
            for point in sorted(islice(space.samples(count + 1), 5), key=length):
                if (values := self._accepts(case, functions, fixed, point)) is not None:
                    plainer = space.simplified(point, partial(self._accepts, case, functions, fixed))
                    yield values if plainer == point else self._accepts(case, functions, fixed, plainer)

    def solved(self, case: list[Term], familiar: list[dict[str, Term]]) -> Iterator[Values | None]:
        """From a solution in which each floor and each value of a function is a symbol."""
        premises, stated = self._statement.premises, self._statement.functions
        abstraction = Abstraction([*premises["whole"], *premises["functions"], *case], lambda _: False)
        if not isinstance(answer := Cuts(self._search).answer(abstraction), Holds) or answer.point is None:
            return
        model = Space([], {*self._names, *(own.label for own in abstraction.symbols.values())}).completed(answer.point)
        point = {name: model[name] for name in map(symbol, self._names)}
        tables = {name: dict[Fraction, Fraction]() for name in stated}
        for call in (term for term in abstraction.symbols if term.head == "call"):
            x, y = replaced([abstraction.plain(call.args[0]), abstraction.plain(call)], model)
            tables[call.label][x.value] = y.value
        fitted = ({name: _through(tables[name], own, small) for name, own in stated.items()} for small in _SMALL)
        for functions in [*familiar, *fitted]:
            yield self._accepts(made_concrete(case, functions), functions, point)


def counterexample(search: Search, statement: Statement, is_thorough: bool) -> Values | None:
    terms, hunt = list(map(read_term, _FAMILIAR.split(";"))), _Hunt(search, statement, is_thorough)
    choices = [[term for term in terms if _fits(term, stated)] for stated in statement.functions.values()]
    familiar = [dict(zip(statement.functions, own, strict=True)) for own in islice(product(*choices), 40)]
    for case in failures(statement):
        for attempt in [*(hunt.drawn(case, functions) for functions in familiar), hunt.solved(case, familiar)]:
            with suppress(Open):
                for values in (own for own in attempt if own is not None):
                    return values
    return None
