"""Refusing a selection that rounding noise in the input could have made."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from fractions import Fraction
from itertools import chain
from typing import cast

from verify.base.errors import InputError, LimitError, brief
from verify.exact.rationals import Rational, divide
from verify.exact.values import Value, read_exact
from verify.games.chain import Chain, chain_like
from verify.games.denoising import plain, without_noise
from verify.games.game import Game
from verify.games.group import Group
from verify.games.noise import (
    ADVICE,
    NOISE,
    TURNS_ON_ROUNDING,
    long_decimals,
    noise_level,
    unrounded_texts,
)
from verify.games.normal_form import NormalForm
from verify.games.transitions import Transitions
from verify.kernel.rules.acceptance_hypotheses import AcceptanceHypotheses
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.process import Process
from verify.kernel.theory.answer import Answer
from verify.kernel.theory.problem import Problem
from verify.kernel.theory.ranking import Ranking

# Noise moves a potential by far less than this, relative to the greatest, unless it has broken a tie.
MATERIAL = 1e-4
# Unless the payoffs dwarf their differences. Then it moves by the blur of each step in a tree, and this allows so many.
STEPS = 20
_BENCHMARK = re.compile("@[^,]*")


def _blur(problem: Problem, rule: Process, gap: Value) -> Value | Rational:
    """How far the noise could move a difference of potentials."""
    if isinstance(source := problem.source, Transitions):
        noise = noise_level([], [source.texts[chance] for chance in source.trees])
        return noise and noise * max(term[0] for term in cast(Explicit, rule).terms if term)
    if not source.noise or (type(gap) is Fraction and gap.denominator == 1):  # a count of mistakes does not drift
        return 0
    rows, unit = (source.rows, 1) if isinstance(source, Group) else source.scaled
    low, high = (divide(cast(Rational, end(map(end, rows))), unit) for end in (min, max))
    slopes: list[tuple[Rational, Rational]] = [(0, 1)] * source.players
    if isinstance(hypotheses := rule.hypotheses(), AcceptanceHypotheses):
        slopes = [own.slopes or (0, Fraction(1) / (high - low or 1)) for own in chain(*hypotheses.functions.values())]
    return source.noise * max(-low, high) * sum(max(-least, most) for least, most in slopes)


def refuse_small_gap(problem: Problem, rule: Process, ranking: Ranking, answer: Answer) -> None:
    """Noise can break a tie between sums of different payoffs or exponents, which only the potentials show."""
    if answer["gap"] and (gap := read_exact(answer["gap"])) <= _blur(problem, rule, gap):
        row = answer["classes"][ranking.excess.index(cast(Rational, gap * ranking.denominator))]
        rival = answer["classes"][ranking.stable[(row["closed_class"] or 0) - 1][0]]
        raise InputError(
            f"the potentials of {brief(rival['name'])} and {brief(row['name'])} differ by {float(gap):.0e},"
            f" which may be rounding noise in the input. {_advice(problem)}"
        )


def _advice(problem: Problem) -> str:
    return ADVICE if problem.kind else "Write the numbers as fractions."


def _plain_text(text: str) -> str:
    for number in long_decimals(text):
        if (near := plain(Fraction(number), NOISE)) not in (None, Fraction(number)):
            text = text.replace(number, f"({near})")
    return text


def _retyped(source: Transitions, texts: Mapping[str, str]) -> Chain | None:
    transitions = [[a, b, texts.get(text, text)] for a, b, text in source.transitions] if texts else []
    return chain_like(source, transitions, assume=source.assume) if texts else None


def _without_noise(source: NormalForm | Transitions) -> NormalForm | Transitions | None:
    """With long decimals set to the plain numbers that they may stand for. None if there is no such decimal."""
    if isinstance(source, Transitions):
        decimals = [text for text in source.written if "." in text]
        return _retyped(source, {text: own for text in decimals if (own := _plain_text(text)) != text})
    return without_noise(source)


def _unrounded(source: NormalForm | Transitions) -> NormalForm | Transitions | None:
    if isinstance(source, Transitions):
        return _retyped(source, unrounded_texts(source.written))
    return source.unrounded if isinstance(source, Game) else None


def _selection(answer: Answer) -> list[list[str]]:
    """The stable classes of each outcome, without the payoffs that their names may hold."""
    outcomes = [row["stable"] for row in answer["outcomes"]] if "outcomes" in answer else [answer["stable"] or []]
    return sorted(sorted(_BENCHMARK.sub("", name) for name in stable) for stable in outcomes)


def _potentials_agree(problem: Problem, rule: Process | None, first: Answer, second: Answer) -> bool:
    if first["method"] == "theorem" != second["method"] and "hypotheses" not in first:  # then it lacks some of them
        return True
    mine, theirs = (
        sorted((read_exact(row["potential"] or "0") for row in answer.get("classes", ())), key=float)
        for answer in (first, second)
    )
    moves = (abs(a - b) for a, b in zip(mine, theirs, strict=True))
    return len(mine) == len(theirs) and all(
        float(move) <= MATERIAL * float(mine[-1]) or (rule and move <= STEPS * _blur(problem, rule, move))
        for move in moves
    )


def refuse_broken_ties(
    problem: Problem, rule: Process | None, answer: Answer, solve: Callable[[Problem], Answer]
) -> None:
    """Noise can break a tie that no potential shows, as between best replies. So solve once more without it."""

    def is_changed(source: NormalForm | Transitions, with_potentials: bool) -> bool:
        twin = copy(problem)
        twin.source, twin.epsilon, twin.mass, twin.target = source, None, None, None
        try:
            other = solve(twin)
        except LimitError:  # the fractions make a tie that takes the game out of the theorem's reach
            return True
        except InputError:  # the rule does not take the fractions, so they are not what was meant
            return False
        are_moved = with_potentials and not _potentials_agree(problem, rule, answer, other)
        return are_moved or _selection(other) != _selection(answer)

    # Under trial and error only the order of payoffs and the potentials matter, and both have guards of their own.
    is_guarded = problem.kind and problem.kind.has_theorem and not problem.symbols
    if not is_guarded and (cleaned := _without_noise(problem.source)) and is_changed(cleaned, True):
        raise InputError(
            f"the answer changes if long decimals are taken for rounding noise on plain numbers. {_advice(problem)}"
        )
    # Fractions for only some of the floats would break ties themselves.
    if (meant := _unrounded(problem.source)) and is_changed(_without_noise(meant) or meant, False):
        raise InputError(TURNS_ON_ROUNDING)
