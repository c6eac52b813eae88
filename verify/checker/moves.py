"""The witnesses of exact paths under best response: the moves of one path, or of each piece of the simplex."""

from verify.base.errors import Rejected, require
from verify.exact.linear import Vector
from verify.kernel.certificate import fields, listed
from verify.kernel.dynamics.best_replies import End, apply_move, best_reply_setting
from verify.kernel.dynamics.claims import SharesClaim, shares_claim
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.subdivision import Subdivision


def exact_limit(question: Question, start: Vector, witness: object) -> Limit:
    flow, weights, lifted = best_reply_setting(question, start)
    points, moves = [flow.point(weights)], listed(fields(witness, "witness", "kind", "moves")[1], "witness.moves")
    for count, move in enumerate(moves, 1):
        if isinstance(result := apply_move(flow, points, move, question.reader), End):
            require(count == len(moves), "the witness goes on after the path's end")
            return result.reached(lifted)
        points = result
    raise Rejected("the moves do not reach an end")


def exact_shares(question: Question, witness: object) -> SharesClaim:
    division = Subdivision(question)
    for moves in listed(fields(witness, "witness", "kind", "pieces")[1], "witness.pieces"):
        division.next_piece()
        for move in listed(moves, "a piece's moves"):
            division.apply(move)
    return shares_claim(question, division.outcomes, division.is_complete)
