"""Drawing fences in floats. Each rest point that is no sink gets a ring, and a basin's fence keeps outside them all.

Where the field leaves a ring, the ring itself serves. From the ends of such a gate, the fence follows the field
backwards, leaning a little into the basin, so that it closes in on the separatrix from one side.
"""

import cmath
import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.kernel.dynamics.plane import GRID, Cell, Place, Plane
from verify.search.basins.budget import Budget
from verify.search.basins.floating import FLOATS

Line = NDArray[np.complex128]  # the corners of a polygonal line, each as u + iv
RING_POINTS, BLOCK = 240, 24
LONGEST_STEP, SHORTEST_STEP, TRIES = 0.02, 2e-11, 30


class Crossing(NamedTuple):
    at: float  # the number of the segment, and how far along it
    other: int
    there: float  # likewise on the other line


def _cross(a: Line, b: Line) -> NDArray[np.float64]:
    return (a.conj() * b).imag


def _meetings(a: Line, b: Line) -> Iterator[tuple[float, float]]:
    """Where two lines cross, with b heading to the left of a."""
    along, across, gap = np.diff(a)[:, None], np.diff(b)[None, :], b[None, :-1] - a[:-1, None]
    turn, s, t = _cross(along, across), _cross(gap, across), _cross(gap, along)
    for i, k in np.argwhere((s >= 0) & (s < turn) & (t >= 0) & (t < turn)):
        yield i + s[i, k] / turn[i, k], k + t[i, k] / turn[i, k]


def _crossings(lines: Sequence[Line]) -> list[list[Crossing]]:
    """For each line, in order, where another leads off to its left. Blocks of segments are compared by their boxes."""
    blocks = [(n, k, line[k : k + BLOCK + 1]) for n, line in enumerate(lines) for k in range(0, len(line) - 1, BLOCK)]
    corners = [np.array([part.real, part.imag]) for *_, part in blocks]
    lows, highs = np.array([own.min(axis=1) for own in corners]), np.array([own.max(axis=1) for own in corners])
    found: list[list[Crossing]] = [[] for _ in lines]
    for (n, k, part), low, high in zip(blocks, lows, highs, strict=True):
        for m, j, other in (blocks[own] for own in np.flatnonzero(((lows <= high) & (highs >= low)).all(axis=1))):
            found[n] += [
                Crossing(k + s, m, j + t) for s, t in _meetings(part, other) if n != m or abs(k + s - j - t) > 1
            ]
    return list(map(sorted, found))


def _ring(cluster: Line, slopes: NDArray[np.float64], least: float) -> Line:
    """Clockwise round the cluster: an ellipse on the eigenvectors, which the field leaves all round at a source."""
    centre, (values, vectors) = cluster.mean(), np.linalg.eig(slopes)
    axes = np.array([vectors[:, 0].real, vectors[:, 0].imag]).T if values[0].imag else vectors.real
    if not np.linalg.cond(axes) < 30:
        adjugate, axes = np.trace(slopes) * np.eye(2) - slopes, np.eye(2)
        with suppress(np.linalg.LinAlgError):  # at a source this is a Lyapunov form, by Cayley and Hamilton
            axes = np.linalg.cholesky(np.linalg.inv(np.linalg.det(slopes) * axes + adjugate.T @ adjugate))
    axes = axes * [1, np.sign(np.linalg.det(axes))] / np.linalg.norm(axes, 2)
    offsets = np.linalg.solve(axes, [(cluster - centre).real, (cluster - centre).imag])
    radii = np.maximum(1.5 * abs(offsets).max(axis=1), least)
    radii = radii if radii.max() > 20 * radii.min() else radii.max() * np.ones(2)  # a line of rest points, or not
    angles = -(np.arange(RING_POINTS) + 0.37) * 2 * np.pi / RING_POINTS
    ring: Line = centre + np.array([1, 1j]) @ axes @ (radii[:, None] * [np.cos(angles), np.sin(angles)])
    return ring


class Drawing:
    """The lines that have every basin on their left. They lose about `tolerance` of the area."""

    def __init__(
        self, plane: Plane, clusters: Sequence[Sequence[Cell]], needs_a_gate: bool, tolerance: float, budget: Budget
    ) -> None:
        self.plane, self.tolerance, self.budget = plane, tolerance, budget
        self._switches = plane.field.switches.bound(FLOATS)
        self._field, self._slopes = plane.field.bound(FLOATS), plane.field.jacobian.bound(FLOATS)
        # Of the rest points that repel from the rim, only sources need a ring, at which other lines can end.
        rings = [self._gates_round(np.array(own).reshape(-1, 2) @ [1, 1j] / GRID) for own in clusters]
        is_due = [not all(map(plane.repels, own)) for own in clusters]
        kept = [own for own, due in zip(rings, is_due, strict=True) if due or self._is_whole(own)]
        self.gates = [gate for own in (kept or rings if needs_a_gate or any(is_due) else []) for gate in own]
        self._reach = [(gate, complex(gate.mean()), float(abs(gate - gate.mean()).max())) for gate in self.gates]
        self.lines = [np.array([*plane.outline, plane.outline[0]]) @ [1, 1j] / GRID]
        for number, gate in enumerate(self.gates):
            caution = 0.1 + 0.15 * (number % 4)  # fences that close in on one separatrix would otherwise intertwine
            ends = [] if gate[0] == gate[-1] else [self._trace(gate[k], -1 - 2 * k, caution) for k in (0, -1)]
            before, after = ends or ([], [])
            self.lines.append(np.array([*before[::-1], *gate, *after]))

    def nearest(self, z: complex) -> complex:
        """The point itself if it is in the state space, and else one on its rim."""
        u, v = min(max(z.real, 0.0), 1.0), min(max(z.imag, 0.0), 1.0)
        return complex(u, v) / (u + v) if self.plane.is_triangle and u + v > 1 else complex(u, v)

    def field(self, z: complex) -> complex:
        z = self.nearest(z)
        try:
            return complex(*self._field((z.real, z.imag)))
        except (ArithmeticError, ValueError):
            return 0j

    def _jumps(self, a: complex, b: complex) -> bool:
        """Whether the field jumps between them. A line that paths leave on both sides is followed in a zigzag."""
        here, there = (self._switches((z.real, z.imag)) if any(self.plane.jumps) else () for z in (a, b))
        return any(jumps and (p > 0) != (q > 0) for jumps, p, q in zip(self.plane.jumps, here, there, strict=False))

    def _newton(self, start: complex, slopes: NDArray[np.float64]) -> complex | None:
        z = start
        for _ in range(30):
            move = complex(*np.linalg.solve(slopes, self._field((z.real, z.imag))))
            if abs(move) < 1e-13:
                return z if abs(z - start) < self.tolerance and not self._jumps(z - 1e-9 - 2e-9j, z + 1e-9) else None
            z -= move
        return None

    def _is_whole(self, gates: Sequence[Line]) -> bool:
        """Whether the field leaves all of a ring that is within the state space."""
        return len(gates) == 1 and all(gates[0][0] == gates[0][-1] or self.nearest(z) != z for z in gates[0][[0, -1]])

    def _gates_round(self, cluster: Line) -> list[Line]:
        """A source may have a wide ring. At a saddle the fences magnify what it loses, so there it is tiny."""
        centre, slopes, point = complex(cluster.mean()), np.eye(2), None
        with suppress(ArithmeticError, ValueError):
            slopes = np.nan_to_num(np.reshape(self._slopes((centre.real, centre.imag)), (2, 2)))
            values = np.linalg.eigvals(slopes)
            point = self._newton(centre, slopes) if min(abs(values.real)) > max(abs(values)) / 30 else None
        gates = self._gates(_ring(cluster, slopes, math.sqrt(self.tolerance) / 8))
        if self._is_whole(gates):
            return gates
        if point is None:
            return self._gates(_ring(cluster, slopes, self.tolerance / 4))
        return self._gates(_ring(np.array([point]), slopes, max(self.tolerance**2, 1e-8)))

    def _gates(self, ring: Line) -> list[Line]:
        """The runs of its sides that the field clearly crosses outwards."""
        rates, sides = np.array(list(map(self.field, ring))), np.roll(ring, -1) - ring
        is_inside = np.array([self.nearest(z) == z for z in ring])
        first, second = (_cross(sides, own) > 0.01 * abs(sides * own) for own in (rates, np.roll(rates, -1)))
        is_open = first & second & (is_inside | np.roll(is_inside, -1))
        shut = int(is_open.argmin())
        runs = groupby(range(shut, shut + RING_POINTS), lambda k: is_open[k % RING_POINTS])
        gates = [list(run) for is_gate, run in runs if is_gate]
        return [ring[np.arange(gate[0], gate[-1] + 2) % RING_POINTS] for gate in gates]

    def _passes_a_gate(self, a: complex, b: complex) -> bool:
        near = (gate for gate, centre, radius in self._reach if abs(a - centre) <= radius + abs(b - a))
        return any(
            any(_meetings(np.array([a, b]), gate[::-1])) or any(_meetings(np.array([a, b]), gate)) for gate in near
        )

    def _trace(self, z: complex, side: int, caution: float) -> list[complex]:
        """Backwards from the end of a gate. Each step leans by a little more than the field turns along it."""
        z, step, lean, offset = complex(z), self.tolerance / 50, 0.0, self.tolerance**2
        line: list[complex] = []
        rate = self.field(z)
        for _ in range(int(TRIES / self.tolerance) + 5_000):
            if not (rate and self.nearest(z) == z and step > SHORTEST_STEP):
                break
            self.budget.charge(10 + len(self.plane.field.ops))
            # Beside a side of the state space, a lean is magnified wherever paths close in on that side.
            room = min(z.real, z.imag, 1 - z.real - z.imag if self.plane.is_triangle else 1 - max(z.real, z.imag))
            least = max(min(self.tolerance / 32, room / 4 + 4 * offset), 1e-12 / step)
            move = -rate / abs(rate) * cmath.rect(step, side * lean)
            ahead = self.field(z + move)
            turns = [0, side * cmath.phase(self.field(z + move / 2) / rate), side * cmath.phase(ahead / rate)]
            bend = max(turns) - min(turns)
            needed = max(turns) + min(bend * caution, 0.01) + least if bend < 2.5 else math.pi
            is_even = bend < 0.1 and bend * step < offset and 0.7 < abs(ahead / rate) < 1.4
            if not is_even and not (step < self.tolerance / 4 and self._jumps(z, z + move)):
                step, lean = step / 2, max(least, min(lean, 0.1) / 2)
            elif lean < needed:
                lean = min(needed * 1.1, needed + 0.01, lean + 0.2)
            else:
                line.append(z + move)
                if len(line) > 1 and self._passes_a_gate(z, z + move):
                    break
                z, rate = z + move, ahead
                factor = (
                    min(1.5, math.sqrt(0.8 * offset / (bend * step + 1e-300)), LONGEST_STEP / step) if is_even else 1
                )
                step, lean = step * factor, (min(needed, 0.1) - least) * factor * 1.05 + least * 1.05
        return line

    def steepest(self, fence: Sequence[Place]) -> int:
        """The corner, well inside the state space, at which a path leaves the fence most directly."""
        line = np.array([*fence, fence[0]]) @ [1, 1j] / GRID
        rates, sides = np.array(list(map(self.field, line[:-1]))), np.diff(line)
        room = np.min(self.plane.shares([line.real, line.imag]), axis=0)[:-1].clip(0)
        return int((_cross(sides, rates) / (abs(sides * rates) + 1e-300) * (room + 1e-9) ** 0.1).argmax())

    def _snapped(self, z: complex) -> Place:
        u, v = (0 if own < 1e-13 else GRID if own > 1 - 1e-13 else round(own * GRID) for own in (z.real, z.imag))
        return (u, GRID - u) if self.plane.is_triangle and z.real + z.imag > 1 - 1e-13 else (u, v)

    def fences(self, sinks: Sequence[complex]) -> Iterator[list[list[Place]]]:
        """For each sink, the closed lines that are met by walking away from it and then always turning left."""
        middle = self.lines[0][:-1].mean()
        rays = [z + (middle - z) * 1e-9 + np.array([0, cmath.rect(2, k + 0.1)]) for z in sinks for k in (0, 2, 4)]
        count, crossings = len(self.lines), _crossings([*self.lines, *rays])
        turns = [[own for own in found if own.other < count] for found in crossings]
        for k in range(count, len(turns), 3):
            walks = (self._walk(turns, found[0]) for found in turns[k : k + 3] if found)
            yield [[place for place, _ in groupby(map(self._snapped, walk))] for walk in walks if walk]

    def _walk(self, turns: Sequence[Sequence[Crossing]], turn: Crossing) -> list[complex]:
        """Empty if it comes to a dead end."""
        corners: list[complex] = []
        seen: dict[Crossing, int] = {}
        while turn not in seen:
            seen[turn] = len(corners)
            line, at, found = self.lines[turn.other], turn.there, turns[turn.other]
            k, ahead = min(int(at), len(line) - 2), bisect(found, (at + 1e-9,))
            later = found[ahead : ahead + 1]
            corners.append(line[k] + (at - k) * (line[k + 1] - line[k]))
            if not later and line[0] != line[-1]:
                return []
            if not found:
                return list(line[:-1])
            turn = (later or found)[0]
            corners += [*line[k + 1 : int(turn.at) + 1]] if later else [*line[k + 1 : -1], *line[: int(turn.at) + 1]]
        return corners[seen[turn] :]
