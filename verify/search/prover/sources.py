"""Where claims come from: the papers' ledger, and users' files."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import proofs
from verify.base.errors import InputError, at, brief
from verify.base.files import read_text
from verify.exact.relations import split_at_commas
from verify.exact.settings import Settings
from verify.exact.values import as_text, free_symbols, read_value, sign
from verify.games.arrays import rows_of
from verify.games.readers import load_game
from verify.games.readers.documents import read_toml
from verify.games.symmetric import matrix_of
from verify.kernel.dynamics.fields import DYNAMICS
from verify.kernel.logic.claims import CORRECTED, Claim
from verify.kernel.logic.ledger import claim_from

_OF_PATHS = r"d?[xyz]\d+(_\w+)?|pi(\d+|bar|max|min)"
_FORMULAS = ("show", "invariant", "along", "reaches", "assume", "during", "steps", "floors")


def is_file(source: object) -> bool:
    return isinstance(source, os.PathLike) or (
        isinstance(source, str) and (source.lower().endswith(".toml") or os.path.isfile(source))
    )


def _with_values(claim: Claim, settings: Settings) -> Claim:
    def put(text: str) -> str:
        return settings.apply(text, but=claim.for_large)

    changes: dict[str, Any] = {key: list(map(put, getattr(claim, key))) for key in _FORMULAS}
    changes |= {key: put(getattr(claim, key)) for key in ("scale", "cofactor", "rate")}
    for key in ("define", "integrals"):
        changes[key] = {name: put(text) for name, text in getattr(claim, key).items()}
    weight = DYNAMICS[claim.dynamic].weight if claim.dynamic in DYNAMICS else None
    if isinstance(weight, str) and weight in settings:
        changes["define"] = {weight: settings[weight]} | changes["define"]
    return replace(claim, **changes, matrix=[list(map(put, row)) for row in claim.matrix])


def own_claim(data: Any, folder: Path, settings: Settings, assume: Sequence[str], game: Any) -> Claim:
    """`game` replaces the claim's own, whose path starts from `folder`."""
    if not isinstance(data, Mapping):
        raise InputError("a claim is a table that starts with [[claim]]")
    data = dict(data)
    source, parameters = data.pop("game", None), data.pop("with", {})
    if isinstance(data.get("matrix"), list):
        source = {"matrix": data.pop("matrix")}
    claim = claim_from(data)
    weight = DYNAMICS[claim.dynamic].weight if claim.dynamic in DYNAMICS else None
    if not isinstance(parameters, Mapping) or parameters.keys() - {weight}:
        raise InputError('with sets the parameter of the dynamic, as in with = {p = "1/2"}')
    define = {name: as_text(value) for name, value in parameters.items()} | dict(claim.define)
    claim = replace(claim, assume=[*claim.assume, *assume], define=define)
    if source is not None:
        with at("game"):
            if isinstance(source, str) and not source.startswith("example:"):
                source = folder / source
            read = load_game(source if game is None else game)
            claim = replace(claim, matrix=matrix_of(read, "a claim"), assume=[*read.assume, *claim.assume])
    for name in settings:
        if name in (*claim.define, *claim.integrals) or (claim.matrix and re.fullmatch(_OF_PATHS, name)):
            raise InputError(f'--set {name}: this is no free symbol of the claim; try --assume "{name} == ..."')
    return _with_values(claim, settings)


def file_claims(path: Any, settings: Settings, assume: Sequence[str], game: Any) -> list[Claim]:
    with at(os.fspath(path)):
        document = read_toml(read_text(path))
        tables = document.get("claim")
        if not (isinstance(tables, list) and tables) or len(document) > 1:
            found = f"; it has {brief(', '.join(document))}" if document else ""
            raise InputError(f"a claims file holds tables that each start with [[claim]], and nothing else{found}")
        claims = []
        for place, data in enumerate(tables, 1):
            with at(f"claim {brief(data.get('id', place)) if isinstance(data, dict) else place}"):
                claims.append(own_claim(data, Path(path).parent, settings, assume, game))
        return claims


def matching(ids: Sequence[str], wanted: str) -> list[str]:
    """An id with its corrections, or else all the ids that start so."""
    if wanted in ids:
        return [name for name in ids if name.replace(CORRECTED, "") == wanted or name == wanted]
    if found := [name for name in ids if name.startswith(wanted)]:
        return found
    close = get_close_matches(wanted, ids, 1)
    hint = f"the nearest is {close[0]}" if close else f"ids start with {' or '.join(proofs.PAPERS)}"
    raise InputError(f"{brief(wanted)!r} is neither a .toml file nor an id in the ledger; {hint}")


def paper_claims(game: Any) -> list[Claim]:
    if game is None:
        return proofs.ledger()
    read = load_game(game)
    if read.assume:
        raise InputError("--game takes a matrix in N without assumptions")
    return proofs.ledger(matrix_of(read, "--game"))


def start_values(start: Any, claims: Sequence[Claim]) -> dict[str, str]:
    """A start as values for x1_0, x2_0, ..."""
    if start is None:
        return {}
    with at("--from"):
        texts = split_at_commas(start) if isinstance(start, str) else rows_of(start) or []
        shares = [read_value(as_text(text)) for text in texts]
        if len(shares) not in {len(claim.matrix) for claim in claims if claim.basin_of}:
            raise InputError("it needs a claim about a basin, such as golman/theorem-1, and a share for each action")
        if free_symbols(shares) or sign(sum(shares) - 1) or any(sign(share) <= 0 for share in shares):
            raise InputError("the shares must be positive numbers that sum to 1")
    return {f"x{k}_0": as_text(share) for k, share in enumerate(shares, 1)}
