"""Best-response basins, by cutting the simplex into pieces whose paths all make the same moves."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from verify.base.errors import Rejected
from verify.base.progress import tell
from verify.exact.balls import Undecided
from verify.exact.quantities import to_float
from verify.kernel.dynamics.polytopes import split
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.subdivision import Subdivision
from verify.search.basins.budget import Budget, GaveUp, Spent, move_work, volume_work
from verify.search.basins.moves import Guide, Move

MAX_MOVES = 300
# Once this little of the simplex is left open, pieces that have made so many moves are left.
ENOUGH, MANY_MOVES = 1e-13, 24


def _work_on(division: Subdivision, guide: Guide, history: Sequence[Move], budget: Budget) -> tuple[list[Move], int]:
    """The moves made on the next piece, and how many parts it was cut into."""
    made: list[Move] = []
    while division.is_open and len(history) + len(made) < MAX_MOVES:
        budget.spend(move_work(division.piece.corners))
        for move in guide.propose(division.piece.corners, [*history, *made]):
            if move.name == "split":
                if not move.can_be_stored:
                    continue
                # A cut for a shortcut is of use only if its first part, where the shortcut applies, is not empty.
                parts = split(division.piece, move.rows)
                if sum(map(bool, parts)) < 2 or (move.rows[0] is guide.zero and not parts[0]):
                    continue
                return [*made, move], division.enqueue(parts)
            with suppress(Rejected):
                division.apply(move.to_json())
                made.append(move)
                break
        else:
            break
    return made, 0


def _settled(division: Subdivision, known: int, budget: Budget) -> float:
    """The share of the newest outcomes. One that cannot be rounded is of no use to an answer, so its piece is open."""
    work = budget.work
    try:
        return sum(to_float(share) for _, share in division.outcomes[known:])
    except (GaveUp, Undecided):
        del division.outcomes[known:]
        division.is_open = True
        raise
    finally:
        budget.work = work  # the rounding must fit into what is left, but the price of the volume covers it


def subdivide(question: Question, budget: Budget, enough: float = ENOUGH) -> tuple[Subdivision, dict[str, object], str]:
    """The finished subdivision, its witness, and why part of the simplex is left open, if it is."""
    division = Subdivision(question)
    guide, nodes, reason = Guide(division.flow, budget), [], "the subdivision was stopped, and may never end"
    histories: list[Sequence[Move]] = [[]]
    covered = 0.0
    for history in histories:  # which grows
        tell(f"Cutting the simplex: {covered:.2%} settled")
        division.next_piece()
        settled, measured = len(division.outcomes), division.simplices
        is_left = 1 - covered < enough and len(history) > MANY_MOVES
        try:
            with budget.watching(question.reader.field):
                made, parts = ([], 0) if is_left else _work_on(division, guide, history, budget)
                covered += _settled(division, settled, budget)
        except Spent as error:
            reason = f"{error}, or --samples"
            break
        except GaveUp as error:
            made, parts, reason = [], 0, str(error)
            if question.law.imitates and any(a == b for a, b in combinations(question.matrix, 2)):
                reason = "copies of an action keep their proportions, so their limits vary with the start"
        nodes.append([move.to_json() for move in made])
        histories += [[*history, *(move for move in made if move.name != "split")]] * parts
        budget.work -= volume_work(question.size, division.simplices - measured)
    return division, {"kind": "pieces", "pieces": nodes}, reason
