"""Each combination of a meeting, a choice and a timing, against a reference in which every player is a person."""

from fractions import Fraction
from itertools import product
from math import prod

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from tests import chains, reference_rules
from tests.forgery import changed
from tests.stability import reason
from verify.kernel.rules import parts
from verify.kernel.rules.catalogue import RULES
from verify.kernel.rules.remembered import RememberedReply
from verify.search.stability import assembled, group_sums
from verify.strategies import games, graphs, group_games, potential_games

CHOICES, TIMINGS = ("best-reply", "logit", "imitate"), ("sequential", "independent", "simultaneous")
each_combination = pytest.mark.parametrize(("choice", "revision"), list(product(CHOICES, TIMINGS)))
few = settings(max_examples=max(3, settings.default.max_examples // 30), deadline=None)
STAG_HUNT = verify.Game.symmetric([[4, 0], [3, 2]])
THIRD = Fraction(1, 3)


def agrees(game, rule, options, plain, **more):
    result = verify.stable(game, rule, explain=True, limit=True, **options)
    shared = {key: options[key] for key in ("choice", "revision")}
    assert reference_rules.summary(result) == reference_rules.solve(plain, game.payoffs, **shared, **more)
    assert reason(result.certificate) is None


@each_combination
@few
@given(game=games(["2x2", "3x3"], symmetric=True) | group_games(size=[2, 3]), size=st.integers(3, 4))
def test_one_population(choice, revision, game, size):
    agrees(game, "population", {"population": size, "choice": choice, "revision": revision}, "persons", sizes=[size])


@each_combination
@few
@given(game=games(["2x2", "2x3", "2x2x2"]))
def test_a_population_for_each_role(choice, revision, game):
    sizes = [2, 2, 1][-game.players :]
    agrees(game, "population", {"population": sizes, "choice": choice, "revision": revision}, "persons", sizes=sizes)


@each_combination
@few
@given(game=games(["2x2", "3x3"], symmetric=True), data=st.data())
def test_networks(choice, revision, game, data):
    graph = data.draw(graphs(6 - game.shape[0], weighted=True))
    agrees(game, "network", {"graph": graph, "choice": choice, "revision": revision}, "network", graph=graph)


@each_combination
@pytest.mark.parametrize(
    ("rule", "game", "options", "plain", "more"),
    [
        ("population", {"matrix": [[4, 0, 2], [0, 4, 2], [2, 2, 2]]}, {"population": 3}, "persons", {"sizes": [3]}),
        ("population", [[[6, 0], [0, 6]], [[2, 0], [0, 4]]], {"population": "2,3"}, "persons", {"sizes": [2, 3]}),
        ("network", STAG_HUNT, {"graph": "star:3"}, "network", {"graph": nx.star_graph(2)}),
    ],
)
def test_every_probability(choice, revision, rule, game, options, plain, more):
    game, chosen = verify.load(game), {"choice": choice, "revision": revision}
    result = verify.stable(game, rule, epsilon=THIRD, states=True, limit=True, **options, **chosen)
    near, tiny = (
        chains.stationary(reference_rules.build(plain, game.payoffs, eps, **chosen, **more)[1])
        for eps in (THIRD, Fraction(1, 10**12))
    )
    assert len(result.state_masses) == len(near)
    for row in result.state_masses:
        assert row.mass.low <= near[row.name] <= row.mass.high
    assert all(abs(tiny[row.name] - row.limit) < 1e-6 for row in result.classes if row.size == 1)


@pytest.mark.parametrize("revision", TIMINGS)
@pytest.mark.parametrize("scale", [1, Fraction(1, 7), 10**10, 10**30])
def test_a_cost_of_the_users(revision, scale):
    game = verify.Game([[[3 * scale, 0, 1], [0, scale, 2]], [[scale, 0, 1], [0, 2 * scale, 1]]])
    options = {"population": "2,1", "choice": "logit", "revision": revision, "cost": "w^2/2"}
    agrees(game, "population", options, "persons", sizes=[2, 1], cost=lambda w: w * w / 2)


@pytest.mark.parametrize("choice", CHOICES)
def test_a_group_too_large_to_sum_over_arrays(choice, monkeypatch):
    monkeypatch.setattr(group_sums, "MAX_SUMMED", 0)
    game = verify.Game.from_group(["1", "2"], 3, ["n1^2/3", "1 - n1/2"])
    agrees(game, "population", {"population": 5, "choice": choice, "revision": "sequential"}, "persons", sizes=[5])


@each_combination
def test_blocks_of_states_give_the_same_answer(choice, revision, monkeypatch):
    options = {"population": 6, "choice": choice, "revision": revision, "resistances": True}
    whole = verify.stable(game := {"matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, "population", **options).to_json()
    for name, value in {"STATES_AT_A_TIME": 5, "STEPS_AT_A_TIME": 500, "SAMPLED": 1}.items():
        monkeypatch.setattr(assembled, name, value)
    assert verify.stable(game, "population", **options).to_json() == whole


@each_combination
@few
@given(game=games("2x2", symmetric=True, extremes=False))
def test_a_complete_graph_is_a_population(choice, revision, game):
    graph, options = nx.complete_graph(4), {"choice": choice, "revision": revision, "epsilon": "1/2", "states": True}
    nx.set_edge_attributes(graph, THIRD, "weight")
    persons = verify.stable(game, "network", graph=graph, **options).state_masses
    for row in verify.stable(game, "population", population=4, **options).state_masses:
        alike = [own.mass for own in persons if own.name.count("1") == int(row.name[0])]
        assert sum(own.low for own in alike) <= row.mass.high
        assert sum(own.high for own in alike) >= row.mass.low


@few
@given(game=potential_games("2x2", symmetric=True, extremes=False), graph=graphs(range(2, 6)))
def test_logit_has_its_gibbs_measure(game, graph):
    (a, b), (c, d) = game.payoffs[0]
    potential = [[a - c, 0], [0, d - b]]
    weights = {
        reference_rules.numbered(z): prod(Fraction(2) ** potential[z[i]][z[j]] for i, j in graph.edges)
        for z in product(range(2), repeat=len(graph))
    }
    result = verify.stable(game, "network", graph=graph, choice="logit", epsilon="1/2", states=True)
    assert all(
        row.mass.low <= weights[row.name] / sum(weights.values()) <= row.mass.high for row in result.state_masses
    )


@each_combination
def test_symbols_give_the_answer_of_each_value(choice, revision):
    game, options = {"matrix": [["a", 0], [1, 2]]}, {"population": 3, "choice": choice, "revision": revision}
    result = verify.stable(game, "population", assume=["a > 0", "a < 4"], limit=True, **options)
    assert reason(result.certificate) is None
    for region in result.regions:
        plain = verify.stable(game, "population", set=dict(region.example), limit=True, **options)
        assert [(row.name, row.limit) for row in region.classes] == [(row.name, row.limit) for row in plain.classes]


def test_imitation_selects_the_walrasian_quantity():
    """Vega-Redondo (1997). The price is 15 less all output, and q costs q^2/2."""
    payoffs = [f"{q}*(15 - {q} - (n1 + 2*n2 + 3*n3 + 4*n4)) - {q}^2/2" for q in range(1, 5)]
    game = verify.Game.from_group(["q1", "q2", "q3", "q4"], 4, payoffs)
    assert str(verify.stable(game, "population", population=4, choice="imitate")).startswith("all q3 is")


def test_a_large_group_lists_no_profiles():
    game = verify.Game.from_group(["C", "D"], 40, ["3*(n1 + 1)/40 - 1", "3*n1/40"])
    result = verify.stable(game, "population", population=45, epsilon="1/10")
    assert (result.stable, result.played) == (["0,45"], None)
    assert "40-player group" in str(verify.check(result.certificate))


def test_who_plays_whom():
    def played(rule, game, state, **options):
        kind = RULES[rule]
        process = kind(game, kind.stated(game, options, ""))
        (code,) = (code for code in process.starts if process.name_of(code) == state)
        return process.plays(lambda chance: 12 * chance.leading[1])(code), [12 * own for own in process.shares(code)]

    assert played("population", STAG_HUNT, "1,1;1,2", population="2,3") == ({0: 2, 1: 4, 2: 2, 3: 4}, [6, 6, 4, 8])
    assert played("network", STAG_HUNT, "1,1,2", graph="edges:a-b b-c=1/2") == ({0: 8, 1: 2, 2: 2}, [8, 4])
    group = verify.Game.from_group(["1", "2"], 3, ["0", "0"])
    assert played("population", group, "3,1", population=4) == ({0: 3, 1: 3}, [9, 3])  # 1,1,2 for all its orders
    assert played("logit", STAG_HUNT, "2,1") == ({2: 12}, [0, 12, 12, 0])


def test_kmr_and_ring_are_settings():
    for old, new, options in [("kmr", "population", {}), ("ring", "network", {"graph": "ring:6"})]:
        other = verify.stable(STAG_HUNT, new, revision="simultaneous", **options)
        assert verify.stable(STAG_HUNT, old).to_json()["classes"] == other.to_json()["classes"]


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (STAG_HUNT, {"population": 1}, "at least 2"),
        (STAG_HUNT, {"population": "1,000"}, "commas part"),
        (STAG_HUNT, {"population": "2,3", "populations": 1}, "2 sizes"),
        (STAG_HUNT, {"populations": 3}, "not 3"),
        ("example:battle-of-the-sexes", {"populations": 1}, "symmetric"),
        ("example:battle-of-the-sexes", {"rule": "network"}, "symmetric"),
        ({"actions": ["a", "b"], "group": 5, "payoff": ["n1", "n2"]}, {"population": 4}, "at least 5"),
        ([[1, 2]], {}, "two players"),
        (STAG_HUNT, {"cost": "w^2"}, "only choice=logit"),
        (STAG_HUNT, {"choice": "logit", "cost": "w + 1"}, "must be 0 at w = 0"),
        (STAG_HUNT, {"choice": "logit", "cost": "Max(w - 1, 0)"}, "must be positive"),
        (STAG_HUNT, {"choice": "logit", "revision": "independent", "population": 2500}, "steps times players"),
        (STAG_HUNT, {"revision": "independent", "population": 10**5}, "steps or so"),
        (STAG_HUNT, {"rule": "network", "graph": "torus:5x5"}, "33,554,432 states"),
        (STAG_HUNT, {"graph": "ring:5"}, "unknown parameter graph"),
    ],
)
def test_refusals(game, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(game, method="chain", **{"rule": "population"} | options)


def test_a_class_lists_its_members():
    good = verify.stable(STAG_HUNT, "ring", population=4).certificate
    assert [row.get("members") for row in good["claim"]["classes"]] == [None, ["1,2,1,2", "2,1,2,1"], None]
    assert "members" in reason(changed(good, ("claim", "classes", 1, "members", 0), "1,1,1,2"))
    del good["claim"]["classes"][1]["members"]
    assert reason(good) is None


def test_many_steps_with_equal_resistances_share_their_terms(monkeypatch):
    game = {"matrix": [["4.123456789", 0], [3, 2]]}
    options = {"graph": "ring:5", "choice": "logit", "revision": "independent", "resistances": True}
    expected = verify.stable(game, "network", **options).to_json()
    monkeypatch.setattr("verify.search.stability.revisions.MAX_TERMS", 10)
    assert verify.stable(game, "network", **options).to_json() == expected


def test_millions_of_irrational_steps_are_refused():
    with pytest.raises(verify.InputError, match="4,194,304 steps whose resistances are not rational"):
        verify.stable(
            "example:assurance", "network", graph="ring:11", choice="logit", revision="independent", cost="sqrt(w)"
        )


@pytest.mark.parametrize(("revision", "each"), [("sequential", 2 * 2), ("simultaneous", 10)])
def test_the_steps_of_all_states_are_counted_beforehand(revision, each):
    assert RULES["kmr"](STAG_HUNT, {"population": 9, "revision": revision}).steps_in_full == 10 * each


@pytest.mark.parametrize(("limit", "steps"), [("MAX_EDGES", 30 * 2 * 2), ("MAX_DENSE", 30 * 30)])
def test_the_limits_on_steps(monkeypatch, limit, steps):
    kind = RULES["population"]
    rule = kind(STAG_HUNT, kind.read(STAG_HUNT, {"population": 29, "choice": "logit", "revision": "independent"}, None))
    monkeypatch.setattr(parts, limit, steps + 1)
    rule.check_size()
    monkeypatch.setattr(parts, limit, steps - 1)
    with pytest.raises(verify.InputError, match=f"large: {steps} steps"):
        rule.check_size()


@pytest.mark.parametrize(("size", "remembers"), [(9_000, True), (11_000, False)])
def test_best_replies_to_symbols_are_remembered_only_in_a_small_chain(size, remembers):
    rule = RULES["kmr"](verify.Game.symmetric([["a", 0], [3, 2]]), {"population": size, "revision": "sequential"})
    assert isinstance(rule._chooser, RememberedReply) == remembers
