"""The rules by name."""

from collections.abc import Mapping
from typing import Any

from verify.base.errors import InputError, brief
from verify.games.game import Game
from verify.kernel.rules.adaptive import Adaptive
from verify.kernel.rules.kmr import Kmr
from verify.kernel.rules.logit import Logit
from verify.kernel.rules.pareto import Pareto
from verify.kernel.rules.ring import Ring
from verify.kernel.rules.trial_and_error import TrialAndError

# A class of `GameRule`, or an `own.Own`, which offers the same.
Kind = Any

ALL = "all"
RULES: dict[str, Kind] = {kind.name: kind for kind in (TrialAndError, Kmr, Ring, Adaptive, Logit, Pareto)}


def find_rule(rule: Any) -> Kind:
    """For a name, None for the default, a user's class, or FILE.py:NAME, which is run."""
    if rule is None:
        return TrialAndError
    if isinstance(rule, str) and rule.strip().lower() in RULES:
        return RULES[rule.strip().lower()]
    if isinstance(rule, str) and ".py" not in rule:
        raise InputError(f"unknown rule {brief(rule)!r}; the rules are: {', '.join(RULES)}, {ALL}, or FILE.py:NAME")
    from verify.base.user_code import load_class
    from verify.kernel.rules.own import Own

    return Own(load_class(rule) if isinstance(rule, str) else rule)


def shared_out(
    game: Game, given: Mapping[str, Any], kinds: Mapping[str, Kind] = RULES, by_value: bool = True
) -> dict[str, dict[str, str]]:
    """For each rule, from its parameters to the keys of `given` that set them.

    A parameter goes to each rule that has it and, if `by_value`, takes its value. `kmr.population` goes to one rule.
    """
    shares: dict[str, dict[str, str]] = {name: {} for name in kinds}
    for key, value in sorted(given.items(), key=lambda item: item[0].partition(".")[0] in kinds):
        first, _, rest = key.partition(".")
        if first in kinds:
            shares[first][rest] = key
            continue
        defaults = {name: kind.defaults(game)[first] for name, kind in kinds.items() if first in kind.defaults(game)}
        if not defaults:
            raise InputError(f"no rule has the parameter {brief(key)}")
        takers = [name for name, own in defaults.items() if not isinstance(own, tuple) or str(value).lower() in own]
        for name in (takers if by_value else ()) or defaults:
            shares[name][key] = key
    return shares
