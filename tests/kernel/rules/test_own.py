"""Rules that users write."""

import functools
import json
import math
import re
import sys
from array import array
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings

import verify
from tests.kernel.rules.test_memory import GAME, replies, with_best
from tests.places import ROOT
from tests.search.test_symbolic import agrees_at
from tests.test_docs import blocks
from verify import Rule, eps, resistance
from verify.exact.expressions import MAX_TOKENS
from verify.kernel.rules import own as own_rules
from verify.kernel.rules.epsilon import Epsilon
from verify.kernel.rules.own_kind import Own
from verify.strategies import games

STAG_HUNT = "example:assurance"


class Softmax(Rule):
    """Asynchronous logit response, as a user would write it."""

    parameters = {"scale": 1}  # noqa: RUF012

    def start(self):
        return self.game.profiles[0]

    def step(self, state):
        for player, count in enumerate(self.game.shape):
            choices = [(*state[:player], action, *state[player + 1 :]) for action in range(count)]
            weights = [eps ** (-self.scale * self.payoffs(profile)[player]) for profile in choices]
            yield from ((w / sum(weights) / self.game.players, own) for w, own in zip(weights, choices, strict=True))

    def profile(self, state):
        return state


@settings(max_examples=settings().max_examples // 3)
@given(games("2x2,2x3", extremes=False))
def test_a_users_logit_is_the_built_in_one(game):
    own, built_in = (verify.stable(game, rule, limit=True, epsilon="1/2", explain=True) for rule in (Softmax, "logit"))
    ours, theirs = (
        sorted((c.potential, c.size, c.profile or [], c.limit, c.mass.low) for c in result.classes)
        for result in (own, built_in)
    )
    assert [row[:4] for row in ours] == [row[:4] for row in theirs]
    assert all(abs(a[4] - b[4]) <= a[4] / 10**12 for a, b in zip(ours, theirs, strict=True))
    assert verify.check(own.certificate, rule=Softmax).reason is None


def test_symbols_in_payoffs_and_parameters():
    game = {"matrix": [["s", 0], [1, 1]], "assume": ["0 <= s <= 3", "1 <= k <= 2"]}
    result = verify.stable(game, Softmax, scale="k", limit=True)
    assert verify.check(result.certificate, rule=Softmax).reason is None
    for s in range(4):
        agrees_at(result, game, {"s": Fraction(s), "k": Fraction(2)}, rule=Softmax, scale="k", limit=True)


def test_a_certificate_never_runs_code(run, tmp_path):
    (tmp_path / "hasty.py").write_text(
        blocks(ROOT / "docs/how-to/own-rules.md", "python")[0] + "open('ran', 'w').close()\n"
    )
    assert run("stable", STAG_HUNT, "--rule", "hasty.py:Hasty", "--certificate", "own.json", "--check").exit_code == 0
    (tmp_path / "ran").unlink()
    certificate = json.loads((tmp_path / "own.json").read_text())
    assert "--rule FILE.py:Hasty" in verify.check(certificate).reason
    assert "not own:Softmax" in verify.check(certificate, rule=Softmax).reason
    (tmp_path / "hasty.py").write_text((tmp_path / "hasty.py").read_text() + "\n")
    certificate["problem"]["rule"] = certificate["claim"]["rule"] = "hasty.py:Hasty"
    assert not verify.check(certificate).valid
    assert not (tmp_path / "ran").exists()
    assert "the code of the rule Hasty" in run("check", "own.json", "--rule", "hasty.py:Hasty").stdout


def rule(step, **more):
    return type("Mine", (Rule,), {"start": lambda _: 0, "step": lambda _, state: step(state), **more})


def test_probabilities_as_texts_floats_and_sympy():
    e = sympy.Symbol("eps")
    result = verify.stable(
        STAG_HUNT, rule(lambda s: [("eps/2", 1), (1 - 0.5 * eps, 0)] if s == 0 else [(e, 0), (1 - e, 1)]), limit=True
    )
    assert [row.limit for row in result.classes] == [Fraction(2, 3), Fraction(1, 3)]


@pytest.mark.parametrize(
    ("own", "message"),
    [
        (
            rule(lambda s: [(1, 1)] if s == 0 else [(1, 1), (eps, 0)]),
            r"Mine, at the state 1: the probabilities sum to 1 \+ eps, not 1",
        ),
        (rule(lambda s: [(1 + eps, s), (-eps, 1 - s)]), "negative"),
        (rule(lambda s: [(1 / eps, 0), (1 - 1 / eps, 1)]), "from 0 to 0 exceeds 1"),
        (rule(lambda s: [(1 / 3, k) for k in range(3)]), "float 0.333.* has been rounded"),
        (rule(lambda s: [(1, s.mood)]), "at the state 0: AttributeError at test_own.py, line"),
        (rule(lambda s: [(1, [s])]), "unhashable"),
        (rule(lambda s: [(1, 1 - s)], name=lambda *_: "x"), "both named x"),
        (rule(lambda s: [(1, s)], profile=lambda *_: (1, 2)), "no profile"),
        (rule(lambda s: [(math.sqrt(eps), 1), (1 - math.sqrt(eps), 0)]), "eps has no value as a float"),
        (rule(lambda s: [(1 - s, eps), (s, 1 - eps)]), "in that order"),
        (rule(lambda s: None), "step yields pairs"),
        (rule(lambda s: sys.exit(0)), "SystemExit"),
        (rule(lambda s: [(1, s)], parameters={"radius": 2}), "verify uses itself"),
        (rule(lambda s: [(1, s)], parameters=["c"]), "dict of defaults"),
        (type("Empty", (Rule,), {}), "needs a method start"),
        (dict, "subclass of verify.Rule"),
        ("absent.py:Mine", "cannot read"),
    ],
)
def test_refusals(own, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(STAG_HUNT, own)


def test_parameters_keep_their_kind():
    def start(self):
        return repr([self.k / self.n, self.count, self.flag])

    defaults = {"k": Fraction(1), "n": Fraction(10), "count": 2, "flag": False}
    mine = rule(lambda s: [(1, s)], start=start, parameters=defaults)
    assert verify.stable(STAG_HUNT, mine, flag=True, count="3").stable == ["[Fraction(1, 10), 3, True]"]


def test_a_binomial_row_with_high_powers():
    def step(count):
        p = 1 - eps / 2 if 3 * count > 20 else eps / 2
        return [(math.comb(20, k) * p**k * (1 - p) ** (20 - k), k) for k in range(21)]

    assert verify.stable(STAG_HUNT, rule(step)).potentials == {"0": 14, "20": 7}


def test_memory_that_cannot_be_undone_is_refused_every_time():
    memo = memoryview(array("i", [-1, -1]))

    def best(self, key, payoffs):
        if memo[key] < 0:
            memo[key] = payoffs[1] > payoffs[0]
        return [memo[key]]

    rule = with_best(best)
    for _ in range(2):
        with pytest.raises(verify.InputError, match=r"Mine remembers the sign of .*a.* at test_own.py, line"):
            verify.stable(GAME, rule)


@pytest.mark.parametrize("side", [1, -1])
def test_memory_that_serves_in_some_cases_only_is_refused(side):
    memo = memoryview(array("i", [-1]))

    def best(self, key, payoffs):
        lead = side * (self.payoffs((0, 0))[0] - Fraction(3, 2))
        if lead > 0 and memo[0] < 0:
            memo[0] = lead > 1
        return [memo[0]] if lead > 0 else replies(payoffs)

    with pytest.raises(verify.InputError, match="Mine remembers the sign of"):
        verify.stable(GAME, with_best(best))


def is_number(payoff):
    """In a way that no guard sees."""
    return "terms" not in dir(payoff)


def test_a_rule_that_tells_symbols_from_numbers_is_refused_and_rejected():
    rule = with_best(lambda self, key, payoffs: replies(payoffs) if is_number(self.payoffs((0, 0))[0]) else [1])
    with pytest.raises(verify.InputError, match=r"with a = .*other steps on these numbers"):
        verify.stable(GAME, rule)
    certificate = verify.stable(GAME, with_best(lambda self, key, payoffs: [1]), assume="1 < a < 2").certificate
    assert "other steps on these numbers" in verify.check(certificate, rule=rule).reason


def leaving(chance):
    def step(self, state):
        leave = eps**2 if state else chance()
        return [(leave, 1 - state), (f"1 - {leave}" if isinstance(leave, str) else 1 - leave, state)]

    return type("Mine", (Rule,), {"start": lambda _: 0, "step": step})


CAP = Fraction(1, 100)


@pytest.mark.parametrize(
    "chance",
    [
        lambda: min(eps, CAP),
        functools.cache(lambda: min(eps, CAP)),
        lambda: eps if eps**2 <= CAP**2 else CAP,
        lambda: (eps + CAP - abs(eps - CAP)) / 2,
        lambda: "Min(eps, 1/100)",
    ],
)
def test_a_branch_for_small_eps_is_not_taken_at_a_large_one(chance):
    rule = leaving(chance)
    assert verify.stable("example:assurance", rule, limit=True).stable == ["1"]
    with pytest.raises(verify.InputError, match=r"Mine compares eps.*holds for small eps but not there"):
        verify.stable("example:assurance", rule, epsilon="1/10")
    result = verify.stable("example:assurance", rule, epsilon="1/200")
    assert result.stable_mass.low <= Fraction(200, 201) <= result.stable_mass.high
    assert verify.check(result.certificate, rule=rule).reason is None


def test_a_probability_that_is_0_for_small_eps_only_is_not_dropped():
    late = (((eps - CAP) ** 18) ** Fraction(1, 18) + eps - CAP) / 2
    mine = rule(lambda s: [(late, 1), (1 - late, 0)] if s == 0 else [(1, 0)])
    assert verify.stable(STAG_HUNT, mine, epsilon="1/200").stable_mass.low == 1
    with pytest.raises(verify.InputError, match="holds for small eps but not there"):
        verify.stable(STAG_HUNT, mine, epsilon="1/10")


def test_check_rejects_the_branch_for_small_eps():
    certificate = verify.stable("example:assurance", leaving(lambda: eps), epsilon="1/10").certificate
    assert "compares eps" in verify.check(certificate, rule=leaving(lambda: min(eps, CAP))).reason


def test_a_comparison_that_holds_for_every_eps_is_no_obstacle():
    result = verify.stable("example:assurance", leaving(lambda: min(1, eps) if eps > 0 else 0), epsilon="1/2")
    assert result.stable_mass.low <= Fraction(2, 3) <= result.stable_mass.high


def test_eps_is_not_compared_in_a_constant(tmp_path):
    (path := tmp_path / "capped.py").write_text("from verify import eps\nLEAVE = min(eps, 0.01)\n")
    with pytest.raises(verify.InputError) as refusal:
        verify.stable("example:assurance", f"{path}:Capped")
    assert re.search("line 2: .*eps", str(refusal.value))


@pytest.mark.parametrize(("limit", "size"), [("MAX_STATES", 4), ("MAX_STEPS", 8)])
def test_each_limit_is_met_exactly(limit, size, monkeypatch):
    cycle = rule(lambda s: [(eps, (s + 1) % 4), (1 - eps, s)])
    monkeypatch.setattr(own_rules, limit, size)
    assert verify.stable(STAG_HUNT, cycle).states == 4
    monkeypatch.setattr(own_rules, limit, size - 1)
    with pytest.raises(verify.InputError, match="too large"):
        verify.stable(STAG_HUNT, cycle)


@pytest.mark.parametrize("in_payoff", [False, True])
def test_a_state_is_known_by_its_value_whether_a_payoff_or_a_parameter_spells_it(in_payoff):
    def step(self, _):
        return [(1, self.payoffs((0, 0))[0] if in_payoff else self.k)]

    one, mine = "sqrt(3 + 2*sqrt(2)) - sqrt(2)", rule(None, start=lambda _: 1, parameters={"k": 1, "n": 2})
    mine.step = step
    assert verify.stable({"matrix": [[one if in_payoff else 0]]}, mine, k=1 if in_payoff else one).states == 1


def with_leaving(leave):
    """Between two states without profiles. `leave` has the payoff a, the state, and whether a is a number."""

    def step(self, state):
        chance = leave(a := self.payoffs((0, 0))[0], state, is_number(a))
        return [(chance, 1 - state), (1 - chance, state)]

    return type("Mine", (Rule,), {"start": lambda _: 0, "step": step})


@pytest.mark.parametrize(
    "leave",
    [
        lambda a, state, is_number: eps if state == is_number else eps**2,
        lambda a, state, is_number: eps ** (a + is_number),
        lambda a, state, is_number: eps / (a + is_number),
    ],
)
def test_on_numbers_each_step_must_keep_its_ends_its_order_and_its_weight(leave):
    with pytest.raises(verify.InputError, match="other steps on these numbers"):
        verify.stable(GAME, with_leaving(leave))


def test_orders_and_weights_may_hold_symbols():
    result = verify.stable(GAME, with_leaving(lambda a, state, _: eps**a / (1 + a) if state else eps))
    assert sorted(outcome.stable for outcome in result.outcomes) == [["0"], ["0", "1"], ["1"]]


def test_defaults_of_text_and_truth():
    mine = rule(
        lambda s: [(1, s)], start=lambda self: f"{self.word} {self.flag}", parameters={"word": "x", "flag": True}
    )
    assert verify.stable(STAG_HUNT, mine).stable == ["x True"]
    with pytest.raises(verify.InputError, match="a default is a number"):
        verify.stable(STAG_HUNT, rule(lambda s: [(1, s)], parameters={"c": eps}))


@pytest.mark.parametrize(("asks", "runs"), [(False, 2), (True, 3)])
def test_a_rule_is_run_once_more_if_it_compares(asks, runs):
    count = memoryview(array("i", [0]))  # which no run forgets

    def start(_):
        count[0] += 1
        return asks and eps < 1

    kind = Own(rule(lambda s: [(1, s)], start=start))
    for _ in range(2):
        kind(verify.load(STAG_HUNT), {})
    assert count[0] == runs


def test_a_comparison_that_is_a_tie_for_small_eps_holds():
    """The root is CAP - eps there, though no formula shows it."""
    tie = ((eps - CAP) ** 18) ** Fraction(1, 18) + eps - CAP
    assert verify.stable(STAG_HUNT, rule(lambda s: [(1, s)], start=lambda _: tie >= 0)).stable == ["True"]


def test_probabilities_and_comparisons_may_be_long_formulas():
    def long():
        return sum(eps**k / 3**k for k in range(1, MAX_TOKENS // 5))

    result = verify.stable(STAG_HUNT, leaving(lambda: min(long(), 1)), epsilon="1/2")
    mass = 1 / (1 + Fraction(1, 4) / sum(Fraction(1, 6**k) for k in range(1, MAX_TOKENS // 5)))
    assert result.stable_mass.low <= mass <= result.stable_mass.high


def by_test(test, **more):
    """The state 1 is stable where the test holds, and otherwise the state 0."""

    def step(self, state):
        chance = eps ** (3 if test(self, self.payoffs((0, 0))[0]) else 1) if state else eps**2
        return [(chance, 1 - state), (1 - chance, state)]

    return type("Mine", (Rule,), {"start": lambda _: 0, "step": step, **more})


def test_the_type_of_a_parameter_is_no_more_known_than_that_of_a_payoff():
    mine = by_test(lambda self, _: isinstance(self.k, int), parameters={"k": 1})
    with pytest.raises(verify.InputError, match="type or form of k"):
        verify.stable(STAG_HUNT, mine, k="k", assume="0 < k < 2")


@pytest.mark.parametrize(("player", "where"), [(0, [[["a == 1"]]]), (1, [])])
def test_payoffs_are_one_object_where_they_are_equal_and_one_players(player, where):
    mine = by_test(lambda self, a: any(a is u for u in self.game.tables[player][1:]))
    game = {**GAME, "assume": ["0 < a < 2"]}
    assert [own.where for own in verify.stable(game, mine).outcomes if own.stable == ["1"]] == where
    for a in (1, "1", "2/2", "1/2"):
        assert verify.stable({"matrix": [[a, 0], [1, 2]]}, mine).stable == [str(int(bool(where) and a != "1/2"))]


@pytest.mark.parametrize("last", [[], [(resistance(math.inf), 0)], [(resistance("inf"), 0)]])
def test_among_resistances_a_state_may_have_no_step(last):
    class Stuck(Rule):
        first = resistance(1)

        def start(self):
            return 0

        def step(self, state):
            return last if state else [(self.first, 1)]

    assert verify.stable(rule=Stuck).potentials == {"0": None, "1": 0}
    with pytest.raises(verify.InputError, match=r"^only resistances"):
        verify.stable(rule=Stuck, epsilon="1/2")
    Stuck.first = 1
    with pytest.raises(verify.InputError, match="at the state 1: the probabilities sum to 0"):
        verify.stable(rule=Stuck)


@pytest.mark.parametrize(
    ("mine", "message"),
    [
        (rule(lambda s: [(1, s)], start=lambda self: self.game), "This rule needs a game, and none was given"),
        (rule(lambda s: [(1, s)], start=lambda self: self.graph), "has no attribute 'graph'$"),
        (rule(lambda s: [(1, s)], profile=lambda *_: ()), "it gives a profile, so this rule needs a game"),
    ],
)
def test_a_missing_game_is_blamed_only_where_one_is_needed(mine, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(rule=mine)


def test_probabilities_are_spelled_in_full_only_for_an_epsilon():
    leave = eps / (2 + eps)
    expanded = Own(rule(lambda s: [(leave, 1 - s), (1 - leave, s)]))(verify.load(STAG_HUNT), {})
    assert sorted(expanded.chain.texts) == ["1*eps^(0)", "1/2*eps^(1)"]
    expanded.check_at(third := Epsilon("1/3"))
    assert (7 * expanded.weighted(third.weigh)(0)[1]).contains(1)
