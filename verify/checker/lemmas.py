"""The lemmas of a certificate of `prove`. Each says that some formulas cannot all hold, and names the rule why."""

from collections.abc import Callable
from fractions import Fraction

from verify.base.errors import Rejected, brief, require
from verify.exact import smt
from verify.exact.rationals import match_fraction
from verify.kernel.certificate import fields, listed, mapping, numbers, strings, typed
from verify.kernel.logic.reasoner import Oracle, Reasoner
from verify.kernel.logic.splits import cases
from verify.kernel.logic.steps import MAX_ORDER, Bound, Encoding
from verify.kernel.logic.terms import CHOICES, RELATIONS, Term, apply, is_formula, named, number, symbol

Z3_WORK, CVC5_WORK, MAX_POWER = (3 * 10**6, 3 * 10**7, 3 * 10**8), 25_000, 1000
# Whether each argument is a formula. The heads in _SEVERAL take any number of one sort.
_SORTS = {
    **dict.fromkeys("+-*/^", (False, False)),
    **dict.fromkeys(("log", "exp", *RELATIONS), (False,)),
    "if": (True, False, False),
}
_SEVERAL = {"Min": False, "Max": False, "and": True, "or": True}


def fractions(items: object, place: str) -> list[Fraction]:
    values = list(map(match_fraction, strings(items, place)))
    require(None not in values, f"{place} must hold fractions")
    return [value for value in values if value is not None]


def _bound(item: object, atoms: list[int]) -> Bound:
    powers, order, anchor = fields(item, "a bound", "powers", "order", anchor=[])
    pairs = [numbers(pair, "a power", -MAX_POWER, max(MAX_POWER, len(atoms)), 2) for pair in listed(powers, "powers")]
    require(all(0 <= place < len(atoms) for place, _ in pairs), "a bound is about no unknown")
    m, n = numbers(order, "a bound's order", 0, MAX_ORDER + 1, 2)
    require(len(listed(anchor, "an anchor")) in (0, 3), "an anchor has three numbers")
    return Bound(tuple((atoms[place], power) for place, power in pairs), (m, n), tuple(fractions(anchor, "an anchor")))


class Lemmas:
    """A lemma is confirmed when it is first needed. `scripts` are the problems that z3 has refuted so far."""

    def __init__(self, terms: object, lemmas: object) -> None:
        self._terms: list[Term] = []
        for item in listed(terms, "the terms"):
            self._terms.append(self._read_term(*listed(item, "a term")))
        self._lemmas = [mapping(item, "a lemma") for item in listed(lemmas, "the lemmas")]
        self._formulas = [self._cited(lemma.get("formulas"), "a lemma's formulas") for lemma in self._lemmas]
        self._confirmed: set[int] = set()
        self.scripts: set[str] = set()

    def _cited(self, items: object, place: str) -> list[Term]:
        return [self._terms[k] for k in numbers(items, place, 0, len(self._terms))]

    def _read_term(self, head: object = None, *rest: object) -> Term:
        head = typed(head, str, "the head of a term")
        if head == "number":
            return number(*fractions(listed(list(rest), "a number", 1), "a number"))
        if head == "symbol":
            return symbol(*strings(list(rest), "a symbol", 1))
        args = self._cited(list(rest[1:] if head == "named" else rest), "a term's arguments")
        sorts = tuple(map(is_formula, args))
        if head == "named" and sorts == (False,):
            return named(typed(rest[0], str, "a term's name"), args[0])
        fits = set(sorts) == {_SEVERAL[head]} if head in _SEVERAL else sorts == _SORTS.get(head)
        require(fits or (head in ("and", "or") and not args), f"there is no term {brief(head)} with such arguments")
        return apply(head, *args)

    def reasoner(self, cited: object, cuts: object) -> Reasoner:
        terms = self._cited(cuts, "the cuts")
        return Reasoner(self.oracle(cited), lambda _: terms)

    def oracle(self, cited: object, before: int | None = None) -> Oracle:
        """Formulas contradict each other if they include all those of a cited lemma."""
        places = numbers(cited, "the lemmas cited", 0, len(self._lemmas) if before is None else before)

        def contradict(formulas: list[Term]) -> bool:
            known = set(formulas)
            place = next((place for place in places if known.issuperset(self._formulas[place])), None)
            if place is not None and place not in self._confirmed:
                rule = typed(self._lemmas[place].get("rule"), str, "a lemma's rule")
                _RULES.get(rule, Lemmas._by_reduction)(self, place)
                self._confirmed.add(place)
            return place is not None

        return contradict

    def _hints(self, place: int, *names: str, **defaults: object) -> list[object]:
        return fields(self._lemmas[place], f"lemma {place}", "formulas", "rule", *names, **defaults)[2:]

    def _by_reduction(self, place: int) -> None:
        from verify.checker.reductions import confirm  # most certificates need none of these rules

        lemma = self._lemmas[place]
        confirm(str(lemma["rule"]), lemma, self._terms, Reasoner(self.oracle(lemma.get("lemmas", []), place)))

    def _by_cases(self, place: int) -> None:
        term, cited = self._hints(place, "choice", "lemmas")
        (choice,) = self._cited([term], "a lemma's choice")
        require(choice.head in CHOICES, f"lemma {place} splits a term that has no cases")
        is_refuted = self.oracle(cited, place)
        require(all(map(is_refuted, cases(self._formulas[place], choice))), f"lemma {place} leaves out a case")

    def _by_polynomials(self, place: int) -> None:
        terms, definitions, bounds, tactic = self._hints(place, unknowns=[], definitions=[], bounds=[], tactic="nlsat")
        formulas, unknowns = self._formulas[place], self._cited(terms, "a lemma's unknowns")
        require(not any(map(is_formula, unknowns)), "an unknown is a formula")
        encoding = Encoding(formulas, [term.label for term in unknowns if term.head == "named"], unknowns)
        require(all(len(own) == 1 for own in encoding.places), "an unknown is no single symbol, function or name")
        atoms, facts = [own[0] for own in encoding.places], list(range(len(formulas)))
        for pair in listed(definitions, "a lemma's definitions"):
            unknown, rank = listed(pair, "a definition", 2)
            key = atoms[numbers([unknown], "a definition", 0, len(atoms))[0]], typed(rank, int, "a definition")
            require(key in encoding.definitions, "an unknown has no such definition")
            facts.append(encoding.definitions[key])
        script = encoding.script([*facts, *(_bound(item, atoms) for item in listed(bounds, "a lemma's bounds"))])
        require(tactic in smt.TACTICS, f"there is no tactic {brief(tactic)}")
        if script not in self.scripts:
            tactics = dict.fromkeys([str(tactic), "nlsat", "core"])
            verdicts = (smt.ask(script, work, own).verdict for work in Z3_WORK for own in tactics)
            verdict = next((verdict for verdict in verdicts if verdict != smt.UNKNOWN), None)
            if verdict != smt.UNSAT:
                raise Rejected(f"z3 finds no proof of lemma {place}" if verdict else f"z3 cannot decide lemma {place}")
            self.scripts.add(script)

    def seconded(self) -> int | None:
        """How many of the scripts cvc5 refutes too, or None if it is not installed."""
        if not smt.is_installed("cvc5"):
            return None
        verdicts = [smt.second_opinion(script, CVC5_WORK) for script in sorted(self.scripts)]
        require(smt.SAT not in verdicts, "cvc5 finds that a lemma does not hold, though z3 accepts it")
        return verdicts.count(smt.UNSAT)


_RULES: dict[str, Callable[[Lemmas, int], None]] = {"polynomials": Lemmas._by_polynomials, "cases": Lemmas._by_cases}
