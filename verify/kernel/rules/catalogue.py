"""The rules by name. Only the definition that is asked for is loaded."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, brief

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


def find_rule(rule: object) -> "Kind":
    """For a name, None for the default, a user's class, or FILE.py:NAME, which is run."""
    if rule is None:
        return RULES[_NAMES[0]]
    if isinstance(rule, str) and rule.strip().lower() in RULES:
        return RULES[rule.strip().lower()]
    if isinstance(rule, str) and ".py" not in rule:
        raise InputError(f"unknown rule {brief(rule)!r}; the rules are: {', '.join(RULES)}, {ALL}, or FILE.py:NAME")
    from verify.base.user_code import load_class
    from verify.kernel.rules.own import Own

    return Own(load_class(rule) if isinstance(rule, str) else rule)
