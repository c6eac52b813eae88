"""What every perturbed Markov chain offers, whether a rule makes it of a game or a file lists it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Generic, Protocol, Self, TypeVar, cast

from verify.exact.rationals import Rational, scale
from verify.exact.values import read_exact
from verify.games.normal_form import NormalForm

if TYPE_CHECKING:
    from flint import arb

    from verify.kernel.rules.epsilon import Epsilon
    from verify.kernel.rules.hypotheses import Hypotheses

MAX_MEMBERS = 1000  # of a class that a rule's answer lists
OWN = "own:"  # what the name of a user's rule starts with


class Chance(Hashable, Protocol):
    """A probability that is positive for small ε."""

    @property
    def leading(self) -> tuple[Rational, Rational]:
        """r and c of its leading term c·ε^r."""

    def at(self, epsilon: "Epsilon") -> "arb": ...


class Draw(Chance, Protocol):
    @property
    def resistance(self) -> Rational | None: ...


class _Semiring(Protocol):
    def __add__(self, other: Self, /) -> Self: ...

    def __mul__(self, other: Self, /) -> Self: ...


State = TypeVar("State", bound=Hashable)
Weight = TypeVar("Weight", bound=_Semiring)
Weigh = Callable[[Chance], Weight]


def read_scaled(text: object, factor: int = 1) -> Rational:
    """A value of a certificate, times `factor`."""
    return scale(cast(Rational, read_exact(text)), factor)


def reached(targets: Callable[[State], Iterable[State]], root: State) -> list[State]:
    """The root, and then every state that it leads to. `targets` lists each target of a state once."""
    states, known = [root], {root}
    for state in states:  # which grows
        states += (new := [target for target in targets(state) if target not in known])
        known.update(new)
    return states


class Listing(Protocol):
    """The states as a witness numbers them. A step names its target by a code."""

    codes: Sequence[int]  # by number
    starts: int  # so many at the front need no step to reach them
    layers: int  # numbers for each state. The states' own come first

    def state(self, number: int) -> Hashable: ...

    def steps(self, number: int) -> Collection[tuple[int, Rational]]:
        """Every (next code, resistance) of one period. Steps that stay in the state may be left out."""


class ProcessOn(ABC, Generic[State]):
    form: str  # how its steps are given, which tells the solver how to list them fast
    starts: Sequence[State]  # every state is reached from one of these
    coefficients: Sequence[Rational] = ()  # among them every leading coefficient that is not rational
    steps_in_full = 0  # how many steps `weighted` lists in all, where that is known
    listing_keys: tuple[str, ...] = ()  # the keys of a witness that `listing` reads
    only_orders = False  # whether its probabilities are known only by their resistances
    lists_members = False  # whether an answer names every state of a class

    @abstractmethod
    def listing(self, witness: Mapping[str, object], factor: int) -> Listing:
        """Its resistances are multiplied by `factor`, which makes most of them integers."""

    @abstractmethod
    def weighted(self, weigh: Weigh[Weight]) -> Callable[..., dict[State, Weight]]:
        """From a state to the weight of its step to each other. Ways dearer than a second argument may be left out."""

    @abstractmethod
    def after(self, state: State, period: object) -> tuple[State, Rational] | None:
        """Where a period of a claim's tree leads, and its least resistance. None if it cannot happen."""

    @abstractmethod
    def name_of(self, state: State) -> str: ...

    def profile_of(self, state: State) -> Sequence[int] | None:
        """The profile that the state stands for, if any."""
        return None

    def shares(self, state: State) -> Sequence[Fraction] | None:
        """Of each action among the players, counted on through the populations. None if that has no sense."""
        return None

    def plays(self, weigh: Weigh[Weight]) -> Callable[[State], dict[int, Weight]] | None:
        """From a state to the weight with which each profile is played, by its position. None if that has no sense."""
        return None

    def hypotheses(self) -> "Hypotheses | None":
        """Those of its closed form, if it has one."""
        return None

    def check_at(self, epsilon: "Epsilon") -> None:
        """Refuse an ε at which the probabilities are none."""

    def members(self, root: State) -> list[State]:
        """The states of the recurrent class round `root`, which comes first."""
        free = self.weighted(lambda chance: int(chance.leading[0] == 0))
        return reached(lambda state: (after for after, weight in free(state, 0).items() if weight), root)

    def describe(self, root: State, size: int) -> tuple[str, list[int] | None]:
        """The name of the recurrent class of so many states round `root`, and its profile with actions from 1."""
        if size > 1:
            return f"{{{self.name_of(root)};...}}", None
        profile = self.profile_of(root)
        return self.name_of(root), [action + 1 for action in profile] if profile else None


# To all but the process itself, a state is something to compare and to hand back.
Process = ProcessOn[Hashable]


class GameRule(ProcessOn[State]):
    """A built-in rule. Its class is a `kind.Kind`, and it reads payoffs as numerators of `game.scaled`."""

    game: NormalForm
    has_theorem = holds_payoffs = has_one_population = False
