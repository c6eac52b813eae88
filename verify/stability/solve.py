"""`verify stable`: read the question, choose a method, and put the answer together."""

import os
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from verify.errors import InputError, brief
from verify.exact.rationals import read_fraction
from verify.exact.settings import Settings, read_settings
from verify.files import check_writable
from verify.formats import load
from verify.games.game import Game
from verify.games.noise import ADVICE
from verify.graphs.backend import backend
from verify.graphs.enumeration import check_classes
from verify.results import Progress, quiet
from verify.rules.acceptance import acceptance_texts
from verify.rules.trial_and_error import TrialAndError
from verify.stability.easy_tree import easy_tree
from verify.stability.explanation import chain_tree, tree_json
from verify.stability.result import Stability
from verify.stability.size import Size
from verify.stability.solution import Solution
from verify.theory.claim import claim, resistance_rows
from verify.theory.closed_form import closed_form
from verify.theory.hypotheses import Hypotheses
from verify.theory.wording import failure

METHODS = ("auto", "chain", "enumerate", "theorem")
# Up to this many steps the interpreter is done before numba would have loaded, and `auto` counts the chain as quick.
QUICK_STEPS = 250_000
# A Python process usually solves many games, so there loading numba pays sooner.
REPEATED_STEPS = 20_000


def _rational_game(game: Game) -> Game:
    if game.symbols:
        names = sorted(game.symbols)
        raise InputError(
            f"the payoffs have symbols without values: {brief(', '.join(names))}. Use --set {names[0]}=..."
        )
    if not game.is_rational:
        player, position = next(
            (i, k) for i, table in enumerate(game.tables) for k, u in enumerate(table) if hasattr(u, "free_symbols")
        )
        raise InputError(
            f"{game.place(player, position)} is {brief(game.tables[player][position])}, but `stable` needs rational"
            " payoffs. --round DIGITS gives a rational game near this one."
        )
    if game.assume:
        raise InputError(f"the assumption {brief(game.assume[0])!r} has a symbol without a value; use --set")
    return game


def _choose_method(method: str, hypotheses: Hypotheses, size: Size, resistances: bool) -> str:
    unmet = "; ".join(failure(hypotheses.rule.game, row) for row in hypotheses.unmet)
    if method == "auto":
        method = "chain" if size.steps <= QUICK_STEPS or unmet or resistances else "theorem"
    if method == "theorem":
        if unmet:
            other = "The chain is too large as well." if size.excess() else "--method chain needs no hypothesis."
            raise InputError(f"Theorem 1 does not apply: {unmet}. {other}")
        if resistances:
            raise InputError("the theorem does not give every resistance; --resistances needs --method chain")
        return method
    if method == "enumerate" and not unmet:
        check_classes(len(hypotheses.welfare) + 1)
    if excess := size.excess():
        other = (
            f"Theorem 1 does not apply either: {unmet}. Fewer players, actions or distinct payoffs would work."
            if unmet
            else f"--method theorem answers this game{', without --resistances' if resistances else ''}."
        )
        raise InputError(f"{excess}. {other}")
    return method


def _refuse_noisy_selection(rule: TrialAndError, answer: dict[str, Any]) -> None:
    """Noise can also break a tie between sums of different players' payoffs, which only the potentials show."""
    tables, denominator = rule.game.scaled
    low, high = Fraction(min(map(min, tables)), denominator), Fraction(max(map(max, tables)), denominator)
    slopes = [function.slopes or (0, 1 / (high - low or 1)) for function in rule.F + rule.G]
    blur = rule.game.noise * max(-low, high) * sum(max(-least, most) for least, most in slopes)
    if answer["gap"] and (gap := read_fraction(answer["gap"])) <= blur:
        rows = [row for row in answer["classes"] if row["potential"]]
        best = {row["closed_class"]: row for row in rows if row["stable"]}
        for row in rows:
            rival = best[row["closed_class"]]
            if read_fraction(row["potential"]) - read_fraction(rival["potential"]) == gap:
                raise InputError(
                    f"the potentials of {brief(rival['name'])} and {brief(row['name'])} differ by {float(gap):.0e},"
                    f" which may be rounding noise in the payoffs. {ADVICE}"
                )


def stable(
    game: Any,
    rule: str = TrialAndError.name,
    *,
    method: str = "auto",
    resistances: bool = False,
    explain: bool = False,
    certificate: str | os.PathLike[str] | None = None,
    set: Mapping[str, object] | None = None,
    assume: str | Sequence[str] | None = None,
    round: int | None = None,
    costs: bool = False,
    rescale: str | Sequence[object] | None = None,
    **parameters: Any,
) -> Stability:
    """Which states are stochastically stable, and with what potentials?

    `game` is anything that `load` takes. The rule's parameters are keywords: `F="1/5 - u/100"`, or `G=[..., ...]` for
    each player's own. `certificate` is a file to write the evidence to. The rest are the command's options.
    """
    if certificate is not None:
        check_writable(certificate, source=game)
    settings = read_settings(set)
    game = load(game, set=settings, assume=assume, round=round, costs=costs, rescale=rescale)
    result = solve(game, rule, parameters, settings, method=method, resistances=resistances, explain=explain)
    if certificate is not None:
        result.save_certificate(certificate)
    return result


def solve(
    game: Game,
    rule_name: str,
    parameters: Mapping[str, Any],
    settings: Settings,
    *,
    method: str,
    resistances: bool = False,
    explain: bool = False,
    compile_above: int = REPEATED_STEPS,
    progress: Progress = quiet,
) -> Stability:
    if rule_name != TrialAndError.name:
        raise InputError(f"unknown rule {brief(rule_name)!r}; the rules are: {TrialAndError.name}")
    if method not in METHODS:
        raise InputError(f"unknown method {brief(method)!r}; the methods are: {', '.join(METHODS)}")
    rule = TrialAndError(_rational_game(game), acceptance_texts(game, parameters, settings))
    settings.refuse_unused()
    hypotheses, size = Hypotheses(rule), Size(game)
    method = _choose_method(method, hypotheses, size, resistances)
    if method == "theorem":
        answer = claim(hypotheses, method, None, *closed_form(hypotheses))
        result, tree = Stability(answer, game, dict), partial(easy_tree, rule)
    else:
        work = size.steps * (1 + len(game.profiles) // 10 if resistances else 1)
        solution = Solution(rule, backend(work > compile_above), progress)
        classes = solution.enumerated() if method == "enumerate" else solution.classes
        answer = claim(hypotheses, method, len(solution.codes), classes, solution.denominator)
        result, tree = Stability(answer, game, partial(solution.witness, resistances)), partial(chain_tree, solution)
    if game.noise:
        _refuse_noisy_selection(rule, answer)
    if resistances:
        answer["resistances"] = resistance_rows(answer, solution.resistances, solution.denominator)
    if explain:
        roots: dict[int, int] = {}
        for number, row in enumerate(answer["classes"]):
            if row["stable"]:
                roots.setdefault(row["closed_class"], number)
        names = [row["name"] for row in answer["classes"]]
        answer["trees"] = [tree_json(rule, names, root, tree(root)) for _, root in sorted(roots.items())]
    return result
