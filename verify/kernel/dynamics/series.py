"""Taylor series of a vector field's solution, by recording the field's arithmetic once and replaying it by order."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

Dot = Callable[[Sequence[Any], Sequence[Any]], Any]


class Node:
    """A series that needs its own recurrence: an input, a sum, a product or a quotient."""

    def __init__(
        self, kind: str, inputs: Sequence["Node"] = (), factors: Sequence[Any] = (), constant: Any = 0
    ) -> None:
        self.kind, self.inputs, self.factors, self.constant = kind, inputs, factors, constant
        self.terms: list[Any] = []


class Traced:
    """A constant plus multiples of nodes. It stands in for a number while a field is being recorded.

    For balls `not x == 0` and `x != 0` differ: each comparison is true only if it is certain.
    """

    def __init__(self, parts: dict[Node, Any], constant: Any = 0) -> None:
        self.parts, self.constant = parts, constant
        self._node: Node | None = None
        self._products: dict[Node, Traced] = {}

    @property
    def node(self) -> Node:
        if self._node is None:
            is_plain = list(self.parts.values()) == [1] and self.constant == 0
            self._node = Node("sum", list(self.parts), list(self.parts.values()), self.constant)
            if is_plain:
                self._node = self._node.inputs[0]
        return self._node

    def __add__(self, other: Any) -> "Traced":
        if not isinstance(other, Traced):
            return Traced(self.parts, self.constant + other)
        parts = dict(self.parts)
        for node, factor in other.parts.items():
            parts[node] = parts[node] + factor if node in parts else factor
        kept = {node: factor for node, factor in parts.items() if not factor == 0}  # noqa: SIM201
        return Traced(kept, self.constant + other.constant)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Traced):
            parts = {} if other == 0 else {node: factor * other for node, factor in self.parts.items()}
            return Traced(parts, self.constant * other)
        if not self.parts or not other.parts:
            return other * self.constant if not self.parts else self * other.constant
        if other.node not in self._products:
            self._products[other.node] = Traced({Node("product", (self.node, other.node)): 1})
        return self._products[other.node]

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: "Traced") -> "Traced":
        return Traced({Node("quotient", (self.node, other.node)): 1})

    def __rtruediv__(self, other: Any) -> "Traced":
        return Traced({}, other) / self


def variable() -> Traced:
    return Traced({Node("input"): 1})


class Tape:
    """The nodes that `outputs` depend on, in an order in which they can be worked out."""

    def __init__(self, outputs: Iterable[Node], dot: Dot, zero: Any) -> None:
        self.dot, self.zero = dot, zero
        self.nodes: dict[Node, None] = {}
        for output in outputs:
            self._add(output)

    def _add(self, node: Node) -> None:
        if node not in self.nodes and node.kind != "input":
            for needed in node.inputs:
                self._add(needed)
            node.factors = [self.zero + factor for factor in node.factors]  # some are plain ints
            self.nodes[node] = None

    def extend(self, order: int) -> None:
        """Give every node its coefficient of t^order. The inputs must have theirs, and order 0 starts afresh."""
        dot = self.dot
        for node in self.nodes:
            if not order:
                node.terms = []
            if node.kind == "sum":
                term = dot(node.factors, [part.terms[order] for part in node.inputs]) if node.inputs else self.zero
                node.terms.append(term if order else term + node.constant)
                continue
            left, right = node.inputs[0].terms, node.inputs[1].terms
            if node.kind == "product":
                node.terms.append(dot(left, right[::-1]))
            else:
                node.terms.append((left[order] - dot(node.terms, right[:0:-1]) if order else left[0]) / right[0])
