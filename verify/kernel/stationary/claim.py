"""The solver under its former name, until its callers have moved."""

from verify.base.progress import quiet
from verify.kernel.stationary.distribution import Answer
from verify.search.stationary.answer import Stationary
from verify.search.stationary.enclosures import bounds, enclose


class Distribution(Stationary):
    def add_to(self, answer: Answer, limit: bool, epsilon: str | None) -> None:  # type: ignore[override]
        super().add_to(answer, limit, epsilon, None, quiet)

    def add_sufficient(self, answer: Answer, mass: str, epsilon: str, *_: object) -> None:
        answer["sufficient"] = enclose(self.process, self.ranking, epsilon).shares.sufficient(mass, epsilon, bounds)
