"""From what a user gives to the problem that a certificate states."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, cast

from verify.base.errors import InputError, at, brief
from verify.exact.settings import Settings
from verify.games.normal_form import NormalForm
from verify.games.symmetric import need_one_population
from verify.kernel.rules.catalogue import ALL, RULES
from verify.kernel.rules.process import OWN
from verify.kernel.theory.problem import Problem

if TYPE_CHECKING:
    from verify.games.transitions import Transitions
    from verify.kernel.rules.kind import Kind

_OTHERWISE = ". --rule population takes groups and several populations"


def find_rule(rule: object) -> "Kind":
    """For a name, None for the default, a user's class, or FILE.py:NAME, which is run."""
    if rule is None:
        return next(iter(RULES.values()))
    if isinstance(rule, str) and rule.strip().lower() in RULES:
        return RULES[rule.strip().lower()]
    if isinstance(rule, str) and ".py" not in rule:
        raise InputError(f"unknown rule {brief(rule)!r}; the rules are: {', '.join(RULES)}, {ALL}, or FILE.py:NAME")
    from verify.base.user_code import load_class
    from verify.kernel.rules.own_kind import Own

    return cast("Kind", Own(load_class(rule) if isinstance(rule, str) else rule))


def _target(relation: object, states: object, settings: Settings) -> str | list[str] | None:
    if states is None:
        with at("--target"):
            return None if relation is None else settings.apply(relation).strip()
    if relation is not None:
        raise InputError("give either --target or --target-states")
    if isinstance(states, Mapping) or hasattr(states, "columns"):  # those would give their keys
        raise InputError(f"--target-states takes a list of names, not {brief(repr(states))}")
    is_one = isinstance(states, str) or getattr(states, "shape", None) == ()
    names = states if isinstance(states, Iterable) and not is_one else [states]
    return sorted({str(name).strip() for name in names})


def pose(
    source: "NormalForm | Transitions",
    parameters: Mapping[str, object],
    settings: Settings,
    *,
    rule: "Kind | None" = None,
    epsilon: object = None,
    mass: object = None,
    target: object = None,
    target_states: object = None,
    for_large: object = None,
) -> Problem:
    """`source` was read with `settings`, and those that it did not use are for the parameters."""
    if for_large is not None:
        from verify.kernel.theory.sizes import LargeProblem

        if (
            not isinstance(source, NormalForm)
            or not source.players
            or (epsilon, mass, target, target_states) != (None,) * 4
        ):
            raise InputError("--for-large needs a game, and gives no masses at one eps")
        problem = LargeProblem(
            source, rule or find_rule(None), parameters, settings, str(for_large).strip(), source.assume
        )
        if problem.kind and problem.kind.has_one_population:
            need_one_population(source, problem.kind.name, _OTHERWISE)
        settings.refuse_unused()
        return problem
    if isinstance(source, NormalForm):
        if not source.players and not (rule and rule.name.startswith(OWN)):
            raise InputError("a game or a chain is needed, unless the rule is your own")
        rule = rule or find_rule(None)
        parameters = rule.read(source, parameters, settings)
        if rule.has_one_population:
            need_one_population(source, rule.name, _OTHERWISE)
    elif rule is not None or parameters:
        raise InputError("a chain is its own rule, so it takes neither --rule nor --with; symbols take --set")
    elif source.symbols and source.symbols == source.names:
        raise InputError(f"no probability has eps; if {brief(min(source.symbols))} is the small one, call it that")
    wanted = _target(target, target_states, settings)
    epsilon = settings.apply(epsilon) if isinstance(epsilon, str) else epsilon  # as in exp(-beta)
    settings.refuse_unused()
    return Problem(source, rule, parameters, source.assume, epsilon, mass, wanted)


def shared_out(
    game: NormalForm, given: Mapping[str, object], kinds: Mapping[str, "Kind"] = RULES, by_value: bool = True
) -> dict[str, dict[str, str]]:
    """For each rule, from its parameters to the keys of `given` that set them.

    A parameter goes to each rule that has it and, if `by_value`, takes its value. `kmr.population` goes to one rule.
    """
    shares: dict[str, dict[str, str]] = {name: {} for name in kinds}
    for key, value in sorted(given.items(), key=lambda item: "." in item[0] and item[0].partition(".")[0] in kinds):
        first, _, rest = key.partition(".")
        if rest and first in kinds:  # `population` alone is a parameter, though a rule has that name too
            shares[first][rest] = key
            continue
        defaults = {name: kind.defaults(game)[first] for name, kind in kinds.items() if first in kind.defaults(game)}
        if not defaults:
            raise InputError(f"no rule has the parameter {brief(key)}")
        takers = [name for name, own in defaults.items() if not isinstance(own, tuple) or str(value).lower() in own]
        for name in (takers if by_value else ()) or defaults:
            shares[name][key] = key
    return shares
