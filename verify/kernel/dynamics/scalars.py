"""What the fields ask of a number, so that floats, mpmath, balls, series and the prover's terms all serve."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, Self, TypeVar

if TYPE_CHECKING:
    from verify.exact.quantities import Exact

Item = TypeVar("Item")


class Scalar(Protocol):
    def __add__(self, other: Self | int, /) -> Self: ...
    def __sub__(self, other: Self | int, /) -> Self: ...
    def __mul__(self, other: Self | int, /) -> Self: ...
    def __truediv__(self, other: Self | int, /) -> Self: ...
    def __rsub__(self, other: int, /) -> Self: ...
    def __rmul__(self, other: int, /) -> Self: ...
    def __rtruediv__(self, other: int, /) -> Self: ...
    def __neg__(self) -> Self: ...


class Normed(Scalar, Protocol):
    def __abs__(self) -> Self: ...


class Ordered(Normed, Protocol):
    def __lt__(self, other: Self | int, /) -> bool: ...
    def __gt__(self, other: Self | int, /) -> bool: ...
    def __float__(self) -> float: ...


class Row(Protocol[Item]):
    """A list or an array."""

    def __getitem__(self, index: int, /) -> Item: ...
    def __setitem__(self, index: int, value: Item, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item]: ...


S = TypeVar("S", bound=Scalar)
M = TypeVar("M", bound=Normed)
N = TypeVar("N", bound=Ordered)


def is_exactly(number: object, whole: int) -> bool:
    """Its negation is not `!=`, which for a ball is true only if the two certainly differ."""
    return number == whole


class Numbers(NamedTuple, Generic[S]):
    """What a program needs beyond + - * /."""

    constant: Callable[["Exact"], S]
    exp: Callable[[S], S]
    log: Callable[[S], S]
    power: Callable[[S, "Exact"], S]  # to an exponent that is not whole
    ramp: Callable[[S], S]  # Max(u, 0)
    step: Callable[[S], S]  # 1 above 0 and 0 below. At 0 it may be anything between.
    keep: Callable[[S], S] = lambda value: value  # a sum that is worked out once, not merged into those that use it

    def greatest(self, values: Iterable[S]) -> S:
        """By halves, since each comparison may double the error so far."""
        if len(every := list(values)) == 1:
            return every[0]
        a, b = self.greatest(every[: (half := (len(every) + 1) // 2)]), self.greatest(every[half:])
        return self.keep(a + self.ramp(b - a))


def total(terms: Sequence[S]) -> S:
    return sum(terms[1:], terms[0])


def magnitude(number: M) -> M:
    return number.__abs__()  # `abs` loses the type
