"""A question about basins, and its answer, in words."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from verify.base.errors import brief
from verify.exact.rationals import to_digits
from verify.kernel.certificate import digest
from verify.kernel.dynamics.claims import BasinRow, Head, PathClaim, SharesClaim
from verify.kernel.dynamics.limits import LimitJson, Shown, flat, nested
from verify.kernel.dynamics.question import ProblemJson
from verify.views.values import number

MAX_ROWS_WIDTH, MAX_NAMED = 600, 8
Actions = Shown[str]
_KINDS = {"point": "a point", "set": "a set of rest points", "cycle": "a cycle", "boundary": "the boundary"}


def dynamic(answer: Head | ProblemJson) -> str:
    pairs = answer["parameters"].items()
    given = " and ".join(f"{name} = {own if name in ('rate', 'speeds') else number(own)}" for name, own in pairs)
    return f"the {answer['dynamic']} dynamic{given and f' with {given}'}"


def _mix(actions: Sequence[str], shares: Sequence[str]) -> str:
    """ "action 2", "Stag", or "1/3 Hawk + 2/3 Dove"."""
    names = [f"action {name}" if name.isdigit() else name for name in actions]
    used = [(name, share) for name, share in zip(names, shares, strict=True) if share != "0"]
    if len(used) == 1:
        return used[0][0]
    return " + ".join(f"{f'({brief(share)})' if ' ' in share else number(share)} {name}" for name, share in used)


def _joined(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({'; '.join(repr(own) if ';' in own else own for own in parts)})"


def point(actions: Actions, shares: Shown[str]) -> str:
    """With several populations, "(Stag; Hare)"."""
    return _joined(list(map(_mix, nested(actions), nested(shares))))


def _some(names: Sequence[str]) -> str:
    left = len(names) - MAX_NAMED // 2
    return ", ".join(names) if len(names) <= MAX_NAMED else f"{', '.join(names[:-left])} and {left} more"


def limit(actions: Actions, end: LimitJson) -> str:
    """A point, exact or rounded, or a set or a cycle by the actions that it uses."""
    if end.get("limit") is not None:
        return point(actions, end["limit"] or [])
    if near := end.get("near"):
        middles = [[(Fraction(own["low"]) + Fraction(own["high"])) / 2 for own in mix] for mix in nested(near)]
        if max(Fraction(own["high"]) - Fraction(own["low"]) for own in flat(near)) < Fraction(1, 10**5):
            rounded = [[f"{float(share):.6f}".rstrip("0").rstrip(".") for share in mix] for mix in middles]
            return f"about {point(actions, rounded)}"
    pairs = zip(nested(actions), nested(end["support"] or []), strict=False)
    used = _joined([_some([names[k - 1] for k in own]) for names, own in pairs])
    return f"{_KINDS[end['kind'] or 'point']}{f' on the actions {used}' if used else ''}"


def start(shares: Shown[str]) -> str:
    return "; ".join(", ".join(map(number, mix)) for mix in nested(shares))


def setting(answer: Head) -> str:
    count = answer["populations"]
    return f"{'one population' if count == 1 else f'{count} populations'} under {dynamic(answer)}"


def percent(share: str, up: bool = False) -> str:
    """A bound as a percentage, rounded outwards."""
    value = Fraction(share) * 100
    context = to_digits(6, ROUND_CEILING if up else ROUND_FLOOR)
    return f"{context.divide(*value.as_integer_ratio()):g}%"


def size(basin: BasinRow) -> str:
    if basin["share"] is not None and basin["share"] == basin["low"] and len(basin["share"]) <= 40:
        return basin["share"]
    try:
        return f"{percent(basin['low'])} to {percent(basin['high'], up=True)}"
    except ValueError:  # a formula
        return brief(basin["share"], 200)


def restatement(problem: ProblemJson) -> str:
    """The digest tells any two problems apart, even those that are too long to print."""
    game, shares = problem["game"], problem["start"]
    title = f" {game['title']!r}" if game["title"] else ""
    rows = f"the rows [{'; '.join(map(', '.join, game['matrix']))}]" if "matrix" in game else ""
    rows = rows or f"the payoffs {game.get('payoffs') or game.get('payoff') or game.get('fitness')}".replace("'", "")
    names = [", ".join(map(repr, own)) for own in nested(game["actions"])]
    crowd = "One population" if len(names) == 1 else f"{len(names)} populations"
    kind = f"game{title}" + (f" in groups of {game['group']}," if "group" in game else "")
    parts = [f"{crowd} under {dynamic(problem)}, in the {kind} with the actions {'; '.join(names)}"]
    if len(rows) <= MAX_ROWS_WIDTH:
        parts[0] += f" and {rows}"
    if game["assume"]:
        parts.append(f"assuming {' and '.join(game['assume'])}")
    if shares is not None:
        parts.append(f"from {start(shares)}")
    return f"{', '.join(parts)}. The problem's digest is {digest(problem)}."


def _corners(claim: PathClaim) -> str:
    rounded = [
        [[f"{float(Fraction(own['low'])):.6f}" for own in mix] for mix in nested(corner)]
        for corner in claim.get("corners_near", [])
    ]
    exact = [f"({start(corner)})" for corner in claim.get("corners", [])]
    near = ", ".join(f"({'; '.join(map(', '.join, corner))})" for corner in rounded)
    return ", ".join(exact) or (near and f"{near}, to six places")


def note(claim: PathClaim, why: str = "", digits: int | None = None, is_ambiguous: bool = False) -> str:
    """What there is to say of a path beside its limit. `why` it is not proved is a clause."""
    if claim["status"] == "undecided":
        return f"{'Solutions from this start are not unique' if is_ambiguous else 'The limit is not known'}: {why}."
    sentences = {
        "The path cycles for ever, so it has no limit.": claim["kind"] == "cycle",
        f"A round takes about {claim.get('period')} units of time.": claim.get("period"),
        "The path has no limit.": claim["kind"] is None,
        f"It tends to the polygon with the corners {_corners(claim)}.": _corners(claim),
        "The path spirals out to the boundary, so it has no limit.": claim["kind"] == "boundary",
        f"The path was followed at {digits} digits, without an enclosure.": digits,
        f"It is not proved: {why}.": why,
        "The limit is one point of a continuum of rest points.": claim["kind"] == "set",
        "The start is a rest point.": claim["limit"] == claim["start"],
        "The limit is not a Nash equilibrium.": claim["nash"] is False,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def destination(actions: Actions, claim: PathClaim, remark: str | None) -> str:
    subject = "population goes" if claim["populations"] == 1 else "populations go"
    goes = f"The {subject} to {limit(actions, claim)}." if claim["kind"] in ("point", "set") else None
    return " ".join(filter(None, [goes, remark]))


def _endless(claim: SharesClaim) -> str:
    """Floats show some rounds of a path, and cannot show that it goes on for ever."""
    is_all, part = claim["no_limit"] == "1", f"At least {percent(claim['no_limit'])} of the"
    if claim["samples"]:
        return f"{'All' if is_all else part} sampled starts were seen to cycle, with no sign of a limit."
    return f"{'Almost all' if is_all else part} starts cycle for ever, and have no limit."


def shares(actions: Actions, claim: SharesClaim) -> str:
    if not claim["basins"] and claim["no_limit"] != "0":
        return _endless(claim)
    whole = {"1": "all", "0": "none"}
    listed = "; ".join(f"{limit(actions, own)} attracts {whole.get(size(own), size(own))}" for own in claim["basins"])
    if len(claim["basins"]) == 1 and size(claim["basins"][0]) == "1":
        return f"Almost every start goes to {limit(actions, claim['basins'][0])}."
    return f"Of all starts, {listed}." if listed else "No limit was found to attract a share of the starts."


def remainder(claim: SharesClaim, why: str = "", actions: Actions | None = None) -> Iterator[str]:
    """The starts that are in none of the basins."""
    cycling = Fraction(claim["no_limit"])
    if cycling and claim["basins"]:  # else `shares` has said it
        yield _endless(claim)
    for own in claim.get("cycles", []):
        if actions and own["kind"]:
            way = "go round" if own["kind"] == "cycle" else "spiral out to"
            yield f"{own['count']:,} of them {way} {limit(actions, own)}."
    if (rest := Fraction(claim["undecided"]) - cycling) and not any(basin["share"] for basin in claim["basins"]):
        most = percent(str(max(rest, Fraction(1, 10**8))), up=True)  # a smaller one would need an exponent
        yield f"Undecided: up to {most} of the starts{f'; {why}' if why else ''}."


def outcome(actions: Actions, claim: PathClaim | SharesClaim) -> str:
    """All that a proved claim says."""
    if "basins" in claim:
        return " ".join([shares(actions, claim), *remainder(claim)])
    return destination(actions, claim, note(claim))
