"""`--explain`, for people: a least tree, and what happens in each period along each of its edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rich.console import RenderableType
from rich.tree import Tree

from verify.exact.values import as_text
from verify.games.normal_form import NormalForm
from verify.games.transitions import Transitions
from verify.kernel.theory import answer
from verify.views.layout import line
from verify.views.values import number

MAX_DEPTH = 10  # of one drawing, since what is indented past the margin is not shown


def _agent(label: str, actions: tuple[str, ...]) -> str:
    mood, *benchmark = label.split(maxsplit=2)
    return f"{mood} {actions[int(benchmark[0]) - 1]}@{number(benchmark[1])}" if benchmark else mood


def _periods(edge: answer.Edge, game: NormalForm | Transitions) -> Iterator[str]:
    for count, period in enumerate(edge["periods"], 1):
        cost = "" if period["resistance"] == "0" else f"  [resistance {number(period['resistance'])}]"
        if isinstance(game, Transitions) or "state" in period:
            yield f"  {count}. {period['state']}{cost}"
            continue
        profile = [action - 1 for action in period["play"]]
        payoffs = ", ".join(number(as_text(table[game.position(profile)])) for table in game.tables)
        moods = ", ".join(map(_agent, period["agents"], game.actions))
        yield f"  {count}. {game.name(profile)} pays {payoffs}: {moods}{cost}"


def _drawings(root: str, edges: Iterable[answer.Edge]) -> list[Tree]:
    into = defaultdict(list)
    for edge in edges:
        into[edge["to"]].append(edge)
    drawings = [Tree(line(root))]
    pending = [(root, drawings[0], 0)]
    for name, branch, depth in pending:  # which grows
        if depth == MAX_DEPTH and into[name]:
            drawings.append(branch := Tree(line(f"{name}, continued")))
        for edge in into[name]:
            twig = branch.add(line(f"{edge['from']}  [{number(edge['resistance'])}]"))
            pending.append((edge["from"], twig, depth % MAX_DEPTH + 1))
    return drawings


def tree(explained: answer.Tree, game: NormalForm | Transitions) -> Iterator[RenderableType]:
    root, edges = explained["root"], explained["edges"]
    if not edges:
        yield line(f"{root} is the only recurrent class of its closed class, so its tree has no edges.")
        return
    yield line(f"A least tree to {root}. Each class leads to the one that it hangs from:", "bold")
    yield from _drawings(root, edges)
    yield ""
    if "agents" in edges[0]["periods"][0]:
        yield line("Each period gives what is played, and then each player's mood and benchmark action@payoff.", "dim")
    for edge in edges:
        yield line(f"{edge['from']} to {edge['to']}, resistance {number(edge['resistance'])}", "bold")
        yield from map(line, _periods(edge, game))
