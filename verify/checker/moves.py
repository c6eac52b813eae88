"""The witness of an exact path under best response: its moves."""

from verify.base.errors import Rejected, require
from verify.exact.linear import Vector
from verify.kernel.certificate import fields, listed
from verify.kernel.dynamics.best_replies import End, best_reply_setting
from verify.kernel.dynamics.limits import Limit
from verify.kernel.dynamics.moves import apply_move
from verify.kernel.dynamics.question import Question


def exact_limit(question: Question, start: Vector, witness: object) -> Limit:
    flow, weights, lifted = best_reply_setting(question, start)
    points, moves = [flow.point(weights)], listed(fields(witness, "witness", "kind", "moves")[1], "witness.moves")
    for count, move in enumerate(moves, 1):
        if isinstance(result := apply_move(flow, points, move, question.reader), End):
            require(count == len(moves), "the witness goes on after the path's end")
            return result.reached(lifted)
        points = result
    raise Rejected("the moves do not reach an end")
