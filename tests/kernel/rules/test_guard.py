"""A formula in a user's rule acts as the number that it stands for, or the rule is refused."""

import functools
import math
import multiprocessing
import numbers
import operator
import pickle
import statistics
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

import verify
from verify import Rule, eps
from verify.exact.formulas import judged_by, symbol
from verify.exact.regions.cases import _Empty
from verify.exact.values import read_exact
from verify.kernel.rules import memory
from verify.kernel.rules.guard import _hash_of_value, guarded, holds_formula
from verify.kernel.rules.keys import States


def game(payoff="a"):
    return {"matrix": [[payoff, 0], [0, 0]], "assume": ["0 <= a <= 3"] if payoff == "a" else []}


def selecting(test, **more):
    """Selects "yes" where the test holds of the first payoff, and "no" elsewhere."""

    def step(self, state):
        leave = eps**2 if bool(test(self.payoffs((0, 0))[0])) == (state == "yes") else eps
        return [(leave, "no" if state == "yes" else "yes"), (1 - leave, state)]

    return type("Mine", (Rule,), {"start": lambda _: "no", "step": step, **more})


def where(rule, name="yes", **options):
    result = verify.stable(game(), rule, **options)
    assert verify.check(result.certificate, rule=rule).reason is None
    return [row["when"] for row in result.to_json()["regions"] if name in row["stable"]]


def quietly(u):
    with suppress(Exception):
        return u in {1, 2}


@pytest.mark.parametrize(
    "test", [lambda u: u in {1, 2}, lambda u: {(1, 0): 1}.get((u, 0)), lambda u: len(Counter([u, 1])) == 1, quietly]
)
def test_a_symbol_is_no_key(test):
    with pytest.raises(verify.InputError, match=r"a is used in a set or as the key of a dict at test_guard.py, line"):
        verify.stable(game(), selecting(test))


@pytest.mark.parametrize(("function", "cause"), [(math.log, "no value as a float"), (math.ceil, "only numbers")])
def test_a_rule_cannot_catch_the_refusal_of_a_function_of_math(function, cause):
    def is_large(u):
        try:
            return function(u) > function(Fraction(2))
        except ValueError:  # as for the logarithm of 0
            return False

    with pytest.raises(verify.InputError, match=cause):
        verify.stable(game(), selecting(is_large))
    certificate = verify.stable(game(), selecting(lambda u: False)).certificate
    assert cause in verify.check(certificate, rule=selecting(is_large)).reason


@pytest.mark.parametrize(("number", "cause"), [(1 / 3, "has been rounded"), (math.inf, "not a rational number")])
def test_a_rule_cannot_catch_the_refusal_of_a_float(number, cause):
    def is_large(u):
        with suppress(ValueError):
            return u - number < 3 and u > Fraction(29, 10)

    with pytest.raises(verify.InputError, match=cause):
        verify.stable(game(), selecting(is_large))


def test_check_rejects_a_region_that_a_set_would_hide():
    certificate = verify.stable(game(), selecting(lambda u: False)).certificate
    assert "in a set" in verify.check(certificate, rule=selecting(lambda u: u in {Fraction(1, 7)})).reason


@pytest.mark.parametrize("one", [1, 1.0, np.int64(1), np.float64(1), Decimal(1)])
def test_equality_with_any_kind_of_number_splits_the_case(one):
    assert where(selecting(lambda u: u in [one, math.inf, None])) == [["a == 1"]]
    assert where(selecting(functools.cache(lambda u: u == one))) == [["a == 1"]]


def test_infinity_is_beyond_every_payoff():
    assert where(selecting(lambda u: -math.inf < u < math.inf and not u >= math.inf)) == [[]]


@pytest.mark.parametrize(
    ("payoff", "stable"), [("log(8)/log(2)", "yes"), ("sqrt(3 + 2*sqrt(2)) - sqrt(2)", "yes"), ("sqrt(2)", "no")]
)
def test_a_number_is_a_key_by_its_value(payoff, stable):
    assert verify.stable(game(payoff), selecting(lambda u: u in {1, 3})).stable == [stable]


def test_a_power_is_0_where_its_base_is():
    def step(self, state):
        return [(1, "yes" if (self.payoffs((0, 0))[0] - 1) ** self.k > 0 else "no")]

    rule = selecting(None, step=step, parameters={"k": 1})
    assert where(rule, "no", k="k", assume="1 < k < 2, a >= 1") in ([["a == 1"]], [["a <= 1"]])


@pytest.mark.parametrize("test", [lambda u: (u - 1) / (u - 1), lambda u: 0 / (u - 1), lambda u: (u - 1) ** -2 * 0])
def test_a_pole_that_cancels_is_refused(test):
    with pytest.raises(verify.InputError, match=r"division by zero.*a = 1"):
        verify.stable(game(), selecting(test))


@dataclass(frozen=True)
class Holding:
    level: object


class Handmade:
    def __init__(self, level):
        self.parts = ("x", level)

    def __eq__(self, other):
        return self.parts == other.parts

    def __hash__(self):
        return hash(self.parts)


@dataclass(frozen=True)
class Unsigned:
    level: object

    def __eq__(self, other):
        return abs(self.level) == abs(other.level)

    def __hash__(self):
        return hash(abs(self.level))


@pytest.mark.parametrize("one", [1, 1.0])
@pytest.mark.parametrize(
    "state",
    [lambda level: ("x", level), Holding, Handmade, lambda level: Unsigned(-level if "terms" in dir(level) else level)],
)
def test_states_with_equal_values_are_one(state, one):
    def step(self, _):
        return [(Fraction(1, 2), state(own)) for own in (1, 2 * self.payoffs((0, 0))[0])]

    rule = selecting(None, step=step, start=lambda _: state(one), name=lambda _, own: str(own == state(1)))
    result = verify.stable(game(), rule).to_json()
    assert [row["when"] for row in result["regions"] if row["states"] == 1] == [["a == 1/2"]]


class Keeping(tuple):
    """Keeps its hash, as every tuple does from Python 3.14."""

    def __hash__(self):
        if "kept" not in vars(self):
            self.kept = super().__hash__()
        return self.kept


@pytest.mark.parametrize("kind", [tuple, Keeping])
@pytest.mark.parametrize("wrap", [lambda test: test, functools.cache])
def test_a_tuple_that_keeps_its_hash_is_no_key_either(kind, wrap, monkeypatch):
    if kind is Keeping:
        monkeypatch.setattr(memory, "_TUPLES_KEEP_HASHES", True)
    is_special = wrap(lambda state: state in {(Fraction(1, 7),)})

    def step(_, state):
        return [(1, ("end",) if is_special(state) else state)]

    rule = selecting(None, step=step, start=lambda self: kind(self.payoffs((0, 0))[:1]), name=lambda *_: "one")
    with pytest.raises(verify.InputError, match="a is used in a set"):
        verify.stable(game(), rule)


@pytest.mark.parametrize("value", [Fraction(-7, 3), Fraction(22, 7), 5 + Fraction(7**180, 3**323)])
def test_a_rational_in_disguise_hashes_as_itself(value):
    assert _hash_of_value(read_exact(f"({value})*(sqrt(3 + 2*sqrt(2)) - sqrt(2))")) == hash(value)


def test_irrationals_hash_by_their_values():
    same, spelled, other = (read_exact(text) for text in ("1 + sqrt(2)", "sqrt(3 + 2*sqrt(2))", "1 + sqrt(3)"))
    assert _hash_of_value(same) == _hash_of_value(spelled) != _hash_of_value(other)


def test_what_holds_a_formula():
    with guarded():
        assert [holds_formula(own) for own in ((1, "x"), (1, (read_exact("sqrt(2)"),)))] == [False, True]


class Sealed:
    """Its `__getstate__` tells nothing of its value."""

    __init__, __eq__, __hash__ = Handmade.__init__, Handmade.__eq__, Handmade.__hash__

    def __getstate__(self):
        return None


@pytest.mark.parametrize("state", [lambda level: level, lambda level: ("x", level), Holding, Handmade, Sealed])
@pytest.mark.parametrize("order", [1, -1])
def test_guard_are_equal_just_where_values_are(state, order):
    equal = [["1", "sqrt(3 + 2*sqrt(2)) - sqrt(2)"], ["1 + sqrt(2)", "sqrt(3 + 2*sqrt(2))"], ["sqrt(3)"], ["2"]]
    values = [(number, read_exact(text)) for number, texts in enumerate(equal) for text in texts][::order] * 2
    states = States()
    with guarded():
        pairs = {(number, states.key(state(value))) for number, value in values}
    assert len(pairs) == len({key for _, key in pairs}) == len(equal)


def test_a_dataclass_is_keyed_by_the_fields_that_it_compares():
    @dataclass(frozen=True)
    class Noted:
        level: object
        note: str = field(compare=False)

    states = States()
    with guarded():
        assert states.key(Noted(eps, "a")) == states.key(Noted(eps, "b")) != states.key(Noted(eps / 2, "a"))


def is_fraction(u):
    match u:
        case Fraction():
            return True


def is_rational(u):
    match u:
        case numbers.Rational():
            return True


@pytest.mark.parametrize(
    "test", [Fraction, lambda u: Fraction(u, 2), lambda u: statistics.mean([u]), is_fraction, is_rational]
)
def test_a_test_of_type_is_refused_wherever_it_is_made(test):
    def lenient(u):
        with suppress(Exception):
            return test(u) and u > Fraction(11, 4)

    with pytest.raises(verify.InputError, match=r"type or form of a is tested at test_guard.py"):
        verify.stable(game(), selecting(lenient))
    assert verify.stable(game("14/5"), selecting(lenient)).stable == ["yes"]


@pytest.mark.parametrize("test", [np.isscalar, pd.api.types.is_number, lambda u: u.real == u.conjugate() == u + u.imag])
def test_a_formula_is_a_real_number(test):
    def lenient(u):
        with suppress(Exception):
            return test(u) and u > Fraction(11, 4)

    assert where(selecting(lenient)) == [["a > 11/4"]]


@pytest.mark.parametrize("real", [float, np.float64, np.float32])
def test_a_comparison_with_a_float_is_the_same_as_in_plain_numbers(real):
    assert verify.stable(game("1/10"), selecting(lambda u: u >= real(0.1))).stable == ["no"]
    with pytest.raises(verify.InputError, match=r"a = 1/10.*against a float"):
        verify.stable(game(), selecting(lambda u: u >= real(0.1)))
    assert where(selecting(lambda u: u > real(0.1))) == [["a > 1/10"]]
    assert where(selecting(lambda u: u >= real(0.5))) == [["a >= 1/2"]]
    assert where(selecting(lambda u: real("-inf") < u <= real("inf") and 1 < u < real("inf"))) == [["a > 1"]]


@pytest.mark.parametrize(
    "is_number",
    [
        lambda u: isinstance(u, Fraction),
        lambda u: type(u) is Fraction,
        lambda u: hasattr(u, "numerator"),
        lambda u: getattr(u, "numerator", None),
        lambda u: u.denominator > 1,
    ],
)
def test_a_test_of_type_is_refused_though_the_example_point_would_not_show_it(is_number):
    mine, line = selecting(lambda a: is_number(a) and a > Fraction(11, 4)), is_number.__code__.co_firstlineno
    with pytest.raises(verify.InputError, match=rf"type or form of a is tested at test_guard.py, line {line},"):
        verify.stable(game(), mine)
    assert verify.stable(game("14/5"), mine).stable == ["yes"]
    assert not {"type", "isinstance", "hasattr", "getattr"} & globals().keys()


def test_tests_of_type_that_no_value_changes_are_allowed():
    def test(a):
        return not isinstance(a, tuple) and type(eps) and type(()) is tuple and eps.denominator == 1 and a > 2

    assert where(selecting(test)) == [["a > 2"]]
    assert verify.stable(game(1), selecting(lambda _: isinstance(Fraction, type))).stable == ["yes"]


def test_a_symbol_among_irrationals_leaves_their_types_alone():
    assert where(selecting(lambda a: not isinstance(read_exact("sqrt(2)"), int) and a > 2)) == [["a > 2"]]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        (lambda u: eps ** (1 / eps) > 0, "Mine"),
        (lambda u: (u - 1) ** Fraction(1, 2) < 1, "rule it out"),
        (lambda u: round(u, 2) == Fraction(1, 100), "use comparisons"),
        (lambda u: int(100 * u) == 1, "use comparisons"),
        (lambda u: u % 2 == Fraction(1, 7), "use comparisons"),
        (lambda u: u // Fraction(1, 100) == 1, "use comparisons"),
        (lambda u: divmod(7 * u, 1)[0] == 1, "use comparisons"),
        (lambda u: pd.Series([u]).isin([Fraction(1, 7)])[0], "in a set"),
        (lambda u: 2**u == 2, "use comparisons"),
    ],
)
def test_a_rule_cannot_catch_what_only_a_formula_raises(test, cause):
    def lenient(u):
        with suppress(Exception):
            return test(u)

    with pytest.raises(verify.InputError, match=cause):
        verify.stable(game(), selecting(lenient))


def test_a_rule_cannot_catch_the_end_of_a_case():
    def end(_):
        raise _Empty

    with pytest.raises(_Empty), guarded(), judged_by(end), suppress(BaseException):
        bool(symbol("a") > 0)


def test_a_rule_may_catch_a_refusal_that_numbers_meet_too():
    def is_large(u):
        with suppress(ValueError):
            verify.resistance("1 +")
        return +u > 2

    assert where(selecting(is_large)) == [["a > 2"]]


@functools.singledispatch
def is_one(u):
    return False


@is_one.register
def _(u: Fraction):
    return u == 1


@pytest.mark.parametrize("test", [is_one, lambda u: u.__class__ is Fraction and u == 1])
def test_a_class_is_not_asked_for_by_another_way(test):
    with pytest.raises(verify.InputError, match=r"type or form of a is tested at test_guard.py, line"):
        verify.stable(game(), selecting(test))


@pytest.mark.parametrize("test", [lambda u: u in {1}, lambda u: u / u, lambda u: str(u) == "1", is_one])
def test_another_thread_is_guarded_too(test):
    def elsewhere(u):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(test, u).result()

    with pytest.raises(verify.InputError, match="a formula is used in another thread"):
        verify.stable(game(), selecting(elsewhere))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", sorted({"fork", "spawn"}.intersection(multiprocessing.get_all_start_methods())))
def test_no_tie_is_lost_in_another_process(start):
    def elsewhere(u):
        with ProcessPoolExecutor(1, multiprocessing.get_context(start)) as pool:
            return pool.submit(operator.eq, u, 1).result()

    with pytest.raises(verify.InputError, match=r"another process|a symbol that the problem lacks"):
        verify.stable(game(), selecting(elsewhere))


def test_a_game_that_another_thread_reads_meanwhile_is_not_guarded():
    def meanwhile(u):
        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(verify.Game.symmetric, [["b/(b + 1)", "b^2"], ["b", "b"]]).result()
        return other.symbols == {"b"} and u > 1

    assert where(selecting(meanwhile)) == where(selecting(lambda u: u > 1))


def test_another_thread_may_copy_a_result_and_use_eps_meanwhile():
    result = verify.stable(game(), "logit")

    def unrelated():
        return [pickle.loads(pickle.dumps(result)), deepcopy(result), {eps**2: 1}]

    def meanwhile(u):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(unrelated).result() and u > 1

    assert where(selecting(meanwhile)) == where(selecting(lambda u: u > 1))


def test_a_match_statement_may_stand_beside_the_class_of_something_else():
    def is_large(u):
        match u:
            case tuple():
                return u[0].__class__ is int
        return u > 1

    assert where(selecting(is_large)) == where(selecting(lambda u: u > 1))


def test_the_payoffs_of_the_game_have_cases_too():
    def step(self, state):
        return selecting(lambda _: self.game.payoffs[0][0][0] == 1).step(self, state)

    assert where(selecting(None, step=step)) == [["a == 1"]]


@pytest.mark.parametrize("payoff", ["sqrt(2)", "log(3)", "log(8)/log(2)"])
def test_sympy_does_not_round_an_irrational_payoff(payoff):
    def step(self, state):
        leave = sympy.Symbol("eps") ** self.payoffs((0, 0))[0] if state == "yes" else f"eps^({payoff})"
        return [(leave, "no" if state == "yes" else "yes"), (f"1 - {leave}", state)]

    assert verify.stable(game(payoff), selecting(None, step=step)).stable == ["no", "yes"]


@pytest.mark.parametrize(
    "test",
    [
        lambda u: np.any(u * u == np.array([2, 11])),
        lambda u: not np.all(u * u != pd.Series([2, 11])),
        lambda u: np.sum(u * u - np.array([2, 11]) == 0),
        lambda u: (u * u >= np.array([2, 0])).all() and (u * u <= np.array([2, 9])).all(),
        lambda u: ((u * u + 1) / np.array([3, 11]))[0] == 1,
        lambda u: (eps ** np.array([u * u, 1]))[0] == eps**2,
        lambda u: u == sympy.sqrt(2),
        lambda u: u in [sympy.sqrt(2)],
        lambda u: u >= sympy.sqrt(2) and not u > sympy.sqrt(2),
    ],
)
def test_an_array_or_a_constant_of_sympy_may_be_on_the_right(test):
    assert where(selecting(test)) in ([["a**2 == 2"]], [["a == sqrt(2)"]])
    assert verify.stable(game("sqrt(2)"), selecting(test)).stable == ["yes"]
    assert verify.stable(game("sqrt(3)"), selecting(test)).stable == ["no"]


def test_only_a_number_meets_a_symbol_of_sympy():
    x = sympy.Symbol("x")
    assert verify.stable(game("sqrt(2)"), selecting(lambda u: u * x == sympy.sqrt(2) * x)).stable == ["yes"]
    with pytest.raises(verify.InputError, match="a has no value as a float"):
        verify.stable(game(), selecting(lambda u: u == sympy.Symbol("a")))


@pytest.mark.parametrize(
    "payoff",
    [
        lambda game: -verify.load(game, costs=True).payoffs[0][0][0],
        lambda game: verify.Game(game.payoffs).payoffs[0][0][0],
        lambda game: verify.inspect(game).profiles[0].welfare / 2,
    ],
)
def test_no_other_game_or_result_gives_a_rule_a_symbol_of_sympy(payoff):
    def step(self, state):
        return selecting(lambda _: 3 * payoff(self.game) == 7).step(self, state)

    assert verify.stable(game("7/3"), selecting(None, step=step)).stable == ["yes"]
    with pytest.raises(verify.InputError, match="would give a as sympy's symbol"):
        verify.stable(game(), selecting(None, step=step))


@dataclass
class Level:
    value: object

    def __eq__(self, other):
        return self.value == other

    def __rmul__(self, times):
        return Level(times * self.value)


@pytest.mark.parametrize(
    "test",
    [
        lambda u: u * u == np.where(u > 0, 2, 11),
        lambda u: u * u == np.tensordot([1, u * u], [2, 0], 1),
        lambda u: not np.any(u * u != np.asarray(2)),
        lambda u: u * u - 1 == np.True_,
        lambda u: eps * np.equal(u * u, 2) > 0,
        lambda u: u * u == Level(2),
        lambda u: u * Level(u) == 2,
    ],
)
def test_whatever_is_no_number_acts_on_the_right(test):
    assert where(selecting(test)) in ([["a**2 == 2"]], [["a == sqrt(2)"]], [["a > 0", "a**2 == 2"]])
    assert verify.stable(game("sqrt(2)"), selecting(test)).stable == ["yes"]
    assert verify.stable(game("sqrt(3)"), selecting(test)).stable == ["no"]


def test_a_dataclass_with_a_hash_of_its_own_may_hold_a_list():
    @dataclass
    class Seen:
        payoffs: list

        def __hash__(self):
            return hash(tuple(self.payoffs))

    with guarded():
        keys = States()
        first, same, other = (keys.key(Seen([read_exact(own)])) for own in ("3", "log(8)/log(2)", "sqrt(2)"))
    assert first == same != other


@pytest.mark.parametrize(
    ("leave", "potential"),
    [
        (lambda u: verify.resistance(1) * Fraction(1, np.int64(2)), 1),
        (lambda u: eps ** (u ** np.int64(4)), 4),
        (lambda u: eps ** (u > 1), 1),
        (lambda u: verify.resistance(u > 1), 1),
    ],
)
def test_a_bool_and_numpys_integers_give_a_resistance(leave, potential):
    def step(self, state):
        chance = leave(self.payoffs((0, 0))[0])
        return [(chance, "no" if state == "yes" else "yes"), (1 - chance, state)]

    result = verify.stable(game("sqrt(2)"), selecting(None, step=step))
    assert [own.potential for own in result.classes] == [potential] * 2


@pytest.mark.parametrize(
    "times",
    [
        lambda p: p,
        lambda p: eps * p,
        lambda p: p * eps,
        lambda p: eps**p,
        lambda p: (eps / 2) ** p,
        lambda p: min(eps, p),
        verify.resistance,
        lambda p: verify.resistance(1) ** p,
    ],
)
def test_a_fraction_of_numpys_integers_is_refused_since_it_overflows(times):
    def solve(hundred):
        def step(self, state):
            chance = times(Fraction(1, hundred) ** (10 if state == "yes" else 9))
            return [(chance, "no" if state == "yes" else "yes"), (1 - chance, state)]

        return verify.stable(game("1"), selecting(None, step=step), limit=True)

    assert solve(100).stable
    with pytest.raises(verify.InputError, match="numpy's numbers overflow"):
        solve(np.int64(100))


def test_a_sum_that_overflows_decides_nothing():
    def is_patient(rounds):
        return selecting(lambda u: sum(u * Fraction(19, 20) ** t for t in rounds(20)) > 12)

    before = np.geterr()
    assert verify.stable(game("1"), is_patient(range)).stable == ["yes"]
    with pytest.raises(verify.InputError, match="numpy's numbers overflow"):
        verify.stable(game("1"), is_patient(np.arange))
    assert np.geterr() == before


@pytest.mark.parametrize("first", ["", "import warnings; warnings.simplefilter('ignore')"])
@pytest.mark.parametrize("answer", ["top", "is_patient()"])
def test_an_overflow_is_refused_where_the_rule_is_the_first_to_import_numpy(tmp_path, answer, first):
    (path := tmp_path / "mine.py").write_text(f"""{first}
from fractions import Fraction
from verify import Rule, resistance

def is_patient():
    import numpy as np
    return sum(Fraction(19, 20) ** t for t in np.arange(20)) > 13

top = {"is_patient()" if answer == "top" else None}

class Mine(Rule):
    def start(self):
        return False

    def step(self, state):
        yield resistance(2 if state == {answer} else 1), not state
""")
    args = [sys.executable, "-m", "verify", "stable", "--rule", f"{path}:Mine"]
    done = subprocess.run(args, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "numpy's numbers overflow" in done.stderr


def test_so_is_one_in_a_neighbour_of_its_file(tmp_path):
    (tmp_path / "helper.py").write_text("import numpy\ntop = numpy.int64(2**62) * 4\n")
    (path := tmp_path / "mine.py").write_text("import helper\n")
    args = [sys.executable, "-m", "verify", "stable", "--rule", f"{path}:Mine"]
    assert "numpy's numbers overflow" in subprocess.run(args, capture_output=True, text=True, check=False).stderr


def test_a_float_that_may_overflow_is_allowed_as_the_refusal_says():
    def is_likely(u):
        return 1 / (1 + np.exp(1000 * float(u))) > 0.5

    with pytest.raises(verify.InputError, match=r'use np.errstate\(over="ignore"\)'):
        verify.stable(game("1"), selecting(is_likely))
    assert verify.stable(game("1"), selecting(np.errstate(over="ignore")(is_likely))).stable == ["no"]
