"""The quantities that the paper's claims are about."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Generic, Protocol, Self, TypeVar, cast

from verify.games import incentives
from verify.games.normal_form import NormalForm

# A class of C0 is the position of its profile in the game's tables.
D = -1


class Ordered(Protocol):
    """What the lemmas do with an exponent: a number, or a minimum of linear forms."""

    def __add__(self, other: Self | int, /) -> Self: ...
    def __radd__(self, other: int, /) -> Self: ...
    def __lt__(self, other: Self, /) -> bool: ...
    def __ge__(self, other: Self, /) -> bool: ...


Exponent = TypeVar("Exponent", bound=Ordered)


class Learning(ABC, Generic[Exponent]):
    """The learning process on a game. Subclasses say what an exponent is, and fill in the last three attributes."""

    others: list[str]  # the names of recurrent classes that are neither D nor in C0
    r: dict[tuple[int, int], Exponent]  # the resistance from each recurrent class to each other
    rho: dict[int, Exponent]  # the stochastic potential of each recurrent class

    def __init__(self, game: NormalForm) -> None:
        self.game, self.n, self.players = game, game.players, range(game.players)
        self.u = cast(tuple[tuple[Fraction, ...], ...], game.tables)
        self.S_i = incentives.gains(self.u, game.shape, game.strides)
        self.C0 = list(range(len(game.profiles)))
        self.E0 = [z for z in self.C0 if not self.gainers(z)]
        self.unstable = [z for z in self.C0 if z not in self.E0]

    @abstractmethod
    def F(self, player: int, u: Fraction) -> Exponent: ...

    @abstractmethod
    def G(self, player: int, gain: Fraction) -> Exponent: ...

    @abstractmethod
    def least(self, exponents: Iterable[Exponent]) -> Exponent: ...

    @abstractmethod
    def raises_welfare(self, z: int, other: int) -> bool:
        """Whether W(z) < W(other) is known."""

    def gainers(self, z: int) -> list[int]:
        return [i for i in self.players if self.S_i[i][z]]

    def sum_F(self, z: int, players: Iterable[int] | None = None) -> Exponent:
        return cast(Exponent, sum(self.F(i, self.u[i][z]) for i in (self.players if players is None else players)))

    def least_G(self, z: int) -> Exponent:
        """For the player who accepts a gain most readily. It is G(S(z)) where all have the same G."""
        return self.least(self.G(i, self.S_i[i][z]) for i in self.gainers(z))

    def better_off(self, z: int, other: int) -> list[int]:
        """The players who earn more at `other`."""
        return [i for i in self.players if self.u[i][other] > self.u[i][z]]

    @cached_property
    def r_star(self) -> dict[int, Exponent]:
        """(9)."""
        return {z: self.least(self.r[z, w] for w in self.rho if w != z) for z in self.rho}

    def name(self, *classes: int) -> str:
        return " and ".join("D" if z == D else f"({self.game.name(self.game.profiles[z])})" for z in classes)
