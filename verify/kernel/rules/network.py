"""Players at the nodes of a graph, with any way to choose and any timing."""

from typing import TYPE_CHECKING

from verify.base.errors import at
from verify.games.graph import parse_graph
from verify.games.normal_form import NormalForm
from verify.games.symmetric import need_one_population
from verify.kernel.certificate import typed
from verify.kernel.rules.chosen import CHOSEN, Chosen
from verify.kernel.rules.meetings.neighbours import Neighbours
from verify.kernel.rules.parameters import Defaults, Parameters

if TYPE_CHECKING:
    from verify.exact.settings import Settings

_USUAL_GRAPH = "ring:6"


class Network(Chosen):
    name, title = "network", "Learning on a network"

    @classmethod
    def defaults(cls, game: NormalForm) -> Defaults:
        return {"graph": _USUAL_GRAPH, **CHOSEN}

    @classmethod
    def read_meeting(cls, game: NormalForm, given: Parameters, settings: "Settings | None") -> dict[str, object]:
        graph = _USUAL_GRAPH if given.get("graph") is None else given["graph"]
        if settings is None:
            return {"graph": typed(graph, str, "the graph")}
        from verify.games.graph_text import graph_text

        with at("graph"):
            return {"graph": graph_text(graph, settings)}

    def meet(self) -> Neighbours:
        need_one_population(self.game, self.name)
        return Neighbours(self.game, parse_graph(str(self.parameters["graph"])))
