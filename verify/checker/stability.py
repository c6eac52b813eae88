"""Checking a certificate of `verify stable`: work out the claim that follows, and compare it with the one stated."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, cast

from verify.base.errors import brief, require
from verify.checker.chain import KEYS, CheckedChain
from verify.exact.values import read_stated
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, flat, listed, mapping, same, strings, typed
from verify.kernel.rules.catalogue import MORAN, RULES
from verify.kernel.rules.process import OWN
from verify.kernel.theory.problem import Problem

if TYPE_CHECKING:
    from verify.kernel.rules.kind import Kind
    from verify.kernel.theory.answer import Answer

_VALUES = {"potential", "gap", "resistance", "limit", "welfare", "instability", "radius", "coradius", "wait_order"}
_VALUES |= {"value", "low", "high", "shortfall", "rate", "threshold"}


class Checked(NamedTuple):
    problem: Problem
    claim: "Answer"
    trusted: list[str]


def read_rule(given: object, own: "Kind | None") -> "Kind":
    name = typed(given, str, "problem.rule")
    if own is not None:
        require(own.name == name, f"the certificate is about the rule {brief(name)}, not {own.name}")
        return own
    advice = f"name its file, with --rule FILE.py:{brief(name.removeprefix(OWN))}"
    require(not name.startswith(OWN), f"it is about a rule of the user's own; {advice}")
    require(name in RULES, "problem.rule is not a rule that this checker knows")
    return RULES[name]


def _read_game(given: object) -> NormalForm:
    if "group" in mapping(given, "problem.game"):
        from verify.checker.groups import read_group

        return read_group(given)
    actions, payoffs, title = fields(given, "problem.game", "actions", "payoffs", title="")
    names = [strings(own, "each player's actions") for own in listed(actions, "problem.game.actions")]
    require((shape := list(map(len, names))) and all(shape), "problem.game needs players, and each of them an action")
    arrays = listed(payoffs, place := "problem.game.payoffs", len(shape))
    tables = [list(map(read_stated, flat(array, shape, place))) for array in arrays]
    return NormalForm(names, tables, typed(title, str, "a title"))


def read_problem(given: object, own: "Kind | None") -> Problem:
    rest = dict(mapping(given, "problem"))
    assume = strings(rest.pop("assume", []), "problem.assume")
    eps, mass = (typed(rest.pop(key), str, f"problem.{key}") if key in rest else None for key in ("epsilon", "mass"))
    if not isinstance(target := rest.pop("target", None), str | None):
        target = strings(target, "problem.target")
    if "chain" in rest:
        from verify.checker.listed import read_chain

        require(own is None, "the certificate is about a chain, which has no rule")
        return Problem(read_chain(*fields(rest, "problem", "chain")), None, {}, assume, eps, mass, target)
    name, table, parameters, size = fields(rest, "problem", "rule", game=None, parameters={}, for_large=None)
    kind = read_rule(name, own)
    game = NormalForm((), ()) if kind.name.startswith(OWN) and "game" not in rest else _read_game(table)
    if size is not None and (eps, mass, target) == (None, None, None):
        from verify.kernel.theory.sizes import LargeProblem

        return LargeProblem.stated(game, kind, parameters, size, assume)
    require(size is None, "an answer for large sizes has no masses")
    return Problem(game, kind, kind.stated(game, parameters, "problem.parameters"), assume, eps, mass, target)


def has_limits(stated: Mapping[str, object]) -> bool:
    return any("limit" in mapping(row, "a class") for row in listed(stated.get("classes"), "the classes")[:1])


def confirm(
    problem: Problem, method: str, claim: object, given: object, head: Mapping[str, object], place: str
) -> None:
    """That `claim` is `head` and the answer without regions. With symbols, it holds for the current case."""
    stated, witness = mapping(claim, place), dict(mapping(given, "the witness"))
    ranges = [witness.pop("fixation", None)] if head.get("rule") == MORAN else []
    if method == "theorem":
        from verify.checker.theorems import theorem_of

        theorem, has_searches, has_shares = theorem_of(problem, witness), False, False
        answer, ranking = theorem.answer(witness, has_limits(stated))
        rule, hypotheses = theorem.rule, theorem.hypotheses
    else:
        rule, has_searches = problem.rule(), "resistances" in stated or "wait_order" in stated
        hypotheses = None if problem.symbols else rule.hypotheses()
        has_shares = bool(has_limits(stated) or problem.epsilon or problem.mass)
        more = [key for key, is_needed in (("searches", has_searches), ("stationary", has_shares)) if is_needed]
        fields(witness, "the witness", *KEYS, *rule.listing_keys, *more)
        checked = CheckedChain(rule, witness, bool(problem.symbols))
        ranking = checked.ranking
        answer = ranking.to_json(rule, checked.states)
        if any("members" in mapping(row, "a class") for row in listed(stated.get("classes"), "the classes")):
            checked.add_members(cast(list[dict[str, object]], answer["classes"]))
    expected = {**head, **answer}
    if hypotheses and not problem.symbols and "hypotheses" in stated:
        from verify.checker.hypotheses import check_hypotheses

        rows = stated.get("hypotheses")
        expected |= hypotheses.to_json(rows, check_hypotheses(hypotheses, rows), ranking.stable_profiles)
    if has_searches:
        from verify.checker.resistances import add_resistances

        add_resistances(expected, stated, witness["searches"], checked)
    if has_shares:
        from verify.checker.stationary import add_stationary

        add_stationary(expected, stated, witness["stationary"], problem, has_limits(stated), checked)
    if ranges:
        from verify.checker.fixation import add_ranges

        add_ranges(expected, ranges[0], rule)
    same({key: value for key, value in stated.items() if key != "trees"}, expected, place, _VALUES)
    if "trees" in stated:
        from verify.checker.trees import check_trees

        check_trees(rule, stated["trees"], ranking)


def _trusted(problem: Problem, claim: "Answer") -> Iterator[str]:
    if claim["method"] == "theorem":
        from verify.kernel.theory.theorem import theorem_for

        yield from (own.trusted for own in [theorem_for(claim)] if own)
    yield "Young (1993), Theorem 4"
    if claim["method"] != "theorem" and claim.get("ratio"):
        yield "Theorem 1 of Pradelski and Young, as proved in the ledger, for the range of f1/g1 only"
    name = problem.kind.name if problem.kind else "explicit"
    if name.startswith(OWN):
        yield f"the code of the rule {name.removeprefix(OWN)}, as given to this check"
    yield from (f"verify.kernel.rules.{name.partition(':')[0].replace('-', '_')}", "verify.kernel.theory")
    yield "verify.exact, with python-flint where a value is not rational"
    parts = claim.get("regions", [claim])
    has_limits = claim["method"] != "theorem" and any("limit" in part["classes"][0] for part in parts)
    if name == MORAN:
        yield "Fudenberg and Imhof (2006): the limits are stationary for the chances of fixation"
    if problem.epsilon or problem.mass or has_limits or name == MORAN:
        yield from ("the Markov chain tree theorem", "verify.kernel.stationary", "python-flint")


def check_stability(given: object, claim: object, witness: object, own: "Kind | None" = None) -> Checked:
    """Raises Rejected unless the claim follows from the problem."""
    problem, stated = read_problem(given, own), mapping(claim, "the claim")
    method = typed(stated.get("method"), str, "claim.method")
    require(method in ("chain", "enumerate", "theorem"), "claim.method must be chain, enumerate or theorem")
    if problem.kind and isinstance(game := problem.source, NormalForm) and not problem.for_large:
        stated = stated | {"parameters": problem.kind.stated(game, stated.get("parameters", {}), "claim.parameters")}
    solvers = []
    if problem.symbols:
        from verify.checker.regions import check_regions

        solvers = [] if check_regions(problem, method, stated, witness, confirm) else ["z3"]
    else:
        confirm(problem, method, stated, witness, problem.header(method), "claim")
    answer = cast("Answer", stated)
    return Checked(problem, answer, [*_trusted(problem, answer), *solvers])
