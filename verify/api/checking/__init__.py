"""For each format: migrate an old version, run the checker, and put what it confirmed in words."""

from typing import NotRequired, TypedDict


class Words(TypedDict):
    """What a valid verdict says."""

    problem: str
    claim: str
    trusted: list[str]
    claims: NotRequired[list[dict[str, object]]]  # of `prove`
    cells: NotRequired[int]  # of a table
    unproved: NotRequired[list[dict[str, object]]]
