"""The rules by name. Only the definition that is asked for is loaded."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from verify.kernel.rules.kind import Kind

ALL = "all"
_NAMES = ("trial-and-error", "kmr", "ring", "adaptive", "logit", "pareto")


class _Rules(Mapping[str, "Kind"]):
    """The rule trial-and-error is the class TrialAndError of the module trial_and_error, and so on."""

    def __getitem__(self, name: str) -> "Kind":
        if name not in _NAMES:
            raise KeyError(name)
        module = import_module(f"verify.kernel.rules.{name.replace('-', '_')}")
        return cast("Kind", getattr(module, name.title().replace("-", "")))

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


RULES = _Rules()
