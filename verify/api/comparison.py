"""`--rule all`: every rule that applies, side by side."""

from collections.abc import Callable, Mapping
from typing import Any

from verify.api.results import Certified
from verify.api.stable_result import Stability
from verify.base.errors import InputError
from verify.exact.settings import Settings
from verify.games.game import Game
from verify.kernel.certificate import COMPARISON
from verify.kernel.rules.catalogue import ALL, RULES, shared_out
from verify.kernel.theory.problem import Problem


class Comparison(Certified):
    """`rules` has each `rule` with its `result`, or why it was `refused`. `results` maps names to whole results."""

    view = "comparison.answer"

    def __init__(self, game: Game, results: dict[str, Stability], refusals: dict[str, str]) -> None:
        rows = [
            {
                "rule": name,
                "result": results[name].to_json() if name in results else None,
                "refused": refusals.get(name),
            }
            for name in RULES
        ]
        super().__init__({"rule": ALL, "rules": rows}, game)
        self.game, self.results = game, results

    def _certify(self) -> dict[str, Any]:
        parts = [result._certify() for result in self.results.values()]
        problems = [{key: value for key, value in part["problem"].items() if key != "game"} for part in parts]
        problem, witness = {"game": parts[0]["problem"]["game"], "rules": problems}, [part["witness"] for part in parts]
        return {"format": dict(COMPARISON), "problem": problem, "claim": self.to_json(), "witness": witness}


def compare(
    game: Game, given: Mapping[str, Any], settings: Settings, solve: Callable[[Problem], Stability], *masses: object
) -> Comparison:
    """`masses` are the last two arguments of `Problem`."""
    shares = {name: {key: given[own] for key, own in keys.items()} for name, keys in shared_out(game, given).items()}
    parameters = {name: RULES[name].read(game, own, settings) for name, own in shares.items()}
    settings.refuse_unused()
    results, refusals = {}, {}
    for name, own in parameters.items():
        try:
            results[name] = solve(Problem(game, RULES[name], own, game.assume, *masses))
        except InputError as error:
            refusals[name] = str(error)
    if not results:
        raise InputError(f"no rule applies; for trial and error, {next(iter(refusals.values()))}")
    return Comparison(game, results, refusals)
