"""What `verify.basin` returns."""

from typing import Any

from verify.api.results import Certified
from verify.games.game import Game
from verify.kernel.certificate import BASIN


class Basins(Certified):
    """The keys of `verify basin --json` as attributes, and `game` and `certificate`."""

    view = "basins.answer"

    def __init__(
        self, answer: dict[str, Any], game: Game, problem: dict[str, Any], witness: dict[str, Any] | None, why: str = ""
    ) -> None:
        """`why` is the reason for an undecided share. It is shown to people, and is no part of the claim."""
        super().__init__(answer, game, why)
        self.game = game
        self.problem, self._witness = problem, witness

    def _certify(self) -> dict[str, Any] | None:
        if self._witness is None:
            return None
        return {"format": dict(BASIN), "problem": self.problem, "claim": self.to_json(), "witness": self._witness}
