"""Checking a certificate of `verify stable`: work out the claim that follows, and compare it with the one stated."""

from itertools import chain
from math import prod
from typing import Any

from verify.base.errors import Rejected, brief, require
from verify.checker.chain import CheckedChain
from verify.checker.trees import check_trees
from verify.exact.rationals import match_fraction
from verify.exact.settings import Settings
from verify.games.arrays import flatten, nest
from verify.games.chain import Chain
from verify.games.game import Game
from verify.kernel.certificate import fields, listed, same, strings
from verify.kernel.rules.catalogue import ALL, RULES, Kind
from verify.kernel.rules.process import OWN
from verify.kernel.rules.trial_and_error import TrialAndError
from verify.kernel.theory.claim import about_the_theorem, ranked, resistance_rows
from verify.kernel.theory.closed_form import closed_form
from verify.kernel.theory.hypotheses import Hypotheses
from verify.kernel.theory.problem import Problem
from verify.kernel.theory.radius import add_radii
from verify.kernel.theory.ranking import Ranking
from verify.views import stability_words as wording

_FIRST_RULES = 6  # those that every comparison lists
_VALUES = {"potential", "gap", "resistance", "limit", "welfare", "instability", "radius", "coradius", "wait_order"}


def read_rule(name: Any, own: Kind) -> Kind:
    require(type(name) is str, "problem.rule must be a text")
    if own is not None:
        require(own.name == name, f"the certificate is about the rule {brief(name)}, not {own.name}")
    elif name.startswith(OWN):
        raise Rejected(
            f"it is about a rule of the user's own; name its file, with --rule FILE.py:{brief(name[len(OWN) :])}"
        )
    require(own or name in RULES, "problem.rule is not a rule that this checker knows")
    return own or RULES[name]


def _read_problem(problem: Any, own: Kind) -> Problem:
    require(isinstance(problem, dict), "problem must be an object")
    optional = {key: problem[key] for key in ("assume", "epsilon", "mass") if key in problem}
    strings([value for key, value in optional.items() if key != "assume"], "problem.epsilon and problem.mass")
    strings(optional.get("assume", []), "problem.assume")
    if "chain" in problem:
        require(own is None, "the certificate is about a chain, which has no rule")
        given, *_ = fields(problem, "problem", "chain", *optional)
        title, states, transitions = fields(given, "problem.chain", "title", "states", "transitions")
        rows = [strings(row, "a transition", 3) for row in listed(transitions, "problem.chain.transitions")]
        return Problem(Chain(strings(states, "problem.chain.states"), rows, title), None, {}, **optional)
    game, name, parameters, *_ = fields(problem, "problem", "game", "rule", "parameters", *optional)
    title, actions, payoffs = fields(game, "problem.game", "title", "actions", "payoffs")
    shape = [len(listed(own, "each player's actions")) for own in listed(actions, "problem.game.actions")]
    require(shape and all(shape), "problem.game needs players, and each of them an action")
    arrays = listed(payoffs, "problem.game.payoffs", len(shape))
    texts = [strings(flatten(array, shape, "problem.game.payoffs"), "problem.game.payoffs") for array in arrays]
    tables = [[text if (value := match_fraction(text)) is None else value for text in own] for own in texts]
    blank = Game([nest([0] * prod(shape), shape)] * len(shape), actions, title)
    kind = read_rule(name, own)
    values = fields(parameters, "problem.parameters", *kind.defaults(blank))
    if kind is TrialAndError:
        functions = chain(*(listed(value, "F and G", len(shape)) for value in values))
        require(all(text is None or (type(text) is str and text) for text in functions), "F and G must be texts")
    else:
        same(parameters, kind.read(blank, parameters, Settings()), "problem.parameters")
    return Problem(blank.with_tables(tables), kind, parameters, **optional)


def confirm(problem: Problem, method: str, stated: Any, witness: Any, head: dict[str, Any], place: str) -> None:
    """That `stated` is `head` and the answer without regions. With symbols, it holds for the current case."""
    require(isinstance(stated, dict), f"{place} must be an object")
    rule = problem.rule(for_chain=method != "theorem")
    if method == "theorem":
        fields(witness, "the witness of a theorem certificate")
        if not isinstance(rule, TrialAndError):
            raise wording.no_theorem()
        hypotheses = Hypotheses(rule)
        require(not hypotheses.unmet, "; ".join(wording.failure(rule.game, row) for row in hypotheses.unmet))
        ranking = closed_form(hypotheses)
        expected = head | ranked(rule, None, ranking)
    else:
        checked = CheckedChain(rule, witness, "resistances" in stated or "wait_order" in stated, bool(problem.symbols))
        ranking = Ranking(checked.classes, checked.denominator, checked.parent, checked.depth)
        expected = head | ranked(rule, checked.count // checked.chain.layers, ranking)
        if "resistances" in stated:
            expected["resistances"] = resistance_rows(expected, checked.resistances, checked.denominator)
        if "wait_order" in stated:
            add_radii(expected, ranking, checked.resistances)
    if isinstance(rule, TrialAndError) and not problem.symbols:
        expected |= about_the_theorem(hypotheses if method == "theorem" else Hypotheses(rule), expected)
    rows = listed(stated.get("classes"), f"{place}.classes")
    has_limit = any(isinstance(row, dict) and "limit" in row for row in rows[:1])
    if has_limit or problem.epsilon or problem.mass:
        from verify.kernel.stationary.claim import Distribution  # which needs python-flint

        distribution = Distribution(rule, ranking)
        distribution.add_to(expected, has_limit, problem.epsilon)
        if problem.mass:
            _, epsilon, *_ = fields(
                stated.get("sufficient"), "claim.sufficient", "mass", "epsilon", "reached", "stable_mass"
            )
            distribution.add_sufficient(expected, problem.mass, epsilon)
    same({key: value for key, value in stated.items() if key != "trees"}, expected, place, _VALUES)
    if "trees" in stated:
        check_trees(rule, stated["trees"], expected, ranking)


def check_stability(given: Any, stated: Any, witness: Any, own: Kind = None) -> dict[str, Any]:
    """Raises Rejected, or returns the problem, the claim and what was trusted, in words."""
    problem = _read_problem(given, own)
    require(isinstance(stated, dict), "the claim must be an object")
    method = stated.get("method")
    require(method in ("chain", "enumerate", "theorem"), "claim.method must be chain, enumerate or theorem")
    trusted = [
        "Theorem 1 of Pradelski and Young, with its Lemmas 1 to 6 and its section 6; its hypotheses were checked"
        if method == "theorem"
        else "Young (1993), Theorem 4: the stochastically stable classes are those of least potential"
    ]
    if problem.kind and problem.kind.name.startswith(OWN):
        trusted.append(f"the code of the rule {problem.kind.name.removeprefix(OWN)}, as given to this check")
    if problem.symbols:
        from verify.checker.regions import check_regions  # which needs python-flint

        if not check_regions(problem, method, stated, witness, confirm):
            trusted.append("z3, that certain conditions which are not linear cannot hold together")
    else:
        confirm(problem, method, stated, witness, problem.header(method), "claim")
        if stated.get("ratio") and method != "theorem":
            trusted.append("Theorem 1 of Pradelski and Young, for the range of f1/g1 only")
    return {
        "problem": f"{wording.question(problem.source, stated)} {wording.contents(problem.source)}",
        "claim": " ".join(wording.conclusions(stated)),
        "trusted": trusted,
    }


def check_comparison(problem: Any, stated: Any, witness: Any) -> dict[str, Any]:
    """One check for each rule that has a result. A refusal claims nothing."""
    game, problems = fields(problem, "problem", "game", "rules")
    name, rows = fields(stated, "claim", "rule", "rules")
    rows = [fields(row, "a row of claim.rules", "rule", "result", "refused") for row in listed(rows, "claim.rules")]
    same([name, *(row[0] for row in rows)], [ALL, *RULES][: 1 + max(_FIRST_RULES, len(rows))], "the names of the rules")
    require(
        all((result is None) == (type(why) is str) for _, result, why in rows), "a rule needs a result or a refusal"
    )
    answered = [(rule, result) for rule, result, why in rows if why is None or result is not None]
    require(answered, "no rule has a result")
    parts = []
    for (rule, result), own, evidence in zip(
        answered,
        listed(problems, "problem.rules", len(answered)),
        listed(witness, "witness", len(answered)),
        strict=True,
    ):
        require(isinstance(own, dict) and "game" not in own, "each of problem.rules must be an object without a game")
        parts.append(check_stability({**own, "game": game}, result, evidence, RULES[rule]))
    return {
        "problem": " ".join(dict.fromkeys(part["problem"] for part in parts)),
        "claim": " ".join(f"Under {rule}: {part['claim']}" for (rule, _), part in zip(answered, parts, strict=True)),
        "trusted": [
            *dict.fromkeys(item for part in parts for item in part["trusted"]),
            *(f"that {rule} does not apply, which is not checked" for rule, _, why in rows if why is not None),
        ],
    }
