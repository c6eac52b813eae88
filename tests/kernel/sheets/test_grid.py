import pytest

from verify.base.errors import InputError, LimitError
from verify.kernel.rules.catalogue import RULES
from verify.kernel.sheets.grid import Grid
from verify.kernel.sheets.stable import Stable

HUNT = {"title": "t", "actions": ["s", "h"], "matrix": [["a", "0"], ["3", "2"]]}
CHAIN = {"transitions": [["x", "y", "epsilon^k"], ["y", "x", "epsilon"]]}


def grid(vary, game=HUNT, rules=("kmr",), **more):
    options = {} if "rule" in vary or not rules else {"rule": rules[0]}
    problem = {"command": "stable", "game": game, "set": {}, "parameters": {}, "options": options}
    problem |= {"vary": [{"name": name, "values": list(own)} for name, own in vary.items()], **more}
    return Grid(problem, Stable({name: RULES[name] for name in rules}))


def test_each_axis_goes_to_its_place():
    made = grid({"a": "45", "population": "67", "epsilon": ["1/9"]}, options={"rule": "kmr", "costs": True})
    cells = made.cells()
    assert (made.size, [cell.shown[:2] for cell in cells]) == (4, [("4", "6"), ("4", "7"), ("5", "6"), ("5", "7")])
    assert cells[1][2:] == ({"a": "4"}, {"population": "7"}, {"rule": "kmr", "costs": True, "epsilon": "1/9"})
    assert cells[1].place == "a = 4, population = 7, epsilon = 1/9"
    problem = made.problem_of(cells[1])
    assert (problem["game"]["payoffs"][0][0][0], problem["parameters"]["population"]) == ("-4", 7)


def test_a_value_without_a_bearing_is_blank():
    vary = {"rule": ["kmr", "trial-and-error"], "population": "4", "f": "1", "G.2": ["1/9"]}
    cells = grid(vary, rules=vary["rule"], parameters={"F": "f/9"}, set={"a": "4"}).cells()
    assert [cell.shown for cell in cells] == [("kmr", "4", "", ""), ("trial-and-error", "", "1", "1/9")]
    assert [cell.set for cell in cells] == [{"a": "4"}, {"a": "4", "f": "1"}]


def test_a_symbol_goes_before_a_parameter_or_an_option():
    game = {"matrix": [["population", "epsilon"], ["3", "2"]]}
    assert grid({"population": "4", "epsilon": "1"}, game).cells()[0].set == {"population": "4", "epsilon": "1"}
    assert grid({"population": "4"}, game, set={"population": "1"}).cells()[0].parameters == {"population": "4"}
    assert grid({"epsilon": ["1/9"], "k": "2"}, CHAIN, ()).cells()[0][2:] == ({"k": "2"}, {}, {"epsilon": "1/9"})
    assert grid({"b": "1"}, options={"rule": "kmr", "assume": ["a > b"]}).cells()[0].set == {"b": "1"}


@pytest.mark.parametrize(
    ("vary", "more", "message"),
    [
        ({"t": "1"}, {}, "no such symbol or parameter.$"),
        ({"s": "1"}, {}, "no such symbol"),
        ({"x": "1"}, {"game": CHAIN, "rules": ()}, "no such symbol"),
        ({"a": "1"}, {"set": {"a": "1"}}, "both varied"),
        ({"population": "1"}, {"parameters": {"population": "1"}}, "both varied"),
        ({"rule": ["kmr"]}, {"options": {"rule": "kmr"}}, "both varied"),
        ({"rule": ["kmr"]}, {"parameters": {"q": "1"}}, "no rule of this table has the parameter q"),
    ],
)
def test_refusals(vary, more, message):
    with pytest.raises(InputError, match=message):
        grid(vary, **more).cells()


def test_the_limit():
    assert grid({"a": "1" * 1000, "population": "1" * 100}).size == 100_000
    with pytest.raises(LimitError):
        grid({"a": "1" * 100_001})


def test_the_values_of_an_axis_may_hold_symbols_but_a_rules_name_is_none():
    made = grid({"epsilon": ["1/k", "1/3"], "k": "9"})
    assert [cell.shown for cell in made.cells()] == [("1/k", "9"), ("1/3", "")]
    made.fills_options = False
    assert made.cells()[0].shown == ("1/k", "")
    made = grid({"epsilon": ["1/k", "1/k^2", "1/3"]}, set={"a": "4", "k": "9"})
    assert [made.problem_of(cell)["epsilon"] for cell in made.cells()] == ["1/9", "1/81", "1/3"]
    with pytest.raises(InputError, match="no such symbol"):
        grid({"rule": ["kmr"], "kmr": "1"})
