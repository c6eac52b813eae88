"""What `verify basin` is asked, in exact numbers. It is the `problem` of a certificate."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

from flint import fmpq

from verify.base.errors import InputError, at, brief
from verify.exact.expressions import parse, symbols_in
from verify.exact.reals import Exact, Field, ball
from verify.kernel.dynamics.fields import DYNAMICS

MAX_ACTIONS = 30


class Question:
    """Everything comes as text. `weight` is the weight on the replicator protocol."""

    def __init__(
        self,
        matrix: Sequence[Sequence[str]],
        dynamic: str,
        parameters: Mapping[str, str],
        start: Sequence[str] | None,
        assume: Sequence[str] = (),
    ) -> None:
        if dynamic not in DYNAMICS:
            raise InputError(f"unknown dynamic {brief(dynamic)!r}; the dynamics are: {', '.join(DYNAMICS)}")
        if len(matrix) > MAX_ACTIONS:
            raise InputError(f"the game has {len(matrix)} actions, and the limit for `basin` is {MAX_ACTIONS}")
        self.dynamic, self.size, self.assume = dynamic, len(matrix), list(assume)
        self.form, weight = DYNAMICS[dynamic]
        self.symbols = set().union(*(symbols_in(parse(text)) for text in set(chain(*matrix))))
        if self.symbols and self.size != 2:
            names = sorted(self.symbols)
            raise InputError(
                f"the payoffs have symbols without values: {brief(', '.join(names))}. Use --set {names[0]}=...;"
                " only a game with two actions may stay in symbols."
            )
        if parameters.keys() != ({weight} if isinstance(weight, str) else set()):
            raise InputError(f"{dynamic} takes {f'the parameter {weight}' if isinstance(weight, str) else 'none'}")
        for place, text in [*parameters.items(), *(("--from", text) for text in start or ())]:
            with at(place):
                if symbols := symbols_in(parse(text)):
                    raise InputError(f"the symbol {min(symbols)} has no value; give it one with --set")
        self.field = Field([*chain(*matrix), *parameters.values(), *(start or ())], assume)
        self.matrix = [list(map(self.field.read, row)) for row in matrix]
        self.weight: Exact = self.field.read(parameters[weight]) if isinstance(weight, str) else fmpq(weight)
        if not 0 <= self.weight <= 1:
            raise InputError(f"{weight} must be between 0 and 1, not {brief(self.weight)}")
        self.parameters = dict.fromkeys(parameters, str(self.weight))
        self.start = None if start is None else self._read_start(start)
        if not self.symbols and not all(ball(entry).is_finite() for entry in chain(*self.matrix)):
            raise InputError("a payoff is not a real number")

    def _read_start(self, texts: Sequence[str]) -> list[Exact]:
        with at("--from"):
            if len(texts) != self.size:
                raise InputError(f"the start has length {len(texts)}, but the game has {self.size} actions")
            start = list(map(self.field.read, texts))
            if min(start) < 0:
                raise InputError(f"the share {brief(min(start))} is negative")
            if sum(start) != 1:
                raise InputError(
                    f"the shares must sum to 1, but their sum is {brief(sum(start))}. Fractions such as 1/3 are exact."
                )
        return start

    @cached_property
    def strict_equilibria(self) -> list[int]:
        actions = range(self.size)
        return [b for b in actions if all(self.matrix[b][b] > self.matrix[j][b] for j in actions if j != b)]
