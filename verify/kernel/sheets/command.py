"""What a table needs to know of the command that answers its cells."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from verify.exact.settings import Settings
from verify.games.normal_form import NormalForm
from verify.kernel.sheets.entries import Column, Entry

if TYPE_CHECKING:
    from verify.games.transitions import Transitions

Json = Mapping[str, object]


class Command(ABC):
    name: ClassVar[str]
    # The options that `--vary` takes. The first names the process: the rule or the dynamic.
    axes: ClassVar[tuple[str, ...]]
    # The options that shape a cell's problem, with their defaults. The others only say how it is answered.
    defaults: ClassVar[Json]
    wholes: ClassVar[tuple[str, ...]] = ()  # those of them that are whole numbers, and not texts

    @abstractmethod
    def parameters(self, options: Json, processes: Sequence[str]) -> set[str]:
        """The names that `--with` takes. `processes` are those that vary, if any do."""

    @abstractmethod
    def taken(self, options: Json, given: Json) -> dict[str, str]:
        """Where the process varies: from the parameters of this cell's process to the keys that set them."""

    @abstractmethod
    def problem(self, source: "NormalForm | Transitions", parameters: Json, settings: Settings, options: Json) -> Json:
        """The `problem` of a cell's certificate."""

    @abstractmethod
    def entry(self, column: Column, answer: Json, problem: Json) -> Entry:
        """Blank where the answer has nothing for this column. Of the problem, only the actions' names are used."""

    @abstractmethod
    def named_columns(self, answer: Json, problem: Json) -> list[Column]:
        """One for each class or limit of the answer."""

    @abstractmethod
    def populations(self, given: Json) -> int:
        """In a cell's problem, or in its answer. There are none where single players learn."""

    def status(self, answer: Json) -> str:
        """Either "proved" or the standing of an answer that is not."""
        return "proved"

    def is_partial(self, answer: Json) -> bool:
        """Whether a proved answer leaves a part of the question undecided."""
        return False

    def may_be_vacuous(self, answer: Json) -> bool:
        """Whether it has an outcome whose conditions no values of the symbols may meet."""
        return False

    def may_lack_certificate(self, answer: Json, problem: Json) -> bool:
        """Whether this is an answer to that problem which does not pass for proved."""
        return False
