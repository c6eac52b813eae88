from itertools import product

import pytest
from flint import fmpq

from tests.dynamics import question
from verify import InputError
from verify.kernel.dynamics.assumptions import Signs, is_example


class Tried(Signs):
    """Offers every small combination of two facts, sound or not."""

    def candidates(self, target, strictly):
        places = range(len(self.known))
        for a, b, first, second in product(places, places, (1, -1), (0, 1, -1)):
            yield [fmpq(first if k == a else second if k == b else 0) for k in places]


@pytest.mark.parametrize(
    ("value", "assume", "strictly", "weakly"),
    [
        ("a", ["a > 0"], 1, 1),
        ("a", ["a < 0"], -1, -1),
        ("a", ["a >= 0"], None, 1),
        ("a", ["a <= 0"], None, None),
        ("a", ["a == 0"], 0, 1),
        ("a", ["a != 0"], None, None),
        ("a", ["a > 1"], 1, 1),
        ("a", ["a >= 1"], 1, 1),
        ("a-1", ["a == 1"], 0, 1),
        ("a", ["a > -1"], None, None),
        ("a-b", ["a > 0", "b > 0"], None, None),
        ("a/b", ["a > 0", "b < 0"], -1, -1),
        ("a*b", ["a > 0", "b >= 0"], None, 1),
        ("exp(a)", [], 1, 1),
        ("log(a)", ["a > 0"], None, None),
        ("a*log(2)", ["a < 0"], -1, -1),
        ("a*log(log(2))", ["a < 0"], 1, 1),
        ("-log(2)", [], -1, -1),
    ],
)
def test_only_sound_combinations_give_a_sign(value, assume, strictly, weakly):
    asked = question(f"{value} a; 0 0", assume=assume)
    for is_weak, expected in ((False, strictly), (True, weakly)):
        if expected is None:
            with pytest.raises(InputError, match="turns on the sign"):
                Tried(asked)(asked.matrix[0][0], is_weak)
        else:
            assert Tried(asked)(asked.matrix[0][0], is_weak) == expected


def test_a_sign_is_strict_by_default():
    asked = question("a 0; 0 0", assume=["a == 0"])
    assert Tried(asked)(asked.matrix[0][0]) == 0


@pytest.mark.parametrize(
    ("comparison", "directions"), [("<", [-1]), ("<=", [-1]), ("==", [1, -1]), ("!=", []), (">=", [1]), (">", [1])]
)
def test_the_facts_that_a_certificates_multipliers_refer_to(comparison, directions):
    asked = question("a 0; 0 0", assume=[f"a {comparison} 0"])
    known, a = Tried(asked).known, asked.reader.field.ring.gen(0)
    assert known[: 1 + len(directions)] == [(1, True), *((k * a, comparison in "<>") for k in directions)]


def test_an_example_must_meet_every_assumption():
    asked = question("a 0; 0 1", assume=["0 < a < 2", "a != 1"])
    assert [is_example(asked, {"a": a}) for a in ("0", "1/2", "1", "2")] == [False, True, False, False]


def test_an_example_gives_values_to_the_assumptions_symbols_and_to_nothing_but_symbols():
    asked = question("a 0; 0 b", assume=["a > 2", "a < 3"])
    examples = [{"a": "5/2"}, {"a": "5/2", "b": "1"}, {}, {"a": "4", "3": "5"}]
    assert [is_example(asked, example) for example in examples] == [True, True, False, False]


@pytest.mark.parametrize("payoff", ["1/a", "b/a", "log(a)", "sqrt(a-1)"])
def test_an_example_leaves_every_payoff_defined(payoff):
    asked = question(f"{payoff} 0; 0 1", assume=["a >= 0"])
    assert [is_example(asked, {"a": a}) for a in ("0", "1")] == [False, True]
