"""A question about basins, and its answer, in words."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal, localcontext
from fractions import Fraction

from verify.base.errors import brief
from verify.kernel.certificate import digest
from verify.kernel.dynamics.claims import BasinRow, Head, PathClaim, SharesClaim
from verify.kernel.dynamics.question import ProblemJson
from verify.views.values import number

MAX_ROWS_WIDTH = 600


def dynamic(answer: Head | ProblemJson) -> str:
    given = "".join(f" with {name} = {number(value)}" for name, value in answer["parameters"].items())
    return f"the {answer['dynamic']} dynamic{given}"


def point(actions: Sequence[str], shares: Sequence[str]) -> str:
    """ "action 2", "Stag", or "1/3 Hawk + 2/3 Dove"."""
    names = [f"action {name}" if name.isdigit() else name for name in actions]
    used = [(name, share) for name, share in zip(names, shares, strict=True) if share != "0"]
    if len(used) == 1:
        return used[0][0]
    return " + ".join(f"{f'({brief(share)})' if ' ' in share else number(share)} {name}" for name, share in used)


def percent(share: str, up: bool = False) -> str:
    """A bound as a percentage, rounded outwards."""
    value = Fraction(share) * 100
    with localcontext(prec=6, rounding=ROUND_CEILING if up else ROUND_FLOOR):
        return f"{Decimal(value.numerator) / value.denominator:g}%"


def size(basin: BasinRow) -> str:
    if basin["share"] is not None and basin["share"] == basin["low"] and len(basin["share"]) <= 40:
        return basin["share"]
    try:
        return f"{percent(basin['low'])} to {percent(basin['high'], up=True)}"
    except ValueError:  # a formula
        return brief(basin["share"], 200)


def restatement(problem: ProblemJson) -> str:
    """The digest tells any two problems apart, even those that are too long to print."""
    game, start = problem["game"], problem["start"]
    title = f" {game['title']!r}" if game["title"] else ""
    rows = "; ".join(map(", ".join, game["matrix"]))
    names = ", ".join(map(repr, game["actions"]))
    parts = [f"One population under {dynamic(problem)}, in the game{title} with the actions {names}"]
    if len(rows) <= MAX_ROWS_WIDTH:
        parts[0] += f" and the rows [{rows}]"
    if game["assume"]:
        parts.append(f"assuming {' and '.join(game['assume'])}")
    if start is not None:
        parts.append(f"from {', '.join(map(number, start))}")
    return f"{', '.join(parts)}. The problem's digest is {digest(problem)}."


def note(claim: PathClaim, why: str = "", digits: int | None = None, is_ambiguous: bool = False) -> str:
    """What there is to say of a path beside its limit. `why` it is not proved is a clause."""
    if claim["status"] == "undecided":
        return f"{'Solutions from this start are not unique' if is_ambiguous else 'The limit is not known'}: {why}."
    sentences = {
        f"The path was followed at {digits} digits, without an enclosure.": digits,
        f"It is not proved: {why}.": why,
        "The path cycles for ever, so it has no limit.": claim["limit"] is None,
        "The start is a rest point.": claim["limit"] == claim["start"],
        "The limit is not a Nash equilibrium.": claim["nash"] is False,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def destination(actions: Sequence[str], claim: PathClaim, remark: str | None) -> str:
    goes = f"The population goes to {point(actions, claim['limit'])}." if claim["limit"] else None
    return " ".join(filter(None, [goes, remark]))


def shares(actions: Sequence[str], claim: SharesClaim) -> str:
    listed = "; ".join(f"{point(actions, basin['limit'])} attracts {size(basin)}" for basin in claim["basins"])
    return f"Of all starts, {listed}." if listed else "No limit was found to attract a share of the starts."


def remainder(claim: SharesClaim, why: str = "") -> Iterator[str]:
    """The starts that are in none of the basins."""
    cycling = Fraction(claim["no_limit"])
    if cycling:
        starts = "sampled starts" if claim["samples"] else "starts"
        yield f"At least {percent(claim['no_limit'])} of the {starts} cycle for ever, and have no limit."
    if (rest := Fraction(claim["undecided"]) - cycling) and not any(basin["share"] for basin in claim["basins"]):
        yield f"Undecided: up to {percent(str(rest), up=True)} of the starts{f'; {why}' if why else ''}."


def outcome(actions: Sequence[str], claim: PathClaim | SharesClaim) -> str:
    """All that a proved claim says."""
    if "basins" in claim:
        return " ".join([shares(actions, claim), *remainder(claim)])
    return destination(actions, claim, note(claim))
