"""The witness that no path need be followed: signs under the assumptions, and values that meet these."""

from collections.abc import Iterable, Sequence

from flint import fmpq

from verify.base.errors import Rejected, require
from verify.exact.balls import to_fmpq
from verify.exact.witnessed import read_fraction
from verify.kernel.certificate import fields, listed, mapping
from verify.kernel.dynamics.assumptions import Signs, is_example
from verify.kernel.dynamics.claims import PathClaim, SharesClaim, path_claim
from verify.kernel.dynamics.plain import plain_end, plain_shares
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.shares import shares_claim


class _StatedSigns(Signs):
    def __init__(self, question: Question, combinations: Iterable[object]) -> None:
        super().__init__(question)
        self.combinations = [
            [to_fmpq(read_fraction(text)) for text in listed(own, "a combination", len(self.known))]
            for own in combinations
        ]

    def candidates(self, target: object, strictly: bool) -> Iterable[Sequence[fmpq]]:
        return self.combinations


def plain_claim(question: Question, witness: object) -> PathClaim | SharesClaim:
    _, example, combinations = fields(witness, "witness", "kind", example={}, combinations=[])
    values = {name: str(read_fraction(text)) for name, text in mapping(example, "witness.example").items()}
    require(is_example(question, values), "the example does not meet the assumptions with every payoff defined")
    signs = _StatedSigns(question, listed(combinations, "witness.combinations"))
    if question.start is None:
        if (outcomes := plain_shares(question, signs)) is None:
            raise Rejected("the shares do not follow from the game alone")
        return shares_claim(question, outcomes, bool(outcomes))
    if end := plain_end(question, question.start, signs):
        return path_claim(question, end, "proved", signs)
    raise Rejected("the limit does not follow from the start alone")
