"""A rule that a user writes in Python: a start, and each state's next states with their probabilities."""

import math
import os
import sys
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cache
from itertools import product
from operator import contains
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, ClassVar, TypeVar

from verify.base.errors import InputError, LimitError, at, brief
from verify.base.interrupts import interruptible
from verify.base.user_code import numpy_advice, own_line, without_overflow
from verify.exact.evaluation import Point
from verify.exact.expressions import parse
from verify.exact.formulas import Formula, Number, Value, judge, judged_by
from verify.exact.rationals import Rational, spell
from verify.exact.relations import is_algebraic
from verify.games.chain import Chain
from verify.games.game import Game
from verify.games.normal_form import NormalForm, nest
from verify.kernel.rules.addresses import hashing
from verify.kernel.rules.at_epsilon import sign_at
from verify.kernel.rules.callers import is_users, line_of
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.guard import guarded, texts
from verify.kernel.rules.imports import with_imports
from verify.kernel.rules.keys import States
from verify.kernel.rules.memory import forgetting, screened
from verify.kernel.rules.names import spelled
from verify.kernel.rules.orders import Resistance, Small, read_chance
from verify.kernel.rules.quotients import Quotient, total_of
from verify.kernel.rules.texts import freely, unmarked

if TYPE_CHECKING:
    from verify.kernel.rules.epsilon import Epsilon

MAX_STATES = 200_000
MAX_STEPS = 3_000_000
_LATER_RUNS = 30

Outcome = TypeVar("Outcome")
_Step = tuple[str, str, Number, tuple[Rational, Rational] | None]  # from, to, the probability, and its `_plain_term`


class Rule:
    """Subclass this, and write `start` and `step`. States are any hashable values.

    `parameters` maps names to defaults. Each becomes an attribute: text if the default is, and else an exact number.
    """

    parameters: ClassVar[Mapping[str, object]] = {}
    game: Game

    def start(self) -> Hashable:
        raise NotImplementedError("a rule needs a method start(self), which returns the first state")

    def step(self, state: Hashable) -> Iterable[tuple[object, Hashable]]:
        """Pairs of a probability, or a `resistance`, and a next state. They must sum to 1, and may repeat a state."""
        raise NotImplementedError("a rule needs a method step(self, state), which yields (probability, next state)")

    def profile(self, state: Hashable) -> Sequence[int] | None:
        """The profile that the state stands for, if any, with actions numbered from 0."""
        return None

    def name(self, state: Hashable) -> str:
        """Different states need different names."""
        profile = self.profile(state)
        return spelled(state) if profile is None else self.game.name(profile)

    def payoffs(self, profile: Sequence[int]) -> tuple[Number, ...]:
        """Each player's exact payoff."""
        position = self.game.position(profile)
        return tuple([table[position] for table in self.game.tables])

    @staticmethod
    def together(draws: Iterable[Iterable[tuple[object, Outcome]]]) -> Iterator[tuple[Number, tuple[Outcome, ...]]]:
        """The joint outcomes of independent draws, each of which lists (probability, outcome)."""
        for joint in product(*draws):
            yield math.prod(read_chance(chance) for chance, _ in joint), tuple(outcome for _, outcome in joint)


def _users_frames() -> list[FrameType]:
    frames, frame = [], sys._getframe()
    while frame.f_code is not Expanded.__init__.__code__ and (caller := frame.f_back):
        frames.append(frame := caller)
    return list(filter(is_users, frames))


def _trail() -> Hashable:
    """The same only for the same calls, and quicker than their lines. A code's hash is slow, and its id may recur."""
    trail: list[object] = []
    frame: FrameType | None = sys._getframe(2)
    last = Expanded.__init__.__code__
    while frame and (code := frame.f_code) is not last:
        trail += code.co_filename, code.co_firstlineno, frame.f_lasti
        frame = frame.f_back
    return tuple(trail)


@contextmanager
def users_code(rule: type, doing: Callable[[], str]) -> Iterator[None]:
    try:
        with interruptible(), without_overflow():
            yield
    except InputError as error:
        raise type(error)(f"{rule.__name__}, {doing()}: {error}") from None
    except (Exception, SystemExit) as error:
        if type(error).__module__.startswith("verify."):  # the end of a case, which is no fault
            raise
        line = own_line(error, getattr(sys.modules.get(rule.__module__), "__file__", None))
        place, form = f" at {Path(line.filename).name}, line {line.lineno}", ""
        if line.filename == __file__:
            place, form = "", ". step yields pairs (probability, state), whose states are hashable: tuples, not lists"
        if isinstance(error, AttributeError) and error.name == "game":
            form = ". This rule needs a game, and none was given"
        form = numpy_advice(error) or form
        raise InputError(
            f"{rule.__name__}, {doing()}: {type(error).__name__}{place}: {brief(unmarked(str(error)), 200)}{form}"
        ) from error


def _apart(table: Sequence[Value]) -> list[Value]:
    """New objects, one for each value, so that `is` says the same of symbols as of the numbers that they stand for."""
    new = {own: Formula(own.terms) if isinstance(own, Formula) else Fraction(own) for own in set(table)}
    return [new[own] for own in table]


class _Given(Game):
    @property
    def payoffs(self) -> list[list[object]]:
        """Not in sympy, whose == knows no cases."""
        return [nest(table, self.shape) for table in self.tables]


def _plain_term(chance: Number) -> tuple[Rational, Rational] | None:
    """Its leading term, if that shows at once and could be a probability's."""
    term = chance.leading if type(chance) is Quotient else None
    return term if term and term[0] >= 0 and term[1] > 0 else None


class Expanded(Explicit):
    """The chain of one run of a user's rule. States are in the order of their names, after the start.

    `asked` counts the comparisons that turned on ε or on a symbol, by the calls that led there.
    `places` has the user's line for each, and `case` has all that the run was told about the symbols.
    `hashes` has those of the user's objects, by which a run can be `repeated`.
    """

    def __init__(
        self, kind: type[Rule], game: NormalForm, values: Mapping[str, object], hashes: Sequence[int] = ()
    ) -> None:
        # The rule sees just what a certificate holds of the game, whether it is being solved or checked.
        self.kind, self.game, self.values = kind, _Given.__new__(_Given), values
        NormalForm.__init__(self.game, game.actions, list(map(_apart, game.tables)), game.title)
        self._small, self._ask, self._process = Small(), judge.get(), os.getpid()
        with users_code(kind, lambda: self._doing):
            with_imports(kind, lambda: self._run(hashes))
        self.asked: Counter[tuple[Formula, Hashable]] = Counter()
        for formula, _, calls in self._calls.values():
            for trail, count in calls.items():
                self.asked[formula, self._lines[trail]] += count

    def _run(self, hashes: Sequence[int]) -> None:
        self.profiles: dict[str, Sequence[int] | None] = {}
        self._named: dict[str, Hashable] = {}
        self._calls: dict[Hashable, tuple[Formula, bool, dict[Hashable, int]]] = {}
        self._lines: dict[Hashable, Hashable] = {}
        self.hashes = array("q")
        self.places: dict[Number, str] = {}
        self.case: dict[Formula, bool] = {}
        self._for_small_eps: dict[Number, bool] = {}
        kind, game, values, self._doing = self.kind, self.game, self.values, "in __init__"
        has_symbols = game.symbols or any(isinstance(own, Formula) and own.symbols for own in values.values())
        with (
            guarded() as guard,
            forgetting(kind, guard.builtins if has_symbols else {}) as before,
            hashing([own for own in before.classes if own not in kind.__mro__], self.hashes, hashes),
            judged_by(self._judge),
        ):
            rule = kind.__new__(kind)
            vars(rule).update(values, **({"game": self.game} if game.players else {}))
            kind.__init__(rule)
            vars(rule).update({name: screened(own) for name, own in vars(rule).items()})
            (first, *others), self._steps = self._explore(rule)
        self._doing, self.written = "in its chain", before.written() if self.case else None
        guard.texts.refuse_any_left()
        self._list([first, *sorted(others)], in_full=False)

    def _list(self, names: list[str], in_full: bool) -> None:
        """Only masses need the probabilities `in_full`. Otherwise a leading term that shows at once stands in."""
        rows, known, text_of = [], {}, cache(spell)
        for source, target, chance, term in self._steps:
            if type(chance) is Resistance:
                text, self.only_orders = f"eps^({text_of(chance.order)})", True
            elif term is None:
                text = text_of(chance)
            else:
                known[text := text_of(chance) if in_full else f"{spell(term[1])}*eps^({spell(term[0])})"] = term
            rows.append((source, target, text))
        super().__init__(Chain(names, rows := sorted(rows), is_generated=True), known)
        self.digest = hash(tuple(rows))
        self.starts, self._is_in_full = [0], in_full or not known

    def _outer(self, formula: Formula) -> bool:
        self.case[formula] = holds = self._ask(formula)
        return holds

    def _judge(self, formula: Formula) -> bool:
        if os.getpid() != self._process:  # a fork has this judge too, but its cases would be lost
            raise InputError("a formula is compared in another process; keep payoffs and eps in the rule's own")
        if (known := self._calls.get(key := formula.key or formula)) is None:  # the guard makes a formula's hash slow
            self.places[formula] = next(map(line_of, _users_frames()), "")
            known = self._calls[key] = formula, self._decide(formula), defaultdict(int)
        _, holds, calls = known
        calls[trail := _trail()] += 1
        if trail not in self._lines:
            self._lines[trail] = frozenset((own.f_code.co_filename, own.f_lineno) for own in _users_frames())
        return holds

    def _decide(self, formula: Formula) -> bool:
        if "eps" not in formula.symbols:
            return self._outer(formula)
        if formula not in self._for_small_eps:
            with judged_by(self._outer):
                self._for_small_eps[formula] = bool(self._small.value(formula) >= 0)
        return self._for_small_eps[formula]

    def _is_zero(self, number: Number) -> bool:
        with judged_by(self._outer):
            is_zero = bool(self._small.value(number) == 0)
        # With a root in it, as |x| + x, it may be 0 for small ε only.
        if is_zero and isinstance(number, Formula) and not is_algebraic(parse(str(number), any_length=True)):
            self._for_small_eps |= {number: True, -number: True}
        return is_zero

    def _explore(self, rule: Rule) -> tuple[Iterable[str], list[_Step]]:
        """The names of the states, and the transitions."""
        names: dict[Hashable, str] = {}
        # Most rules have few distinct probabilities, and comparing one takes a series.
        is_zero = cache(self._is_zero)
        self._doing, transitions, steps, stuck, has_orders = "at its start", [], 0, "", False
        is_plain = self.game.is_rational and not any(isinstance(own, Formula) for own in self.values.values())
        key_of = (lambda state: state) if is_plain else States().key
        states = [(key_of(start := rule.start()), start)]
        names[states[0][0]] = self._meet(rule, start)
        for key, state in states:  # which grows
            self._doing = f"at the state {brief(names[key])}"
            row: dict[Hashable, Number] = {}
            new: dict[Hashable, Hashable] = {}
            for chance, written in rule.step(state):
                if (after := key_of(written)) in row:
                    row[after] += read_chance(chance)
                else:
                    row[after], new[after] = read_chance(chance), written
                if (steps := steps + 1) > MAX_STEPS or len(states) > MAX_STATES:
                    raise LimitError(
                        f"the chain is too large: the limit is {MAX_STATES:,} states and {MAX_STEPS:,} steps"
                    )
            if type(total := total_of(row.values())) is Resistance:
                has_orders = True
            elif type(total) is Fraction and not total:  # among resistances, a state that is never left
                stuck = stuck or self._doing
            elif not is_zero(total - 1):
                raise InputError(f"the probabilities sum to {brief(spell(total), 120)}, not 1")
            for after, chance in row.items():
                if (term := _plain_term(chance)) or type(chance) is Resistance or not is_zero(chance):
                    if after not in names:
                        states.append((after, new[after]))
                        names[after] = self._meet(rule, new[after])
                    transitions.append((names[key], names[after], chance, term))
        if stuck and not has_orders:
            self._doing = stuck
            raise InputError("the probabilities sum to 0, not 1")
        return names.values(), transitions

    def _meet(self, rule: Rule, state: Hashable) -> str:
        """The name of a new state."""
        if isinstance(state, Formula) and "eps" in state.symbols:
            raise InputError("a state has eps in it; step yields (probability, state), in that order")
        profile, shape = rule.profile(state), self.game.shape
        if profile is not None and not shape:
            raise InputError("it gives a profile, so this rule needs a game, and none was given")
        if profile is not None and (len(profile) != len(shape) or not all(map(contains, map(range, shape), profile))):
            raise InputError(f"{brief(profile)} is no profile of the game; actions are numbered from 0")
        with freely():
            name = str(rule.name(state))
            if texts().taken:
                texts().refuse_any_in(name + spelled(state))
        if name in self.profiles:
            other = self._named[name]
            raise InputError(
                f"the states {brief(spelled(other))} and {brief(spelled(state))} are both named {brief(name)}"
            )
        self._named[name], self.profiles[name] = state, None if profile is None else list(map(int, profile))
        return name

    def profile_of(self, state: int) -> Sequence[int] | None:
        return self.profiles[self.name_of(state)]

    def check_at(self, epsilon: "Epsilon") -> None:
        """The chain is the rule's only at an ε at which its comparisons come out as they did."""
        for formula, holds in self._for_small_eps.items():
            if (sign_at(epsilon, parse(str(formula), any_length=True)) >= 0) != holds:
                raise InputError(
                    f"{self.kind.__name__} compares eps{self.places.get(formula, '')}: {brief(formula)}"
                    f" {'>=' if holds else '<'} 0 holds for small eps but not there, where the rule is another chain;"
                    " choose a smaller eps"
                )
        if not self._is_in_full:
            with judged_by(self._outer):
                self._list(self.chain.states, in_full=True)
        super().check_at(epsilon)

    def _steps_at(self, point: Point, names: Container[str]) -> list[tuple[str, str, Number, Number]]:
        """With leading terms. A name that spells a payoff differs with it, and then the profile stands in."""
        chain = self.chain
        labels = [name if name in names else str(self.profiles[name]) for name in chain.states]
        terms = [term and (point.value(term[0]), point.value(term[1])) for term in self.terms]
        steps = zip(chain.sources, chain.targets, chain.chances, strict=True)
        return sorted((labels[a], labels[b], *term) for a, b, k in steps if a != b and (term := terms[k]))

    def later_runs(self) -> Iterator["Expanded"]:
        """Each is refused if it takes other steps. It may spell a tied value otherwise."""
        for _ in range(_LATER_RUNS):
            run = Expanded(self.kind, self.game, self.values)
            if run.digest != self.digest and not self._has_steps_of(run, Small()):
                raise InputError(
                    f"{self.kind.__name__} takes other steps when it is run again. Yield every outcome of a draw with"
                    " its probability, and do not break a tie by the order of a set"
                )
            yield run

    def repeated(self, hashes: Sequence[int]) -> "Expanded | None":
        """A run whose sets have the order that they had with these hashes. One that goes another way may fail."""
        with suppress(InputError):
            return Expanded(self.kind, self.game, self.values, hashes) if hashes else None
        return None

    def _has_steps_of(self, other: "Expanded", point: Point) -> bool:
        return self._steps_at(point, other.profiles) == other._steps_at(point, self.profiles)

    def confirm_at(self, point: Point) -> None:
        """That the rule has this chain too when it is given the symbols' values at a point of the case."""
        game = self.game.with_tables([list(map(point.value, table)) for table in self.game.tables])
        values = {name: point.value(own) if isinstance(own, Formula) else own for name, own in self.values.items()}
        with at(f"with {brief(', '.join(f'{name} = {spell(value)}' for name, value in point.items()), 200)}"):
            plain = Expanded(self.kind, game, values)
            if not self._has_steps_of(plain, point):
                deque(plain.later_runs(), 0)  # which may name a likelier cause
                raise InputError(
                    f"{self.kind.__name__} takes other steps on these numbers than on the symbols. It may test a payoff"
                    " against a float, such as 0.1, which is not quite 1/10; use comparisons with Fractions, or give"
                    " values with --set"
                )
