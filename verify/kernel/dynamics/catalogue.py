"""The dynamics by name. Everything else asks them what they do, and tests no name or weight itself."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from verify.base.errors import InputError, brief
from verify.exact.expressions import Apply, Tree, evaluate, parse

if TYPE_CHECKING:
    from verify.exact.quantities import Exact

STRAIGHTFORWARD, COMBINATION, TWO_SUBPOPULATIONS = range(3)  # Golman's forms
PROTOCOL, BNN, LOGIT, MUTATOR = range(3, 7)
SMITH = "Max(pi_j - pi_i, 0)"
RATE_SYMBOLS = ("x_i", "x_j", "pi_i", "pi_j", "pibar")


def _rational(tree: Tree) -> "Exact":
    return fmpq(*evaluate(tree, {}).as_integer_ratio())


def _without_share(tree: Tree) -> Tree | None:
    """The tree divided by x_j, if that is written as a factor."""
    match tree:
        case "x_j":
            return Fraction(1)
        case Apply("^", ("x_j", Fraction() as power)) if power >= 1:
            return Apply("^", ("x_j", power - 1))
        case Apply("*" | "/" as head, (left, right)) if (own := _without_share(left)) is not None:
            return Apply(head, (own, right))
        case Apply("*", (left, right)) if (own := _without_share(right)) is not None:
            return Apply("*", (left, own))
    return None


def _is_never_negative(tree: Tree) -> bool:
    """By its form alone, wherever it has a value."""
    match tree:
        case Apply("Max", args):
            return any(map(_is_never_negative, args)) or args[-1] == Apply("-", (Fraction(0), args[0]))
        case Apply("+" | "*" | "/" | "Min", args):
            return all(map(_is_never_negative, args))
        case Apply("^", (base, power)):
            return _is_never_negative(base) or (isinstance(power, Fraction) and power % 2 == 0)
        case Apply(head, _):
            return head in ("exp", "sqrt")
    return tree in ("x_i", "x_j") if isinstance(tree, str) else tree >= 0


class Law(NamedTuple):
    """A dynamic at given values of its parameters. `weight` is on the replicator protocol, or is noise or mutation."""

    form: int
    weight: "Exact"
    imitates: bool = True  # so that an absent action never appears
    rate: Tree | None = None  # of a protocol
    exact: Callable[[Tree], "Exact"] = _rational  # reads the numbers in the rate

    @property
    def is_golman(self) -> bool:
        """Whether it is one of the six of `fields.py`."""
        return self.form < PROTOCOL

    @property
    def is_replicator(self) -> bool:
        """Whether it has the replicator's paths, perhaps at another speed."""
        return self.is_golman and bool(self.weight == 1)

    @property
    def is_linear(self) -> bool:
        """Whether its paths head straight for best responses, so that they can be followed exactly."""
        return self.is_golman and bool(self.weight == 0)

    @property
    def is_smith(self) -> bool:
        return self.form == PROTOCOL and self.rate == parse(SMITH)

    @property
    def rests_at_ties(self) -> bool:
        """Whether every equilibrium is at rest, and paths end only where the actions in use earn the same."""
        return self.is_golman or self.is_smith or self.form == BNN

    @property
    def jumps(self) -> bool:
        """Whether its field is discontinuous where the best response changes."""
        return self.is_golman and not self.is_replicator

    @property
    def sees_only_gaps(self) -> bool:
        """Whether adding the same to all payoffs surely leaves its field as it is."""
        return self.form != PROTOCOL or self.is_smith

    @property
    def keeps_simplex(self) -> bool:
        """Whether it plainly has no negative rate of switching."""
        return self.rate is None or _is_never_negative(self.rate)

    @property
    def copying(self) -> Tree | None:
        """For a protocol that imitates: its rate, divided by x_j."""
        return None if self.rate is None else _without_share(self.rate)

    @property
    def is_split(self) -> bool:
        """Whether a state also says which players imitate the best."""
        return self.form == TWO_SUBPOPULATIONS

    @property
    def is_normalised(self) -> bool:
        """Whether it replicates by payoffs that are divided by their spread."""
        return self.form in (COMBINATION, TWO_SUBPOPULATIONS)

    @property
    def may_wait(self) -> bool:
        """Whether some players stand still while the best response is absent."""
        return self.is_linear or self.is_split

    def simplest(self) -> "Law":
        """The plainest field with the same paths."""
        return self._replace(form=STRAIGHTFORWARD) if self.is_replicator or self.is_linear else self


class Dynamic(NamedTuple):
    """Its weight is `parameter`, if it has one, and otherwise `fixed_weight`."""

    name: str
    form: int
    parameter: str | None = None
    fixed_weight: int = 0
    imitates: bool = True
    default: str = "1/2"
    rate: str | None = None  # of a protocol; empty if the user gives it

    @property
    def defaults(self) -> dict[str, str]:
        return {self.parameter: self.default} if self.parameter else {"rate": ""} if self.rate == "" else {}

    @property
    def is_split(self) -> bool:
        return self.form == TWO_SUBPOPULATIONS

    def law(self, values: Mapping[str, "Exact"], rate: str = "", exact: Callable[[Tree], "Exact"] = _rational) -> Law:
        weight = values[self.parameter] if self.parameter else fmpq(self.fixed_weight)
        if self.rate is not None:
            tree = parse(self.rate or rate)
            return Law(self.form, weight, _without_share(tree) is not None, tree, exact)
        if self.form == MUTATOR and weight == 0:
            return REPLICATOR
        if self.form in (LOGIT, MUTATOR):
            if not weight > 0:
                raise InputError(f"{self.parameter} must be positive, not {brief(weight)}")
        elif not 0 <= weight <= 1:
            raise InputError(f"{self.parameter} must be between 0 and 1, not {brief(weight)}")
        return Law(self.form, weight, self.imitates)


REPLICATOR = Law(STRAIGHTFORWARD, fmpq(1))
DYNAMICS = {  # the numbers are those of Golman's equations
    dynamic.name: dynamic
    for dynamic in (
        Dynamic("best-response", STRAIGHTFORWARD, imitates=False),  # (1)
        Dynamic("imitate-best", STRAIGHTFORWARD),  # (2)
        Dynamic("replicator", STRAIGHTFORWARD, fixed_weight=1),  # (3)
        Dynamic("combination", COMBINATION, "p"),  # (4)
        Dynamic("straightforward", STRAIGHTFORWARD, "p"),  # the unnumbered one after (5)
        Dynamic("two-subpopulations", TWO_SUBPOPULATIONS, "rho"),  # (8) and (9)
        Dynamic("smith", PROTOCOL, imitates=False, rate=SMITH),
        Dynamic("bnn", BNN, imitates=False, rate="Max(pi_j - pibar, 0)"),
        Dynamic("logit", LOGIT, "noise", imitates=False, default="1/10"),
        Dynamic("replicator-mutator", MUTATOR, "mutation", imitates=False, default="1/100"),
        Dynamic("protocol", PROTOCOL, imitates=False, rate=""),
    )
}


def find_dynamic(name: object) -> Dynamic:
    if not isinstance(name, str) or name not in DYNAMICS:
        raise InputError(f"unknown dynamic {brief(name)!r}; the dynamics are: {', '.join(DYNAMICS)}")
    return DYNAMICS[name]
