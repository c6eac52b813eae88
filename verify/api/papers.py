"""The one door to the package `proofs`, which uses `verify` and is handed to it as data."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from pathlib import Path

    from verify.kernel.logic.claims import Claim
    from verify.search.conjectures.claims import Conjecture


class Papers(Protocol):
    TITLES: Mapping[str, str]  # by the prefix of each paper's ids
    HINTS: "Mapping[str, Path]"

    def ledger(self, matrix: Sequence[Sequence[str]] | None = None) -> "list[Claim]": ...

    def stated_in(self, paper: str) -> "list[Claim]": ...

    def conjectures(self) -> "dict[str, Conjecture]": ...


def papers() -> Papers:
    return cast(Papers, import_module("proofs"))
