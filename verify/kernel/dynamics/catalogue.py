"""The dynamics by name. Everything else asks them what they do, and tests no name or weight itself."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from verify.base.errors import InputError, brief
from verify.kernel.dynamics.fields import COMBINATION, STRAIGHTFORWARD, TWO_SUBPOPULATIONS

if TYPE_CHECKING:
    from verify.exact.reals import Exact


class Law(NamedTuple):
    """A dynamic at given values of its parameters: a field of `fields.py`, with a weight on the replicator protocol."""

    form: int
    weight: "Exact"
    imitates: bool = True  # so that an absent action never appears, and a tie of all those present is at rest

    @property
    def is_replicator(self) -> bool:
        """Whether it has the replicator's paths, perhaps at another speed."""
        return bool(self.weight == 1)

    @property
    def is_linear(self) -> bool:
        """Whether its paths head straight for best responses, so that they can be followed exactly."""
        return bool(self.weight == 0)

    @property
    def is_split(self) -> bool:
        """Whether a state also says which players imitate the best."""
        return self.form == TWO_SUBPOPULATIONS

    @property
    def is_normalised(self) -> bool:
        """Whether it replicates by payoffs that are divided by their spread."""
        return self.form != STRAIGHTFORWARD

    @property
    def may_wait(self) -> bool:
        """Whether some players stand still while the best response is absent."""
        return self.is_linear or self.is_split

    def simplest(self) -> "Law":
        """The plainest field with the same paths."""
        return self._replace(form=STRAIGHTFORWARD) if self.is_replicator or self.is_linear else self


class Dynamic(NamedTuple):
    """Its weight on the replicator protocol is `parameter`, if it has one, and otherwise `fixed_weight`."""

    name: str
    form: int
    parameter: str | None = None
    fixed_weight: int = 0
    imitates: bool = True

    @property
    def defaults(self) -> dict[str, str]:
        return {self.parameter: "1/2"} if self.parameter else {}

    @property
    def is_split(self) -> bool:
        return self.form == TWO_SUBPOPULATIONS

    def law(self, values: Mapping[str, "Exact"]) -> Law:
        weight = values[self.parameter] if self.parameter else fmpq(self.fixed_weight)
        if not 0 <= weight <= 1:
            raise InputError(f"{self.parameter} must be between 0 and 1, not {brief(weight)}")
        return Law(self.form, weight, self.imitates)


# The numbers are those of Golman's equations.
DYNAMICS = {
    dynamic.name: dynamic
    for dynamic in (
        Dynamic("best-response", STRAIGHTFORWARD, imitates=False),  # (1)
        Dynamic("imitate-best", STRAIGHTFORWARD),  # (2)
        Dynamic("replicator", STRAIGHTFORWARD, fixed_weight=1),  # (3)
        Dynamic("combination", COMBINATION, "p"),  # (4)
        Dynamic("straightforward", STRAIGHTFORWARD, "p"),  # the unnumbered one after (5)
        Dynamic("two-subpopulations", TWO_SUBPOPULATIONS, "rho"),  # (8) and (9)
    )
}


def find_dynamic(name: object) -> Dynamic:
    if not isinstance(name, str) or name not in DYNAMICS:
        raise InputError(f"unknown dynamic {brief(name)!r}; the dynamics are: {', '.join(DYNAMICS)}")
    return DYNAMICS[name]
