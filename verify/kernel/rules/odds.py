"""Logit choice: an action's odds fall like ε to the power of what it gives up."""

from collections.abc import Iterator, Sequence

from verify.exact.rationals import Rational, divide
from verify.kernel.rules.choice import Choice, Gaps
from verify.kernel.rules.meetings.meeting import Code, Meeting


class Odds(Choice):
    """An action's gap is the best score less its own."""

    makes_mistakes = False

    def cost(self, gap: Rational, unit: int) -> Rational:
        return divide(gap, unit)

    def gaps(self, meeting: Meeting, digits: Sequence[Code]) -> Iterator[Gaps]:
        for scores in meeting.scores(digits):
            best = self.greatest(scores)
            yield tuple([best - score for score in scores])
