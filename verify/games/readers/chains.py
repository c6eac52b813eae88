"""Perturbed chains from sympy matrices and networkx graphs, neither of which is imported."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from verify.base.errors import InputError, brief
from verify.games.transitions import is_epsilon

if TYPE_CHECKING:
    from networkx import DiGraph
    from sympy import Matrix


def _assumptions(transitions: Sequence[tuple[object, object, object]]) -> list[str]:
    """The signs that sympy symbols were declared with."""
    symbols = {
        symbol
        for entry in {entry for _, _, entry in transitions if hasattr(entry, "free_symbols")}
        for symbol in entry.free_symbols
    }
    signs = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
    known = {
        own.name: next((sign for word, sign in signs.items() if getattr(own, f"is_{word}")), None) for own in symbols
    }
    return [f"{name} {sign} 0" for name, sign in sorted(known.items()) if sign and not is_epsilon(name)]


def chain_document(source: "Matrix | DiGraph") -> dict[str, object] | None:
    """The fields of a chain file, or None if the source is no such object."""
    if getattr(source, "is_Matrix", False):
        if source.rows != source.cols:
            raise InputError(f"a matrix of transition probabilities must be square, not {source.rows}x{source.cols}")
        transitions = [(row + 1, column + 1, entry) for (row, column), entry in sorted(source.todok().items())]
        return {"states": range(1, source.rows + 1), "transitions": transitions, "assume": _assumptions(transitions)}
    if hasattr(source, "stationary_distributions"):
        raise InputError(
            "QuantEcon's MarkovChain holds the probabilities at one eps, which do not show what is stable. Give them as"
            ' formulas: a sympy Matrix in Symbol("eps"), or verify.Chain(states, [(from, to, "eps^2/3"), ...])'
        )
    if not hasattr(source, "is_directed"):
        return None
    if not source.is_directed():
        raise InputError("the graph must be directed; to_directed() gives each edge in both directions")
    edges = list(source.edges(data=True))
    only_orders = edges and all("resistance" in own and not own.keys() & {"probability", "weight"} for *_, own in edges)
    transitions = [
        (a, b, own["resistance"] if only_orders else own.get("probability", own.get("weight"))) for a, b, own in edges
    ]
    for a, b, entry in transitions:
        if entry is None:
            raise InputError(f'the edge from {brief(a)} to {brief(b)} needs a "probability", such as "eps^2/3"')
    words = (word for *_, entry in transitions for word in re.findall(r"\w+", str(entry)))
    if not only_orders and any("resistance" in own for *_, own in edges) and not any(map(is_epsilon, words)):
        raise InputError('edges have a "resistance", but also a "probability" or "weight" without eps; keep one kind')
    return {
        "states": list(source),
        "resistances" if only_orders else "transitions": transitions,
        "title": str(source.name),
        "assume": _assumptions(transitions),
    }
