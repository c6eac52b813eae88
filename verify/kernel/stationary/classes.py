"""What masses and their limits both need of a chain and of its answer."""

from collections.abc import Hashable
from typing import cast

from verify.base.errors import InputError
from verify.kernel.rules.process import Process
from verify.kernel.theory.ranking import Ranking

Answer = dict[str, object]


def rows_of(answer: Answer) -> list[Answer]:
    return cast(list[Answer], answer["classes"])


def members(process: Process, ranking: Ranking, number: int) -> list[Hashable]:
    """The states of a recurrent class, with its root first."""
    return [own.root] if (own := ranking.classes[number]).size == 1 else process.members(own.root)


def need_coefficients(process: Process, what: str) -> None:
    if process.only_orders:
        raise InputError(f"only resistances are given, and {what} need probabilities")
