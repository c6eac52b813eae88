"""What `verify.stable` returns."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

from verify.api.calls import call
from verify.api.results import Certified, exact_value
from verify.games.game import Game
from verify.kernel.certificate import STABILITY
from verify.kernel.theory.problem import Problem


class Stability(Certified):
    """The keys of `verify stable --json` as attributes, and `game` (or `chain`), `potentials` and `certificate`."""

    view = "stability.answer"

    def __init__(
        self, answer: dict[str, Any], problem: Problem, witness: Callable[[], dict[str, Any]], work: Any
    ) -> None:
        """`work` is what pictures are drawn from: the cases of the symbols, or else a `methods.Solved`."""
        super().__init__(answer, problem.source)
        vars(self)["game" if isinstance(problem.source, Game) else "chain"] = problem.source
        self._problem, self._witness, self._work = problem, witness, work

    def __getattr__(self, name: str) -> Any:
        if name in ("classes", "stable", "potentials", "gap") and "regions" in self._answer:
            raise AttributeError(f"with free symbols, {name} depends on their values: see `regions` and `outcomes`")
        return super().__getattr__(name)

    @cached_property
    def potentials(self) -> dict[str, Any]:
        """By class name; None for a class that lies in no closed class."""
        rows = self._answer.get("classes") or self.classes
        return {row["name"]: row["potential"] and exact_value(row["potential"]) for row in rows}

    def _certify(self) -> dict[str, Any]:
        problem, claim = self._problem.to_json(), self.to_json()
        return {"format": dict(STABILITY), "problem": problem, "claim": claim, "witness": self._witness()}

    def plot(self, path: str | os.PathLike[str], picture: str | None = None) -> None:
        """Draw "phase", "welfare", "tree" or "mass" to a .pdf, .svg or .png file."""
        from verify.views.plots.stability import draw

        with call(self._files):
            draw(self._problem, self._answer, self._work, path, picture)
