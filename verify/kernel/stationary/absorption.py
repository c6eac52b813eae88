"""With several closed classes, the chance of ending in each."""

from collections.abc import Mapping

from flint import arb

from verify.kernel.rules.process import reached
from verify.kernel.stationary.classes import Answer, rows_of
from verify.kernel.stationary.distribution import Bounds, ChainAt, Passage, Vector, share_of

_ANY = -1  # stands before several states, so that one search starts from them all


class Absorption(Passage):
    """The chance of ending in a closed class is the expected sum, over the periods, of the chance of stepping there."""

    prefix = "absorption_"

    def __init__(self, chain: ChainAt) -> None:
        # Of each class, the state that an answer names first. Then the start, if there is just one.
        self.firsts = [min(own) if chain.process.lists_members else own[0] for own in chain.members]
        self.firsts += [0] if len(chain.process.starts) == 1 else []
        self.ends = {state: closed for closed, states in enumerate(chain.closed) for state in states}
        onward = {**chain.rows, **dict.fromkeys(self.ends, ()), _ANY: self.firsts}
        super().__init__(chain, set(reached(onward.__getitem__, _ANY)[1:]) - self.ends.keys())
        gains: list[dict[int, arb]] = [{} for _ in chain.closed]
        self._back: dict[int, list[int]] = {state: [] for state in self.inside}
        for state in self.inside:
            for target, chance in chain.rows[state].items():
                if target in self.inside:
                    self._back[target].append(state)
                else:
                    own = gains[self.ends[target]]
                    own[state] = own.get(state, 0) + chance
        self.gains = {f"{self.prefix}{closed}": own for closed, own in enumerate(gains, 1) if own}

    def gaining(self, name: str) -> set[int]:
        return set(reached({**self._back, _ANY: self.gains[name]}.__getitem__, _ANY)[1:])

    def add_to(self, answer: Answer, vectors: Mapping[str, Vector], bounds: Bounds) -> None:
        every = [vectors.get(f"{self.prefix}{closed}", {}) for closed in range(1, len(self.chain.closed) + 1)]
        for row, state in zip([*rows_of(answer), answer], self.firsts, strict=False):
            chances = [own.get(state, arb(int(self.ends.get(state) == closed))) for closed, own in enumerate(every)]
            row["absorption"] = [bounds(chance, True) for chance in map(share_of(chances), chances)]
