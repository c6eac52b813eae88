"""Checking a certificate of `verify basin` by replaying its witness. See docs/reference/basin-certificates.md."""

from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import Rejected, at, require
from verify.exact.values import are_equal, read_value
from verify.kernel.certificate import fields, listed, mapping, numbers, same, strings, typed
from verify.kernel.dynamics.claims import PathClaim, SharesClaim, path_claim
from verify.kernel.dynamics.limits import Shown, nested
from verify.kernel.dynamics.payoffs import entries
from verify.kernel.dynamics.plain import plain_end
from verify.kernel.dynamics.question import GameJson, Question, has_moves, sign_of_number

if TYPE_CHECKING:
    from verify.kernel.dynamics.rest_points import RestClaim

_GAMES = (["matrix"], ["payoffs"], ["group", "payoff"], ["fitness"])
_OPTIONAL = ("kind", "near", "support", "corners", "corners_near")  # a claim may say less, as older ones do
_SHARED = "question catalogue payoffs expressions model program crowd velocities soundness claims"
# For each kind of witness, the modules of `kernel.dynamics` that it rests on besides.
_MODULES = {
    "plain": "plain assumptions population equilibria uniqueness cycles separable sets continua shares",
    "moves": "plain population equilibria best_replies moves shortcuts uniqueness polygons",
    "rest-points": "rest_points linearised roots sets continua vanishing",
    "regions": "velocities certain fences plane polytopes tube trapping sets shares",
    "pieces": "equilibria best_replies moves shortcuts uniqueness polygons subdivision polytopes shares",
    "enclosure": "plain population equilibria fields series motion polynomials enclosure charts curves tube trapping"
    " sets continua",
}


class Checked(NamedTuple):
    problem: Question
    claim: "PathClaim | SharesClaim | RestClaim"
    trusted: list[str]


def _by_population(items: object, place: str) -> Shown[str]:
    own = listed(items, place)
    return [strings(part, place) for part in own] if own and isinstance(own[0], list) else strings(own, place)


def _read_game(item: object) -> GameJson:
    keys = next((own for own in _GAMES if own[0] in mapping(item, "problem.game")), _GAMES[0])
    actions, *body, title, assume = fields(item, "problem.game", "actions", *keys, title="", assume=[])
    shown = _by_population(actions, "problem.game.actions")
    for names in nested(shown):
        require(names and all(names) and len(set(names)) == len(names), "the actions need names, and all different")
    sizes = list(map(len, nested(shown)))
    rows = listed(body[-1], f"problem.game.{keys[-1]}", len(sizes) if "payoffs" in keys else sum(sizes))
    require(len(sizes) == 1 or keys[0] in ("payoffs", "fitness"), "a matrix or a group has one population")
    for row in rows:
        if "payoffs" in keys:
            entries(row, sizes)
        elif "matrix" in keys or ("group" in keys and isinstance(row, list)):
            strings(row, f"a row of the {keys[-1]}", sizes[0] if "matrix" in keys else None)
        else:
            typed(row, str, "a formula")
    if "group" in keys:
        typed(body[0], int, "problem.game.group")
    title, assume = typed(title, str, "the title"), strings(assume, "problem.game.assume")
    return cast(GameJson, {"title": title, "actions": shown, **dict(zip(keys, body, strict=True)), "assume": assume})


def read_question(problem: object) -> Question:
    game, dynamic, parameters, start = fields(
        problem, "problem", "game", dynamic="replicator", parameters={}, start=None
    )
    given = mapping(parameters, "problem.parameters")
    dynamic, *values = strings([dynamic, *given.values()], "the dynamic and the parameters")
    shares = None if start is None else _by_population(start, "problem.start")
    return Question(_read_game(game), dynamic, dict(zip(given, values, strict=True)), shares)


def _replayed(question: Question, kind: object, witness: object) -> "PathClaim | SharesClaim | RestClaim":
    """The claim that the witness proves."""
    if kind == "plain":
        from verify.checker.plain import plain_claim

        return plain_claim(question, witness)
    require(not question.symbols, "only a plain witness can have symbols")
    if kind == "rest-points" and question.start is None:
        from verify.kernel.dynamics.rest_points import MAX_WORK, Census

        given = fields(witness, "witness", "kind", "work", faces=MAX_WORK)[1:]
        work, faces = numbers(given, "witness.faces and witness.work", 0, MAX_WORK + 1)
        claim = Census(question, work).claim(lambda own: own.searched >= faces)
        require(claim["status"] == "proved", "the stability of a rest point is only numerical")
        return claim
    if question.start is None and kind == "regions":
        from verify.kernel.dynamics.certain import Survey

        return Survey(question).claim(listed(fields(witness, "witness", "kind", "regions")[1], "the regions"))
    start, is_linear = question.start, has_moves(question)
    if start is None and is_linear and kind == "pieces":
        from verify.checker.pieces import exact_shares

        return exact_shares(question, witness)
    if start is None or kind != ("moves" if is_linear else "enclosure"):
        raise Rejected("that kind of witness does not fit the problem")
    # A rest point is a steady state by convention, whatever other solutions leave it.
    require(not plain_end(question, start, sign_of_number, shared=False), "this start needs a plain witness")
    if is_linear:
        from verify.checker.moves import exact_limit

        return path_claim(question, exact_limit(question, start, witness), "proved", sign_of_number)
    from verify.checker.paths import enclosed_limit

    return path_claim(
        question, enclosed_limit(question.population(start, stand_in=True), witness), "proved", sign_of_number
    )


def _respelled(stated: object, expected: object, key: str = "") -> object:
    """The stated claim, with each number that has the expected value in the expected spelling."""
    match stated, expected:
        case dict(own), dict(due):
            unsaid = {name: due[name] for name in _OPTIONAL if name in due}
            return unsaid | {name: _respelled(value, due.get(name), name) for name, value in own.items()}
        case list(own), list(due) if len(own) == len(due):
            return [_respelled(*pair, key) for pair in zip(own, due, strict=True)]
        case str(own), str(due) if own != due and key not in ("dynamic", "status", "kind", "rate", "speeds"):
            with at(f"the claim's {key}"):
                return due if are_equal(read_value(own, any_length=True), read_value(due, any_length=True)) else own
    return stated


def check_basin(problem: object, claim: object, witness: object) -> Checked:
    """Raises Rejected, or InputError where a part cannot be read."""
    question, kind = read_question(problem), mapping(witness, "witness").get("kind")
    expected = _replayed(question, kind, witness)
    if "basins" in expected:
        stated = listed(mapping(claim, "claim").get("basins"), "claim.basins", len(expected["basins"]))
        for row, own in zip(expected["basins"], stated, strict=True):
            if mapping(own, "a basin").get("share") is None and row["low"] != row["high"]:
                row["share"] = None  # a long formula may be left out, as its bounds are there
    same(_respelled(claim, expected), expected, "claim")
    modules = ", ".join(f"{_SHARED} {_MODULES[str(kind)]}".split())
    trusted = [
        "the lemmas in docs/theory/basin-proofs.md and docs/theory/share-proofs.md",
        f"verify.kernel.dynamics ({modules})",
    ]
    return Checked(question, expected, [*trusted, "verify.exact, on python-flint's exact and ball arithmetic"])
