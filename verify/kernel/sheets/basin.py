"""A table of `verify basin`."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from verify.exact.settings import Settings
from verify.games.normal_form import NormalForm
from verify.kernel.dynamics.catalogue import find_dynamic
from verify.kernel.dynamics.problem import pose
from verify.kernel.sheets.command import Command, Json
from verify.kernel.sheets.entries import Column, Entry
from verify.kernel.sheets.limits import actions_of, basins, by_place, by_support, limit_entry

if TYPE_CHECKING:
    from verify.games.transitions import Transitions

# The two bounds on an irrational share of cycles are closer than this, though nothing is left undecided.
_ROUNDING = Fraction(1, 10**12)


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
        match column:
            case ("limit", ""):
                return limit_entry(answer, problem)
            case ("sinks" | "other_rest_points", ""):
                from verify.kernel.sheets.rest import rest_entry

                return rest_entry(column, answer)
        from verify.kernel.sheets.shares import share_entry

        return share_entry(column, answer, problem)

    def named_columns(self, answer: Json, problem: Json) -> list[Column]:
        namings = {"share": by_place, "basin": by_support}
        return [Column(key, name(basin, answer, problem)) for basin in basins(answer) for key, name in namings.items()]

    def populations(self, given: Json) -> int:
        return len(actions_of(given)) if "game" in given else cast(int, given["populations"])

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
