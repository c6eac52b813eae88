"""A list of rest points, in words."""

from verify.kernel.dynamics.limits import LimitJson
from verify.kernel.dynamics.rest_points import RestClaim, RestPoint
from verify.views import basin_words

MAX_CORNERS = 6


def place(actions: basin_words.Actions, own: RestPoint) -> str:
    if 0 < len(corners := own.get("corners", [])) <= MAX_CORNERS:
        return f"a set with the corners {'; '.join(basin_words.point(actions, corner) for corner in corners)}"
    end = LimitJson(kind=own["kind"], limit=own["point"], near=own["near"], support=own["support"])
    return basin_words.limit(actions, end)


def count(claim: RestClaim) -> str:
    sets = sum(own["kind"] == "set" for own in claim["rest_points"])
    points = len(claim["rest_points"]) - sets
    found = f"{points} rest point{'s' * (points != 1)}"
    found += f" and {sets} connected set{'s' * (sets != 1)} of them" if sets else ""
    if not claim["complete"]:
        return f"Found {found}. It is not proved that there are no others."
    return f"The dynamic has {found}, and no others."


def outcome(actions: basin_words.Actions, claim: RestClaim) -> str:
    rows = [
        f"{place(actions, own)} ({', '.join([own['stability'] or 'stability not known', *marks])})"
        for own in claim["rest_points"]
        for nash in ["Nash in part or whole" if own["kind"] == "set" else "Nash"]
        for marks in [[mark for mark, holds in ((nash, own["nash"]), ("evolutionarily stable", own["ess"])) if holds]]
    ]
    return f"{count(claim)} They are: {'; '.join(rows)}." if rows else count(claim)
