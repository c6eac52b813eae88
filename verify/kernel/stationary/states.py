"""`--states`: the limit and the mass of each state by itself."""

from collections.abc import Hashable, Mapping

from verify.kernel.rules.process import Process
from verify.kernel.stationary.classes import Answer


def state_rows(process: Process, limits: Mapping[Hashable, str], masses: Mapping[Hashable, Answer]) -> list[Answer]:
    """Either is empty unless it was asked for. The rows are in the order of the chain's starts, and then by name."""
    names = {state: process.name_of(state) for state in masses or limits}
    place = {state: k for k, state in enumerate(process.starts) if state in names}
    return [
        {"name": names[state]}
        | ({"limit": limits.get(state, "0")} if limits else {})
        | ({"mass": masses[state]} if masses else {})
        for state in sorted(names, key=lambda own: (own not in place, place.get(own), names[own]))
    ]
