"""What the steps of one part of the proof share."""

from collections.abc import Sequence
from typing import Any

from verify.kernel.logic.claims import Claim

Matrix = Sequence[Sequence[str]]
LARGE = "N >= 10"


def leads(action: int, size: int = 5) -> list[str]:
    """The action is the only best response."""
    return [f"pi{action} > pi{other}" for other in range(1, size + 1) if other != action]


class Steps:
    """Collects claims with a common prefix, game and assumptions. In `uses`, a name without a slash has the prefix."""

    def __init__(self, prefix: str, assume: Sequence[str], **setting: Any) -> None:
        self.claims: list[Claim] = []
        self._prefix, self._assume, self._setting = prefix, list(assume), setting

    def plain(self, name: str, says: str, assume: Sequence[str] = (), uses: Sequence[str] = (), **keys: Any) -> None:
        """A claim that needs no game."""
        used = [other if "/" in other else self._prefix + other for other in uses]
        self.claims.append(Claim(id=self._prefix + name, says=says, assume=assume, uses=used, **keys))

    def __call__(self, name: str, says: str, assume: Sequence[str] = (), **keys: Any) -> None:
        self.plain(name, says, [*self._assume, *assume], **self._setting, **keys)

    def basin(self, name: str, says: str, action: int, **keys: Any) -> None:
        assume = [text for text in self._assume if text != LARGE]
        self.plain(name, says, assume, basin_of=action, for_large="N", **self._setting, **keys)
