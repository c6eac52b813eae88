"""A table of `verify basin`."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import cycle
from typing import TYPE_CHECKING, cast

from verify.base.errors import Rejected, brief
from verify.exact.settings import Settings
from verify.games.normal_form import NormalForm
from verify.kernel.dynamics.catalogue import find_dynamic
from verify.kernel.dynamics.claims import BasinRow
from verify.kernel.dynamics.limits import BOUNDARY, POINT, LimitJson, Shown, nested
from verify.kernel.dynamics.problem import pose
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.entries import MAX_FRACTION, NUMBER, Column, Entry, between, exact, joined

if TYPE_CHECKING:
    from verify.games.transitions import Transitions

# The two bounds on an irrational share of cycles are closer than this, though nothing is left undecided.
_ROUNDING = Fraction(1, 10**12)
_MIXING = ("logit", "replicator-mutator")  # every action is used at their limits


def _actions(problem: Json) -> list[list[str]]:
    return nested(cast(Mapping[str, Shown[str]], problem["game"])["actions"])


def _names(problem: Json) -> Iterator[list[str]]:
    """Without end, since the one population of a symmetric game may be several in another cell."""
    return cycle([f"action {k}" if k.isascii() and k.isdigit() else k for k in own] for own in _actions(problem))


def _together(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({'; '.join(parts)})"


def _mix(names: Sequence[str], shares: Sequence[str]) -> str:
    used = [(name, share) for name, share in zip(names, shares, strict=True) if share != "0"]
    if len(used) == 1:
        return used[0][0]
    return " + ".join(f"({share}) {name}" if " " in share else f"{share} {name}" for name, share in used)


def _roughly(end: LimitJson) -> list[list[float]]:
    return [[round(float(Fraction(own["low"])), 5) for own in mix] for mix in nested(end["near"] or [])]


def by_support(end: LimitJson, answer: Json, problem: Json) -> str:
    """A name that stays the same while a parameter moves the limit."""
    supports, most = nested(end.get("support") or []), "mostly " * (answer["dynamic"] in _MIXING and bool(end["near"]))
    if most:
        supports = [[k for k, share in enumerate(mix, 1) if share == max(mix)] for mix in _roughly(end)]
    elif "support" not in end:
        supports = [[k for k, share in enumerate(mix, 1) if share != "0"] for mix in nested(end["limit"] or [])]
    parts = [" + ".join(names[k - 1] for k in own) for names, own in zip(_names(problem), supports, strict=False)]
    return most + _together(parts) or "a large set"


def by_place(end: LimitJson, answer: Json, problem: Json) -> str:
    """A point by its shares, and anything else by its kind and its actions."""
    if end["limit"] is not None:
        return _together(list(map(_mix, _names(problem), nested(end["limit"]))))
    if end["near"] and (end["kind"] == POINT or "start" in end):
        rounded = [[f"{share:g}" for share in mix] for mix in _roughly(end)]
        return f"about {_together(list(map(_mix, _names(problem), rounded)))}"
    return f"a set on {by_support(end, answer, problem)}" if end["support"] else "a large set"


def basins(answer: Json) -> list[BasinRow]:
    return cast(list[BasinRow], answer.get("basins", []))


def _estimate(basin: BasinRow, answer: Json) -> Entry:
    """The share of the samples that went there: a decimal if that is exact."""
    if "count" not in basin:
        return Entry()
    share = Fraction(basin["count"], cast(int, answer["samples"]))
    text = f"{Decimal(share.numerator) / share.denominator:f}" if 10**8 % share.denominator == 0 else str(share)
    return Entry(text, NUMBER, text, text)


def _limit(answer: Json, problem: Json) -> Entry:
    if answer.get("limit") or answer.get("near"):
        return Entry(by_place(cast(LimitJson, answer), answer, problem))
    has_none = "start" in answer and answer["status"] != "undecided"
    return Entry(("none: it spirals out" if answer.get("kind") == BOUNDARY else "none: it cycles") * has_none)


def _share(basin: BasinRow, places: int | None) -> Entry:
    if places is None and (share := basin["share"]) and (len(share) <= MAX_FRACTION or share == basin["low"]):
        entry = exact(share)
        return entry if share == basin["low"] else entry._replace(low=basin["low"], high=basin["high"])
    return between(basin["low"], basin["high"], places)


def _of_basins(column: Column, answer: Json, problem: Json, places: int | None) -> Entry:
    """`of` names a "share" by place, an "estimate" either way, and the others by support. Without it, all."""
    found = []
    for basin in basins(answer):
        place, support = by_place(basin, answer, problem), by_support(basin, answer, problem)
        if column.of in ["", *{"share": [place], "estimate": [place, support]}.get(column.key, [support])]:
            others = {"estimate": _estimate(basin, answer), "place": Entry(place)}
            found.append((place, others.get(column.key, _share(basin, places))))
    if column.key == "place":
        return Entry("; ".join(place for place, _ in found))
    return found[0][1] if len(found) == 1 and column.of else joined([own for own in found if own[1].text])


def _weights(dynamic: object, options: Json) -> set[str]:
    names = [dynamic, options["compare"]] if "compare" in options else [dynamic]
    return {"speeds", *(key for name in names for key in find_dynamic(str(name)).defaults)}


class Basin(Command):
    name, axes, defaults = "basin", ("dynamic",), pose.__kwdefaults__ or {}
    wholes = ("populations",)

    def parameters(self, options: Json, processes: Sequence[str]) -> set[str]:
        dynamics = processes or [str(options.get("dynamic", self.defaults["dynamic"]))]
        return {weight for dynamic in dynamics for weight in _weights(dynamic, options)}

    def taken(self, options: Json, given: Json) -> dict[str, str]:
        return {key: key for key in given if key in _weights(options["dynamic"], options)}

    def problem(self, source: "NormalForm | Transitions", parameters: Json, settings: Settings, options: Json) -> Json:
        return pose(source, parameters, settings, **options).to_json()  # type: ignore[arg-type]

    def entry(self, column: Column, answer: Json, problem: Json) -> Entry:
        # A sampled range is about as wide as one over the root of the samples.
        places = len(str(answer["samples"])) // 2 + 2 if answer["status"] == "statistical" else None
        match column:
            case ("limit", ""):
                return _limit(answer, problem)
            case ("share" | "basin" | "estimate" | "place", _):
                return _of_basins(column, answer, problem, places)
            case ("sinks" | "other_rest_points", ""):
                from verify.kernel.sheets.rest import rest_entry

                return rest_entry(column, answer)
            case ("elsewhere", ""):
                if answer.get("undecided", "0") == "0":
                    return Entry()
                return between(str(answer["no_limit"]), str(answer["undecided"]), places)
            case ("overlap", dynamic) if dynamic:
                overlap = cast(Mapping[str, str], answer.get("overlap") or {})
                return (
                    between(overlap["low"], overlap["high"], places) if overlap.get("dynamic") == dynamic else Entry()
                )
        raise Rejected(f"a table of basin has no column {brief(' of '.join(filter(None, column)))}")

    def named_columns(self, answer: Json, problem: Json) -> list[Column]:
        namings = {"share": by_place, "basin": by_support}
        return [Column(key, name(basin, answer, problem)) for basin in basins(answer) for key, name in namings.items()]

    def populations(self, given: Json) -> int:
        return len(_actions(given)) if "game" in given else cast(int, given["populations"])

    def status(self, answer: Json) -> str:
        is_empty = answer["status"] == "proved" and answer.get("basins") == [] and answer["no_limit"] == "0"
        return "undecided" if is_empty else str(answer["status"])

    def is_partial(self, answer: Json) -> bool:
        if answer["status"] != "proved" or "start" in answer:
            return False
        if "rest_points" in answer:
            return not answer["complete"]
        texts = (str(answer[key]) for key in ("no_limit", "undecided"))
        cycling, left = (Fraction(text if "/" in text else Decimal(text)) for text in texts)
        return left - cycling > (_ROUNDING if cycling else 0)

    def may_lack_certificate(self, answer: Json, problem: Json) -> bool:
        has_start = problem.get("start") is not None
        unproved = (
            ("numerical", "undecided") if has_start else ("numerical" if "rest_points" in answer else "statistical",)
        )
        return (
            answer["status"] in unproved
            and ("start" in answer) == has_start
            and answer["dynamic"] == problem["dynamic"]
        )
