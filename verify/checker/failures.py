"""Testing the witness of a hypothesis on F or G that is said to fail."""

from verify.base.errors import require
from verify.exact.rationals import Rational, divide
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, numbers
from verify.kernel.rules.acceptance import payoffs_by_action
from verify.kernel.rules.acceptance_hypotheses import AcceptanceHypotheses, Sample
from verify.kernel.rules.process import read_scaled


def _in_domain(game: NormalForm, name: str, player: int, x: Rational) -> bool:
    own = list(map(set, payoffs_by_action(game, player))) if game.is_rational else payoffs_by_action(game, player)
    if name == "F":
        return any(x in payoffs for payoffs in own)
    gains = (u - x in other for payoffs in own for other in own if other is not payoffs for u in payoffs)
    return x == 0 or (x > 0 and any(gains))


def _sample(hypotheses: AcceptanceHypotheses, name: str, witness: object, place: str) -> Sample:
    number, at, values = fields(witness, place, "player", "at", "values")
    game, player = hypotheses.game, numbers([number], place, 1, hypotheses.game.players + 1)[0] - 1
    points = [read_scaled(text, game.scaled[1]) for text in listed(at, place)]
    require(all(_in_domain(game, name, player, x) for x in points), f"{place} has a point outside the domain")
    own = hypotheses.sample(name, player, points)
    stated = points, list(map(read_scaled, listed(values, place)))
    require(stated == (own.points, [divide(y, own.denominator) for y in own.values]), f"{place} has wrong values")
    return own


def breaks(hypotheses: AcceptanceHypotheses, name: str, witness: object, place: str) -> bool:
    parts = [witness]
    if name.endswith("linear"):
        player, at, values, line = fields(witness, place, "player", "at", "values", "line")
        parts = [*listed(line, place), {"player": player, "at": at, "values": values}]
    return bool(hypotheses.fault(name, [_sample(hypotheses, name[0], part, place) for part in parts]))
