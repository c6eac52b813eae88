"""Refusing a selection that rounding noise in the input could have made."""

from fractions import Fraction
from typing import Any

from verify.base.errors import InputError, brief
from verify.exact.rationals import Rational, divide
from verify.exact.values import read_exact
from verify.games.chain import Chain
from verify.games.game import Game
from verify.games.noise import ADVICE, NOISE, long_decimals, noise_level
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.process import Process
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.theory.ranking import Ranking

MAX_PLAIN_DENOMINATOR = 1000


def _blur(rule: Process) -> Rational:
    """How far the noise could move a difference of potentials."""
    if isinstance(rule, Explicit):
        noise = noise_level([], [rule.chain.texts[chance] for chance in rule.chain.trees])
        return noise and noise * max(term[0] for term in rule.terms if term)
    game: Game = rule.game
    if not game.noise or rule.name not in ("trial-and-error", "logit", "pareto"):
        return 0
    tables, denominator = game.scaled
    low, high = divide(min(map(min, tables)), denominator), divide(max(map(max, tables)), denominator)
    slopes: list[tuple[Rational, Rational]] = [(0, 1)] * game.players
    if isinstance(rule, TrialAndError):
        slopes = [function.slopes or (0, Fraction(1) / (high - low or 1)) for function in rule.F + rule.G]
    return game.noise * max(-low, high) * sum(max(-least, most) for least, most in slopes)


def refuse_noisy_selection(rule: Process, ranking: Ranking, answer: dict[str, Any]) -> None:
    """Noise can also break a tie between sums of different payoffs or exponents, which only the potentials show."""
    if answer["gap"] and (blur := _blur(rule)) and (gap := read_exact(answer["gap"])) <= blur:
        row = answer["classes"][ranking.excess.index(gap * ranking.denominator)]
        rival = answer["classes"][ranking.stable[row["closed_class"] - 1][0]]
        advice = "Write the exponents as fractions." if isinstance(rule, Explicit) else ADVICE
        raise InputError(
            f"the potentials of {brief(rival['name'])} and {brief(row['name'])} differ by {float(gap):.0e},"
            f" which may be rounding noise in the input. {advice}"
        )


def _plain(value: Fraction, noise: Fraction) -> Fraction:
    """A fraction of small denominator or a short decimal that is within noise of the value, or else the value."""
    candidates = (value.limit_denominator(MAX_PLAIN_DENOMINATOR), Fraction(f"{float(value):.7g}"))
    return next((near for near in candidates if abs(near - value) <= noise * abs(value)), value)


def _plain_text(text: str) -> str:
    for number in long_decimals(text):
        if (near := _plain(Fraction(number), NOISE)) != Fraction(number):
            text = text.replace(number, f"({near})")
    return text


def without_noise(source: Game | Chain) -> Game | Chain | None:
    """With each long decimal that is within noise of a plain number set to it. None if there is no such decimal."""
    if isinstance(source, Chain):
        texts = {text: plain for k in source.trees if (plain := _plain_text(text := source.texts[k])) != text}
        transitions = [[a, b, texts.get(text, text)] for a, b, text in source.transitions] if texts else []
        return Chain(source.states, transitions, assume=source.assume) if texts else None
    if not source.noise:
        return None
    cleaned = source.with_tables(
        [_plain(u, source.noise) if type(u) is Fraction else u for u in own] for own in source.tables
    )
    cleaned.noise = Fraction(0)
    return None if cleaned == source else cleaned


def _outline(answer: dict[str, Any]) -> list[Any]:
    """What noise should not change."""
    if "outcomes" in answer:
        return sorted(row["stable"] for row in answer["outcomes"])
    potentials = (f"{float(read_exact(row['potential'] or '0')):.6g}" for row in answer["classes"])
    return [
        (row["name"], row["stable"], row["size"], own) for row, own in zip(answer["classes"], potentials, strict=True)
    ]


def refuse_noisy_answer(answer: dict[str, Any], cleaned: dict[str, Any]) -> None:
    """Noise can break a tie that no potential shows, as between best replies. `cleaned` is the answer without it."""
    if _outline(answer) != _outline(cleaned):
        advice = ADVICE if answer["rule"] else "Write the numbers as fractions."
        raise InputError(f"the answer changes if long decimals are taken for rounding noise on plain numbers. {advice}")
