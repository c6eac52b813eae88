"""What `verify.stable` returns."""

import os
from collections.abc import Callable
from copy import deepcopy
from fractions import Fraction
from functools import cached_property
from typing import Any

from verify.checker.format import STABILITY
from verify.exact.rationals import read_fraction
from verify.files import write_json
from verify.games.game import Game
from verify.results import Result


class Stability(Result):
    """The keys of `verify stable --json` as attributes, and `game`, `potentials` and `certificate`."""

    view = "stability.answer"

    def __init__(self, answer: dict[str, Any], game: Game, witness: Callable[[], dict[str, Any]]) -> None:
        super().__init__(answer, game)
        self.game = game
        self._witness = witness

    @cached_property
    def potentials(self) -> dict[str, Fraction | None]:
        """By class name; None for a class that lies in no closed class."""
        return {row["name"]: row["potential"] and read_fraction(row["potential"]) for row in self._answer["classes"]}

    @cached_property
    def certificate(self) -> dict[str, Any]:
        claim = self.to_json()
        problem = {"game": self.game.to_json(), "rule": claim["rule"], "parameters": deepcopy(claim["parameters"])}
        problem["game"].pop("assume", None)
        return {"format": dict(STABILITY), "problem": problem, "claim": claim, "witness": self._witness()}

    def save_certificate(self, path: str | os.PathLike[str]) -> None:
        write_json(path, self.certificate)
