"""The outcomes of an answer in regions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import TYPE_CHECKING

from verify.base.errors import InputError
from verify.exact.evaluation import all_hold, evaluate, read_number
from verify.exact.expressions import Apply, Tree, symbols_in
from verify.exact.formulas import Value
from verify.exact.relations import MAX_ROOT, differences, is_algebraic

if TYPE_CHECKING:
    from verify.kernel.theory.answer import Answer, Outcome

MAX_GUESSES = 120


def outcomes_of(regions: Sequence["Answer"]) -> list["Outcome"]:
    """The regions, gathered by what is selected in them, and with what weights if those were asked for."""
    outcomes: dict[str, Outcome] = {}
    for number, region in enumerate(regions):
        outcome: Outcome = {"stable": region["stable"], "closed_classes": region["closed_classes"]}
        if "limit" in region["classes"][0]:
            outcome["limits"] = [row["limit"] for row in region["classes"] if row["stable"]]
        outcomes.setdefault(repr(outcome), {**outcome, "regions": []})["regions"].append(number)
    return list(outcomes.values())


def _is_enclosed(tree: Tree) -> bool:
    """Whether it has a part that z3 knows only by bounds: any logarithm or exponential, or a high root."""
    if not isinstance(tree, Apply):
        return False
    power = tree.args[1] if tree.head == "^" else Fraction(1)
    is_low_root = isinstance(power, Fraction) and power.denominator <= MAX_ROOT
    return tree.head in ("log", "exp") or not is_low_root or any(map(_is_enclosed, tree.args))


def _guesses(answer: "Answer", symbols: set[str]) -> Iterator[dict[str, Value]]:
    """The examples of the other regions, and points beside them."""
    examples = [dict.fromkeys(symbols, "1"), *filter(None, (region["example"] for region in answer["regions"]))]
    for step, example in product((0, 1, -1), examples[: MAX_GUESSES // 3]):
        point = {name: read_number(text) for name, text in example.items()}
        yield from (point | {name: point[name] + step} for name in sorted(point)[: None if step else 1])


def _holds_near(links: list[tuple[Tree, str]], guess: Mapping[str, Value]) -> bool:
    """Whether they hold once each equation has moved one symbol, as if it were linear. So a == log(2) is met."""
    values, settled = dict(guess), set[str]()
    for tree in (tree for tree, mark in links if mark == "=="):
        for name in sorted(symbols_in(tree) - settled):
            gap = evaluate(tree, values)
            if (slope := evaluate(tree, values | {name: values[name] + 1}) - gap) != 0:
                values[name] -= gap / slope
                break
        settled |= symbols_in(tree)
    return all_hold(links, values)


def is_in_doubt(answer: "Answer", region: "Answer") -> bool:
    """Whether it may be empty. z3 decides whether algebraic conditions can hold, even if no rational values do."""
    if region["example"]:
        return False
    links = differences([*region["when"], *answer["assume"]], any_length=True)
    if not all(is_algebraic(tree) for tree, _ in links):
        return True
    if not any(_is_enclosed(tree) for tree, _ in links):
        return False
    for values in islice(_guesses(answer, {name for tree, _ in links for name in symbols_in(tree)}), MAX_GUESSES):
        with suppress(InputError):
            if _holds_near(links, values):
                return False
    return True


def may_be_empty(answer: "Answer", outcome: "Outcome") -> bool:
    return all(is_in_doubt(answer, answer["regions"][number]) for number in outcome["regions"])
