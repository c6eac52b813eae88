"""How large the chain of a rule with agents will be, estimated before any of it is built."""

from decimal import Decimal
from math import prod

from verify.games.normal_form import NormalForm
from verify.kernel.rules.acceptance import payoffs_by_action

MAX_STEPS = 300_000_000
MAX_CODES = 2**28
MAX_TABULATED = 4_000_000


def _seen(game: NormalForm, player: int) -> int:
    """The player's (action, payoff) pairs. With so many profiles that no chain fits, a few actions stand for all."""
    actions = payoffs_by_action(game, player)[:: 1 if prod(game.shape) ** 2 <= MAX_STEPS else 16]
    return sum(len(set(own)) for own in actions) * game.shape[player] // len(actions)


class Size:
    """`steps` estimates the (state, profile, outcome) triples that are listed, and `codes` bounds the states."""

    def __init__(self, game: NormalForm, has_moods: bool) -> None:
        seen = [_seen(game, player) for player in range(game.players)]
        # At one profile, a player who has m (action, payoff) pairs and k actions may be in any of m content states,
        # and accept a gain from nearly half of them; or be hopeful or watchful at that action; or discontent.
        widths = [m + m * (k - 1) // (2 * k) + 2 * (m - k) // k + 2 for m, k in zip(seen, game.shape, strict=True)]
        self.steps = prod(game.shape) * prod(widths)
        self.codes = prod(1 + 3 * m - 2 * k for m, k in zip(seen, game.shape, strict=True))
        if not has_moods:  # then whoever is content holds what the last profile paid them
            self.steps, self.codes = (prod(game.shape) << game.players) ** 2, prod(1 + m for m in seen)
        self.tabulated = sum(m * m for m in seen)

    def excess(self) -> str | None:
        """The limit that the chain exceeds, in words."""
        for amount, limit, what in (
            (self.steps, MAX_STEPS, "steps"),
            (self.codes, MAX_CODES, "combinations of the players' states"),
            (self.tabulated, MAX_TABULATED, "pairs of a benchmark and a payoff"),
        ):
            if amount > limit:
                return f"the chain is too large: about {Decimal(amount):.1e} {what}, and the limit is {limit:,}"
        return None
