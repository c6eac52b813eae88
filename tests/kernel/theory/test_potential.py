"""Random games have few distinct payoffs, so that maximisers tie and form plateaus."""

import os
import random
from fractions import Fraction
from itertools import product

import pytest

import verify
from tests.forgery import changed
from tests.stability import reason
from tests.theorems import agrees, cournot, minimum_effort, proved, refusal
from verify.games.counts import compositions
from verify.games.normal_form import nest
from verify.kernel.theory import potential
from verify.kernel.theory.maxima import functions, networks, populations
from verify.search.stability.theorems import boxes

SEEDS = range(600 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 25)
STAG, HAWK = {"matrix": [[4, 0], [3, 2]]}, {"matrix": [[0, 3], [1, 2]]}
LOGIT = {"choice": "logit"}


def symmetric(rng, width):
    """A common payoff, and a part that depends only on the other's action."""
    common, gifts = [[rng.randint(0, 2) for _ in range(width)] for _ in range(width)], rng.choices(range(3), k=width)
    return {
        "matrix": [[Fraction(common[min(a, b)][max(a, b)] + gifts[b], 2) for b in range(width)] for a in range(width)]
    }


def of_roles(rng, shape, sizes):
    profiles = list(product(*map(range, shape)))
    common = {own: rng.randint(0, 2) for own in profiles}
    tables = []
    for player, size in enumerate(sizes):
        gifts = {(*own[:player], *own[player + 1 :]): rng.randint(0, 2) for own in profiles}
        tables.append([Fraction(common[own] + gifts[*own[:player], *own[player + 1 :]], size) for own in profiles])
    return verify.Game([nest(table, shape) for table in tables])


def group(rng, width, size):
    common = {own: rng.randint(0, 2) for own in compositions(size, width)}
    return verify.Game.from_group(
        list("abc"[:width]),
        size,
        lambda others: [common[tuple(n + (a == b) for b, n in enumerate(others))] + others[0] for a in range(width)],
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_one_population_agrees_with_the_chain(seed):
    rng = random.Random(seed)
    agrees(symmetric(rng, rng.randint(1, 4)), "population", population=rng.randint(2, 7), limit=True, **LOGIT)
    game = group(rng, rng.randint(2, 3), size := rng.randint(2, 4))
    agrees(game, "population", population=size + rng.randint(0, 3), limit=True, cost="3*w/2", **LOGIT)
    agrees(game, "logit", limit=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_roles_agree_with_the_chain(seed):
    rng = random.Random(seed)
    shape = rng.choice([(2, 2), (2, 3), (3, 1), (2, 2, 2)])
    agrees(of_roles(rng, shape, [1] * len(shape)), "logit", limit=True)
    sizes = [rng.randint(1, 3) for _ in shape]
    agrees(of_roles(rng, shape, sizes), "population", population=",".join(map(str, sizes)), limit=True, **LOGIT)


@pytest.mark.parametrize("seed", SEEDS)
def test_networks_agree_with_the_chain(seed):
    rng = random.Random(seed)
    pairs = rng.sample([(a, b) for a in range(5) for b in range(a)], rng.randint(1, 8))
    edges = "edges:" + " ".join(f"v{a}-v{b}={rng.choice(['1', '1', '1/2'])}" for a, b in pairs) + " v0"
    for graph in (edges, rng.choice(["ring:5", "ring:4", "star:4", "complete:4", "grid:2x2"])):
        agrees(symmetric(rng, rng.randint(2, 3)), "network", graph=graph, limit=True, **LOGIT)


@pytest.mark.parametrize("seed", SEEDS)
def test_groups_in_formulas_agree_with_the_chain(seed):
    """Their payoffs are a line in the counts, or do not tell large counts apart."""
    rng = random.Random(seed)
    size, cap = rng.randint(4, 7), rng.randint(1, 2)
    bonus, cost = rng.choices(range(-2, 3), k=3), rng.choices(range(2), k=3)
    crowding = [f"{bonus[a]}*Min(n{a + 1}, {cap}) + Min(n2, 1) - {cost[a]}" for a in range(3)]
    congestion = [f"{bonus[a]}*n{a + 1}/2 + n2 - {cost[a]}" for a in range(3)]
    for payoff in (crowding, congestion):
        game = {"actions": list("abc"), "group": size, "payoff": payoff}
        agrees(game, "population", population=size, limit=True, **LOGIT)
    agrees(game, "population", population=size + 2, **LOGIT)
    agrees(
        minimum_effort(3, size, Fraction(rng.randint(1, 3), 2 * size)),
        "population",
        population=size + seed % 2,
        **LOGIT,
    )


@pytest.mark.parametrize(("cost", "effort"), [("1/49", 1), ("1/51", 4)])
def test_many_players_take_the_least_effort_unless_it_costs_under_their_share(cost, effort):
    result = proved(minimum_effort(4, 50, cost), "population", population=50, **LOGIT)
    assert [row.profile for row in result.classes] == [[effort] * 50]
    assert result.potential_function is None


def test_the_size_of_a_population_does_not_matter():
    result = proved(STAG, "population", population=10**15, method="auto", limit=True, **LOGIT)
    assert (result.stable, result.complete, result.gap, result.shortfall) == ([f"0,{10**15}"], False, None, 0)
    assert {row.name: row.value for row in result.potential_function} == {"1,1": 0, "1,2": -1, "2,2": 1}
    mixed = proved(HAWK, "population", population=10**15, **LOGIT)
    assert mixed.stable == [f"{10**15 // 2},{10**15 // 2}"]
    # Half the pairs that could be mixed are not, and each of them falls short by 1.
    assert mixed.shortfall == (10**15 // 2) * (10**15 // 2 - 1)


def test_a_torus_takes_the_risk_dominant_action_and_an_odd_ring_one_flaw():
    result = proved(STAG, "network", graph="torus:20x20", method="auto", **LOGIT)
    assert [row.profile for row in result.classes] == [[2, 2]]
    assert "0 at 1,1; -1 at 1,2 and 1 at 2,2" in " ".join(repr(result).split())
    assert len(proved(HAWK, "network", graph="torus:6x6", **LOGIT).stable) == 2
    odd = proved(HAWK, "network", graph="ring:41", **LOGIT)
    assert (odd.shortfall, [row.size for row in odd.classes]) == (1, [82])
    assert "fall least short of that, by 1 over" in " ".join(repr(odd).split())


def test_symbols_give_regions():
    game = {"matrix": [["a", 0], [0, 1]], "assume": ["a > 0"]}
    result = proved(game, "population", population=10**9, method="auto", **LOGIT)
    assert sorted(map(len, (row.stable for row in result.outcomes))) == [1, 1, 2]


@pytest.mark.parametrize(
    ("game", "rule", "options", "why"),
    [
        (
            [[[1, 0], [0, 1]], [[0, 1], [1, 0]]],
            "logit",
            {},
            "from 1,1 to 2,1 to 2,2 to 1,2 and back, the movers' gains sum to -4",
        ),
        ({"matrix": [[6, 0, 0], [5, 7, 5], [0, 5, 8]]}, "network", LOGIT, "from 1,1 to 1,2 to 2,3 to 1,3 and back"),
        ([[[2, 0], [0, 1]], [[1, 0], [0, 2]]], "population", {"population": "2,4", **LOGIT}, "times the size"),
        (STAG, "logit", {"revision": "independent"}, "one at a time"),
        (STAG, "network", {"revision": "simultaneous", **LOGIT}, "one at a time"),
        (STAG, "population", {"cost": "w^2/2", **LOGIT}, "multiple of w"),
        (STAG, "population", {"cost": "log(2)*w", **LOGIT}, "multiple of w"),
        (STAG, "population", {"cost": "Min(w, 1)", **LOGIT}, "multiple of w"),
        (HAWK, "population", {"population": 10**9 + 1, "epsilon": "1/10", **LOGIT}, "--epsilon needs"),
        ({"matrix": [[0, 0], [0, 0]]}, "population", {"population": 10**9, **LOGIT}, "too many states"),
        ({**cournot(20, 10, 121), "payoff": ["n1^2"] * 20}, "population", LOGIT, "500,000 payoffs"),
    ],
)
def test_refusals(game, rule, options, why):
    assert why in refusal(game, rule, **options)


@pytest.mark.parametrize(
    ("module", "limit", "rule", "options"),
    [
        (networks, "MAX_WORK", "network", {"graph": "torus:3x3"}),
        (functions, "MAX_LISTED", "network", {"graph": "ring:5"}),
        (functions, "MAX_MAXIMISERS", "network", {"graph": "ring:5"}),
        (populations, "MAX_WORK", "population", {"populations": 2, "population": 3}),
        (boxes, "MAX_WORK", "population", {}),
    ],
)
def test_limits(monkeypatch, module, limit, rule, options):
    monkeypatch.setattr(module, limit, 9)
    assert "does not apply" in refusal(HAWK, rule, **options, **LOGIT)


def test_limits_on_a_group_and_a_tie(monkeypatch):
    tie = {"actions": list("abc"), "group": 6, "payoff": ["-Min(n1, 2)", "-Min(n2, 2)", "-Min(n3, 2)"]}
    assert agrees(tie, "population", population=12, **LOGIT).stable == ["4,4,4"]
    monkeypatch.setattr(functions, "MAX_PAYOFFS", 83)
    assert "too large for a search" in refusal(tie, "population", population=30, **LOGIT)
    monkeypatch.setattr(functions, "MAX_MAXIMISERS", 3)
    assert "too many states" in refusal({**tie, "group": 12}, "population", population=12, **LOGIT)
    monkeypatch.setattr(potential, "MAX_MINORITY", 1)
    twice = {"matrix": [[0, 1, -9, -9], [1, 0, -9, -9], [-9, -9, 0, 1], [-9, -9, 1, 0]]}
    assert "too many digits" in refusal(twice, "population", population=4, limit=True, **LOGIT)


@pytest.mark.parametrize(
    ("path", "value", "why"),
    [
        (("witness", "shortfall"), "0", "does not have"),
        (("witness", "shortfall"), "2", "does not have"),
        (("witness", "states"), [[0, 0, 1, 0, 1]], "leaves out"),
        (("witness", "states"), [[0, 0, 1, 0, 1]] * 10, "leaves out"),
        (("witness", "states", 0), [0, 0, 0, 0, 1], "does not have"),
        (("witness", "states", 0), [0, 0, 1, 0, 2], "from 0 to 1"),
        (("witness", "boxes"), [], "no witness.boxes"),
        (("witness",), {"shortfall": "5", "order": None, "states": [[0] * 5, [1] * 5]}, "not the least"),
        (("witness",), {"shortfall": "0", "order": None, "states": []}, "not the least"),
        (("witness",), {"shortfall": "3", "order": None}, "witness.states"),
        (("witness", "order"), [0, 1, 2, 3, 3], "twice"),
        (("witness", "order"), [0, 1, 2, 3], "5 items"),
        (("claim", "classes", 0, "size"), 9, "size"),
        (("claim", "complete"), ..., "complete"),
        (("claim", "potential_function", 1, "value"), "2", "value"),
        (("problem", "parameters", "revision"), "independent", "one at a time"),
    ],
)
def test_forgeries(path, value, why):
    certificate = proved(HAWK, "network", graph="ring:5", **LOGIT).certificate
    assert why in reason(changed(certificate, path, value))
    assert reason(changed(certificate, ("witness", "order"), [3, 0, 4, 1, 2])) is None


def test_the_potential_of_a_pair_is_not_called_that_of_the_group():
    words = " ".join(repr(proved(cournot(2, 5, 12), "population", **LOGIT)).split())
    assert "meetings of two of its members. The game of such a meeting has an exact potential: 0 at q1,q1;" in words


@pytest.mark.parametrize(
    ("key", "value", "why"),
    [
        ("order", [0, 1], "only a graph"),
        ("states", [[0, 0]], "only a graph"),
        ("shortfall", "1", "not the least"),
        ("boxes", [], "not the least"),
    ],
)
def test_forgeries_without_a_graph(key, value, why):
    assert why in reason(changed(proved(STAG, "logit").certificate, ("witness", key), value))


def test_a_tie_is_weighed_while_few_players_are_outside_the_largest_crowd(monkeypatch):
    """Both maximisers have 2 players of one action and 3 of another."""
    twice = {"matrix": [[0, 3, -9, -9], [3, 1, -9, -9], [-9, -9, 0, 3], [-9, -9, 3, 1]]}
    monkeypatch.setattr(potential, "MAX_MINORITY", 2)
    result = proved(twice, "population", population=5, limit=True, **LOGIT)
    assert [(row.name, row.limit, row.closed_class) for row in result.classes] == [
        ("0,0,2,3", Fraction(1, 2), 1),
        ("2,3,0,0", Fraction(1, 2), 1),
    ]
    alone = proved(HAWK, "population", population=9, limit=True, **LOGIT)
    assert [(row.size, row.limit, row.closed_class) for row in alone.classes] == [(2, 1, 1)]


@pytest.mark.parametrize(
    ("rule", "options", "values"),
    [
        ("logit", {}, [0, -1, -1, 1]),
        ("population", {"population": "3,3", **LOGIT}, [0, -1, -1, 1]),
        ("population", LOGIT, [0, -1, 1]),
    ],
)
def test_a_short_potential_function_is_reported_in_units_of_payoff(monkeypatch, rule, options, values):
    monkeypatch.setattr(potential, "MAX_REPORTED", len(values))
    assert [row.value for row in proved(STAG, rule, **options).potential_function] == values
    monkeypatch.setattr(potential, "MAX_REPORTED", len(values) - 1)
    assert proved(STAG, rule, **options).potential_function is None
