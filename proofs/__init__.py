"""The papers' claims, which `verify prove` settles, and certificates for results about them."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.kernel.logic.claims import Claim
    from verify.search.conjectures.claims import Conjecture

# By the prefix of each paper's ids. Its module has claims(), and loads no search until a procedure runs.
TITLES = {
    "pradelski-young": "Pradelski and Young, Efficiency and Equilibrium in Trial and Error Learning",
    "golman": "Golman, Why Learning Doesn't Add Up",
}
_MODULES = {"pradelski-young": "proofs.pradelski_young.ledger", "golman": "proofs.golman.ledger"}
_STATED = _MODULES | {"golman": "proofs.golman.stated"}
HINTS = {"golman": Path(__file__).with_name("golman") / "hints" / "lemmas.json"}  # written by `proofs.hints`


def claims_of(paper: str) -> "list[Claim]":
    return list(import_module(_MODULES[paper]).claims())


def stated_in(paper: str) -> "list[Claim]":
    """The same claims, in no order and without notes, for `verify check`."""
    return list(import_module(_STATED[paper]).claims())


def ledger(matrix: Sequence[Sequence[str]] | None = None) -> "list[Claim]":
    """Every claim, in the papers' order. With a matrix, Golman's argument alone, applied to it."""
    if matrix is not None:
        return list(import_module(_MODULES["golman"]).argument(matrix))
    return [claim for paper in TITLES for claim in claims_of(paper)]


def certificates() -> dict[str, Path]:
    """The certificate files, by names such as "pradelski-young/example-2"."""
    paths = sorted(Path(__file__).parent.glob("*/*.json"))
    return {f"{path.parent.name.replace('_', '-')}/{path.stem}": path for path in paths}


def conjectures() -> "dict[str, Conjecture]":
    """The ledger's claims about games, by id, for `verify falsify`."""
    from proofs.pradelski_young.predicates import CONJECTURES

    return CONJECTURES
