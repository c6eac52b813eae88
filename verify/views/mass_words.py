"""Masses at one ε, in words."""

from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from typing import TYPE_CHECKING

from verify.views.values import number

if TYPE_CHECKING:
    from verify.kernel.theory.answer import Answer, Bounds


def enclosure(bounds: "Bounds", digits: int = 12, times: int = 1) -> str:
    """The digits that both bounds round to, of which there are at most so many."""
    for precision in range(digits, 0, -1):
        with localcontext(prec=precision, Emin=MIN_EMIN, Emax=MAX_EMAX):
            low, high = Decimal(bounds["low"]) * times, Decimal(bounds["high"]) * times
            if low == high:
                break
    return f"{low:f}" if -5 <= low.adjusted() < 9 else f"{low:e}"


def _held(answer: "Answer", mass: "Bounds") -> str:
    percent = enclosure(mass, 4, 100)
    share = "over 99.99" if Decimal(percent) == 100 and mass["low"] != "1" else percent
    where = " in the worst closed class" if answer["closed_classes"] > 1 else ""
    return f"the stable set holds {share}% of the time{where}"


def mass_sentences(answer: "Answer") -> Iterator[str]:
    if "epsilon" in answer:
        yield f"At eps = {answer['epsilon']}, {_held(answer, answer['stable_mass'])}."
    if found := answer.get("sufficient"):
        sought = f"which is {'' if found['reached'] else 'still not '}more than {number(found['mass'])}"
        yield f"At eps = {found['epsilon']}, {_held(answer, found['stable_mass'])}, {sought}."
