"""Masses at one ε, in words."""

from collections.abc import Iterator
from decimal import Decimal, localcontext
from typing import TYPE_CHECKING

from verify.exact.rationals import to_digits
from verify.views.values import number, several

if TYPE_CHECKING:
    from verify.kernel.theory.answer import Answer, Bounds


def enclosure(bounds: "Bounds", digits: int = 12, times: int = 1) -> str:
    """The digits that both bounds round to, of which there are at most so many."""
    for precision in range(digits, 0, -1):
        with localcontext(to_digits(precision)):
            low, high = Decimal(bounds["low"]) * times, Decimal(bounds["high"]) * times
            if low == high:
                break
    return f"{low:f}" if -5 <= low.adjusted() < 9 else f"{low:e}"


def percent(share: "Bounds") -> str:
    text = enclosure(share, 4, 100)
    return f"{'over 99.99' if Decimal(text) == 100 and share['low'] != '1' else text}%"


def _held(answer: "Answer", mass: "Bounds") -> str:
    return f"holds {percent(mass)} of the time{' in the worst closed class' if answer['closed_classes'] > 1 else ''}"


def _play(answer: "Answer") -> str:
    """What is played most, and how much of the play the stable profile has if that is another."""
    if answer["closed_classes"] > 1:
        return ""
    stable, parts = [row["profile"] for row in answer["classes"] if row["stable"]], []
    if actions := answer.get("actions"):
        action = max(actions, key=lambda row: Decimal(row["low"]))
        parts.append(f"on average {percent(action)} of the players play {action['name']}")
    if rows := sorted(answer["played"] or (), key=lambda row: Decimal(row["low"]), reverse=True):
        shown = [rows[0], *(row for row in rows[1:] if [row["profile"]] == stable)]
        parts += [f"{row['name']} is played {percent(row)} of the time" for row in shown]
    return ", and ".join(parts)


def mass_sentences(answer: "Answer") -> Iterator[str]:
    if "epsilon" in answer:
        subject = f"{play}. The stable set itself" if (play := _play(answer)) else "the stable set"
        yield f"At eps = {answer['epsilon']}, {subject} {_held(answer, answer['stable_mass'])}."
    if target := answer.get("target"):
        given, wait = target["given"], target["wait"]
        what = given if isinstance(given, str) else several(given, len(given))
        reach = wait and f"From the slowest state it is first reached after {enclosure(wait, 4)} periods on average"
        yield f"The target, {what}, {_held(answer, target['mass'])}. {reach or 'From some states it is never reached'}."
    if found := answer.get("sufficient"):
        sought = f"which is {'' if found['reached'] else 'still not '}more than {number(found['mass'])}"
        yield f"At eps = {found['epsilon']}, the stable set {_held(answer, found['stable_mass'])}, {sought}."
