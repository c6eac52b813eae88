"""A set of objects is gone through in the order of their addresses, so a run is repeated only with the same hashes."""

from collections.abc import Callable, Iterable, Iterator, MutableSequence
from contextlib import contextmanager, suppress
from threading import get_ident

MAX_HASHES = 1 << 20  # after which a run hashes at full speed


def _goes_by_address(kind: type) -> bool:
    return not issubclass(kind, type) and not any("__hash__" in vars(own) for own in kind.__mro__[:-1])


@contextmanager
def hashing(kinds: Iterable[type], noted: MutableSequence[int], earlier: Iterable[int]) -> Iterator[None]:
    """Notes each hash of an object of these classes. Those that an `earlier` run noted stand in, in their order."""
    thread, again = get_ident(), iter(earlier)
    changed: list[type] = []

    def stop() -> None:
        while changed:
            with suppress(AttributeError):  # a run in another thread has restored the class
                delattr(changed.pop(), "__hash__")

    def noting(kind: type) -> Callable[[object], int]:
        def __hash__(item: object) -> int:  # the guard knows it by this name
            own: int = super(kind, item).__hash__()  # type: ignore[arg-type]
            if changed and get_ident() == thread:
                noted.append(own := next(again, own))
                if len(noted) == MAX_HASHES:
                    stop()
            return own

        return __hash__

    try:
        for kind in list(filter(_goes_by_address, kinds)):
            with suppress(TypeError):  # it is compiled
                kind.__hash__ = noting(kind)  # type: ignore[method-assign, assignment]
                changed.append(kind)
        yield
    finally:
        stop()
