"""From a CSV file of edges or a networkx graph to the text that `graph.parse_graph` reads."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, filterfalse
from typing import TYPE_CHECKING
from unicodedata import normalize

from verify.base.errors import InputError, at, brief
from verify.base.files import read_text
from verify.exact.rationals import spell
from verify.exact.values import as_text, read_value
from verify.games.graph import LISTED, parse_graph
from verify.games.grids import Row, is_word, separated_rows, separators, without_types
from verify.games.noise import SHORTEST_ROUNDED, unrounded_texts
from verify.games.stray import refuse_stray

if TYPE_CHECKING:
    import networkx

Edge = tuple[object, object, Fraction, str]  # with its weight as it was written
_COLUMNS = ("source|from|src|(node|vertex|player)[ _]?[1a]", "target|to|dst|(node|vertex|player)[ _]?[2b]", "weights?")
_NO_WEIGHTS = re.compile("id|index|key|label|name|type|directed|timeset|unnamed: 0", re.IGNORECASE)
_WEIGHTS = re.compile(".*weight.*|strength|w|", re.IGNORECASE)
# The attributes that end each line of networkx's write_edgelist.
_ATTRIBUTES = re.compile(r"""(?im)\{(?:[^{}\n]*?(?<!\w)weight['"]? *: *([^,{}\n]+))?[^{}\n]*\}(?=[ \t\r]*$)""")


def _edge(a: object, b: object, given: object) -> Edge:
    if a == b:
        raise InputError(f"{brief(a)} cannot be its own neighbour")
    refuse_stray(given)
    if type(weight := read_value(text := as_text(given))) is not Fraction or weight <= 0:
        raise InputError(f"a weight must be a positive rational number, but this is {brief(text)}")
    simple = weight.limit_denominator(10_000)
    if "/" not in text and 0 < abs(simple - weight) < weight / 10**12:  # sums of weights decide ties
        raise InputError(f"the weight {text} looks like {simple} with a rounding error; give it as a fraction")
    return a, b, weight, text


def _refuse_rounded(edges: Sequence[Edge]) -> None:
    """Among measurements a few decimals round a simple fraction by chance, but not half of them."""
    long = {text for *_, text in edges if re.fullmatch(rf"[0-9]*\.[0-9]{{{SHORTEST_ROUNDED - 1},}}([eE].*)?", text)}
    if (meant := unrounded_texts(sorted(long), 1 / 400)) and 2 * len(meant) >= len(long):
        text = min(meant)
        raise InputError(f"the weight {text} looks like {meant[text].strip('()')} rounded; give it as a fraction")


def _spelled(nodes: Sequence[object], edges: Sequence[Edge]) -> str:
    _refuse_rounded(edges)
    names = [re.sub(r"[^\w.]+", "_", str(node)).strip("_") for node in nodes]
    if len({*names, ""}) <= len(nodes):
        names = [str(number) for number in range(1, len(nodes) + 1)]
    name = dict(zip(nodes, names, strict=True))
    links = [f"{name[a]}-{name[b]}{'' if weight == 1 else '=' + spell(weight)}" for a, b, weight, _ in edges]
    is_in_order = list(dict.fromkeys(chain(*(edge[:2] for edge in edges)))) == list(nodes)
    return LISTED + " ".join(links if is_in_order else names + links)


def _refuse_longer(rows: Sequence[Row]) -> None:
    """Than the first, their heading. R puts the rows' numbers in front, with no heading."""
    for line, cells in rows:
        if any(cells[len(rows[0].cells) :]):
            raise InputError(f"line {line} has more cells than the heading")


def _refuse_unknown(line: int, headings: Sequence[str]) -> None:
    """A year or a distance would pass for a weight."""
    for name in filterfalse(_WEIGHTS.fullmatch, headings):
        raise InputError(
            f"line {line}: the column {brief(name)} may or may not hold the weights. Call it weight, or delete it"
        )


def _refuse_directed(rows: Sequence[Row]) -> None:
    for line, cells in rows[1:]:
        for name, cell in zip(rows[0].cells, cells, strict=False):
            if f"{name}={cell}".lower() in ("type=directed", "directed=true", "directed=yes", "directed=1"):
                raise InputError(
                    f"line {line}: the edge is directed, but neighbours play each other. If that is meant, delete the"
                    f" column {name}"
                )


def _by_names(rows: Sequence[Row]) -> list[Row] | None:
    """The columns that a usual heading names, in any order and beside any others. Titles may stand above it."""
    start = next((k for k, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), None)
    if start is None:
        return None
    top = rows[start].cells
    found = [[k for k, cell in enumerate(top) if re.fullmatch(name, cell, re.IGNORECASE)] for name in _COLUMNS]
    if list(map(len, found)) not in ([1, 1, 0], [1, 1, 1]):
        return None
    # Without a column of weights by that name, any other may hold them. A first one with no heading is pandas' index.
    filled = (
        k for k in range(len(top)) if (k or top[k]) and any(any(row.cells[k : k + 1]) for row in rows[start + 1 :])
    )
    rest = found[2] or [k for k in filled if not _NO_WEIGHTS.fullmatch(top[k]) and [k] not in found]
    if rest and not found[2] and rest[0] < found[0][0]:
        raise InputError(f"the column {brief(top[rest[0]])} may count the edges or weigh them; call it id or weight")
    _refuse_unknown(rows[start].line, [top[k] for k in rest])
    _refuse_directed(rows[start:])
    _refuse_longer(rows[start:])
    columns = [*found[0], *found[1], *rest]
    return [Row(line, ["".join(cells[k : k + 1]) for k in columns]) for line, cells in rows[start + 1 :]]


def _is_heading(top: Row, rest: Sequence[Row]) -> bool:
    ends, others = top.cells[:2], {cell for row in rest for cell in row.cells[:2]}
    if not rest or len(ends) < 2 or others & set(ends) or not all(map(is_word, ends)):
        return False
    if any(top.cells[2:]):
        return is_word(top.cells[2])
    if not any(map(is_word, others)):
        return True
    forms = {re.sub(r"\d+|^.$", "0", name) for name in others}
    if all(re.sub(r"\d+|^.$", "0", name) in forms for name in ends) and ends not in (["u", "v"], ["i", "j"]):
        return False
    raise InputError(f"line {top.line} may be an edge or a heading; start the file with the heading source,target")


def _node(cell: str) -> str:
    """A column of floats spells the node 12 as 12.0 or 1.2e+01."""
    is_float = re.fullmatch(r"[0-9]{1,20}(\.0+|(\.[0-9]{1,30})?[eE]\+[0-9]{2})", cell)
    return str(Fraction(cell)) if is_float else cell


def _refuse_lists(ends: Sequence[str], nodes: set[str], in_both: set[str]) -> None:
    """A list of neighbours, the `1:` before one, or the dash in `1 - 2` would pass for one more node.

    A name that is `in_both` columns, as Mary Ann may be beside Mary and Ann, is none of those.
    """
    for cell, other in (ends, ends[::-1]):
        names = re.findall(r"[^\s,;:|()\[\]{}]+", cell)
        are_nodes = nodes.issuperset(names) or (other.isdecimal() and all(map(str.isdecimal, names)))
        if (names != [cell] and are_nodes and cell not in in_both) or not cell.strip("-–—<=>→↔"):
            raise InputError(
                f"{brief(cell)!r} seems to be no single node; give one edge to a line, as in 1,2, or name the node in"
                " one word"
            )


def _from_csv(text: str) -> str:
    text = _ATTRIBUTES.sub(r"\1", without_types(text))
    rows = separated_rows(text, separators(text)[0])
    if not any(any(row.cells[1:]) for row in rows):
        rows = [Row(line, cells[0].split()) for line, cells in rows]
    while rows and not any(row.cells[0] for row in rows):
        rows = [Row(line, cells[1:]) for line, cells in rows]
    if (named := _by_names(rows)) is None:
        named = rows
        if rows and _is_heading(rows[0], named[1:]):
            _refuse_longer(rows)
            top, named = rows[0].cells, rows[1:]
            if any(top[2:]) and "weight" not in top[2].lower() and any(map(_NO_WEIGHTS.fullmatch, top[::2])):
                raise InputError(f"line {rows[0].line}: head the columns of the two nodes with source and target")
            _refuse_unknown(rows[0].line, top[2:])
    if len(rows) > 2 and all(len(row.cells) == len(rows) and row.cells[k] == "0" for k, row in enumerate(rows) if k):
        raise InputError("this looks like a matrix of neighbours; list the edges instead, one to a line")
    edges, nodes = [], {cell for row in named for cell in row.cells[:2]}
    in_both = {row.cells[0] for row in named} & {cell for row in named for cell in row.cells[1:2]}
    for line, cells in named:
        with at(f"line {line}"):
            if len(cells) < 2 or not all(cells[:2]) or any(cells[3:]):
                raise InputError(f"expected two nodes and perhaps a weight, but found {brief(','.join(cells))!r}")
            _refuse_lists(cells[:2], nodes, in_both)
            if re.fullmatch(r"\d+,\d+", weight := "".join(cells[2:]) or "1"):
                raise InputError(f"the weight {brief(weight)} has a comma; write decimals with a point")
            edges.append(_edge(_node(cells[0]), _node(cells[1]), weight))
    return _spelled(list(dict.fromkeys(chain(*(edge[:2] for edge in edges)))), edges)


def from_networkx(graph: "networkx.Graph") -> str:
    if graph.is_directed() or graph.is_multigraph():
        raise InputError("the graph must be undirected, with no edge twice; networkx.Graph(graph) makes it so")
    edges = []
    for a, b, own in graph.edges(data=True):
        with at(f"the edge from {brief(a)} to {brief(b)}"):
            if "weight" not in own and (names := [key for key in own if str(key).lower() in ("weight", "weights")]):
                raise InputError(f'rename its attribute "{names[0]}" to "weight", or delete it')
            edges.append(_edge(a, b, own.get("weight", 1)))
    return _spelled(list(graph.nodes), edges)


def from_file(path: str) -> str:
    with at(brief(path)):
        parse_graph(text := _from_csv(normalize("NFC", read_text(path))))
    return text
