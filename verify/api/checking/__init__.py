"""For each format: migrate an old version, run the checker, and put what it confirmed in words."""

from typing import TYPE_CHECKING, NotRequired, TypedDict

if TYPE_CHECKING:
    from verify.api.records import Record


class Words(TypedDict):
    """What a valid verdict says."""

    problem: str
    claim: str
    trusted: list[str]
    claims: NotRequired[list["Record"]]  # of `prove`
    cells: NotRequired[int]  # of a table
    unproved: NotRequired[list["Record"]]
