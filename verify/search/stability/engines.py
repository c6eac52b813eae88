"""A process as a graph with resistances. There is one engine for each `form` in which a process gives its steps."""

from abc import ABC, abstractmethod
from array import array
from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import compress, product
from math import isqrt
from operator import ne
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import LimitError
from verify.base.progress import Progress
from verify.exact.rationals import Rational, over_common_denominator
from verify.kernel.rules.adaptive import Adaptive
from verify.kernel.rules.agents import AgentRule, State
from verify.kernel.rules.explicit import Explicit
from verify.kernel.rules.meetings.groups import Groups
from verify.kernel.rules.process import Process
from verify.kernel.theory.answer import Period
from verify.search.graphs.backend import Backend
from verify.search.graphs.graph import Graph, Ints
from verify.search.stability.chain import build_chain
from verify.search.stability.group_sums import check_sums
from verify.search.stability.size import Size
from verify.search.stability.tables import Tabulation

if TYPE_CHECKING:
    from verify.kernel.rules.parts import Parts

# Most steps of a game's chain are only listed, but every transition of a given chain may pass through the heaps.
STEPS_OF_A_TRANSITION = 4


class Built(NamedTuple):
    graph: Graph
    terms: list[Rational]  # numerators over `denominator`
    denominator: int
    state: Callable[[int], Hashable]  # of a vertex
    listing: Callable[[], dict[str, object]] = dict  # the keys of a witness that say what each vertex is
    layers: int = 1  # vertices for each state. The states' own come first


class Engine(ABC):
    def __init__(self, rule: Process) -> None:
        self.rule = rule

    @abstractmethod
    def steps(self) -> int:
        """An estimate of the work. It refuses a chain that is too large."""

    @abstractmethod
    def build(self, backend: Backend, progress: Progress) -> Built: ...

    def rank(self, root: int, name: str, profile: list[int] | None) -> tuple[object, ...]:
        """By which the answer orders the class round this vertex."""
        return (root,)

    def period(self, before: Hashable, after: Hashable) -> Period:
        """What happens on a cheapest step between two states."""
        return {"state": self.rule.name_of(after)}


class _Explicit(Engine):
    def steps(self) -> int:
        return STEPS_OF_A_TRANSITION * len(cast(Explicit, self.rule).chain.chances)

    def build(self, backend: Backend, progress: Progress) -> Built:
        chain, leading = cast(Explicit, self.rule).chain, cast(Explicit, self.rule).terms
        # A label is the number of a probability, from 1, or 0 for no resistance. One that is 0 gets -1, and no edge.
        labels = [-1 if term is None else k if term[0] else 0 for k, term in enumerate(leading, 1)]
        (terms,), denominator = over_common_denominator([[0, *(term[0] if term else 0 for term in leading)]])
        edges = list(compress(range(len(chain.chances)), map(ne, chain.sources, chain.targets)))
        if -1 in labels:
            edges = [edge for edge in edges if labels[chain.chances[edge]] >= 0]
        edges.sort(key=chain.sources.__getitem__)
        columns, are_all_in_order = (chain.sources, chain.targets, chain.chances), edges == [*range(len(chain.chances))]
        sources, targets, chances = (own if are_all_in_order else [own[k] for k in edges] for own in columns)
        first = array("q", map(partial(bisect_left, sources), range(len(chain.states) + 1)))
        graph = Graph(first, array("i", targets), array("q", [labels[k] for k in chances]), len(terms).bit_length())
        return Built(graph, terms, denominator, int)


class _Revision(Engine):
    def steps(self) -> int:
        (rule := cast(Adaptive, self.rule)).check_size()
        return rule.steps_in_full

    def build(self, backend: Backend, progress: Progress) -> Built:
        from verify.search.stability.revisions import Tabulated  # which needs numpy

        rule = cast(Adaptive, self.rule)
        return Built(*Tabulated(rule).graph(), rule.starts.__getitem__)


class _Listed(_Revision):
    """State by state, from the rule's own list of steps."""

    def build(self, backend: Backend, progress: Progress) -> Built:
        listing, first, target, label = self.rule.listing({}, 1), array("q", [0]), array("i"), array("q")
        for number in listing.codes:
            for after, resistance in sorted(listing.steps(number)):
                target.append(after)
                label.append(int(resistance))
            first.append(len(target))
        terms: list[Rational] = [*range(max(label, default=0) + 1)]
        return Built(Graph(first, target, label, len(terms).bit_length()), terms, 1, self.rule.starts.__getitem__)


class _Parts(Engine):
    def steps(self) -> int:
        (rule := cast("Parts", self.rule)).check_size()
        if isinstance(rule.meeting, Groups):
            check_sums(rule.meeting.game, rule.meeting.players)
        states = round(10**rule.meeting.log_states)
        each = states if rule.together and not rule.has_slips else rule.meeting.changes << rule.has_slips
        return states * (each + isqrt(states) * (rule.timing == "independent"))

    def build(self, backend: Backend, progress: Progress) -> Built:
        from verify.search.stability.assembled import Assembled  # which needs numpy

        rule = cast("Parts", self.rule)
        return Built(*Assembled(rule).graph(), rule.starts.__getitem__, layers=2 if rule.has_slips else 1)


def agents_period(rule: AgentRule, profile: Sequence[int], after: State) -> Period:
    return {"play": [action + 1 for action in profile], "agents": list(map(rule.label, after))}


def _state(tabulation: Tabulation, codes: Ints, vertex: int) -> State:
    return tabulation.state(codes[vertex])


def _listing(rule: AgentRule, tabulation: Tabulation, codes: Ints) -> dict[str, object]:
    return {"agents": [list(map(rule.label, agents)) for agents in tabulation.agents], "states": codes.tolist()}


def built_of(rule: AgentRule, backend: Backend, progress: Progress) -> Built:
    graph, codes = build_chain(tabulation := Tabulation(rule), backend, progress)
    state, listing = partial(_state, tabulation, codes), partial(_listing, rule, tabulation, codes)
    return Built(graph, tabulation.terms, tabulation.denominator, state, listing)


class Prebuilt(AgentRule):
    """A rule that brings its chain, and so needs no theorem."""

    built: Built


class _Agents(Engine):
    def steps(self) -> int:
        rule = cast(AgentRule, self.rule)
        if excess := (size := Size(rule.game, rule.has_moods)).excess():
            raise LimitError(excess)
        return size.steps

    def build(self, backend: Backend, progress: Progress) -> Built:
        rule = cast(AgentRule, self.rule)
        return rule.built if isinstance(rule, Prebuilt) else built_of(rule, backend, progress)

    def rank(self, root: int, name: str, profile: list[int] | None) -> tuple[object, ...]:
        """Profiles first, and the start last."""
        return not profile, root == 0, profile, name

    def period(self, before: Hashable, after: Hashable) -> Period:
        rule, state, agents = cast(AgentRule, self.rule), cast(State, before), cast(State, after)
        ways = []
        for profile in product(*([action for _, action in rule.play(*own)] for own in enumerate(state))):
            options = list(zip(rule.period(state, profile), agents, strict=True))
            if all(agent in own for own, agent in options):
                ways.append((sum(own[agent] for own, agent in options), profile))
        return agents_period(rule, min(ways)[1], agents)


ENGINES: dict[str, type[Engine]] = {
    "explicit": _Explicit,
    "revision": _Revision,
    "listed": _Listed,
    "parts": _Parts,
    "agents": _Agents,
}
