"""A user's class as a kind of rule: its parameters, and the repeated runs that show whether it remembers."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from weakref import WeakKeyDictionary

from verify.base.errors import InputError, brief
from verify.exact.formulas import Formula, Number, as_number
from verify.exact.settings import Settings
from verify.exact.values import read_exact
from verify.games.normal_form import NormalForm
from verify.games.transitions import is_epsilon
from verify.kernel.certificate import mapping
from verify.kernel.rules.own import Expanded, Rule, users_code
from verify.kernel.rules.parameters import Defaults, Parameters, as_stated, read_parameters, symbols_of
from verify.kernel.rules.process import OWN

# The classes that have kept a comparison out of reach, and which one.
_remembering: WeakKeyDictionary[type, str] = WeakKeyDictionary()


def _default(given: object) -> Fraction | tuple[str, ...] | str:
    if isinstance(given, bool):
        return ("true", "false") if given else ("false", "true")
    if not isinstance(given, str) and isinstance(given := as_number(given), Formula):
        raise InputError(f"a default is a number, a text or a bool, and {brief(given)} is not")
    return given if isinstance(given, str) else Fraction(given)


def _attribute(default: object, text: str) -> Number | str:
    """A whole number is an int only if its default is, since one int over another is a float."""
    if isinstance(default, bool | str):
        return text == "true" if isinstance(default, bool) else text
    value = read_exact(text)
    return int(value) if type(default) is int and type(value) is Fraction and value.denominator == 1 else value


def _skipped(first: Expanded, later: Iterator[Expanded]) -> str | None:
    """What `forgetting` cannot reach shows as calls that skip a comparison in the second run, and repeat none such."""
    second = next(later).asked
    if (seen := first.asked - second) and (same := first.repeated(first.hashes)) and same.asked == first.asked:
        return None
    suspects = {calls: formula for formula, calls in seen}
    while suspects and (run := next(later, None)):
        for _, calls in (more := run.asked - second) & seen:  # a new one may only fill the memo further
            suspects.pop(calls, None)
        seen += more
    return next((f"the sign of {brief(formula)}{first.places[formula]}" for formula in suspects.values()), None)


def _has_changed(digest: int, hashes: Sequence[int], now: Expanded, later: Iterator[Expanded]) -> bool:
    """Whether the steps of an earlier run are gone for good. Another order may spell a tied value otherwise."""
    if now.digest == digest or any(own.digest != now.digest for own in later):
        return False
    return not (same := now.repeated(hashes)) or same.digest != digest


class Own:
    """A user's class, with what the class of a built-in rule offers."""

    has_theorem = has_one_population = False
    holds_payoffs = True

    def __init__(self, rule: object) -> None:
        if not (isinstance(rule, type) and issubclass(rule, Rule)):
            raise InputError(f"a rule of your own is a subclass of verify.Rule, and {brief(repr(rule))} is not")
        if not isinstance(rule.parameters, Mapping):
            raise InputError(f'{rule.__name__}.parameters must be a dict of defaults, such as {{"c": 3}}')
        if taken := rule.parameters.keys() & {*dir(Rule), "game"}:
            raise InputError(f"{rule.__name__} has a parameter called {min(taken)}, a name that verify uses itself")
        self.rule, self.name, self.title = rule, OWN + rule.__name__, f"The rule {rule.__name__}"
        self.parameters = list(rule.parameters)
        self._tried: set[tuple[Formula, Hashable]] = set()
        self._first: dict[object, tuple[int, Sequence[int]]] = {}

    def defaults(self, game: NormalForm) -> Defaults:
        given = self.rule.parameters.items()
        with users_code(self.rule, lambda: "in its parameters"):
            return {name: _default(own) for name, own in given}

    def read(self, game: NormalForm, given: Parameters, settings: Settings | None) -> dict[str, object]:
        return read_parameters(self.rule.__name__, self.defaults(game), given, settings)

    def stated(self, game: NormalForm, given: object, place: str) -> dict[str, object]:
        return as_stated(self.read(game, stated := mapping(given, place), None), stated, place)

    def symbols(self, game: NormalForm, parameters: Parameters) -> set[str]:
        return symbols_of(self.defaults(game), parameters)

    def __call__(self, game: NormalForm, parameters: Parameters) -> Expanded:
        values = {name: _attribute(default, str(parameters[name])) for name, default in self.rule.parameters.items()}
        numbers = [*values.values(), *(payoff for table in game.tables for payoff in table)]
        if any(is_epsilon(name) for own in numbers if isinstance(own, Formula) for name in own.symbols):
            raise InputError("with a rule of your own, no symbol may be called eps")
        expanded = Expanded(self.rule, game, values)
        # Memory lasts, whereas a set of objects is gone through in an order that keeps changing with their addresses.
        later = expanded.later_runs()
        if not self._tried.issuperset(expanded.asked):  # a memo may serve in some cases only
            self._tried.update(expanded.asked)
            if skipped := _skipped(expanded, later):
                _remembering.setdefault(self.rule, skipped)
        if expanded.case:  # each is run again once all have been, so marks that the others left show here
            case = tuple(map(str, numbers)), frozenset(expanded.case.items())
            if _has_changed(*self._first.setdefault(case, (expanded.digest, expanded.hashes)), expanded, later):
                _remembering.setdefault(self.rule, "something that changes its steps")
        if expanded.written:  # no later run need show it, as after `setdefault`
            _remembering.setdefault(self.rule, f"what it writes to a {expanded.written}")
        if self.rule in _remembering:
            raise InputError(
                f"{self.rule.__name__} remembers {_remembering[self.rule]} from one run to the next, though it holds"
                " in one case only; keep such results in an attribute of self, and delete any that are on disk."
                " If it keeps none, the changing order of a set may be the cause, so use a list"
            )
        return expanded
