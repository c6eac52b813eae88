"""A queue of pieces of the simplex. Each is moved on as one, and then cut up, settled or left open."""

from collections import deque
from collections.abc import Sequence

from verify.base.errors import require
from verify.kernel.dynamics.best_replies import End, Flow
from verify.kernel.dynamics.moves import apply_move, read_rows
from verify.kernel.dynamics.polytopes import Piece, simplices, split, volume, whole
from verify.kernel.dynamics.question import Question
from verify.kernel.dynamics.shares import Outcome


class Subdivision:
    def __init__(self, question: Question) -> None:
        model = question.model
        self.reader, self.flow = question.reader, Flow(model.matrix, keep_starts=True, sizes=model.sizes)
        self.piece = whole(model.sizes, [self.flow.point(model.vertex(actions)) for actions in model.vertices()])
        self.queue = deque([self.piece])
        self.outcomes: list[Outcome] = []
        self.is_open = self._left_open = False
        self.simplices = 0  # that have been measured

    @property
    def is_complete(self) -> bool:
        return not (self.queue or self.is_open or self._left_open)

    def next_piece(self) -> None:
        require(self.queue, "the witness has more pieces than its cuts make")
        self._left_open |= self.is_open
        self.piece, self.is_open = self.queue.popleft(), True

    def enqueue(self, parts: Sequence[Piece | None]) -> int:
        self.queue += filter(None, parts)
        self.is_open = False
        return sum(map(bool, parts))

    def apply(self, move: object) -> None:
        require(self.is_open, "the witness goes on with a piece that is done")
        if isinstance(move, list) and len(move) == 2 and move[0] == "split":
            self.enqueue(split(self.piece, read_rows(self.reader, move[1], self.piece.size)))
        elif isinstance(result := apply_move(self.flow, self.piece.corners, move, self.reader), End):
            triangulation = simplices(self.piece)
            self.outcomes.append((result.reached(), volume(self.piece, triangulation)))
            self.is_open, self.simplices = False, self.simplices + len(triangulation)
        else:
            self.piece = self.piece._replace(corners=result)
