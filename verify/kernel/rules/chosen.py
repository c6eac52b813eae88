"""The parameters of a rule whose user picks the way to choose and the timing."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from verify.base.errors import InputError, at
from verify.exact.values import as_text, symbols_named
from verify.games.normal_form import NormalForm
from verify.kernel.rules.parameters import Defaults, Parameters, read_parameters
from verify.kernel.rules.parts import Parts

if TYPE_CHECKING:
    from verify.exact.settings import Settings

CHOSEN: Defaults = {
    "choice": ("best-reply", "logit", "imitate"),
    "revision": ("sequential", "independent", "simultaneous"),
    "cost": "w",
}


def _symbols(cost: str) -> set[str]:
    return set() if cost == "w" else symbols_named(cost) - {"w"}


class Chosen(Parts):
    """Without `settings`, parameters are those of a certificate, and so name no file."""

    @classmethod
    @abstractmethod
    def read_meeting(cls, game: NormalForm, given: Parameters, settings: "Settings | None") -> dict[str, object]: ...

    @classmethod
    def read(cls, game: NormalForm, given: Parameters, settings: "Settings | None") -> dict[str, object]:
        others = cls.defaults(game).keys() - CHOSEN.keys()
        rest = {name: value for name, value in given.items() if name not in others}
        read = read_parameters(cls.name, cls.defaults(game), rest, settings)
        with at("cost"):
            text = as_text(read.pop("cost"))
            _symbols(cost := (settings.apply(text, but="w") if settings else text).strip())
            if read["choice"] != "logit" and cost != "w":
                raise InputError("only choice=logit has a cost")
        return read | cls.read_meeting(game, given, settings) | ({"cost": cost} if read["choice"] == "logit" else {})

    @classmethod
    def symbols(cls, game: NormalForm, parameters: Parameters) -> set[str]:
        return _symbols(str(parameters.get("cost", "w")))

    def __init__(self, game: NormalForm, parameters: Parameters) -> None:
        self.need_two_players(game)
        self.game, self.parameters = game, parameters
        self.assemble(str(parameters["choice"]), str(parameters["revision"]), str(parameters.get("cost", "w")))
        self.meeting = self.meet()  # which refuses a game that does not fit
