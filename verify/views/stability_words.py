"""The question, the answer and the hypotheses in words, from their JSON."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from typing import Any

from verify.base.errors import InputError, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.rationals import match_fraction
from verify.exact.values import as_text, read_exact
from verify.games.arrays import spell_shape
from verify.games.chain import Chain
from verify.games.game import Game
from verify.kernel.rules.catalogue import RULES
from verify.kernel.rules.process import OWN

MAX_EXACT_WIDTH = 24
MAX_PROFILES_LISTED = 9
_RELATION = re.compile(r" *([<>=!]=|[<>=]) *")


def number(exact: str | None) -> str:
    """An exact value as it is or, if it is a number too long to take in, rounded and marked so."""
    if exact is None:
        return "-"
    if len(exact) <= MAX_EXACT_WIDTH or (match_fraction(exact) is None and symbols_in(parse(exact, any_length=True))):
        return exact
    if type(value := read_exact(exact)) is not Fraction:
        return f"~{float(value):.12g}"
    with localcontext(prec=12):
        return f"~{Decimal(value.numerator) / value.denominator:g}"


def enclosure(bounds: Mapping[str, str], digits: int = 12, times: int = 1) -> str:
    """The digits that both bounds round to, of which there are at most so many."""
    for precision in range(digits, 0, -1):
        with localcontext(prec=precision, Emin=MIN_EMIN, Emax=MAX_EMAX):
            low, high = (Decimal(bounds[end]) * times for end in ("low", "high"))
            if low == high:
                break
    return f"{low:f}" if -5 <= low.adjusted() < 9 else f"{low:e}"


def no_theorem() -> InputError:
    return InputError("--method theorem is about games under trial-and-error; here the methods are chain and enumerate")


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


def settings(parameters: Mapping[str, Any]) -> list[str]:
    result = []
    for name, given in parameters.items():
        texts = given if isinstance(given, list) else [given]
        own = {name: texts[0]} if len(set(texts)) == 1 else {f"{name}.{k}": text for k, text in enumerate(texts, 1)}
        result += [f"the default {key}" if text is None else f"{key} = {brief(text, 200)}" for key, text in own.items()]
    return result


def question(source: Game | Chain, answer: Mapping[str, Any]) -> str:
    title = f" {source.title!r}" if source.title else ""
    assuming = f", assuming {several(answer['assume'], 20)}" if answer.get("assume") else ""
    if isinstance(source, Chain):
        return f"The perturbed chain{title} of {len(source.states):,} states{assuming}."
    rule = RULES[name].title if (name := answer["rule"]) in RULES else f"The rule {name.removeprefix(OWN)}"
    given = f", with {several(settings(answer['parameters']))}" if answer["parameters"] else ""
    return f"{rule} in the {spell_shape(source.shape)} game{title}{given}{assuming}."


def contents(game: Game | Chain) -> str:
    if isinstance(game, Chain):
        if len(game.chances) > MAX_PROFILES_LISTED:
            return f"It has the fingerprint {game.fingerprint()}, as `verify stable` prints it."
        return f"{'; '.join('From {} to {}: {}'.format(*row) for row in game.transitions) or 'Nothing moves'}."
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


def conjunction(relations: Sequence[str]) -> str:
    """Relations that all hold. Two bounds on one thing become `1 < x <= 2`."""
    parts = [_RELATION.split(relation) for relation in relations]
    for upper in [own for own in parts if own[1][0] == "<"]:
        if lower := next((own for own in parts if own[0] == upper[0] and own[1][0] == ">"), None):
            upper[:0] = [lower[2], lower[1].replace(">", "<")]
            parts.remove(lower)
    return " and ".join(map(" ".join, parts))


def outcome(row: Mapping[str, Any]) -> str:
    """What is selected in some regions."""
    names, limits = row["stable"], row.get("limits", ())
    if set(limits) - {"1"}:
        names = [f"{name} ({number(limit)})" for name, limit in zip(names, limits, strict=True)]
    return several(names) + (", depending on the start," if row["closed_classes"] > 1 else ", tied," * (len(names) > 1))


def conclusions(answer: Mapping[str, Any]) -> Iterator[str]:
    """The answer in sentences."""
    for row in answer.get("outcomes", ()):
        where = ", or if ".join(map(conjunction, row["where"]))
        yield f"{outcome(row)} if {where}." if where else f"{outcome(row)} for all values."
    if "classes" in answer:
        yield selection(answer)
    if "epsilon" in answer:
        yield f"At eps = {answer['epsilon']}, {_held(answer, answer['stable_mass'])}."
    if found := answer.get("sufficient"):
        sought = f"which is {'' if found['reached'] else 'still not '}more than {number(found['mass'])}"
        yield f"At eps = {found['epsilon']}, {_held(answer, found['stable_mass'])}, {sought}."


def _held(answer: Mapping[str, Any], mass: Mapping[str, str]) -> str:
    percent = enclosure(mass, 4, 100)
    share = "over 99.99" if Decimal(percent) == 100 and mass["low"] != "1" else percent
    return f"the stable set holds {share}% of the time{' in the worst closed class' * (answer['closed_classes'] > 1)}"
