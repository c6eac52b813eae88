"""Populations to set traps in, and their fields in floats from the definitions alone."""

import numpy as np
from flint import arb, fmpq

from tests.dynamics import game
from verify.kernel.dynamics.question import Question

ZEEMAN, TIT_FOR_TAT = "0 6 -4; -3 0 5; -1 3 0", "30 30 0; 30 30 9; 50 14 10"


def fitness(*texts):
    return {"title": "", "actions": [str(k + 1) for k in range(len(texts))], "assume": [], "fitness": list(texts)}


def two_players(first, second):
    tables = [[row.split() for row in own.split(";")] for own in (first, second)]
    actions = [[str(k + 1) for k in range(size)] for size in np.shape(tables[0])]
    return {"title": "", "actions": actions, "assume": [], "payoffs": tables}


THREE_PLAYERS = {
    "title": "",
    "assume": [],
    "actions": [list("abc")] * 3,
    "payoffs": np.random.default_rng(1).integers(0, 100, (3, 3, 3, 3)).astype(str).tolist(),
}


def asked(source, dynamic="replicator", **parameters):
    return Question(game(source) if isinstance(source, str) else source, dynamic, parameters)


def crowd(source, dynamic="replicator", **parameters):
    question = asked(source, dynamic, **parameters)
    return question.population(question.model.centre, merge=False)


def balls(text):
    return [arb(fmpq(own)) for own in text.split()]


def velocity(a, dynamic, x):
    pi = a @ x
    if dynamic == "smith":
        flows = x[:, None] * np.maximum(pi - pi[:, None], 0)
        return flows.sum(axis=0) - flows.sum(axis=1)
    excess = pi - x @ pi
    return x * excess if dynamic == "replicator" else np.maximum(excess, 0) - x * np.maximum(excess, 0).sum()
