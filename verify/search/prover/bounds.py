"""Which facts about exp rule out a solver's model."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, product

from flint import arb, fmpq, fmpz_mat

from verify.exact.balls import precision, rational, tick, to_fmpq, to_fraction
from verify.kernel.logic.algebra import MAX_ROOT, Condition, Ratio
from verify.kernel.logic.steps import Bound, Encoding, factored
from verify.kernel.logic.terms import Open
from verify.search.prover.points import rounded

Powers = tuple[tuple[int, int], ...]
Row = Mapping[Hashable, fmpq | int]
_TANGENTS = [(1, 0), (0, 1)]
_CURVES = [(1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (3, 0), (0, 3), (2, 2), (4, 0), (0, 4), (5, 0), (3, 3), (7, 0)]
# Orders in which to try the kinds of bound. A useless bound can make a problem too hard, so each plan starts afresh.
PLANS = (
    "monotony tangents cubics anchors quotients curves",
    "quotients sums products",
    "tangents curves pair-curves",
    "monotony products",
    "steep anchors fine-anchors",
    "monotony tangents quotients products sums curves pair-curves anchors fine-anchors",
)
FARTHEST = 2000  # anchor
# A solver's irrational values are rounded to 40 places.
_NOISE = fmpq(1, 10**33)


class Model:
    def __init__(self, problem: Encoding, values: dict[int, Fraction]) -> None:
        self.values = [values.get(k, Fraction(1)) for k in range(problem.algebra.ring.nvars())]
        self._exact = [to_fmpq(value) for value in self.values]
        self._noise = _NOISE if any(value.denominator > 10**30 for value in self.values) else 0

    def value(self, ratio: Ratio) -> fmpq:
        bottom = ratio.bottom(*self._exact)
        return ratio.top(*self._exact) / bottom if bottom else bottom

    def meets(self, condition: Condition, strictly: bool = True) -> bool:
        """What rounding leaves in doubt fails if `strictly`, and else holds."""
        relation, content = condition
        if isinstance(content, list):
            return (all if relation == "and" else any)(self.meets(part, strictly) for part in content)
        value = self.value(content)
        if self._noise and 0 < abs(value) < self._noise:
            return not strictly
        return bool({">": value > 0, ">=": value >= 0, "==": value == 0, "!=": value != 0}[relation])


def _null_vectors(rows: Sequence[Row]) -> Iterator[list[int]]:
    """Short integer combinations of the rows that vanish."""
    columns = list({key: None for row in rows for key in row})
    scale = math.lcm(*(int(fmpq(value).q) for row in rows for value in row.values())) * 10**6
    entries = [
        [int(j == k) for j in range(len(rows))] + [int(fmpq(row.get(key, 0)) * scale) for key in columns]
        for k, row in enumerate(rows)
    ]
    for vector in fmpz_mat(entries).lll().tolist():
        if not any(vector[len(rows) :]) and max(map(abs, vector)) <= 128:
            yield list(map(int, vector[: len(rows)]))


def _factored(ratio: Ratio, with_numbers: bool) -> dict[Hashable, int]:
    powers: dict[Hashable, int] = {}
    for polynomial, sign in ((ratio.top, 1), (ratio.bottom, -1)):
        tick()
        content, factors = factored(polynomial)
        parts: list[tuple[object, int]] = list(factors)
        for whole, own in ((content.p, 1), (content.q, -1)) if with_numbers and content else ():
            parts += [(prime, own * power) for prime, power in abs(whole).factor_smooth(20)]
        for part, power in parts:
            powers[str(part)] = powers.get(str(part), 0) + sign * int(power)
    return powers


class Bounds:
    def __init__(self, problem: Encoding) -> None:
        self._problem = problem
        self._points = {k: point for k in range(len(problem.atoms)) if (point := problem.point(k))}
        self._conditions: dict[Bound, Condition] = {}

    @cached_property
    def _relations(self) -> list[Powers]:
        """Products in which the u or the v cancel, or all but a number does. Hence log(xy) = log(x) + log(y)."""
        points = list(self._points.values())
        common = math.prod({str(u.bottom): u.bottom for u, _, _ in points}.values())
        terms = [list((u.top * (common / u.bottom)).terms()) for u, _, _ in points]
        sums: list[dict[Hashable, fmpq]] = [dict(own) for own in terms]
        level = {key for u, _, _ in points if u.bottom.is_one() for key, _ in u.bottom.terms()}
        tables: list[Sequence[Row]] = [
            sums,
            [{key: value for key, value in row.items() if key not in level} for row in sums],
        ]
        tables.append(list(map(self._expanded, terms)))
        tables += [[_factored(v, with_numbers) for _, v, _ in points] for with_numbers in (True, False)]
        vectors = [vector for table in tables for vector in _null_vectors(table)]
        return list({tuple((k, power) for k, power in zip(self._points, v, strict=True) if power): 0 for v in vectors})

    def _expanded(self, terms: Iterable[tuple[tuple[int, ...], fmpq]]) -> dict[Hashable, fmpq]:
        """A sum in which the logarithm of a product counts as the logarithms of its factors."""
        result = defaultdict[Hashable, fmpq](fmpq)
        for powers, coefficient in terms:
            k = next((k for k in self._points if powers[k] and self._problem.atoms[k].kind == "log"), None)
            rest = tuple(power - (j == k) for j, power in enumerate(powers))
            for factor, times in ({"": 1} if k is None else _factored(self._points[k][1], True)).items():
                result[rest, factor] += coefficient * times
        return result

    def _products(self, active: list[int], count: int) -> list[Powers]:
        signs = [(1, *rest) for rest in product((1, -1), repeat=count - 1)]
        return [tuple(zip(atoms, own, strict=True)) for atoms in combinations(active, count) for own in signs]

    def _anchored(self, powers: Powers, model: Model, precisions: Sequence[int]) -> Iterator[Bound]:
        """Tangents near the model's point, with as few digits as will do."""
        with precision(512):
            u = sum((arb(model.value(self._points[k][0])) * power for k, power in powers), arb(0))
            v = math.prod((arb(model.value(self._points[k][1])) ** power for k, power in powers), start=arb(1))
            places = [place for place in (v.log(), u) if abs(place) < FARTHEST]
            for digits, place in product(precisions, places):
                at = round(to_fraction(rational(place)), digits - 1)
                if at:
                    near = rounded(to_fraction(rational(arb(to_fmpq(at)).exp())), 2 * digits + 3)
                    slack = rounded(near, 0) / 10 ** (2 * digits + 1)
                    for order in (*_TANGENTS, (1, 1)):
                        yield Bound(powers, order, (at, near - slack, near + slack))

    def _tiers(self, active: list[int], model: Model, plan: str) -> Iterator[Iterator[Bound]]:
        singles, pairs = self._products(active, 1), self._products(active, 2)
        constant = [single for single in singles if not self._problem.atoms[single[0][0]].term.symbols]
        varying = [single for single in singles if single not in constant]
        every = [powers for powers in self._relations if all(k in active for k, _ in powers)]
        related = [powers for powers in every if all(abs(power) <= MAX_ROOT for _, power in powers)]
        quotients = [pair for pair in pairs if pair[1][1] < 0]
        tiers: dict[str, Iterator[Bound]] = {
            "relations": (Bound(powers, (0, 0)) for powers in related),
            "steep": (Bound(powers, (0, 0)) for powers in every),
            "constants": (bound for single in constant for bound in self._anchored(single, model, (3,))),
            "monotony": (Bound(powers, (0, 0)) for powers in [*varying, *quotients]),
            "tangents": (Bound(powers, order) for powers in varying for order in _TANGENTS),
            "cubics": (Bound(powers, (3, 0)) for powers in varying),
            "quotients": (Bound(powers, order) for powers in [*related, *quotients] for order in _TANGENTS),
            "products": (Bound(powers, (0, 0)) for powers in pairs + self._products(active[:7], 3)),
            "sums": (Bound(powers, order) for powers in pairs for order in _TANGENTS),
            "curves": (Bound(powers, order) for order in _CURVES for powers in [*varying, *related]),
            "pair-curves": (Bound(powers, order) for order in _CURVES[:5] for powers in pairs),
            "anchors": (bound for own in [*varying, *related] for bound in self._anchored(own, model, (1, 2))),
            "fine-anchors": (
                bound for own in [*singles, *related] for bound in self._anchored(own, model, (4, 8, 16, 32, 64))
            ),
        }
        return map(tiers.__getitem__, ["relations", "constants", *plan.split()])

    def broken_by(self, model: Model, active: Collection[int], known: Sequence[Bound], plan: str) -> Bound | None:
        """The first bound in the plan that the model breaks, on the `active` atoms and those inside them."""
        reached = set(active)
        for k in reversed(self._points):
            for arg in self._problem.atoms[k].args if k in reached else ():
                reached.update(self._problem.variables(arg.top * arg.bottom))
        points = [k for k in self._points if k in reached]
        for bound in chain.from_iterable(self._tiers(points, model, plan)) if points else ():
            tick()
            with suppress(Open):
                if bound not in self._conditions:
                    self._conditions[bound] = self._problem.bound(bound)
                if bound not in known and not model.meets(self._conditions[bound], strictly=False):
                    return bound
        return None
