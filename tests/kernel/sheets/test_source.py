"""The checker's reading of a table's game, against values by hand and against the reader of users' games."""

import random
from math import prod

import pytest

import verify
from verify.api.options import options_of
from verify.base.errors import Rejected
from verify.exact.settings import read_settings
from verify.games.documents import Reading
from verify.games.normal_form import nest
from verify.kernel.sheets.source import READING, source_at

SQUARE, WIDE = [["a", "0"], ["3", "2.5"]], [["a", "0", "1"], ["3", "2.5", "7"]]


def read(document, **reading):
    return source_at(document, reading, read_settings({"a": 4}))


def test_the_format_has_every_option_of_reading():
    assert {name: own.kind for name, own in options_of(Reading).items() if name != "set"} == READING


@pytest.mark.parametrize(
    ("document", "reading", "tables"),
    [
        ({"matrix": SQUARE}, {}, [[4, 0, 3, 2.5], [4, 3, 0, 2.5]]),
        ({"matrix": WIDE}, {"common": True}, [[4, 0, 1, 3, 2.5, 7]] * 2),
        ({"matrix": WIDE}, {"zero_sum": True, "round": 0}, [[4, 0, 1, 3, 3, 7], [-4, 0, -1, -3, -3, -7]]),
        ({"matrix": SQUARE}, {"costs": True, "rescale": "0,8", "common": False}, [[0, 8, 2, 3], [0, 2, 8, 3]]),
        ({"payoffs": [[["1", "2"]], [["3", "a"]]]}, {}, [[1, 2], [3, 4]]),
        ({"cells": [[["1", "2"], ["3", "a"]]]}, {}, [[1, 3], [2, 4]]),
        ({"group": "2", "payoff": ["a*n1", "1"]}, {"costs": True}, [[-4, 0, -1, -1], [-4, -1, 0, -1]]),
        ({}, {}, []),
    ],
)
def test_payoffs_by_hand(document, reading, tables):
    assert list(map(list, read(document, **reading).tables)) == tables


@pytest.mark.parametrize("seed", range(60))
def test_it_reads_what_the_solver_does(seed):
    draw = random.Random(seed)
    key, reading = draw.choice(["matrix", "payoffs", "cells"]), {}
    shape = [draw.randint(1, 3) for _ in range(2 if key == "matrix" else draw.randint(1, 3))]
    if key == "matrix" and (shape[0] != shape[1] or draw.random() < 0.3):
        reading[draw.choice(["zero_sum", "common"])] = True
    options = {"round": draw.randint(0, 1), "costs": True, "rescale": ["1", "5/2"], "assume": ["b > 1, b < a"]}
    reading |= {name: own for name, own in options.items() if draw.random() < 0.3}
    texts = ["a", "-a/8", "2.25", "-0.5", "1e1", "log(a)", "1/3"] + ([] if "rescale" in reading else ["b/b", "a - b"])
    whole = {"matrix": shape, "payoffs": [len(shape), *shape], "cells": [*shape, len(shape)]}[key]
    document = {key: nest(draw.choices(texts, k=prod(whole)), whole)}
    names = [[f"{player}{action}" for action in "xyz"[:count]] for player, count in enumerate(shape)]
    is_symmetric = key == "matrix" and reading.keys().isdisjoint({"zero_sum", "common"})
    more = {"title": "It", "assume": "b > 0", "actions": names[0] if is_symmetric else names}
    document |= {name: own for name, own in more.items() if draw.random() < 0.5}
    assert read(document, **reading).stated() == verify.load(document, set={"a": 4}, **reading).stated()


@pytest.mark.parametrize(
    ("document", "reading", "reason"),
    [
        ({"matrix": WIDE}, {}, "wrong shape"),
        ({"matrix": ["1", "2"]}, {"common": True}, "wrong shape"),
        ({"matrix": [["1", "2"], ["3"]]}, {}, "list of 2 items"),
        ({"matrix": [[]]}, {}, "must hold texts"),
        ({"matrix": SQUARE}, {"common": True, "zero_sum": True}, "zero-sum or common"),
        ({"payoffs": [SQUARE, SQUARE]}, {"common": True}, "zero-sum or common"),
        ({"payoffs": [SQUARE]}, {}, "a dimension for each player"),
        ({"cells": [SQUARE] * 2, "matrix": SQUARE}, {}, "unknown key cells"),
        ({"cells": "1"}, {}, "a dimension for each player"),
        ({"matrix": SQUARE, "actions": ["x"]}, {}, "list of 2 items"),
        ({"matrix": SQUARE, "actions": [["x", "y"]]}, {}, "list of 2 items"),
        ({"matrix": SQUARE, "actions": ["x", ["y", "z"]]}, {}, "must be a list of 2 items"),
        ({"payoffs": [SQUARE, SQUARE], "actions": ["x", "y"]}, {}, "must be a list"),
        ({"matrix": SQUARE, "title": ["x"]}, {}, "must be a text"),
    ],
)
def test_it_takes_nothing_else(document, reading, reason):
    with pytest.raises(Rejected, match=reason):
        read(document, **reading)


@pytest.mark.parametrize(
    "payoff", [["a*n1", "b"], ["0.5*n1", "0.1234567890123456"], [["1", "2", "a"], ["0", "b", "0"]]]
)
@pytest.mark.parametrize(
    "reading", [{}, {"costs": False, "assume": ["b < a"]}, {"costs": True, "common": False}, {"round": 0}]
)
@pytest.mark.parametrize("more", [{}, {"title": "It", "actions": ["C", "D"], "assume": "b > 0"}])
def test_it_reads_a_group_as_the_solver_does(payoff, reading, more):
    document = {"group": "a - 1", "payoff": payoff, **more}
    assert read(document, **reading).stated() == verify.load(document, set={"a": 4}, **reading).stated()
