"""Checking what a claim says of the hypotheses of Theorem 1. The witness of a failure is tested, whichever it is."""

from itertools import product

from verify.base.errors import require
from verify.exact.rationals import Rational, divide
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, numbers, same, typed
from verify.kernel.rules.acceptance import payoffs_by_action
from verify.kernel.rules.hypotheses import NAMES, Hypotheses, Sample
from verify.kernel.rules.process import read_scaled


def _is_isolated(game: NormalForm, witness: object, place: str) -> bool:
    """Whether a proper group can change no outsider's payoff at the profile."""
    played, members = fields(witness, place, "profile", "players")
    profile = [action - 1 for action in numbers(played, place, 1, max(game.shape) + 1, game.players)]
    group = {player - 1 for player in numbers(members, place, 1, game.players + 1)}
    require(0 < len(group) < game.players and all(map(int.__lt__, profile, game.shape)), f"{place} is out of range")
    choices = (range(count) if player in group else [profile[player]] for player, count in enumerate(game.shape))
    here, reachable = game.position(profile), list(map(game.position, product(*choices)))
    return all(own[k] == own[here] for i, own in enumerate(game.scaled[0]) if i not in group for k in reachable)


def _in_domain(game: NormalForm, name: str, player: int, x: Rational) -> bool:
    own = payoffs_by_action(game, player) if game.is_rational else list(map(list, payoffs_by_action(game, player)))
    if name == "F":
        return any(x in payoffs for payoffs in own)
    gains = (u - x in other for payoffs in own for other in own if other is not payoffs for u in payoffs)
    return x == 0 or (x > 0 and any(gains))


def _sample(hypotheses: Hypotheses, name: str, witness: object, place: str) -> Sample:
    number, at, values = fields(witness, place, "player", "at", "values")
    game, player = hypotheses.game, numbers([number], place, 1, hypotheses.game.players + 1)[0] - 1
    points = [read_scaled(text, game.scaled[1]) for text in listed(at, place)]
    require(all(_in_domain(game, name, player, x) for x in points), f"{place} has a point outside the domain")
    own = hypotheses.sample(name, player, points)
    stated = points, list(map(read_scaled, listed(values, place)))
    require(stated == (own.points, [divide(y, own.denominator) for y in own.values]), f"{place} has wrong values")
    return own


def _breaks(hypotheses: Hypotheses, name: str, witness: object, place: str) -> bool:
    if name == "two-players":
        return hypotheses.game.players == 1 and numbers(fields(witness, place, "players")[0], place, 1, 2) == [1]
    if name == "interdependence":
        return _is_isolated(hypotheses.game, witness, place)
    parts = [witness]
    if name.endswith("linear"):
        player, at, values, line = fields(witness, place, "player", "at", "values", "line")
        parts = [*listed(line, place), {"player": player, "at": at, "values": values}]
    return bool(hypotheses.fault(name, [_sample(hypotheses, name[0], part, place) for part in parts]))


def check_hypotheses(hypotheses: Hypotheses, rows: object) -> dict[str, object]:
    """Whether each is stated to hold."""
    verdicts = {}
    for name, row in zip(NAMES, listed(rows, "claim.hypotheses", len(NAMES)), strict=True):
        _, verdicts[name], witness = fields(row, place := f"the hypothesis {name}", "name", "holds", "witness")
        if verdicts[name] is None:
            is_open = name[0] == "G" and not all(own.is_complete for own in hypotheses.samples("G"))
            require(is_open, f"{place} is left undecided, though its whole domain can be tested")
            witness = None
        elif typed(verdicts[name], bool, place):
            require(hypotheses.holds(name), f"{place} is not shown to hold")
            witness = None
        else:
            require(
                _breaks(hypotheses, name, witness, f"the witness of {place}"), f"its witness does not break {place}"
            )
        same(row, {"name": name, "holds": verdicts[name], "witness": witness}, place)
    return verdicts
