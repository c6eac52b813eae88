"""What every perturbed Markov chain offers, whether a rule makes it of a game or a file lists it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, ClassVar, Protocol

from verify.base.errors import InputError
from verify.exact.rationals import Rational
from verify.exact.settings import Settings
from verify.games.game import Game
from verify.kernel.rules.parameters import Defaults, Parameters, read_parameters, symbols_of

# What the name of a user's rule starts with.
OWN = "own:"

Weight = Any  # anything with + and *


class Chance(Protocol):
    """A probability that is positive for small ε."""

    def __hash__(self) -> int: ...

    @property
    def leading(self) -> tuple[Rational, Rational]:
        """r and c of its leading term c·ε^r."""

    def at(self, epsilon: Any) -> Any:
        """A ball round its value at a `stationary.epsilon.Epsilon`."""


Weigh = Callable[[Chance], Weight]


def reached(targets: Callable[[Any], Iterable[Any]], root: Hashable) -> list[Any]:
    """The root, and then every state that it leads to. `targets` lists each target of a state once."""
    states, known = [root], {root}
    for state in states:  # which grows
        states += (new := [target for target in targets(state) if target not in known])
        known.update(new)
    return states


class Process(ABC):
    starts: Sequence[Any]  # every state is reached from one of these
    coefficients: Sequence[Any] = ()  # among them every leading coefficient that is not rational
    steps_in_full = 0  # how many steps `weighted` lists in all, where that is known

    @abstractmethod
    def weighted(self, weigh: Weigh) -> Callable[..., dict[Any, Weight]]:
        """From a state to the weight of its step to each other state.

        A second argument is a resistance above which steps, and ways of taking them, may be left out.
        """

    @abstractmethod
    def name_of(self, state: Any) -> str: ...

    def profile_of(self, state: Any) -> Sequence[int] | None:
        """The profile that the state stands for, if any."""
        return None

    def plays(self, weigh: Weigh) -> Callable[[Any], dict[int, Weight]] | None:
        """From a state to the weight with which each profile is played, by its position. None if that has no sense."""
        return None

    def check_at(self, epsilon: Any) -> None:  # noqa: B027
        """Refuse an ε at which the probabilities are none."""

    def members(self, root: Hashable) -> list[Any]:
        """The states of the recurrent class round `root`, which comes first."""
        free = self.weighted(lambda chance: int(chance.leading[0] == 0))
        return reached(lambda state: (after for after, weight in free(state, 0).items() if weight), root)

    def describe(self, root: Any, size: int) -> tuple[str, list[int] | None]:
        """The name of the recurrent class of so many states round `root`, and its profile with actions from 1."""
        if size > 1:
            return f"{{{self.name_of(root)};...}}", None
        profile = self.profile_of(root)
        return self.name_of(root), [action + 1 for action in profile] if profile else None


class GameRule(Process):
    """A built-in rule. It is made from a game and its parameters, and reads payoffs as numerators of `game.scaled`."""

    name: ClassVar[str]
    title: ClassVar[str]
    game: Game

    @classmethod
    @abstractmethod
    def defaults(cls, game: Game) -> Defaults: ...

    @classmethod
    def read(cls, game: Game, given: Parameters, settings: Settings) -> dict[str, Any]:
        return read_parameters(cls.name, cls.defaults(game), given, settings)

    @classmethod
    def symbols(cls, game: Game, parameters: Parameters) -> set[str]:
        return symbols_of(cls.defaults(game), parameters)


def need_two_players(rule: str, game: Game) -> None:
    if game.players < 2:
        raise InputError(f"{rule} needs at least two players")
