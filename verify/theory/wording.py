"""The question, the answer and the hypotheses in words, from their JSON."""

from collections.abc import Mapping, Sequence
from decimal import Decimal, localcontext
from typing import Any

from verify.errors import brief
from verify.exact.rationals import match_fraction
from verify.exact.values import as_text
from verify.games.arrays import spell_shape
from verify.games.game import Game

MAX_EXACT_WIDTH = 24
MAX_PROFILES_LISTED = 9


def number(exact: str | None) -> str:
    """An exact value as it is or, if it is too long to take in, rounded and marked so."""
    if exact is None:
        return "-"
    value = match_fraction(exact) if len(exact) > MAX_EXACT_WIDTH else None
    if value is None:
        return exact
    with localcontext(prec=12):
        return f"~{Decimal(value.numerator) / value.denominator:g}"


def statement(game: Game, name: str) -> str:
    function, _, kind = name.partition("-")
    if function not in ("F", "G"):
        return "at least two players" if name == "two-players" else name
    return {
        "bounds": f"0 < {function} < 1/{2 * game.players if function == 'F' else 2}",
        "decreasing": f"{function} strictly decreasing",
        "linear": f"one linear {function} for all",
    }[kind]


def isolation(actions: Sequence[Sequence[str]], witness: Mapping[str, Any]) -> str:
    profile = ",".join(names[action - 1] for names, action in zip(actions, witness["profile"], strict=True))
    group = f"player{'s' * (len(witness['players']) > 1)} {', '.join(map(str, witness['players']))}"
    return f"at {profile}, {group} cannot change anyone else's payoff"


def reason(game: Game, row: Mapping[str, Any]) -> str:
    """Why a hypothesis does not hold."""
    name, witness = row["name"], row["witness"]
    if witness is None:
        return "there are too many gains to list, and bounds on G's slope do not settle it"
    if name == "two-players":
        return "there is one player"
    if name == "interdependence":
        return isolation(game.actions, witness)
    points = zip(witness["at"], witness["values"], strict=True)
    values = " and ".join(f"{name[0]}({number(x)}) = {number(y)}" for x, y in points)
    return f"player {witness['player']} has {values}{', off the line' if name.endswith('linear') else ''}"


def failure(game: Game, row: Mapping[str, Any]) -> str:
    return f"{statement(game, row['name'])} {'is undecided' if row['holds'] is None else 'fails'} ({reason(game, row)})"


def several(names: Sequence[str], most: int = 8) -> str:
    """Names in a sentence. Semicolons separate them, because the names hold commas."""
    if len(names) > most:
        return f"{'; '.join(names[:most])} and {len(names) - most:,} more"
    return " and ".join(names) if len(names) < 3 else f"{'; '.join(names[:-1])} and {names[-1]}"


def functions(parameters: Mapping[str, Sequence[str]]) -> list[str]:
    result = []
    for name, texts in parameters.items():
        own = {name: texts[0]} if len(set(texts)) == 1 else {f"{name}.{k}": text for k, text in enumerate(texts, 1)}
        result += [f"{key} = {brief(text, 200)}" for key, text in own.items()]
    return result


def question(game: Game, answer: Mapping[str, Any]) -> str:
    title = f" {game.title!r}" if game.title else ""
    return (
        f"Trial-and-error learning in the {spell_shape(game.shape)} game{title},"
        f" with {several(functions(answer['parameters']))}."
    )


def payoffs_in_words(game: Game) -> str:
    if len(game.profiles) > MAX_PROFILES_LISTED:
        return f"The payoffs have the fingerprint {game.fingerprint()}, as `verify inspect` prints it."
    outcomes = [", ".join(number(as_text(payoff)) for payoff in outcome) for outcome in zip(*game.tables, strict=True)]
    return f"{'; '.join(map('{} pays {}'.format, game.profile_names(), outcomes))}."


def selection(answer: Mapping[str, Any]) -> str:
    """The answer in a sentence."""
    names = answer["stable"]
    if answer["closed_classes"] > 1:
        return (
            f"The outcome depends on the start: the chain has {answer['closed_classes']} closed classes."
            f" Stochastically stable within their own are {several(names)}."
        )
    potential = next(row["potential"] for row in answer["classes"] if row["stable"])
    verb = "is" if len(names) == 1 else "are"
    return f"{several(names)} {verb} stochastically stable, with potential {number(potential)}."
