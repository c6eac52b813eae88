"""Whether a chain is within the limits, and up to what size it would be."""

from bisect import bisect_left
from collections.abc import Callable

from verify.base.errors import InputError, LimitError
from verify.games.graph import FAMILIES
from verify.kernel.rules.process import Process
from verify.kernel.theory.problem import Problem
from verify.search.stability.engines import ENGINES


def steps_of(rule: Process) -> int | None:
    """None where the chain is too large."""
    try:
        return ENGINES[rule.form](rule).steps()
    except LimitError:
        return None


def _scale(problem: Problem) -> tuple[str, Callable[[int], object]] | None:
    """The parameter that sets the size, and its value for a size."""
    if (family := str(problem.parameters.get("graph")).partition(":")[0]) in FAMILIES:
        return "graph", lambda size: f"{family}:{'x'.join([str(size)] * FAMILIES[family][0])}"
    return next(((name, int) for name in ("population", "memory") if name in problem.parameters), None)


def advice(problem: Problem) -> str:
    """A sentence on the sizes that the chain takes, for a problem whose own it does not."""
    if (scale := _scale(problem)) is None:
        return "Fewer players, actions or distinct payoffs would work."
    name, value = scale

    def fits(size: int) -> bool | None:
        """None where the size is too small for the game or the other parameters."""
        try:
            other = Problem(problem.source, problem.kind, {**problem.parameters, name: value(size)}, problem.assume)
            return steps_of(other.rule()) is not None
        except InputError as error:
            return False if isinstance(error, LimitError) else None

    beyond = next((1 << k for k in range(1, 21) if fits(1 << k) is False), 0)
    largest = bisect_left(range(beyond), True, lo=1, key=lambda size: fits(size) is False) - 1
    if largest and fits(largest):
        return f"The chain takes up to {name}={value(largest)}."
    return f"With this game and these other parameters, no {name} is small enough for the chain."
