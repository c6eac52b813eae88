"""A rule that a user writes in Python: a start, and each state's next states with their probabilities."""

import math
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from fractions import Fraction
from functools import cache
from itertools import product
from numbers import Real
from operator import contains
from pathlib import Path
from typing import Any, ClassVar

from verify.base.errors import InputError, brief
from verify.base.user_code import own_line
from verify.exact.evaluation import evaluate
from verify.exact.expressions import parse
from verify.exact.formulas import EPS, Formula, Number, as_number, product_of
from verify.exact.rationals import spell
from verify.exact.settings import Settings
from verify.exact.values import as_text, read_exact
from verify.games.chain import Chain, is_epsilon
from verify.games.game import Game
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.parameters import Defaults, Parameters, read_parameters, symbols_of
from verify.kernel.rules.process import OWN

MAX_STATES = 200_000
MAX_STEPS = 3_000_000

# The keywords of `verify.stable`, among which a rule's parameters are given.
_OPTIONS = {"game", "rule", "method", "resistances", "explain", "limit", "radius", "epsilon", "mass", "certificate"}
_OPTIONS |= {"plot", "picture", "set", "assume", "round", "costs", "rescale"}

eps: Any = product_of({EPS: 1})


class Rule:
    """Subclass this, and write `start` and `step`. States are any hashable values.

    `parameters` maps names to defaults. Each becomes an attribute: text if the default is, and else an exact number.
    """

    parameters: ClassVar[Mapping[str, Any]] = {}
    game: Game

    def start(self) -> Hashable:
        raise NotImplementedError("a rule needs a method start(self), which returns the first state")

    def step(self, state: Any) -> Iterable[tuple[Any, Hashable]]:
        """Pairs of a probability and a next state. They must sum to 1, and may repeat a state."""
        raise NotImplementedError("a rule needs a method step(self, state), which yields (probability, next state)")

    def profile(self, state: Any) -> Sequence[int] | None:
        """The profile that the state stands for, if any, with actions numbered from 0."""
        return None

    def name(self, state: Any) -> str:
        """Different states need different names."""
        profile = self.profile(state)
        return _spelled(state) if profile is None else self.game.name(profile)

    def payoffs(self, profile: Sequence[int]) -> tuple[Any, ...]:
        """Each player's exact payoff."""
        return tuple(table[self.game.position(profile)] for table in self.game.tables)

    @staticmethod
    def together(draws: Iterable[Iterable[tuple[Any, Any]]]) -> Iterator[tuple[Any, tuple[Any, ...]]]:
        """The joint outcomes of independent draws, each of which lists (probability, outcome)."""
        for joint in product(*draws):
            yield math.prod(_probability(chance) for chance, _ in joint), tuple(outcome for _, outcome in joint)


def _spelled(state: object) -> str:
    """The same in every run, which the order of a set is not."""
    if isinstance(state, tuple | frozenset):
        parts = list(map(_spelled, state))
        return f"({','.join(parts)})" if isinstance(state, tuple) else f"{{{','.join(sorted(parts))}}}"
    return str(state)


def _probability(chance: object) -> Number:
    if isinstance(chance, Formula | Real):
        return as_number(chance)
    return evaluate(parse(as_text(chance)), dict.fromkeys(("eps", "epsilon", "ε"), eps))


@contextmanager
def _users_code(rule: type, doing: Callable[[], str]) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # a print would spoil --json
            yield
    except InputError as error:
        raise type(error)(f"{rule.__name__}, {doing()}: {error}") from None
    except (Exception, SystemExit) as error:
        if type(error).__module__.startswith("verify."):  # the end of a case, which is no fault
            raise
        line = own_line(error, getattr(sys.modules.get(rule.__module__), "__file__", None))
        place = f" at {Path(line.filename).name}, line {line.lineno}" * (line.filename != __file__)
        form = ". step yields pairs (probability, state), whose states are hashable: tuples, not lists" * (not place)
        raise InputError(
            f"{rule.__name__}, {doing()}: {type(error).__name__}{place}: {brief(error, 200)}{form}"
        ) from error


class Expanded(Explicit):
    """The chain of a user's rule. States are in the order of their names, after the start."""

    def __init__(self, rule: Rule) -> None:
        self.game = rule.game
        names: dict[Hashable, str] = {}
        self.profiles: dict[str, Sequence[int] | None] = {}
        transitions, doing, steps = [], "at its start", 0
        # Most rules have few distinct probabilities, and comparing one takes a series.
        is_one = cache(lambda total: total == 1)
        text_of = cache(lambda chance: spell(chance).replace(EPS, "eps") if chance != 0 else None)
        with _users_code(type(rule), lambda: doing):
            states = [rule.start()]
            self._meet(rule, states[0], names)
            for state in states:  # which grows
                doing = f"at the state {brief(names[state])}"
                row: dict[Hashable, Number] = {}
                for chance, after in rule.step(state):
                    row[after] = row[after] + _probability(chance) if after in row else _probability(chance)
                    if (steps := steps + 1) > MAX_STEPS or len(states) > MAX_STATES:
                        raise InputError(
                            f"the chain is too large: the limit is {MAX_STATES:,} states and {MAX_STEPS:,} steps"
                        )
                if not is_one(total := sum(row.values())):
                    raise InputError(f"the probabilities sum to {brief(spell(total).replace(EPS, 'eps'), 120)}, not 1")
                for after, chance in row.items():
                    if text := text_of(chance):
                        if after not in names:
                            states.append(after)
                            self._meet(rule, after, names)
                        transitions.append((names[state], names[after], text))
            doing = "in its chain"
            first, *others = names.values()
            super().__init__(Chain([first, *sorted(others)], sorted(transitions), is_generated=True))
        self.starts = [0]

    def _meet(self, rule: Rule, state: Hashable, names: dict[Hashable, str]) -> None:
        if type(state) is Formula and EPS in state.symbols:
            raise InputError("a state has eps in it; step yields (probability, state), in that order")
        profile, shape = rule.profile(state), self.game.shape
        if profile is not None and (len(profile) != len(shape) or not all(map(contains, map(range, shape), profile))):
            raise InputError(f"{brief(profile)} is no profile of the game; actions are numbered from 0")
        if (name := str(rule.name(state))) in self.profiles:
            other = next(own for own, known in names.items() if known == name)
            raise InputError(
                f"the states {brief(_spelled(other))} and {brief(_spelled(state))} are both named {brief(name)}"
            )
        names[state], self.profiles[name] = name, None if profile is None else list(map(int, profile))

    def profile_of(self, state: int) -> Sequence[int] | None:
        return self.profiles[self.name_of(state)]


def _default(given: object) -> Fraction | tuple[str, ...] | str:
    if isinstance(given, bool):
        return ("true", "false") if given else ("false", "true")
    return given if isinstance(given, str) else Fraction(as_number(given))


def _attribute(default: object, text: str) -> Any:
    """A whole number is an int only if its default is, since one int over another is a float."""
    if isinstance(default, bool | str):
        return text == "true" if isinstance(default, bool) else text
    value = read_exact(text)
    return int(value) if type(default) is int and type(value) is Fraction and value.denominator == 1 else value


class Own:
    """A user's class, with what the class of a built-in rule offers."""

    has_theorem = False
    holds_payoffs = True

    def __init__(self, rule: Any) -> None:
        if not (isinstance(rule, type) and issubclass(rule, Rule)):
            raise InputError(f"a rule of your own is a subclass of verify.Rule, and {brief(repr(rule))} is not")
        if not isinstance(rule.parameters, Mapping):
            raise InputError(f'{rule.__name__}.parameters must be a dict of defaults, such as {{"c": 3}}')
        if taken := rule.parameters.keys() & {*dir(Rule), *_OPTIONS}:
            raise InputError(f"{rule.__name__} has a parameter called {min(taken)}, a name that verify uses itself")
        self.rule, self.name, self.title = rule, OWN + rule.__name__, f"The rule {rule.__name__}"

    def defaults(self, game: Game) -> Defaults:
        given = self.rule.parameters.items()
        with _users_code(self.rule, lambda: "in its parameters"):
            return {name: _default(own) for name, own in given}

    def read(self, game: Game, given: Parameters, settings: Settings) -> dict[str, Any]:
        return read_parameters(self.rule.__name__, self.defaults(game), given, settings)

    def symbols(self, game: Game, parameters: Parameters) -> set[str]:
        return symbols_of(self.defaults(game), parameters)

    def __call__(self, game: Game, parameters: Parameters) -> Expanded:
        values = {name: _attribute(default, parameters[name]) for name, default in self.rule.parameters.items()}
        numbers = [*values.values(), *(payoff for table in game.tables for payoff in table)]
        if any(is_epsilon(name) for own in numbers if type(own) is Formula for name in own.symbols):
            raise InputError("with a rule of your own, no symbol may be called eps")
        rule = self.rule.__new__(self.rule)
        vars(rule).update(values)
        rule.game = game
        with _users_code(self.rule, lambda: "in __init__"):
            type(rule).__init__(rule)
        return Expanded(rule)
