"""A claim read into formulas."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Literal

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import is_symbol
from verify.kernel.logic.claims import KINDS, Claim
from verify.kernel.logic.terms import (
    ONE,
    ZERO,
    Term,
    apply,
    closure,
    compare,
    conjuncts,
    domain,
    has,
    read_formula,
    read_term,
    replaced,
    subterms,
    summand,
    symbol,
    whole,
    with_domain,
)

if TYPE_CHECKING:
    from verify.kernel.logic.equations import Equations
    from verify.kernel.logic.flows import Flow
    from verify.kernel.logic.notation import Notation

PATHS = ("invariant", "along", "reaches", "tends_to", "basin_of")
FAR = 10**6  # where orders of growth do not serve, a claim for large N is tried for all N from here on
MAX_INTEGRAND = 100_000  # parts, since its text names the integral
_WIDER = re.compile(r"\b(diff|sum|floor|ceil|ceiling)\s*\(", re.IGNORECASE)
_OF_GAMES = re.compile(r"(d?x|pi|br)_?\d+|d[yz]\d+|pi_?(bar|max|min)")
# Why something may be assumed. The scope of a claim has words for each, so that a proof assumes nothing unseen.
Premise = Literal[
    "payoffs", "weight", "simplex", "best", "mix", "assume", "region", "far", "field", "whole", "functions"
]
# The kinds of claim that each key suits.
_SUITS = {
    "for_large": ("show", "basin_of", "invariant"),
    "best": ("show",),
    "steps": ("show", "invariant", "along", "reaches", "tends_to"),
    "during": ("invariant", "along", "reaches"),
    "integrals": ("along", "reaches"),
    "later": ("along",),
    "cofactor": ("invariant", "along"),
    "rate": ("reaches", "tends_to"),
    "falls": ("reaches",),
    "floors": ("basin_of",),
    "field": ("show", "invariant", "along"),
}


def _check_keys(claim: Claim) -> None:
    if len(kinds := [name for name in KINDS if getattr(claim, name)]) != 1:
        found = f"has both {kinds[0]} and {kinds[1]}" if kinds else "has none"
        raise InputError(f"a claim needs one of {', '.join(KINDS[:-1])}, but this one {found}")
    for key, suited in _SUITS.items():
        if getattr(claim, key) and claim.kind not in suited:
            raise InputError(f"{key} goes with {' or '.join(suited)}, not with {claim.kind}")
    if ((claim.speeds or claim.protocol) and not claim.dynamic) or (claim.populations and not claim.matrix):
        raise InputError("speeds and a rate of switching need a dynamic, and populations need a game")
    if claim.field and (claim.matrix or claim.dynamic or claim.best or claim.scale):
        raise InputError("field takes the place of game, dynamic, best and scale")
    if (claim.kind in PATHS or claim.best or claim.dynamic) and not (claim.field or (claim.matrix and claim.dynamic)):
        raise InputError(f"this claim needs {'a dynamic' if claim.matrix else 'a game and a dynamic'}")
    for key in ("best", "tends_to", "basin_of", "falls"):
        if not 0 <= getattr(claim, key) <= len(claim.matrix):
            raise InputError(f"{key} must be the number of an action, from 1 to {len(claim.matrix)}")
    names = [*claim.define, *claim.integrals, *claim.field, *claim.integers]
    for name in [*names, f"x_{claim.since}", claim.for_large or "N"]:
        if not is_symbol(name):
            raise InputError(f"{brief(name)!r} is not the name of a symbol")
    for kind, key in (("basin_of", "for_large"), ("reaches", "during")):
        if claim.kind == kind and not getattr(claim, key):
            raise InputError(f"{kind} needs {key}")


def _takes_e_for_the_constant(term: Term) -> bool:
    if term.body:  # what is free of the index is among its arguments, which the caller visits
        return any(_takes_e_for_the_constant(p) for p in subterms([summand(term, symbol("#"))[1]]) if "#" in p.symbols)
    is_power = term.head in ("^", "power") and term.args[1].head != "number"
    return (is_power or term.head == "log") and term.args[0] is symbol("e")


class Statement:
    """`hypotheses` are all that may be assumed: the `premises`, which for a claim about paths speak of the start.

    `obligations` are what the claim needs to make sense. A proof must show them, and a counterexample must meet them.
    """

    system: "Flow | Equations"  # of a claim with a game or a field
    doubt = ""  # why the claim may be misread, in a way that only a proof makes harmless

    def __init__(self, claim: Claim) -> None:
        _check_keys(claim)
        self.claim, self.kind, self.is_path = claim, claim.kind, claim.kind in PATHS
        self.large = symbol(claim.for_large)
        self.is_limit = bool(claim.for_large) and self.kind != "invariant"
        self._names: dict[str, Term] = {}
        self._plain: set[str] = set()  # the names that were read as symbols, of which diff may leave no trace
        self._held: set[tuple[str, str]] = set()  # what diff holds fixed, and what it moves
        self._built_in: list[str] = []  # the names that the game or the field brings in
        self._constants = frozenset[str]()  # its other symbols
        self._unseen = frozenset[str]()  # the symbols behind such names as pi1, dx and an integral's
        self.premises: dict[Premise, list[Term]] = {}
        self.obligations: list[Term] = []
        self.start: dict[Term, Term] = {}  # each symbol that moves, and its value at the start
        self.clocks: dict[Term, Term] = {}  # time and the integrals, and their rates
        self.functions: dict[str, frozenset[str]] = {}  # the unknown ones, and their properties
        if claim.functions:
            from verify.kernel.logic.functions import read_functions

            self.functions = read_functions(claim.functions)
        if claim.matrix:
            self._read_game()
        for name, text in claim.define.items():
            with at(f"define {name}"):
                self._names[name] = self._read(text)
        if claim.field:
            self._read_field()
        for name, text in claim.integrals.items():
            with at(f"integrals {name}"):
                if (rate := self._read(text)).length > MAX_INTEGRAND:
                    raise InputError(f"an integrand may unfold to at most {MAX_INTEGRAND:,} parts")
                integral = symbol(f"∫({rate})")
                self.clocks[integral], self.start[integral] = rate, ZERO
                self._names[name] = integral
                self._unseen |= rate.symbols
        self._check_names()
        self.goals = self._formulas(self.kind, [*claim.show, *claim.invariant, *claim.along, *claim.reaches])
        self.steps, self.during = self._formulas("steps", claim.steps), self._formulas("during", claim.during)
        self.assumed = self._formulas("assume", claim.assume)
        self.cofactor, self.rate = (self._term(key, getattr(claim, key)) for key in ("cofactor", "rate"))
        self.floors = [self._term("floors", text) or ZERO for text in claim.floors]
        self.integers = [self._term("integers", name) or ZERO for name in claim.integers]
        self.moving = {term.label for term in self.start}
        self.setting = [*chain(*self.premises.values())]
        self.premises["assume"] = with_domain(self.assumed)
        present = apply("and", *self.goals, *self.during, *self.assumed, *self.setting).symbols
        present |= {
            name for entry in (self.system.entries if claim.matrix or claim.field else ()) for name in entry.symbols
        }
        wholes = [term for term in self.integers if term.head != "symbol" or term.label in present]
        self.premises["whole"] = with_domain(whole(term) for term in wholes if term.symbols.isdisjoint(self.moving))
        self.premises["functions"] = [has(name, own) for name, all_ in self.functions.items() for own in sorted(all_)]
        self.far = compare(self.large, ">=", FAR)
        if self.kind == "invariant":
            self.premises["region"] = with_domain(self.goals)
            self.premises["far"] = [self.far] if claim.for_large else []
        self.hypotheses = self.at_start(conjuncts(chain(*self.premises.values())))
        self._check_symbols()

    def _read_game(self) -> None:
        from verify.kernel.logic.flows import flow_of, is_golmans, weight_of

        claim, weight = self.claim, weight_of(self.claim.dynamic, self.claim.matrix)
        with at("game"):
            matrix = tuple(tuple(map(read_term, row)) for row in claim.matrix)
            fixed = read_term(claim.define[weight]) if weight in claim.define else None
            scale = read_term(claim.scale) if claim.scale and claim.dynamic else ONE
            (scale,) = replaced([scale], {symbol(weight): fixed} if fixed else {})
            if is_golmans(claim):
                self.flow = flow_of(matrix, claim.dynamic, scale, fixed)
            else:
                from verify.kernel.logic.models import ModelFlow

                self.flow = ModelFlow(claim, matrix, fixed)
        self.system = flow = self.flow
        own = apply("and", *flow.entries).symbols - {x.label for x in flow.shares}
        self._constants = own = own | apply("and", *flow.constants).symbols
        if self.is_path:
            self.start = {state: symbol(f"{state.label}_{claim.since}") for state in flow.states}
        self._names, self._unseen = dict(flow.names), own | apply("and", *flow.states).symbols
        self._built_in = [*flow.names, *(term.label for term in self.start.values())]
        self.premises["payoffs"] = conjuncts(domain(chain(*matrix)))
        self.premises["weight"] = with_domain(flow.bounds)
        self.premises["simplex"] = flow.space
        self.premises["best"] = flow.leads(claim.best - 1) if claim.best else []
        if self.is_path:
            self.obligations = with_domain([compare(scale, ">")])
            self.time = symbol("time'" if "t" in {*own, *claim.define} else "t")
            self.clocks[self.time], self.start[self.time] = ONE, ZERO
            self._built_in.append(self.time.label)
        # The other symbols stay fixed as N grows, and no fixed y1, y2, ... would go on summing to 1 - rho.
        if self.is_limit and flow.is_split and claim.for_large in flow.weight.symbols:
            raise InputError(f"with two subpopulations, rho may not depend on {claim.for_large}, which grows")

    def _read_field(self) -> None:
        from verify.kernel.logic.equations import Equations

        texts = sorted(self.claim.field.items())
        velocity = {symbol(name): self._term(f"field {name}", text or " ") or ZERO for name, text in texts}
        with at("field"):
            self.system = own = Equations(self.claim, velocity)
        rates, moving = {f"d{state.label}": rate for state, rate in velocity.items()}, [*self.claim.field, "t"]
        self._names |= rates
        self._built_in = [*moving, *rates, *(term.label for term in own.start.values())]
        self._unseen = apply("and", *own.states, *own.entries).symbols
        self._constants = self._unseen.difference(moving)
        self.premises["field"], self.time = own.space, own.time
        if self.is_path:
            self.start, self.clocks = own.start | {self.time: ZERO}, {self.time: ONE}

    def _check_names(self) -> None:
        """The one rule for names: each has one meaning, which it gets before it is used."""
        claim = self.claim
        meanings = {
            "built in": self._built_in,
            f"a symbol of the {'field' if claim.field else 'game or the dynamic'}": sorted(self._constants),
            "under define": [*claim.define],
            "under integrals": [*claim.integrals],
            "under functions": [*claim.functions],
        }
        found: dict[str, str] = {}
        for meaning, names in meanings.items():
            for name in names:
                is_kept = claim.matrix and names is not self._built_in and _OF_GAMES.fullmatch(name)
                if earlier := found.get(name, "built in" if is_kept else ""):
                    raise InputError(f"the name {name} is taken: it is {earlier}, and also {meaning}")
                found[name] = meaning
        if early := self._plain & self._names.keys():
            raise InputError(f"the name {min(early)} is used before it is defined")

    def _meaning(self, name: str) -> Term:
        claim = self.claim
        if name in self._names:
            return self._names[name]
        if not (claim.matrix and _OF_GAMES.fullmatch(name)):
            self._plain.add(name)
            return symbol(name)
        flow = self.flow
        if name[0] == "d" and name[1:] in flow.names:
            if not claim.dynamic or self.is_path:
                raise InputError(f"{name} needs a dynamic, and a claim with show")
            self.obligations = with_domain([compare(flow.scale, ">")])
            if not claim.best:
                self.premises["mix"] = flow.field.conditions
            velocity = flow.led_by(claim.best - 1) if claim.best else flow.field.velocity
            x, y = (velocity.get(symbol(letter + name[2:]), ZERO) for letter in "xy")
            return {"x": x, "y": y, "z": x - y}[name[1]]
        raise InputError(f"there is no {name}; the game brings in x1 to x{flow.size}, pi1, pibar, dx1 and the like")

    def _notation(self, text: str) -> "Notation | None":
        """The wider reader is loaded only for a text that may need it."""
        texts = [text, *self.claim.define.values()]
        if not (self.claim.integers or self.claim.functions or any(map(_WIDER.search, texts))):
            return None
        from verify.kernel.logic.notation import Notation

        wholes = [self._names.get(name) or symbol(name) for name in self.claim.integers]
        return Notation(self._meaning, self.claim, wholes, self.is_path, self._unseen, self._held)

    def _read(self, text: str) -> Term:
        notation = self._notation(text)
        return notation.term(text) if notation else read_term(text, self._meaning)

    def _term(self, key: str, text: str) -> Term | None:
        with at(key):
            return self._read(text) if text else None

    def _formulas(self, key: str, texts: Sequence[str]) -> list[Term]:
        formulas = []
        for text in texts:
            with at(f"{key} {brief(text)!r}"):
                notation = self._notation(text)
                is_assumed = key in ("assume", "during", "invariant")
                formulas.append(notation.formula(text, is_assumed) if notation else read_formula(text, self._meaning))
        return formulas

    def _check_symbols(self) -> None:
        claim, assumed = self.claim, apply("and", *self.assumed).symbols
        if any(clock.label in assumed for clock in self.clocks):
            raise InputError("assume speaks of the start of a path; a condition on time goes under during")
        if self.kind == "invariant" and self.time.label in apply("and", *self.goals, *self.during).symbols:
            raise InputError("an invariant is a region of states, and t is the time; claim this with along")
        stated = [*self.goals, *self.during, *self.clocks.values(), *(self.system.entries if claim.field else ())]
        if "e" not in {*assumed, *claim.field} and any(map(_takes_e_for_the_constant, subterms(stated))):
            raise InputError("e is a symbol like any other; write exp(x) for e^x, or assume something about e")
        if any(map(_WIDER.search, chain(*claim.matrix))) or (claim.integers and (claim.matrix or claim.field)):
            from verify.kernel.logic.notation import need_positive_bases

            need_positive_bases(self.system.entries, self.integers, conjuncts(self.assumed))
        if claim.matrix or claim.field:
            self._refuse_lookalikes()
        if self.rate and self.rate.symbols & self.moving:
            raise InputError("rate must be constant along a path")
        fixed = {*self._names, *(term.label for term in self.start.values())}
        restricted = assumed.union(*(term.symbols for term in self.integers))
        if self.kind == "basin_of" and (restricted & fixed or claim.for_large in assumed):
            raise InputError("basin_of is about all starts, so it may assume only the parameters")
        if claim.for_large and claim.for_large not in self.symbols - fixed:
            raise InputError(f"for_large: {claim.for_large} is no free symbol of the claim")

    def _refuse_lookalikes(self) -> None:
        """V_0, dV and x0 would be free symbols. An assumed equation ties them to the state, but only at the start."""
        claim, states = self.claim, {*(state.label for state in self.system.states), *self.moving}
        names = [*claim.field, *(name for name, term in self._names.items() if term.symbols & states)]
        of_games = _OF_GAMES.pattern + r"|pi_?(bar|max|min)_?[1-9]\d*" + (r"|y\d+" if "," in claim.populations else "")
        stems = "|".join([*names, of_games] if claim.matrix else names)
        pattern = f"(?P<stem>d?({stems}))" + (f"(?P<start>_{claim.since}|0)?" if self.is_path else "")
        states |= {term.label for term in self.start.values()}
        tied = apply("and", *(own for own in conjuncts(self.assumed) if own.head == "==" and own.symbols & states))
        for name in sorted(self._plain.difference(self._constants, self._built_in).union(claim.define)):
            if not (found := re.fullmatch(pattern, name)):
                continue
            stem, is_start = found["stem"], self.is_path and bool(found["start"])
            hint = f"for the value at the start, assume {name} == {stem}"
            hint = hint if is_start and stem in names else "write out the quantity that is meant"
            moved = {other for own, other in self._held if own == name and not (is_start and other in self.moving)}
            if moved & self.at_start([tied])[0].symbols if name in tied.symbols else moved:
                raise InputError(f"diff would hold {name} fixed; write out the quantity that is meant, or rename it")
            if name in claim.define:
                if is_start and self._names[name] is self._names.get(stem, symbol(stem)):
                    raise InputError(f"under define, {name} would move with {stem}; {hint}")
            elif name not in tied.symbols or (self.is_path and not is_start):
                doubt = f"{name} is a symbol like any other; {hint}, or rename it"
                # What holds for every constant holds for a start, and for a velocity at one state.
                if name not in self.symbols or ((self.is_path or self.is_limit) and not is_start):
                    raise InputError(doubt)
                self.doubt = self.doubt or doubt

    def aided(self, steps: Sequence[str]) -> "Statement":
        """With more steps to prove first, which only makes it stronger."""
        return Statement(replace(self.claim, steps=[*self.claim.steps, *steps])) if steps else self

    def at_start(self, formulas: Iterable[Term]) -> list[Term]:
        return replaced(formulas, self.start)

    @cached_property
    def symbols(self) -> frozenset[str]:
        entries = self.flow.entries if self.claim.matrix else []
        if self.is_path and (self.claim.field or not self.flow.is_golman):
            entries = self.at_start([*self.system.states, *self.system.entries])
        stated = [formula for formula in self.hypotheses if formula is not self.far or formula in self.assumed]
        terms = [*stated, *self.at_start([*self.goals, *self.during, *self.clocks.values()]), *entries]
        return frozenset().union(*(term.symbols for term in terms))

    @cached_property
    def is_about_states(self) -> bool:
        """Whether this is an invariant that does not look back at the start."""
        named = apply("and", *self.goals, *self.assumed, *self.during, *self.integers).symbols
        return self.kind == "invariant" and not any(start.label in named for start in self.start.values())

    def values_for(self, other: "Statement") -> dict[Term, Term]:
        """Where this claim defines a name that is a free symbol of a claim that it uses, it takes that instance."""
        return {symbol(name): self._names[name] for name in self.claim.define if name in other.symbols}

    def shares_paths_with(self, other: "Statement") -> bool:
        mine, theirs = ((s.claim.dynamic, s.system.states, s.system.entries) for s in (self, other))
        return mine == theirs and (not self.is_path or self.time is other.time)

    @cached_property
    def conclusions(self) -> list[Term]:
        """What a later claim may take from this one."""
        if not self.claim.later:
            return with_domain(self.goals)
        goals, early = conjuncts(self.goals), compare(self.time, "<=")
        return conjuncts([*domain(goals), *map(closure, goals), *(apply("or", early, goal) for goal in goals)])
