"""Taylor series of a vector field's solution, by recording the field's arithmetic once and replaying it by order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Generic

from verify.kernel.dynamics.scalars import S, is_exactly

Dot = Callable[[Sequence[S], Iterable[S]], S]
INPUT, SUM, PRODUCT, QUOTIENT = "input", "sum", "product", "quotient"
EXP, LOG, POWER, RAMP, STEP = "exp", "log", "power", "ramp", "step"


class Node(Generic[S]):
    """A series that needs its own recurrence: an input, a sum, a product, a quotient or a function."""

    def __init__(
        self, kind: str, inputs: Sequence["Node[S]"] = (), factors: Sequence[S] = (), constant: S | int = 0
    ) -> None:
        self.kind, self.inputs, self.factors, self.constant = kind, inputs, factors, constant
        self.terms: list[S] = []
        self.given: list[list[S]] = []  # the inputs' terms
        self.slopes: list[S] = []  # of a function's argument


class Traced(Generic[S]):
    """A constant plus multiples of nodes. It stands in for a number while a field is being recorded."""

    def __init__(self, parts: dict[Node[S], S], constant: S) -> None:
        self.parts, self.constant = parts, constant
        self._products: dict[Node[S], Traced[S]] = {}

    @staticmethod
    def of(node: Node[S], like: S) -> "Traced[S]":
        """The node itself, in the same kind of number as `like`."""
        return Traced({node: 0 * like + 1}, 0 * like)

    @cached_property
    def node(self) -> Node[S]:
        nodes, factors = list(self.parts), list(self.parts.values())
        is_plain = len(nodes) == 1 and is_exactly(factors[0], 1) and is_exactly(self.constant, 0)
        return nodes[0] if is_plain else Node(SUM, nodes, factors, self.constant)

    def through(self, function: str, exponent: S | int = 0) -> "Traced[S]":
        return self.of(Node(function, (self.node,), (), exponent), self.constant)

    def __add__(self, other: "Traced[S] | S | int") -> "Traced[S]":
        if not isinstance(other, Traced):
            return Traced(self.parts, self.constant + other)
        parts = dict(self.parts)
        for node, factor in other.parts.items():
            parts[node] = own = parts[node] + factor if node in parts else factor
            if is_exactly(own, 0):
                del parts[node]
        return Traced(parts, self.constant + other.constant)

    def __mul__(self, other: "Traced[S] | S | int") -> "Traced[S]":
        if not isinstance(other, Traced):
            parts = {} if is_exactly(other, 0) else {node: factor * other for node, factor in self.parts.items()}
            return Traced(parts, self.constant * other)
        if not self.parts or not other.parts:
            return other * self.constant if not self.parts else self * other.constant
        if other.node not in self._products:
            self._products[other.node] = self.of(Node(PRODUCT, (self.node, other.node)), self.constant)
        return self._products[other.node]

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Traced[S]":
        return self * -1

    def __sub__(self, other: "Traced[S] | S | int") -> "Traced[S]":
        return self + -other

    def __rsub__(self, other: S | int) -> "Traced[S]":
        return -self + other

    def __truediv__(self, other: "Traced[S] | int") -> "Traced[S]":
        if isinstance(other, int):
            return self * ((0 * self.constant + 1) / other)
        if not other.parts and not is_exactly(other.constant, 0):
            return self * (1 / other.constant)
        return self.of(Node(QUOTIENT, (self.node, other.node)), self.constant)

    def __rtruediv__(self, other: S | int) -> "Traced[S]":
        return Traced({}, 0 * self.constant + other) / self


class Tape(Generic[S]):
    """The nodes that `outputs` depend on, in an order in which they can be worked out."""

    def __init__(
        self, outputs: Iterable[Node[S]], dot: Dot[S], zero: S, functions: Mapping[str, Callable[[S], S]] | None = None
    ) -> None:
        self.dot, self.zero, self.functions = dot, zero, functions or {}
        self.nodes: dict[Node[S], None] = {}
        for output in outputs:
            self._add(output)

    def _add(self, node: Node[S]) -> None:
        if node not in self.nodes and node.kind != INPUT:
            for needed in node.inputs:
                self._add(needed)
            self.nodes[node] = None

    def extend(self, order: int) -> None:
        """Give every node its coefficient of t^order. Order 0 starts afresh, and inputs then append theirs."""
        dot, latest = self.dot, itemgetter(order)
        for node in self.nodes:
            if not order:
                node.terms, node.given = [], [part.terms for part in node.inputs]
            if node.kind == SUM:
                term = dot(node.factors, map(latest, node.given)) if node.inputs else self.zero
                node.terms.append(term if order else term + node.constant)
                continue
            left, right = node.given[0], node.given[-1]
            if node.kind == PRODUCT:
                node.terms.append(dot(left, right[::-1]))
            elif node.kind == QUOTIENT:
                node.terms.append((left[order] - dot(node.terms, right[:0:-1]) if order else left[0]) / right[0])
            else:
                node.terms.append(self._function(node, left, order))

    def _function(self, node: Node[S], u: Sequence[S], order: int) -> S:
        """By v' = u'·v for the exponential, u·v' = u' for the logarithm, and u·v' = a·u'·v for a power."""
        if not order:
            node.slopes, exp, log = [], self.functions[EXP], self.functions[LOG]
            return exp(log(u[0]) * node.constant) if node.kind == POWER else self.functions[node.kind](u[0])
        node.slopes.append(u[order] * order)
        pushed = node.slopes[-1] if node.kind == LOG else self.dot(node.slopes, node.terms[::-1])
        if node.kind == EXP:
            return pushed / order
        held = sum((node.terms[k] * u[order - k] * k for k in range(1, order)), self.zero)
        return ((pushed * node.constant if node.kind == POWER else pushed) - held) / (u[0] * order)
