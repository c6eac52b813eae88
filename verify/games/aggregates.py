"""The payoffs of group and fitness games as users give them: formulas, lists or a function."""

import inspect
import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from verify.base.arguments import takes
from verify.base.errors import InputError, LimitError, at, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.settings import Settings, substitute
from verify.exact.values import as_text, read_value
from verify.games.arrays import by_name, rows_of
from verify.games.counts import compositions, count_compositions

MAX_LISTED = 2_000_000


def read_size(size: object, settings: Settings) -> int:
    with at('"group"'):
        value = read_value(settings.apply(size))
        if not isinstance(value, Fraction) or value.denominator != 1:
            raise InputError(f"expected the number of players, but found {brief(as_text(size))}. A symbol takes --set")
    return int(value)


def read_names(actions: object, count: int) -> list[str]:
    with at("the actions"):
        names = range(1, count + 1) if actions is None else rows_of(actions)
        if names is None:
            raise InputError(f"expected a list of names, but found {brief(repr(actions))}")
        return list(map(as_text, names))


def read_formulas(entries: Sequence[object], letter: str, settings: Settings) -> list[str]:
    """They are in the variables that have this letter and an action's number."""
    variables = {f"{letter}{number}" for number in range(1, len(entries) + 1)}
    if taken := variables & settings.keys():
        raise InputError(f"--set {min(taken)}: it is a variable of the game, and has no one value")
    texts = []
    for number, entry in enumerate(entries, 1):
        with at(f"the payoff of action {number}"):
            text = settings.apply(entry)
            with at(f"cannot read {brief(text)!r}"):
                symbols = symbols_in(parse(text)) - variables
            # Taken for a free symbol, a slip such as n3 or N1 would pass unnoticed.
            if slips := {name for name in symbols if re.fullmatch(rf"{letter}_?[0-9]+", name, re.IGNORECASE)}:
                raise InputError(f"there is no {min(slips)}; the variables are {letter}1 to {letter}{len(entries)}")
        texts.append(text)
    return texts


def by_population(given: object) -> list[Sequence[object]]:
    """From one list, or from a list for each population."""
    rows = rows_of(given) or ()
    lists = [own for own in map(rows_of, rows) if own is not None]
    return lists if len(lists) == len(rows) else [rows]


def with_counts(formulas: Sequence[str], others: Sequence[int]) -> list[str]:
    counts = {f"n{number}": str(count) for number, count in enumerate(others, 1)}
    return [substitute(text, counts) for text in formulas]


def _takes_one_tuple(payoff: Callable[..., object]) -> bool:
    kinds = [own.kind for own in inspect.signature(payoff).parameters.values() if own.default is own.empty]
    return len(kinds) == 1 and kinds[0] is not inspect.Parameter.VAR_POSITIONAL


def listed_payoffs(payoff: Callable[..., object], size: int, names: Sequence[str]) -> list[Sequence[object]]:
    """A row for each action. The function takes the others' counts, as one tuple or one by one."""
    actions = len(names)
    if count_compositions(size - 1, actions) * actions > MAX_LISTED:
        raise LimitError(
            f"listing this group's payoffs would pass the limit of {MAX_LISTED:,}. Formulas in n1, n2, ... are not"
            " listed, unless they hold long decimals or are rounded or rescaled"
        )
    outcomes, takes_tuple = [], _takes_one_tuple(payoff)
    if not takes(payoff, 1 if takes_tuple else actions):
        raise InputError(
            f"the payoff function must take the others' {actions} counts, as one tuple or as {actions} arguments"
        )
    for others in compositions(size - 1, actions):
        returned = payoff(others) if takes_tuple else payoff(*others)
        outcome = by_name(returned, names) if hasattr(returned, "iloc") else rows_of(returned)
        if outcome is None or len(outcome) != actions:
            raise InputError(
                f"the payoff function returned {brief(repr(returned))} at {brief(others)},"
                f" but {actions} payoffs are needed, one for each action"
            )
        outcomes.append(tuple(outcome))
    return list(zip(*outcomes, strict=True))
