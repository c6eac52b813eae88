"""Checking a certificate of `verify basin`: replay the witness, and compare claims."""

from collections.abc import Iterable, Sequence
from typing import Any

from flint import arb, fmpq

from verify.base.errors import Rejected, require
from verify.exact.balls import precision
from verify.exact.linear import Vector
from verify.exact.rationals import read_fraction
from verify.exact.reals import Field, ball
from verify.kernel.certificate import fields, listed, numbers, same, strings
from verify.kernel.dynamics import two_actions
from verify.kernel.dynamics.assumptions import Signs, are_met
from verify.kernel.dynamics.best_replies import End, apply_move
from verify.kernel.dynamics.claims import best_reply_setting, path_claim, plain_limit, population_of, shares_claim
from verify.kernel.dynamics.enclosure import Enclosure
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.subdivision import Subdivision
from verify.kernel.dynamics.traps import trap_at
from verify.views import basin_words as wording

MAX_ORDER, MAX_BITS = 200, 10_000


def _read_question(problem: Any) -> tuple[Question, str, list[str]]:
    game, dynamic, parameters, start = fields(problem, "problem", "game", "dynamic", "parameters", "start")
    title, actions, matrix, assume = fields(game, "problem.game", "title", "actions", "matrix", "assume")
    size = len(strings(actions, "problem.game.actions"))
    rows = [strings(row, "a row of the matrix", size) for row in listed(matrix, "problem.game.matrix", size)]
    require(size and isinstance(parameters, dict), "the problem needs actions, and an object of parameters")
    strings([title, dynamic, *parameters.values()], "the title, the dynamic and the parameters")
    start = None if start is None else strings(start, "problem.start")
    return Question(rows, dynamic, parameters, start, strings(assume, "problem.game.assume")), title, actions


class _StatedSigns(Signs):
    def __init__(self, question: Question, combinations: Any = ()) -> None:
        super().__init__(question)
        self.combinations = [
            [fmpq(*read_fraction(text).as_integer_ratio()) for text in listed(own, "a combination", len(self.known))]
            for own in combinations
        ]

    def candidates(self, target: Any, strictly: bool) -> Iterable[Sequence[fmpq]]:
        return self.combinations


def _plain(question: Question, witness: Any) -> dict[str, Any]:
    _, example, combinations = fields(witness, "witness", "kind", "example", "combinations")
    require(isinstance(example, dict), "witness.example must be an object")
    for text in example.values():
        read_fraction(text)
    require(are_met(question.assume, example), "the example does not meet the assumptions")
    signs = _StatedSigns(question, listed(combinations, "witness.combinations"))
    if question.start is None:
        require(question.size <= 2, "shares need a subdivision where there are more than two actions")
        outcomes = two_actions.shares(question.matrix, signs)
        return shares_claim(question, outcomes, bool(outcomes))
    for limit in plain_limit(question, signs):
        return path_claim(question, limit, "proved", signs)
    raise Rejected("the limit does not follow from the start alone")


def _moves(question: Question, witness: Any) -> Vector | None:
    flow, start, lifted = best_reply_setting(question)
    result: Any = [flow.point(start)]
    for move in listed(fields(witness, "witness", "kind", "moves")[1], "witness.moves"):
        require(not isinstance(result, End), "the witness goes on after the path's end")
        result = apply_move(flow, result, move, question.field)
    require(isinstance(result, End), "the moves do not reach an end")
    return None if result.limit is None else lifted(result.limit)


def _pieces(question: Question, witness: Any) -> dict[str, Any]:
    division = Subdivision(question)
    for moves in listed(fields(witness, "witness", "kind", "pieces")[1], "witness.pieces"):
        division.next_piece()
        for move in listed(moves, "a piece's moves"):
            division.apply(move)
    return shares_claim(question, division.outcomes, division.is_complete)


def _enclosure(question: Question, witness: Any) -> Vector:
    _, order, bits, steps, support = fields(witness, "witness", "kind", "order", "bits", "steps", "trap")
    numbers([order], "witness.order", 2, MAX_ORDER + 1)
    numbers([bits], "witness.bits", 53, MAX_BITS + 1)
    population = population_of(question)
    support = numbers(support, "witness.trap", 0, population.size)
    trap = trap_at(population, support) if support and support == sorted(set(support)) else None
    if trap is None:
        raise Rejected("no region that holds paths is known round that rest point")
    with precision(bits):
        path, plain = Enclosure(population, order), Field([])
        for number, step in enumerate(listed(steps, "witness.steps")):
            try:
                match step:
                    case ["begin" | "flow" as name, str(h)]:
                        getattr(path, name)(arb(plain.read(h)))
                    case ["rise" | "sink" | "drop" as name, str(h), action]:
                        getattr(path, name)(arb(plain.read(h)), *numbers([action], "its action", 0, path.system.rows))
                    case _:
                        raise Rejected("it is not one of the format's steps")
            except Rejected as error:
                raise Rejected(f"step {number}: {error}") from None
        require(trap.test(ball)(path.state), "the path does not end in the region round the limit")
    return population.lifted(trap.limit)


def check_basin(problem: Any, stated: Any, witness: Any) -> dict[str, Any]:
    """Raises Rejected, or returns the problem, the claim and what was trusted, in words."""
    question, title, actions = _read_question(problem)
    kind = witness.get("kind") if isinstance(witness, dict) else None
    has_start, is_linear = question.start is not None, question.weight == 0
    require(kind == "plain" or not (question.symbols or question.assume), "only a plain witness can have symbols")
    trusted = ["python-flint's exact and ball arithmetic"]
    if kind == "plain":
        expected = _plain(question, witness)
    elif kind == "pieces" and is_linear and not has_start:
        expected = _pieces(question, witness)
    elif kind in ("moves", "enclosure") and has_start and is_linear == (kind == "moves"):
        # A rest point is a steady state by convention, whatever other solutions leave it.
        require(not plain_limit(question, _StatedSigns(question)), "this start needs a plain witness")
        limit = (_moves if kind == "moves" else _enclosure)(question, witness)
        expected = path_claim(question, limit, "proved", _StatedSigns(question))
    else:
        raise Rejected("that kind of witness does not fit the problem")
    trusted.append(f"the {'plain cases' if kind == 'plain' else 'lemmas'} in docs/basin-proofs.md")
    same(stated, expected, "claim")
    return {
        "problem": wording.question(title, problem["game"]["matrix"], question.assume, expected),
        "claim": wording.outcome(actions, expected),
        "trusted": trusted,
    }
