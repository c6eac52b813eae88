"""The witness of exact shares under best response: the moves of each piece of the simplex."""

from verify.kernel.certificate import fields, listed
from verify.kernel.dynamics.claims import SharesClaim
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.shares import shares_claim
from verify.kernel.dynamics.subdivision import Subdivision


def exact_shares(question: Question, witness: object) -> SharesClaim:
    division = Subdivision(question)
    for moves in listed(fields(witness, "witness", "kind", "pieces")[1], "witness.pieces"):
        division.next_piece()
        for move in listed(moves, "a piece's moves"):
            division.apply(move)
    return shares_claim(question, division.outcomes, division.is_complete)
