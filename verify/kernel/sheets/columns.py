"""The entries that an answer of `stable` or `basin` puts in a table."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from verify.kernel.sheets.entries import MAX_FRACTION, Entry, between, exact, joined, typed

Answer = Mapping[str, Any]
Actions = Sequence[Sequence[str]]
# With more classes or limits than this in a whole table, they do not get a column each.
MAX_COLUMNS, MAX_NAMES = 8, 12
POTENTIAL, SHARE = "Potential of", "Share of the starts that go to"
MASS = "Stable mass"
OF_POPULATIONS = ("kmr", "ring", "adaptive")


class Column(NamedTuple):
    name: str
    group: str = ""

    @property
    def title(self) -> str:
        return f"{self.group} {self.name}".lstrip() if self.group else self.name


Entries = dict[Column, Entry]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMES} more" * (len(names) > MAX_NAMES)
    return "; ".join(names[:MAX_NAMES]) + more


def _relabelled(answer: Answer, rule: str | None, actions: Actions) -> Answer:
    """A population or a history that is all one profile is named for it, so that the name holds at every size."""
    if rule not in OF_POPULATIONS:
        return answer

    def name(profile: Sequence[int]) -> str:
        return "all " + ",".join(own[k - 1] for own, k in zip(actions, profile, strict=True))

    rows = [{**row, "name": name(row["profile"])} if row["profile"] else row for row in answer["classes"]]
    return {**answer, "classes": rows}


def _selected(answer: Answer) -> str:
    names = [row["name"] for row in answer["classes"] if row["stable"]]
    return _listed(names) + (", depending on the start" if answer["closed_classes"] > 1 else "")


def _by_class(answer: Answer, key: str) -> Entry:
    """A value of each stable class, given once if they agree."""
    own = [(row["name"], row[key]) for row in answer["classes"] if row["stable"]]
    if len(own) == 1 or (key == "potential" and answer["closed_classes"] == 1):
        return exact(own[0][1])
    return (
        joined([(name, exact(value) if value else Entry("none")) for name, value in own])
        if len(own) <= MAX_NAMES
        else Entry("many")
    )


def _in_regions(answer: Answer, actions: Actions) -> Entry:
    parts = []
    for outcome in answer["outcomes"]:
        selected = _selected(_relabelled(answer["regions"][outcome["regions"][0]], answer["rule"], actions))
        limits = f" (limit {'; '.join(outcome['limits'])})" if "limits" in outcome else ""
        where = ", or if ".join(" and ".join(own) for own in outcome["where"])
        parts.append(f"{selected}{limits} if {where}." if where else f"{selected}{limits} for all values.")
    return Entry(" ".join(parts))


def _stable(answer: Answer, options: Answer, actions: Actions, each_class: bool) -> Entries:
    if "regions" in answer:
        return {Column("Stable"): _in_regions(answer, actions)}
    entries = {Column("Stable"): Entry(_selected(answer))}
    if each_class:
        entries |= {Column(row["name"], POTENTIAL): exact(row["potential"]) for row in answer["classes"]}
    else:
        entries[Column("Potential")] = _by_class(answer, "potential")
    entries[Column("Gap")] = exact(answer["gap"])
    if options["limit"]:
        entries[Column("Limit")] = _by_class(answer, "limit")
    if options["radius"]:
        entries |= {Column(key.title()): _by_class(answer, key) for key in ("radius", "coradius")}
        entries[Column("Order of the wait")] = exact(answer["wait_order"])
    if "epsilon" in answer:
        entries[Column(MASS)] = between(**answer["stable_mass"])
        entries[Column("Wait")] = between(**answer["wait"])
    if found := answer.get("sufficient"):
        enough = typed(found["epsilon"]) if found["reached"] else Entry(f"not {found['epsilon']}")
        entries[Column("An epsilon that is enough")] = enough
    return entries


def stable_entries(answers: Sequence[Answer], options: Answer, actions: Actions) -> list[Entries]:
    answers = [own if "regions" in own else _relabelled(own, own["rule"], actions) for own in answers]
    names = {row["name"] for answer in answers for row in answer.get("classes", ())}
    each_class = len(names) <= MAX_COLUMNS and len({answer["rule"] for answer in answers}) == 1
    return [_stable(answer, options, actions, each_class) for answer in answers]


def _point(shares: Sequence[str], actions: Sequence[str]) -> str:
    names = [f"action {name}" if name.isascii() and name.isdigit() else name for name in actions]
    used = [(name, share) for name, share in zip(names, shares, strict=True) if share != "0"]
    if len(used) == 1:
        return used[0][0]
    return " + ".join(f"({share}) {name}" if " " in share else f"{share} {name}" for name, share in used)


def _share(basin: Answer, places: int | None) -> Entry:
    if places is None and (share := basin["share"]) and (len(share) <= MAX_FRACTION or share == basin["low"]):
        entry = exact(share)
        return entry if share == basin["low"] else entry._replace(low=basin["low"], high=basin["high"])
    return between(basin["low"], basin["high"], places)


def _basin(answer: Answer, actions: Sequence[str], each_limit: bool) -> Entries:
    if "start" in answer:
        none = "none: it cycles" if answer["status"] == "proved" else ""
        return {Column("Limit"): Entry(_point(answer["limit"], actions) if answer["limit"] else none)}
    # A sampled range is about as wide as one over the root of the samples.
    places = len(str(answer["samples"])) // 2 + 2 if answer["status"] == "statistical" else None
    shares = [(_point(basin["limit"], actions), _share(basin, places)) for basin in answer["basins"]]
    entries = {Column(name, SHARE): own for name, own in shares} if each_limit else {Column("Shares"): joined(shares)}
    if answer["undecided"] != "0":
        entries[Column("Elsewhere")] = between(answer["no_limit"], answer["undecided"], places)
    if overlap := answer.get("overlap"):
        entries[Column(f"Same limit as {overlap['dynamic']}")] = between(overlap["low"], overlap["high"], places)
    return entries


def basin_entries(answers: Sequence[Answer], actions: Sequence[str]) -> list[Entries]:
    limits = {tuple(basin["limit"]) for answer in answers for basin in answer.get("basins", ())}
    each_limit = len(limits) <= MAX_COLUMNS and len({_point(own, actions) for own in limits}) == len(limits)
    return [_basin(answer, actions, each_limit) for answer in answers]
