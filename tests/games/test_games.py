from fractions import Fraction

import numpy as np
import pytest
import sympy

import verify
from verify import Game, InputError

MATRIX = [[Fraction(3, 2), 0], [Fraction(1, 10), 2]]


@pytest.mark.parametrize(
    "matrix",
    [
        [["3/2", "0"], ["1e-1", "1+1"]],
        ((1.5, 0), (0.1, 2)),
        np.array([[1.5, 0], [0.1, 2]]),
        np.array([[1.5, 0], [0.1, 2]], dtype=np.float32),
        [np.array([1.5, 0]), [np.float64(0.1), np.int8(2)]],
        sympy.Matrix(MATRIX),
        sympy.Array([[1.5, 0], [0.1, 2]]),
    ],
)
def test_every_kind_of_array_gives_the_same_game(matrix):
    assert Game.symmetric(matrix).payoffs == [MATRIX, [list(column) for column in zip(*MATRIX, strict=True)]]


def test_a_payoff_function_with_costs():
    routes = Game.from_function([["north", "south"]] * 3, lambda a: [a.count(r) for r in a], costs=True)
    assert [table[0][0][1] for table in routes.payoffs] == [-2, -2, -1]
    assert len(verify.inspect(routes).pure_nash) == 6
    assert "north,north,south" in verify.stable(routes).stable


def test_inspect():
    facts = verify.inspect("example:pradelski-young-2")
    assert (facts.players, facts.shape, facts.pure_nash, facts.interdependent) == (2, [2, 2], [], True)
    assert facts.profiles[2] == {"profile": [2, 1], "name": "B,A", "payoffs": [24, 23], "welfare": 47, "instability": 6}


def test_inspect_orders_irrational_payoffs_exactly():
    assert verify.inspect("example:golman", set={"N": "10^50"}).pure_nash == [[2, 2], [3, 3], [4, 4]]
    tied = Game.symmetric([["log(6)", 0], ["log(2) + log(3)", 1]])
    assert verify.inspect(tied).pure_nash == [[1, 1], [2, 2]]


def test_inspect_leaves_open_what_symbols_decide():
    facts = verify.inspect("example:pradelski-young-1", set={"d": 0})
    assert (facts.symbols, facts.pure_nash, facts.interdependent) == (["a", "b", "c"], None, None)
    assert facts.profiles[0].welfare == 2 * sympy.Symbol("a")


def test_every_example_loads():
    for row in verify.examples().examples:
        assert list(verify.load(row.name).shape) == row.shape


@pytest.mark.parametrize(
    "row",
    [
        [0.1 + 0.2, 0.3],
        [1 / 3, Fraction(1, 3)],
        ["0.30000000000000004", "3/10"],
        [1.0, "1.0000000000001"],
        [0.1 + 0.2 - 0.3, 0],
        np.array([0.3, 0.30000004], dtype=np.float32),
        [np.float32(0.1) + np.float32(0.6) - np.float32(0.7), np.float32(0)],
        sympy.Matrix([[0.1 + 0.2, 0.3]]).tolist()[0],
    ],
)
def test_rounding_noise_is_refused_until_it_is_rounded(row):
    with pytest.raises(InputError, match="rounding noise"):
        Game.symmetric([row, [5, 7]])
    first, second = Game.symmetric([row, [5, 7]], round=6).payoffs[0][0]
    assert first == second


@pytest.mark.parametrize("row", [["1/3", "333333333333333333/1000000000000000000"], [1e-13, 0], [10**20, 10**20 + 1]])
def test_a_gap_that_is_meant_stays(row):
    first, second = Game.symmetric([row, [5, 7]]).payoffs[0][0]
    assert first != second


def test_noise_is_judged_within_a_player():
    assert Game([[[0.1 + 0.2, 1]], [[0.3, 1]]]).payoffs[1] == [[Fraction(3, 10), 1]]


def test_options_apply_in_order():
    game = Game([[["x", 2.04]], [[3, "sqrt(25.1)"]]], set={"x": "1"}, round=1, costs=True, rescale="0,1")
    assert game.payoffs == [[[1, Fraction(3, 4)]], [[Fraction(1, 2), 0]]]
    assert Game([[7, 7]], rescale=(2, 3)).payoffs == [[2, 2]]


def test_assumptions_are_kept_until_they_can_be_checked():
    game = Game.symmetric([["a", 0], [0, "b"]], assume="0 < a < b").adjusted(set={"a": 2})
    assert game.adjusted(set={"b": 3}).assume == ()
    with pytest.raises(InputError, match="is false"):
        game.adjusted(set={"b": 1})


def test_a_game_survives_json_and_its_own_repr():
    game = verify.load("example:golman", assume="N > 1")
    assert verify.load(game.to_json()) == game
    assert repr(Game([[1, "1/2"]], title="t")) == "Game([[1, '1/2']], title='t')"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Game([]), "one array for each player"),
        (lambda: Game([[1, 2], [3, 4]]), "symmetric"),
        (lambda: Game([[[1, 2], [3]], [[1, 2], [3, 4]]]), "row 2 of player 1's array has length 1"),
        (lambda: Game([[1, True]]), "player 1's payoff at 2"),
        (lambda: Game([[1, None]]), "missing"),
        (lambda: Game(np.ma.array([[1, 2]], mask=[[0, 1]], dtype="float32")), "payoff at 2"),
        (lambda: Game([[1, 1j]]), "real"),
        (lambda: Game([[1, float("inf")]]), "finite"),
        (lambda: Game([[1, sympy.pi]]), "pi"),
        (lambda: Game([[1, 2]], [["a", "a"]]), "more than one"),
        (lambda: Game([[1, 2]], [["a"]]), "1 names for 2"),
        (lambda: Game([[1, 2]], rescale="1,0"), "below"),
        (lambda: Game([[1, 2]], round=-1), "decimal places"),
        (lambda: Game([[1, 2]], cost=True), "unknown option"),
        (lambda: Game([["a", 2]], set={"a": "b"}), "must be a number"),
        (lambda: Game.symmetric([[1, 2, 3], [4, 5, 6]]), "square"),
        (lambda: Game.from_function([[0, 1]] * 2, sum), "2 payoffs are needed"),
        (lambda: Game.from_function([[0, 1]] * 30, list), "too large"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_games_of_one_shape_spread_over_a_set():
    assert len({hash(Game([[[k]], [[0]]])) for k in range(50)}) == 50
