"""A comparison in a user's rule holds only in the case that it was made for."""

import functools
import re
from array import array
from fractions import Fraction

import pytest

import verify
from verify import Rule, eps

GAME = {"matrix": [["a", 0], [1, 2]], "assume": ["0 < a < 3"]}


def replies(payoffs):
    return [b for b, u in enumerate(payoffs) if u == max(payoffs)]


class Reply(Rule):
    def start(self):
        return (0, 0)

    def profile(self, state):
        return state

    def best(self, key, payoffs):
        return replies(payoffs)

    def step(self, state):
        for i in (0, 1):
            moves = [(*state[:i], b, *state[i + 1 :]) for b in (0, 1)]
            best = self.best(state[1 - i], tuple(self.payoffs(move)[i] for move in moves))
            for b, move in enumerate(moves):
                yield ((1 - eps) * Fraction(b in best, len(best)) + eps / 2) / 2, move


def with_best(best, **more):
    return type("Mine", (Reply,), {"best": best, **more})


cached, MEMO, FIRST = functools.cache(replies), {}, None


def in_a_global(self, key, payoffs):
    global FIRST
    FIRST = FIRST or replies(payoffs)
    return replies(payoffs) if key else FIRST


def on_the_class(self, key, payoffs):
    if not hasattr(self, f"best{key}"):
        setattr(type(self), f"best{key}", replies(payoffs))
    return getattr(self, f"best{key}")


def in_a_closure():
    first = None

    def best(self, key, payoffs):
        nonlocal first
        first = first or replies(payoffs)
        return replies(payoffs) if key else first

    return best


class Helper:
    def __init__(self):
        self.seen, self.good = set(), []

    def best(self, key, payoffs):
        if key not in self.seen:
            self.seen.add(key)
            self.good += [(key, b) for b in replies(payoffs)]
        return [b for own, b in self.good if own == key]


REMEMBERING = {
    "cache": with_best(lambda self, key, payoffs: cached(payoffs)),
    "static cache": with_best(staticmethod(functools.lru_cache(9)(lambda key, payoffs: replies(payoffs)))),
    "module dict": with_best(lambda self, key, payoffs: MEMO.setdefault(key, replies(payoffs))),
    "class dict": with_best(lambda self, key, payoffs: self.memo.setdefault(key, replies(payoffs)), memo={}),
    "default": with_best(lambda self, key, payoffs, memo={}: memo.setdefault(key, replies(payoffs))),
    "global": with_best(in_a_global),
    "class attribute": with_best(on_the_class),
    "closure": with_best(in_a_closure()),
    "object": with_best(Helper().best),
}


@pytest.mark.parametrize("rule", REMEMBERING.values(), ids=REMEMBERING)
def test_what_a_rule_stores_does_not_reach_the_next_case(rule):
    plain, result = verify.stable(GAME, Reply), verify.stable(GAME, rule)
    assert result.to_json()["regions"] == plain.to_json()["regions"]
    assert verify.check(result.certificate, rule=rule).reason is None
    assert [verify.stable(GAME, rule, set={"a": a}).stable for a in ("1/2", "5/2")] == [["2,2"], ["1,1", "2,2"]]


def test_memory_that_cannot_be_undone_is_refused_every_time():
    memo = array("i", [-1, -1])

    def best(self, key, payoffs):
        if memo[key] < 0:
            memo[key] = payoffs[1] > payoffs[0]
        return [memo[key]]

    rule = with_best(best)
    for _ in range(2):
        with pytest.raises(
            verify.InputError, match=r"Mine remembers the sign of .*a.* at test_own_comparisons.py, line"
        ):
            verify.stable(GAME, rule)


def test_a_rule_that_tells_symbols_from_numbers_is_refused_and_rejected():
    rule = with_best(lambda self, key, payoffs: replies(payoffs) if type(self.payoffs((0, 0))[0]) is Fraction else [1])
    with pytest.raises(verify.InputError, match=r"with a = .*other steps on these numbers"):
        verify.stable(GAME, rule)
    certificate = verify.stable(GAME, with_best(lambda self, key, payoffs: [1])).certificate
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
