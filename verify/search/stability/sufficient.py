"""The search for a sufficient ε under its former name, until its caller has moved."""

from verify.base.progress import Progress
from verify.search.stationary import sufficient
from verify.search.stationary.answer import Stationary


def sufficient_epsilon(solver: Stationary, mass: str, progress: Progress) -> tuple[str, object]:
    return sufficient.sufficient_epsilon(solver.process, solver.ranking, mass, progress)
