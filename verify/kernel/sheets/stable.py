"""A table of `verify stable`."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from verify.base.errors import Rejected, brief
from verify.exact.settings import Settings
from verify.games.normal_form import NormalForm
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.entries import Column, Entry, typed
from verify.kernel.sheets.values import between, exact, joined
from verify.kernel.theory.posing import pose, shared_out

if TYPE_CHECKING:
    from verify.games.transitions import Transitions
    from verify.kernel.rules.kind import Kind
    from verify.kernel.theory.answer import Answer, Bounds, ClassRow, Outcome, Sufficient

MAX_NAMES = 12
MAX_WIDTH = 200  # of the name of a state of a network
OF_POPULATIONS = ("kmr", "ring", "adaptive", "population", "network", "moran")


def classes(answer: Json, problem: Json, rule: object) -> "list[ClassRow]":
    """A population or a history that is all one profile is named for it, so that the name holds at every size."""
    rows = cast("list[ClassRow]", answer["classes"])
    if rule not in OF_POPULATIONS:
        return rows
    saved = cast(Mapping[str, list[list[str]]], problem["game"])
    game = NormalForm(cast(list[list[str]], [saved["actions"]]) if "group" in saved else saved["actions"], [])

    def name(profile: Sequence[int]) -> str:
        if "group" in saved:
            members = [game.actions[0][k - 1] for k in profile]
            return "all " + ",".join(members if len(set(members)) > 1 else members[:1])
        plain, quoted = (
            [own[k - 1] for own, k in zip(names, profile, strict=True)] for names in (game.actions, game.labels)
        )
        return "all " + ",".join(plain if len(set(plain)) == 1 else quoted)  # one action repeated needs no quotes

    return [{**row, "name": name(row["profile"])} if row["profile"] else row for row in rows]


def _selected(answer: Json, problem: Json, rule: object) -> str:
    names = [row["name"] for row in classes(answer, problem, rule) if row["stable"]]
    if not names:
        return "undecided"
    names = [brief(name, MAX_WIDTH) for name in names] if rule == "network" else names
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return "; ".join(names[:MAX_NAMES]) + more + ("" if answer["closed_classes"] == 1 else ", depending on the start")


def _in_regions(answer: Json, problem: Json) -> str:
    parts = []
    for outcome in cast("list[Outcome]", answer["outcomes"]):
        selected = _selected(cast(list[Json], answer["regions"])[outcome["regions"][0]], problem, answer["rule"])
        limits = f" (limit {'; '.join(outcome['limits'])})" if "limits" in outcome else ""
        where = ", or if ".join(" and ".join(own) for own in outcome["where"])
        parts.append(f"{selected}{limits} if {where}." if where else f"{selected}{limits} for all values.")
    return " ".join(parts)


def _by_class(answer: Json, problem: Json, key: str) -> Entry:
    """A value of each stable class, given once if they agree."""
    rows = [row for row in classes(answer, problem, answer["rule"]) if row["stable"]]
    if not rows or key not in rows[0]:
        return Entry()
    values = [cast(str | None, row.get(key)) for row in rows]
    if len(rows) == 1 or (key == "potential" and answer["closed_classes"] == 1):
        return exact(values[0])
    if len(rows) > MAX_NAMES:
        return Entry("many")
    return joined([(row["name"], exact(own) if own else Entry("none")) for row, own in zip(rows, values, strict=True)])


def _range(known: "Mapping[str, Bounds]", name: str) -> Entry:
    """The limit of a class of `moran`. Without a name, those that no other is seen to exceed."""
    if name or not known:
        return between(**known[name]) if name in known else Entry()
    least = max(Decimal(ends["low"]) for ends in known.values())
    first = [(own, between(**ends)) for own, ends in known.items() if Decimal(ends["high"]) >= least]
    return Entry("many") if len(first) > MAX_NAMES else joined(first)


class Stable(Command):
    name, axes, defaults = "stable", ("rule", "epsilon"), pose.__kwdefaults__ or {}

    def __init__(self, kinds: Mapping[str, "Kind"]) -> None:
        """`kinds` has each rule of the table by name. A chain has none."""
        self.kinds = kinds
        self._blank = NormalForm([["1"]], [[Fraction(0)]])  # a rule's parameters have the same names in every game

    def parameters(self, options: Json, processes: Sequence[str]) -> set[str]:
        own = [(name, key) for name, kind in self.kinds.items() for key in kind.defaults(self._blank)]
        return {key for _, key in own} | {f"{name}.{key}" for name, key in own if processes}

    def taken(self, options: Json, given: Json) -> dict[str, str]:
        return shared_out(self._blank, given, self.kinds, by_value=False)[str(options["rule"])]

    def problem(self, source: "NormalForm | Transitions", parameters: Json, settings: Settings, options: Json) -> Json:
        rule = self.kinds[str(options["rule"])] if "rule" in options else None
        return pose(source, parameters, settings, **{**options, "rule": rule}).to_json()  # type: ignore[arg-type]

    def entry(self, column: Column, answer: Json, problem: Json) -> Entry:
        has_regions, value = "regions" in answer, answer.get(column.key)
        match column:
            case ("stable", ""):
                return Entry(
                    _in_regions(answer, problem) if has_regions else _selected(answer, problem, answer["rule"])
                )
            case ("potential" | "rate" | "limit" | "radius" | "coradius" as key, ""):
                return Entry() if has_regions else _by_class(answer, problem, key)
            case ("potential" | "rate" as key, name):
                rows = [] if has_regions else classes(answer, problem, answer["rule"])
                return exact({row["name"]: row.get(key) for row in rows}.get(name))
            case ("limit_range", name):
                rows = [] if has_regions else classes(answer, problem, answer["rule"])
                return _range({row["name"]: row["limit_range"] for row in rows if "limit_range" in row}, name)
            case ("target_mass" | "target_wait" as key, ""):
                ends = cast("Mapping[str, Bounds | None]", answer.get("target", {})).get(key.removeprefix("target_"))
                return between(**ends) if ends else Entry("infinite" if "target" in answer else "")
            case ("gap" | "threshold" | "wait_order", ""):
                return exact(cast(str | None, value))
            case ("stable_mass" | "wait", ""):
                return between(**cast("Bounds", value)) if value else Entry()
            case ("sufficient", ""):
                if not (found := cast("Sufficient | None", value)):
                    return Entry()
                return typed(found["epsilon"]) if found["reached"] else Entry(f"not {found['epsilon']}")
        raise Rejected(f"a table of stable has no column {brief(' of '.join(filter(None, column)))}")

    def named_columns(self, answer: Json, problem: Json) -> list[Column]:
        rows = [] if "regions" in answer else classes(answer, problem, answer["rule"])
        ranges = [Column("limit_range", row["name"]) for row in rows if "limit_range" in row]
        return [Column("rate" if "rate" in row else "potential", row["name"]) for row in rows] + ranges

    def populations(self, given: Json) -> int:
        if given.get("rule") not in OF_POPULATIONS or given["rule"] == "adaptive":
            return 0
        return int(str(cast(Json, given["parameters"]).get("populations", 1)))

    def may_be_vacuous(self, answer: Json) -> bool:
        if "regions" not in answer:
            return False
        from verify.kernel.theory.outcomes import may_be_empty  # like the rest of the regions' code, only for them

        whole = cast("Answer", answer)
        return any(may_be_empty(whole, outcome) for outcome in whole["outcomes"])
