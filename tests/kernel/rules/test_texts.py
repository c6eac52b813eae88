"""No step of a user's rule turns on how a formula is written."""

from dataclasses import dataclass

import pytest
import sympy

import verify
from tests.kernel.rules.test_guard import game, selecting, where
from verify import Rule, eps


@dataclass(frozen=True)
class Held:
    payoff: object


def printed_and_read(u):
    print(u, f"{u} is a payoff", Held(u))
    return str(u) == "1"


def read_and_printed_again(u):
    is_one = str(u) == "1"
    print("a step", text := str(u), text)
    return is_one


@pytest.mark.parametrize(
    "test",
    [
        lambda u: str(u) == "1",
        lambda u: f"{u}" in {"1", "2"},
        lambda u: repr((u - 3,)) == "(Fraction(0, 1),)",
        lambda u: "(1, 1)" in repr(Held(u)),
        lambda u: sympy.sympify(str(u)) == 1,
        printed_and_read,
        read_and_printed_again,
    ],
)
def test_a_step_may_not_turn_on_a_text(test):
    """Each holds for a few values only, which the run on plain numbers would miss."""
    with pytest.raises(verify.InputError, match=r"the text of a.* is taken at .*, line"):
        verify.stable(game(), selecting(test))
    certificate = verify.stable(game(), selecting(lambda u: False)).certificate
    assert "the text of a" in verify.check(certificate, rule=selecting(test)).reason
    assert verify.stable(game(), selecting(test), set={"a": "5/2"}).stable == ["no"]


def test_a_text_may_be_printed(capsys):
    def noisily(u):
        print(u, Held(u), f"{u + 1}, {u} and {u}", sep="|")
        return u > 1

    assert where(selecting(noisily)) == where(selecting(lambda u: u > 1))
    assert "a|Held(payoff=a)|(1 + a), a and a\n" in capsys.readouterr().out


def test_a_text_may_be_in_a_probability_and_in_a_name():
    class Written(Rule):
        def start(self):
            return 0, Held(self.payoffs((0, 0))[0])

        def step(self, state):
            side, held = state
            leave = f"1 - exp(-eps^({held.payoff} + 1))" if side else "eps^2"
            return [(leave, (1 - side, held)), (f"1 - ({leave})", state)]

        def name(self, state):
            return f"yes:{state[1].payoff}"[:3] if state[0] else "no"

    assert where(Written, assume="a != 1") == where(selecting(lambda u: u > 1), assume="a != 1") != []


def test_the_text_of_eps_is_free():
    assert where(selecting(lambda u: str(eps) == "eps" and u > 1)) == where(selecting(lambda u: u > 1))


def leaving(chance, start=lambda u: 0):
    def step(self, state):
        leave = chance(u := self.payoffs((0, 0))[0])
        return [(leave, (1 - state[0], start(u))), (f"1 - ({leave})", state)]

    return type("Mine", (Rule,), {"start": lambda self: (0, start(self.payoffs((0, 0))[0])), "step": step})


def in_sympy(u):
    own = sympy.sympify(str(u))
    return sympy.Symbol("eps") ** (5 if own == 1 else own + 1)


@pytest.mark.parametrize(
    "rule",
    [
        leaving(lambda u: "eps" if len({str(u), "1"}) == 1 else f"eps^({u} + 2)"),
        leaving(in_sympy),
        leaving(lambda u: "eps", start=str),
        leaving(lambda u: "eps", start=lambda u: Held(str(u))),
    ],
)
def test_a_probability_excuses_only_the_texts_that_are_in_it(rule):
    with pytest.raises(verify.InputError, match="the text of a is taken at"):
        verify.stable(game(), rule)


def test_a_text_may_be_printed_within_a_word_or_a_list(capsys):
    def noisily(u):
        print(f"u_{u}", [str(u), str(-u)], end=f"{u}!")
        return u > 1

    assert where(selecting(noisily)) == where(selecting(lambda u: u > 1))
    assert "u_a ['a', '(-a)']a!" in capsys.readouterr().out


def test_an_error_shows_a_text_as_it_is():
    def failing(u):
        raise ValueError(f"{u} is bad")

    with pytest.raises(verify.InputError, match=": a is bad"):
        verify.stable(game(), selecting(failing))


@pytest.mark.parametrize(("payoff", "stable"), [("sqrt(2)", "no"), ("sqrt(5)", "yes")])
@pytest.mark.parametrize("chance", [lambda u: f"eps^(2*{u - 1})", lambda u: f"eps^(4 - {4 - u})"])
def test_a_sum_is_one_term_of_a_text(chance, payoff, stable):
    def step(self, state):
        leave = chance(self.payoffs((0, 0))[0]) if state == "yes" else "eps^2"
        return [(leave, "no" if state == "yes" else "yes"), (f"1 - {leave}", state)]

    rule = selecting(None, step=step)
    assert verify.stable(game(payoff), rule).stable == [stable]
    assert verify.stable({**game(), "assume": ["a > 2", "a < 3"]}, rule).to_json()["regions"][0]["stable"] == ["yes"]
