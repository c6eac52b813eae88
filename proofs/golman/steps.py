"""What the steps of one part of the proof share."""

from collections.abc import Sequence
from dataclasses import replace

from verify.kernel.logic.claims import Claim
from verify.kernel.logic.ledger import claim_from

Matrix = Sequence[Sequence[str]]
LARGE = "N >= 10"


def leads(action: int, size: int = 5) -> list[str]:
    """The action is the only best response."""
    return [f"pi{action} > pi{other}" for other in range(1, size + 1) if other != action]


class Steps:
    """Collects claims with a common prefix, game and assumptions. In `uses`, a name without a slash has the prefix."""

    def __init__(self, prefix: str, assume: Sequence[str], **setting: object) -> None:
        self.claims: list[Claim] = []
        self._prefix, self._assume, self._setting = prefix, list(assume), setting

    def plain(self, name: str, says: str, assume: Sequence[str] = (), /, **keys: object) -> None:
        """A claim that needs no game."""
        claim = claim_from({"id": self._prefix + name, "says": says, "assume": assume, **keys})
        self.claims.append(replace(claim, uses=[use if "/" in use else self._prefix + use for use in claim.uses]))

    def __call__(self, name: str, says: str, assume: Sequence[str] = (), /, **keys: object) -> None:
        self.plain(name, says, [*self._assume, *assume], **self._setting, **keys)

    def basin(self, name: str, says: str, action: int, **keys: object) -> None:
        assume = [text for text in self._assume if text != LARGE]
        self.plain(name, says, assume, basin_of=action, for_large="N", **self._setting, **keys)
