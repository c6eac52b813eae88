"""An enclosed path that refutes a claim of `prove`. The witness gives each step, and the checker only takes it."""

from collections.abc import Mapping

from verify.base.errors import Rejected, require
from verify.checker.lemmas import fractions
from verify.kernel.certificate import fields, numbers
from verify.kernel.logic.refutations import point_of
from verify.kernel.logic.statements import Statement
from verify.kernel.logic.tubes import MAX_ORDER, MAX_STEPS, Tube, arithmetic


def follow(statement: Statement, values: Mapping[str, str], path: object) -> None:
    """`values` give the start, and the time at which the claim fails."""
    require(statement.is_path, "it is not about paths")
    clock = statement.time.label
    point = point_of(statement, {name: text for name, text in values.items() if name != clock})
    if point is None or clock not in values:
        raise Rejected("the counterexample is no start and time")
    lengths, listed = fields(path, "the path", "steps", "orders")
    steps = fractions(lengths, "the path's steps")
    orders = numbers(listed, "the path's orders", 1, MAX_ORDER + 1, len(steps))
    require(len(steps) <= MAX_STEPS and all(step > 0 for step in steps), f"a path has up to {MAX_STEPS} steps forwards")
    require([sum(steps)] == fractions([values[clock]], "the time"), "the path does not end at the time given")
    with arithmetic():
        tube = Tube(statement, point)
        for step, order in zip(steps, orders, strict=True):
            tube.move(tube.after(step, order))
        require(tube.breaks_the_claim(), "the path does not refute it")
