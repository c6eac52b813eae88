from itertools import chain, combinations

import pytest

import verify
from tests.kernel.logic.asking import COPIES, STAG, follows, is_refuted, last_of
from verify.kernel.logic.terms import conjuncts, read_formula, read_term, symbol, whole

GAME = {"matrix": STAG, "dynamic": "replicator"}
# With a = 2, the basin of action 1 is not the whole simplex.
SPLIT = {"matrix": [["1", "1"], ["0", "a^2"]], "dynamic": "two-subpopulations", "define": {"rho": "1/(2 + a^2*N^2)"}}
SIMPLEX = "x1 > 0, x2 > 0, x1 + x2 == 1"
START = "x1_0 > 0, x2_0 > 0, x1_0 + x2_0 == 1"


@pytest.mark.parametrize(
    ("claim", "hypotheses", "words"),
    [
        (
            {"assume": "log(x) > r", "define": {"r": "2"}, "show": "x > 0"},
            "x > 0, log(x) > 2",
            "only for x > 0; where r = 2",
        ),
        ({"matrix": [["1/a", "0"], ["0", "1"]], "show": "a != 0"}, f"a != 0, {SIMPLEX}", "the payoffs are defined"),
        ({**GAME, "dynamic": "combination", "show": "p < 2"}, f"p >= 0, p <= 1, {SIMPLEX}", "0 <= p <= 1"),
        (
            {**GAME, "dynamic": "combination", "define": {"p": "a"}, "show": "a < 2"},
            f"a >= 0, a <= 1, {SIMPLEX}",
            "0 <= p <= 1",
        ),
        ({**GAME, "scale": "a", "show": "dx1 > 0"}, SIMPLEX, "times a"),
        (
            {**GAME, "invariant": "x1 > 1/N", "for_large": "N"},
            f"{START}, N != 0, x1_0 > 1/N, N >= 10^6",
            "N = 1,000,000 on",
        ),
        ({**GAME, "along": "x1 > 0", "assume": "x1 > 1/2"}, f"{START}, x1_0 > 1/2", "with x1 > 1/2"),
        ({**GAME, "along": "t > 0", "define": {"t": "1"}}, START, "t no time"),
        ({"show": "n^2 >= n", "integers": "n"}, "floor(n) == n", "whole n"),
    ],
)
def test_every_hypothesis_is_in_the_scope(claim, hypotheses, words):
    statement = last_of(claim)[0]
    assert statement.hypotheses == conjuncts([read_formula(hypotheses)])
    assert statement.hypotheses == statement.at_start(conjuncts(chain(*statement.premises.values())))
    assert words in verify.prove(claim, seconds=0.001).claims[0].scope


def test_a_best_response_is_a_stated_hypothesis():
    assert follows({**GAME, "best": 1, "show": "x1 >= 2/3"})
    assert "action 1 is best" in verify.prove({**GAME, "best": 1, "show": "x1 > 0"}).claims[0].scope
    mixed = {**GAME, "dynamic": "best-response", "show": "dx1 >= -x1"}
    assert follows(mixed)
    assert "any mix" in verify.prove(mixed).claims[0].scope


def test_a_scale_is_shown_to_be_positive_and_never_assumed():
    game = {"matrix": [["a", "a"], ["0", "0"]], "scale": "a"}
    assert is_refuted({**game, "show": "pi1 > pi2"}, a="-1", x1="1/2", x2="1/2")
    for claim in ({"show": "dx1 >= 0"}, {"invariant": "x1 > 1/2"}):
        assert not follows({**game, "dynamic": "replicator", **claim})
        assert follows({**game, "dynamic": "replicator", "assume": "a > 0", **claim})
    assert not is_refuted({**game, "dynamic": "replicator", "show": "dx1 < 0"}, a="-1", x1="1/2", x2="1/2")


def test_a_scale_sees_the_value_of_the_weight():
    game = {"matrix": [["1", "1"], ["0", "0"]], "dynamic": "straightforward", "define": {"p": "1/2"}, "scale": "p"}
    assert verify.prove({**game, "show": "dx1 == 3/4*x1*x2"})


def test_best_imitates_one_action_even_beside_its_copy():
    assert follows({"matrix": COPIES, "dynamic": "imitate-best", "best": 2, "show": "dx2 == x2*(1 - x2)"})


def test_a_whole_name_stands_for_its_definition():
    claim = {"show": "n^2 >= n", "integers": "n", "define": {"n": "2*m + 1"}}
    assert not is_refuted(claim, m="-1/4")
    assert is_refuted(claim | {"integers": []}, m="-1/4")


def test_the_parts_of_two_subpopulations():
    assert follows(
        {
            **GAME,
            "dynamic": "two-subpopulations",
            "best": 1,
            "assume": "x1 > 3/4",
            "show": "dz2 + dy2 == dx2, dy2 == -y2*x1",
        }
    )


def test_later_claims_strict_relations_only_after_the_start():
    statement = last_of({**GAME, "along": "log(x1) > a", "later": True})[0]
    assert statement.conclusions == conjuncts([read_formula("x1 > 0, log(x1) >= a, t <= 0 or log(x1) > a")])


def test_which_claims_are_about_the_same_paths_and_about_states():
    def read(**keys):
        return last_of({**GAME, "invariant": "x1 > 1/2", **keys})[0]

    others = [{}, {"dynamic": "imitate-best"}, {"scale": "2"}, {"matrix": STAG[::-1]}, {"define": {"t": "1"}}]
    assert [read().shares_paths_with(read(**keys)) for keys in others] == [True, False, False, False, False]
    looking_back = [{}, {"assume": "x1_0 > 0"}, {"during": "x1 > x1_0"}, {"invariant": [], "along": "x1 > 0"}]
    assert [read(**keys).is_about_states for keys in looking_back] == [True, False, False, False]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"show": "x > 0", "along": "x > 0"}, "both show and along"),
        ({"assume": "x > 0"}, "has none"),
        ({"show": "x > 0", "during": "x > 0"}, "during goes with"),
        ({"matrix": STAG, "invariant": "x1 > 0"}, "needs a dynamic"),
        ({"matrix": STAG, "best": 1, "show": "x1 > 0"}, "needs a dynamic"),
        ({"dynamic": "replicator", "show": "x > 0"}, "needs a game"),
        ({"matrix": STAG, "speeds": "2", "show": "x1 > 0"}, "need a dynamic"),
        ({"matrix": STAG, "protocol": "x_j", "show": "x1 > 0"}, "need a dynamic"),
        ({"populations": "2", "show": "x > 0"}, "populations need a game"),
        ({"show": "Sum(e^k, (k, 1, 3)) > 0"}, "write exp"),
        ({"field": {"x": "a^n"}, "integers": "n", "along": "x >= 0"}, "needs the assumption a > 0"),
        ({"matrix": [["a^floor(b)", "0"], ["0", "1"]], "show": "pi1 >= 0"}, "needs the assumption a > 0"),
        ({**GAME, "tends_to": 3}, "from 1 to 2"),
        ({**GAME, "tends_to": -1}, "from 1 to 2"),
        ({"show": "x > 0", "define": {"a b": "1"}}, "not the name"),
        ({**GAME, "basin_of": 1}, "needs for_large"),
        ({**GAME, "reaches": "x1 > 0"}, "needs during"),
        ({**GAME, "matrix": [["x1", "0"], ["0", "1"]], "show": "x1 > 0"}, "taken"),
        ({**GAME, "matrix": [["dx1", "0"], ["0", "1"]], "show": "x1 > 0"}, "taken"),
        ({**GAME, "matrix": [["x1_0", "0"], ["0", "1"]], "along": "x1 > 0"}, "taken"),
        ({**GAME, "scale": "a", "define": {"a": "1"}, "show": "x1 > 0"}, "taken"),
        (
            {"matrix": [["p", "0"], ["0", "1"]], "dynamic": "combination", "show": "pi1 <= x1"},
            "parameter of combination",
        ),
        ({**GAME, "define": {"dx1": "1"}, "show": "x1 > 0"}, "taken"),
        ({**GAME, "define": {"a": "1"}, "integrals": {"a": "x1"}, "along": "a > 0"}, "taken"),
        ({"define": {"a": "a + 1"}, "show": "a > 0"}, "before it is defined"),
        ({"define": {"a": "b", "b": "1"}, "show": "a > 0"}, "before it is defined"),
        ({**GAME, "define": {"x1_0": "1/2"}, "along": "x1_0 < 3/4"}, "taken"),
        ({**GAME, "integrals": {"t": "x1"}, "along": "t <= 0"}, "taken"),
        ({**GAME, "integrals": {"I": "J", "J": "1"}, "along": "I == t^2/2"}, "before it is defined"),
        ({"field": {"x": "1"}, "integrals": {"I": "I + 1"}, "along": "I >= 0"}, "before it is defined"),
        ({**GAME, "dynamic": "combination", "integrals": {"p": "1"}, "along": "p <= 1"}, "taken"),
        ({**GAME, "integrals": {"I": "a"}, "along": "diff(I, a) == 0"}, "diff would hold"),
        ({"field": {"x": "1"}, "integrals": {"T": "1"}, "along": "diff(x, T) == 0"}, "hold the path fixed"),
        ({**GAME, "dynamic": "best-response", "show": "diff(dx1, x1) == -1"}, "hold the best response fixed"),
        ({**GAME, "define": {"pibar_0": "pibar"}, "along": "pibar <= pibar_0"}, "would move with pibar"),
        ({"field": {"x": "x"}, "define": {"V": "x^2", "V_0": "V"}, "along": "V <= V_0"}, "would move with V"),
        ({"field": {"x": "x"}, "define": {"x0": "x"}, "along": "x == x0"}, "would move with x"),
        ({"field": {"x": "1"}, "define": {"V": "x^2"}, "assume": "dV == 2*x, x < 0", "along": "dV < 0"}, "write out"),
        ({"field": {"x": "-x"}, "define": {"V": "x^2"}, "along": "diff(V_0, x_0) == 0"}, "hold V_0 fixed"),
        ({"field": {"x": "x"}, "assume": "x0 == x", "along": "diff(x0, x_0) == 0"}, "hold x0 fixed"),
        ({**GAME, "assume": "dpibar > 0", "show": "diff(dpibar, x1) == 0"}, "hold dpibar fixed"),
        ({**GAME, "define": {"V": "x1^2"}, "assume": "dV == 2*x1*dx1", "show": "diff(dV, x1) <= 0"}, "hold dV fixed"),
        ({**GAME, "show": "dpibar < N", "for_large": "N"}, "dpibar is a symbol"),
        ({"field": {"x": "-x"}, "along": "diff(x, x_0) == 0"}, "hold the path fixed"),
        ({"field": {"x": "a"}, "along": "diff(x, a) == 0"}, "hold the path fixed"),
        ({**GAME, "along": "diff(x1, x1_0) == 0"}, "hold the path fixed"),
        ({**GAME, "integrals": {"I": "k"}, "along": "Sum(I*k, (k, 1, 2)) == 3*I"}, "rename the index"),
        ({**SPLIT, "basin_of": 1, "for_large": "N"}, "rho may not depend on N"),
        ({**SPLIT, "show": "pi1 > pi2", "for_large": "N"}, "rho may not depend on N"),
        ({**GAME, "along": "dx1 > 0"}, "a claim with show"),
        ({"matrix": STAG, "show": "dx1 > 0"}, "needs a dynamic"),
        ({**GAME, "show": "dx3 > 0"}, "there is no dx3"),
        ({**GAME, "show": "x3 > 0"}, "there is no x3"),
        ({**GAME, "along": "x1 > 0", "assume": "t > 1"}, "under during"),
        ({**GAME, "invariant": "x1 > t"}, "t is the time"),
        ({"show": "log(e) == 1"}, "write exp"),
        ({**GAME, "tends_to": 1, "rate": "x1"}, "constant"),
        ({**GAME, "basin_of": 1, "for_large": "N", "assume": "N > 1"}, "only the parameters"),
        ({**GAME, "basin_of": 1, "for_large": "N", "assume": "x1_0 > 0"}, "only the parameters"),
        ({**GAME, "basin_of": 1, "for_large": "N", "define": {"m": "x1_0 - 3/4"}, "integers": "m"}, "only the param"),
        ({**GAME, "field": {"x": "1"}, "show": "dx > 0"}, "takes the place"),
        ({"field": {"x": "1"}, "tends_to": 1}, "field goes with"),
        ({"field": {"x": ""}, "show": "dx > 0"}, "field x"),
        ({"field": {"x y": "1"}, "show": "x > 0"}, "not the name"),
        ({"field": {"t": "1"}, "show": "dt > 0"}, "t is taken"),
        ({"field": {"x": "dy", "y": "1"}, "show": "dx > 0"}, "dy is taken"),
        ({"field": {"x": "x_0"}, "along": "x > 0"}, "x_0 is taken"),
        ({"field": {"x": "1", "dx": "1"}, "along": "x > 0"}, "dx is taken"),
        ({"field": {"x": "X"}, "integrals": {"X": "x"}, "along": "x > 0"}, "X is taken"),
        ({"field": {"x": "1"}, "define": {"x": "2"}, "along": "x > 0"}, "x is taken"),
        ({"field": {"x": "1"}, "define": {"v": "dx"}, "show": "v > 0"}, "before it is defined"),
        # Each of these is false, and would be true if diff took the later name for a constant.
        ({"field": {"x": "x^2"}, "define": {"J": "diff(dx, x)"}, "show": "J == 0"}, "dx is used before"),
        ({"field": {"x": "diff(dy, y)", "y": "y"}, "along": "x == x_0"}, "dy is used before"),
        ({"field": {"x": "1"}, "integrals": {"A": "diff(X, t)", "X": "1"}, "along": "A == 0"}, "X is used before"),
        ({"define": {"g": "diff(y, x)", "y": "x^2"}, "show": "g == 0"}, "y is used before"),
        ({"define": {"g": "diff(x^2, s)", "s": "x"}, "show": "g == 0"}, "s is used before"),
        ({**GAME, "show": "x1 > 0", "for_large": "x1"}, "no free symbol"),
        ({**GAME, "invariant": "x1 > 0", "for_large": "N"}, "no free symbol"),
    ],
)
def test_refusals(claim, message):
    with pytest.raises(verify.InputError, match=message):
        last_of(claim)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        # Each of these is true of what is meant, and false of a free symbol.
        ({"field": {"x": "-x"}, "define": {"V": "x^2"}, "along": "V <= V_0"}, "assume V_0 == V"),
        ({"field": {"x": "x"}, "since": "c", "along": "dx^2 >= dx_c^2"}, "assume dx_c == dx"),
        ({"field": {"x": "-x"}, "define": {"V": "x^2"}, "assume": "V_0 < 1", "along": "V < 1"}, "assume V_0 == V"),
        ({"field": {"x": "-x"}, "assume": "x0 > 0", "along": "x > 0"}, "assume x0 == x"),
        ({"field": {"x": "1 - x"}, "assume": "1/2 < x < 1", "invariant": "x <= 2*x0"}, "assume x0 == x"),
        ({**GAME, "assume": "pi1_0 > pi2_0", "tends_to": 1}, "assume pi1_0 == pi1"),
        ({**GAME, "assume": "pi1_0 > pi2_0", "invariant": "x1 > 1/4"}, "assume pi1_0 == pi1"),
        ({**GAME, "assume": "dx1_0 > 0", "tends_to": 1}, "dx1_0 is a symbol"),
        ({**GAME, "along": "x3_0 >= 0"}, "x3_0 is a symbol"),
        ({**GAME, "along": "pi1 - pi1_0 < 100"}, "assume pi1_0 == pi1"),
        ({**GAME, "dynamic": "two-subpopulations", "along": "z1 <= z1_0 + 1"}, "assume z1_0 == z1"),
        ({**GAME, "along": "pibar >= pibar_0"}, "assume pibar_0 == pibar"),
        ({**GAME, "show": "pimax1 >= pi1"}, "pimax1 is a symbol"),
        ({"field": {"x": "-x"}, "define": {"V": "x^2"}, "show": "dV <= 0"}, "dV is a symbol"),
        ({**GAME, "show": "dpibar > -100"}, "dpibar is a symbol"),
        ({"matrix": [[2, 0], [0, 1]], "populations": 2, "show": "y1 > 0"}, "y1 is a symbol"),
    ],
)
def test_a_symbol_that_looks_like_a_start_or_a_velocity_refutes_nothing(claim, message):
    with pytest.raises(verify.InputError, match=message):
        verify.prove(claim)


@pytest.mark.parametrize("system", [{**GAME, "matrix": [["a", "0"], ["0", "1"]]}, {"field": {"x1": "a"}}])
def test_no_two_keys_give_one_name_a_meaning(system):
    keys = [("define", "1"), ("integrals", "1"), ("functions", "")]
    clashes = [{key: {"b": text} for key, text in pair} for pair in combinations(keys, 2)]
    clashes += [{key: {name: text}} for key, text in keys for name in ("x1", "dx1", "x1_0")]
    clashes += [{key: {name: text}} for key, text in keys[1:] for name in ("a", "t")]
    for clash in clashes:
        with pytest.raises(verify.InputError, match=r"is taken|is a function"):
            last_of({**system, "along": "x1 > 0", **clash})


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        ({**GAME, "along": "t <= 1"}, "t"),
        ({**GAME, "dynamic": "imitate-best", "show": "br1 == 1"}, "br1"),
        ({**GAME, "dynamic": "protocol", "with": {"rate": "x_j"}, "show": "dx1 == 0"}, "x_j"),
    ],
)
def test_set_gives_no_value_to_what_moves(claim, name):
    with pytest.raises(verify.InputError, match="no free symbol"):
        verify.prove(claim, set={name: "1"})


def test_set_gives_a_value_to_a_payoff_called_t():
    assert verify.prove({**GAME, "matrix": [["t", "0"], ["0", "1"]], "along": "t <= 1"}, set={"t": "1"})


def test_e_is_a_symbol_where_it_cannot_be_misread():
    assert follows({"show": "e^2 >= 0"})
    assert follows({"assume": "e > 0", "show": "e^x > 0"})


@pytest.mark.parametrize("define", [{"m": "2*x"}, {}])
def test_a_defined_name_may_be_whole_and_an_absent_symbol_adds_nothing(define):
    claim = {"show": "x != 1/3", "integers": "m", "define": define}
    assert (len(last_of(claim)[0].hypotheses), is_refuted(claim, x="1/3")) == (len(define), not define)


@pytest.mark.parametrize("define", [{"y": "6"}, {"y": "diff(6*x, x)"}, {"s": "Sum(2, (k, 1, 3))", "y": "s"}])
def test_the_wider_notation_may_be_in_any_one_text(define):
    assert follows({"show": "Sum(k, (k, 1, 3)) == y", "define": define})


def test_only_an_assumption_needs_a_positive_base_and_an_invariant_is_no_limit():
    large = {"integers": "N", "for_large": "N"}
    assert last_of({**large, "show": "x^N > 0"})[0].is_limit
    assert not last_of({**GAME, "invariant": "x1 > 1/N", "for_large": "N"})[0].is_limit
    with pytest.raises(verify.InputError, match="positive base"):
        last_of({**large, "assume": "x^N > 0", "show": "N > x"})


@pytest.mark.parametrize("system", [{"field": {"x1": "n"}}, {**GAME, "matrix": [["n", "0"], ["0", "1"]]}])
def test_a_symbol_is_whole_though_only_the_dynamic_has_it(system):
    assert whole(symbol("n")) in last_of({**system, "along": "x1 > 0", "integers": "n"})[0].hypotheses


@pytest.mark.parametrize(
    ("claim", "symbols"),
    [
        ({"field": {"x": "a*y", "y": "1"}, "along": "x > 0"}, "a x_0 y_0"),
        ({"matrix": [["a*x2"], ["0"]], "populations": "2", "dynamic": "smith", "along": "x1 > 0"}, "a x1_0 x2_0"),
        ({**GAME, "speeds": "k", "along": "x1 > 0"}, "k x1_0 x2_0"),
        ({**GAME, "invariant": "x1 > 0", "assume": "N >= 10^6", "for_large": "N"}, "N x1_0 x2_0"),
    ],
)
def test_the_symbols_of_a_path_are_its_start_and_the_constants(claim, symbols):
    assert last_of(claim)[0].symbols == set(symbols.split())


def test_a_definition_gives_a_value_only_to_a_symbol_of_the_claim_used():
    statement, (used,), _ = last_of({"show": "a > b"}, {"define": {"a": "2*x", "c": "1"}, "show": "x > c"})
    assert statement.values_for(used) == {symbol("a"): read_term("2*x")}


def test_floors_are_terms():
    basin = {**GAME, "matrix": [["N", "0"], ["0", "1"]], "basin_of": 1, "for_large": "N", "floors": ["1/N", "0"]}
    assert last_of(basin)[0].floors == [read_term("1/N"), read_term("0")]
