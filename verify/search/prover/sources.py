"""Where claims come from: the papers' ledger, and users' files."""

import os
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, at, brief
from verify.base.files import Place, read_text, spare
from verify.base.remarks import Remark
from verify.base.toml import read_toml
from verify.exact.expressions import split_at_commas
from verify.exact.settings import Settings, read_settings
from verify.exact.values import as_text, free_symbols, read_value, sign
from verify.games.arrays import by_name, rows_of
from verify.games.matrix import matrix_of
from verify.kernel.logic.claims import CORRECTED, SHARED_BOUNDS, Claim
from verify.kernel.logic.flows import weight_of
from verify.kernel.logic.ledger import REMARKS, Ledger, claim_from, claim_to_json
from verify.kernel.logic.statements import PATHS
from verify.kernel.logic.terms import read_term, whole_number

if TYPE_CHECKING:
    from verify.games.game import Game

_OF_PATHS = r"d?[xyz]\d+(_\w+)?|br\d+|pi(\d+|(bar|max|min)\d*)"
_FORMULAS = ("show", "invariant", "along", "reaches", "assume", "during", "steps", "floors")
# The papers' claims, or with a matrix their argument for it.
PaperClaims = Callable[[Sequence[Sequence[str]] | None], list[Claim]]


@dataclass
class Games:
    """How the claims' games are read."""

    replacement: object = None  # for each claim's own
    is_unrounded: bool = False  # whether to take decimals for the fractions that they round
    has_rounded: bool = False  # whether any game so far has such decimals

    def read(self, source: object, settings: Settings, weight: str, assume: Sequence[str] = ()) -> "Game":
        """Values are put into the claim later, unless the game cannot be read without them, as with a group's size."""
        from verify.games.denoising import as_meant
        from verify.games.readers import load_game  # a claim without a game needs no reader

        if isinstance(source, Path) and os.path.exists(source):
            spare(source)  # also where --game stands in for it
        source = source if self.replacement is None else self.replacement
        try:
            game = load_game(source)
        except InputError:
            needed = read_settings({name: text for name, text in settings.items() if name != weight})
            needed.context = tuple(assume)
            game = load_game(source, set=needed)
            settings.used |= needed.used
        self.has_rounded |= (meant := as_meant(game)) is not None
        return meant or game if self.is_unrounded else game


def _with_values(claim: Claim, settings: Settings) -> Claim:
    def put(text: str) -> str:
        return settings.apply(text, but=claim.for_large)

    changes: dict[str, object] = {key: list(map(put, getattr(claim, key))) for key in _FORMULAS}
    changes |= {key: put(getattr(claim, key)) for key in ("scale", "cofactor", "rate", "speeds", "protocol")}
    weight = {name: settings[name] for name in [weight_of(claim.dynamic, claim.matrix)] if name in settings}
    changes["define"] = weight | {name: put(text) for name, text in claim.define.items()}
    changes |= {key: {name: put(text) for name, text in getattr(claim, key).items()} for key in ("integrals", "field")}
    changes["matrix"] = [list(map(put, row)) for row in claim.matrix]
    return claim_from(claim_to_json(claim) | changes | {key: getattr(claim, key) for key in REMARKS})


def _is_a_constant(name: str, claim: Claim) -> bool:
    """Of the game or its dynamic."""
    weight = claim.define.get(weight_of(claim.dynamic), "")
    texts = [*(text for row in claim.matrix for text in row), claim.scale, claim.speeds, claim.protocol, weight]
    return any(re.search(rf"\b{name}\b", text) for text in texts)


def own_claim(data: object, folder: Path, settings: Settings, assume: Sequence[str], games: Games) -> Claim:
    """The path of its game starts from `folder`."""
    if not isinstance(data, Mapping):
        raise InputError("a claim is a table that starts with [[claim]]")
    data = dict(data)
    if (keys := [key for key in ("game", "matrix", "fitness") if key in data])[1:]:
        raise InputError(f"a claim has one game, but this has {' and '.join(keys)}")
    source, parameters = data.pop("game", None), data.pop("with", {})
    for key in ("matrix", "fitness"):
        source = {key: data.pop(key)} if isinstance(data.get(key), list) else source
    count, claim = data.pop("populations", None), claim_from(data)
    if not isinstance(parameters, Mapping) or parameters.keys() - {weight_of(claim.dynamic), "speeds", "rate"}:
        raise InputError('with sets the parameters of the dynamic, as in with = {p = "1/2"}')
    texts = {name: ",".join(map(as_text, rows_of(value) or [value])) for name, value in parameters.items()}
    for name, key in (("speeds", "speeds"), ("rate", "protocol")):
        if name in texts and getattr(claim, key) not in ("", texts[name]):
            raise InputError(f"{key} and with.{name} differ; leave one out")
    claim = replace(claim, speeds=texts.pop("speeds", claim.speeds), protocol=texts.pop("rate", claim.protocol))
    if twice := [name for name, text in texts.items() if claim.define.get(name, text) != text]:
        raise InputError(f"{min(twice)} is under both with and define; leave one out")
    claim = replace(claim, assume=[*claim.assume, *assume], define=texts | dict(claim.define))
    for found in (SHARED_BOUNDS.search(text) for key in _FORMULAS for text in getattr(claim, key)):
        if found:
            message = f"{brief(found.string)} bounds each symbol on one side only, since the comma means `and`"
            warnings.warn(message, Remark, stacklevel=2)
    if source is not None:
        from verify.search.prover.games import game_keys

        with at("game"):
            if isinstance(source, str) and not source.startswith("example:"):
                source = folder / source
            read = games.read(source, settings, weight_of(claim.dynamic), claim.assume)
            claim = replace(claim, assume=[*read.assume, *claim.assume], **game_keys(read, count))  # type: ignore[arg-type]
    elif count is not None:
        raise InputError("populations needs a game")
    is_path = any(getattr(claim, kind) for kind in PATHS)
    for name in settings:
        if name in claim.integers and whole_number(read_term(settings[name])) is None:
            raise InputError(f"--set {name}: the claim is about whole values of {name}")
        moving = [own for state in claim.field for own in (state, f"d{state}", f"{state}_{claim.since}", "t")]
        moving += ["x_i", "x_j", "pi_i", "pi_j"] if claim.protocol else []
        if name == "t" and claim.matrix and is_path and not _is_a_constant(name, claim):
            moving.append(name)
        if name in (*claim.define, *claim.integrals, *moving) or (claim.matrix and re.fullmatch(_OF_PATHS, name)):
            raise InputError(f'--set {name}: this is no free symbol of the claim; try --assume "{name} == ..."')
    return _with_values(claim, settings)


def file_claims(path: Place, settings: Settings, assume: Sequence[str], games: Games) -> list[Claim]:
    with at(os.fspath(path)):
        document = cast(dict[str, object], read_toml(read_text(path)))
        tables = document.get("claim")
        if not (isinstance(tables, list) and tables) or len(document) > 1:
            found = f"; it has {brief(', '.join(document))}" if document else ""
            raise InputError(f"a claims file holds tables that each start with [[claim]], and nothing else{found}")
        claims = []
        for place, data in enumerate(tables, 1):
            with at(f"claim {brief(data.get('id', place)) if isinstance(data, dict) else place}"):
                claims.append(own_claim(data, Path(path).parent, settings, assume, games))
        return claims


def matching(ids: Sequence[str], wanted: str) -> list[str]:
    """An id with its corrections, or else all the ids that start so."""
    if wanted in ids:
        return [name for name in ids if name.replace(CORRECTED, "") == wanted or name == wanted]
    if found := [name for name in ids if name.startswith(wanted)]:
        return found
    from difflib import get_close_matches

    close, papers = get_close_matches(wanted, ids, 1), dict.fromkeys(name.partition("/")[0] for name in ids)
    hint = f"the nearest is {close[0]}" if close else f"ids start with {' or '.join(papers)}"
    raise InputError(f"{brief(wanted)!r} is neither a .toml file nor an id in the ledger; {hint}")


def _paper_claims(games: Games, papers: PaperClaims) -> list[Claim]:
    if games.replacement is None:
        return papers(None)
    read = games.read(None, Settings(), "")
    if read.assume:
        raise InputError("--game takes a matrix in N without assumptions")
    return papers(matrix_of(read, "--game"))


def start_values(start: object, claims: Sequence[Claim]) -> dict[str, str]:
    """A start as values for x1_0, x2_0, ..."""
    if start is None:
        return {}
    with at("--from"):
        texts = split_at_commas(start) if isinstance(start, str) else by_name(start, None)
        shares = [read_value(as_text(text)) for text in texts]
        if len(shares) not in {len(claim.matrix) for claim in claims if claim.basin_of}:
            raise InputError("it needs a claim about a basin, such as golman/theorem-1, and a share for each action")
        if free_symbols(shares) or sign(sum(shares, Fraction(-1))) or any(sign(share) <= 0 for share in shares):
            raise InputError("the shares must be positive numbers that sum to 1")
    return {f"x{k}_0": as_text(share) for k, share in enumerate(shares, 1)}


def _names_a_file(text: str) -> bool:
    return text.lower().endswith(".toml") or os.path.isfile(text)


def _claims(
    wanted: Sequence[object], settings: Settings, assume: list[str], games: Games, ledger: PaperClaims
) -> tuple[list[Claim], set[str], set[str]]:
    """The papers' claims that are wanted or used, then the user's own. With the ids wanted of each."""
    own: list[Claim] = []
    prefixes = [] if wanted else [""]
    for source in wanted:
        if isinstance(source, os.PathLike) or (isinstance(source, str) and _names_a_file(source)):
            own += file_claims(source, settings, assume, games)
        elif isinstance(source, str):
            prefixes.append(source)
        else:
            data = {"id": f"claim-{len(own) + 1}", **source} if isinstance(source, Mapping) else source
            with at(f"claim {len(own) + 1}"):
                own.append(own_claim(data, Path(), settings, assume, games))
    if assume and not own:
        raise InputError("--assume adds to the claims of a file; those of the papers keep their own assumptions")
    needed = {name for claim in own for name in (*claim.uses, *claim.given)} - {claim.id for claim in own}
    papers = _paper_claims(games, ledger) if prefixes or needed else []
    shown = {name for prefix in prefixes for name in matching([claim.id for claim in papers], prefix)}
    needed |= shown
    for claim in reversed(papers):
        if claim.id in needed:
            needed |= {*claim.uses, *claim.given}
    claims = [claim for claim in papers if claim.id in needed] + own
    if games.replacement is not None and not any(claim.matrix for claim in claims):
        raise InputError("--game changes nothing here, since none of these claims is about a game")
    return claims, shown, {claim.id for claim in own}


def gather(
    wanted: Sequence[object], settings: Settings, assume: list[str], games: Games, start: object, papers: PaperClaims
) -> tuple[Ledger, list[str], set[str]]:
    """The ledger to settle, the ids to show, and those of the user's own claims."""
    claims, chosen, own = _claims(wanted, settings, assume, games, papers)
    values = dict(settings) | start_values(start, claims)
    if values:  # the numbers belong to the parts of a theorem
        chosen |= {name for claim in claims if claim.apart and claim.id in chosen for name in claim.uses}
    ledger = Ledger(claims, values)
    limits = [statement for statement in ledger.statements.values() if statement.is_limit]
    settings.used |= {name for statement in limits for name in statement.symbols if name != statement.claim.for_large}
    settings.used |= {statement.claim.for_large for statement in limits if statement.claim.floors}
    settings.refuse_unused()
    return ledger, [claim.id for claim in claims if claim.id in chosen or claim.id in own], own
