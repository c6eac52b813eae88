from fractions import Fraction
from itertools import count, product
from random import Random
from types import SimpleNamespace

import pytest
import sympy

import verify
from tests.bounds import CROSSING, TIMINGS, coordination, selected
from tests.forgery import certificates, changed
from tests.places import STORED_FILES
from tests.stability import reason
from verify.exact.settings import Settings
from verify.kernel.rules.catalogue import RULES
from verify.kernel.theory.bounding.cases import dot
from verify.kernel.theory.bounding.crowds import Crowd
from verify.kernel.theory.bounding.model import Classes, Price
from verify.kernel.theory.large import Growth, Large, Rates
from verify.kernel.theory.posing import pose
from verify.search.stability.theorems import large as search

ADAPTIVE = {"rule": "adaptive", "sample": "N", "memory": "3*N", "for_large": "N"}
KMR = {"rule": "kmr", "population": "N", "for_large": "N"}
certificate = certificates(
    verify.stable,
    {
        "adaptive": ("example:young-3", ADAPTIVE),
        "kmr": ({"matrix": [[12, 1, 3], [5, 7, 0], [6, 4, 8]]}, KMR),
        "two": ({"matrix": [[21, 0], [0, 20]]}, KMR | {"revision": "sequential"}),
        "tie": ({"matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, KMR | {"revision": "sequential"}),
    },
)


@pytest.fixture(autouse=True)
def few_chains(monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS", 3_000)


def large(matrix, **options):
    return verify.stable({"matrix": matrix}, **(KMR | options))


def rates(claim):
    return [row["rate"] for row in claim["classes"]]


def test_youngs_third_example():
    claim = certificate("adaptive")["claim"]
    assert (rates(claim), claim["stable"], claim["threshold"]) == (["37/30", "1/2", "21/40"], ["all 2,2"], "36")
    ties = [n for run in claim["exceptions"] for n in range(run["from"], run["to"] + 1)]
    assert ties == [n for n in range(1, 200) if -(-3 * n // 8) == -(-2 * n // 5)]


def test_every_size_of_that_example_is_settled_in_one_population(monkeypatch):
    monkeypatch.setattr(search, "MAX_STEPS", 400_000)
    claim = verify.stable("example:young-3", **KMR).to_json()
    assert (claim["threshold"], claim["stable"]) == ("34", ["all 2,2"])
    assert {"from": 10, "to": 10, "stable": ["all 3,3"]} in claim["exceptions"]
    assert all(run["stable"] for run in claim["exceptions"])


@pytest.mark.parametrize(
    ("timing", "expected", "stable"),
    [
        ("sequential", ["5/8", "13/20", "31/40"], "all 1,1"),
        ("independent", ["5/8", "13/20", "31/40"], "all 1,1"),
        ("simultaneous", ["17/24", "13/20", "31/40"], "all 2,2"),
    ],
)
def test_free_moves_cross_a_region_unless_all_revise_at_once(timing, expected, stable, monkeypatch):
    monkeypatch.setattr(search, "MAX_EXAMINED", 9)
    result = large(CROSSING, rule="population", revision=timing)
    assert (rates(result.to_json()), result.stable) == (expected, [stable])


@pytest.mark.parametrize("timing", TIMINGS)
def test_chains_agree_below_at_and_past_the_threshold(timing):
    random, most, compared = Random(9), 16 if timing == "independent" else 40, 0
    for actions in (2, 2, 3, 3, 3, 3, 3, 3):
        matrix = coordination(random, actions, 4)
        result = large(matrix, rule="population", revision=timing)
        assert reason(result.certificate) is None
        if result.threshold is None:
            continue
        runs, threshold = result.to_json()["exceptions"], int(result.threshold)
        for size in {threshold - 1, threshold, threshold + 1, threshold + 5, 13} & {*range(2, most)}:
            chain = verify.stable({"matrix": matrix}, "population", population=size, revision=timing)
            run = next((run for run in runs if run["from"] <= size <= run["to"]), None)
            assert not run or size < threshold
            assert (run and run["stable"] is None) or (selected(chain) == selected(result)) == (run is None)
            compared += size >= threshold
    assert compared >= 6


def test_two_actions_are_settled_at_every_size():
    claim = certificate("two")["claim"]
    assert (rates(claim), claim["threshold"]) == (["20/41", "21/41"], "41")
    assert claim["exceptions"][:2] == [{"from": n, "to": n, "stable": ["all 1,1", "all 2,2"]} for n in (2, 4)]
    scaled = large([[21, 0], [0, 20]], revision="sequential", population="2*N - 3")
    assert (scaled.classes[0].rate, scaled.threshold) == (Fraction(40, 41), 3)
    assert large([["sqrt(2)", 0], [0, 1]]).stable == ["all 1,1"]
    assert large([[3, 0], [5, 1]]).to_json()["classes"][0]["rate"] == "0"


def test_two_actions_in_symbols():
    result = verify.stable("example:pradelski-young-1", **KMR, revision="sequential", assume=["a > d", "b > c"])
    assert reason(result.certificate) is None
    assert sorted(row.stable for row in result.outcomes) == [["all A,A"], ["all A,A", "all B,B"], ["all B,B"]]
    region = next(row for row in result.regions if row.stable == ["all A,A"])
    values = {symbol: {"a": 21, "b": 20}.get(symbol.name, 0) for symbol in region.threshold.free_symbols}
    assert region.threshold.subs(values) == 42
    assert region.classes[0].rate.subs(values) == sympy.Rational(20, 41)
    assert "threshold" in reason(changed(result.certificate, ("claim", "regions", 0, "threshold"), "1"))
    assert "This holds for every N >= " in str(result)


def test_a_tie_is_left_open():
    claim = (document := certificate("tie"))["claim"]
    assert claim["threshold"] is claim["stable"] is claim["classes"][0]["stable"] is None
    assert "tie at the least rate, 1." in verify.check(document).claim


def test_bounds_that_do_not_meet(monkeypatch):
    monkeypatch.setattr(search, "MAX_EXAMINED", 9)
    result = verify.stable({"matrix": CROSSING}, **ADAPTIVE | {"memory": "2*N"})
    assert result.stable is None
    assert "rates overlap for all 1 (5/8 to 17/24) and all 2 (13/20)" in str(result)
    assert result.classes[0].rate is None
    assert result.classes[2].stable is False
    assert verify.stable({"matrix": CROSSING}, **ADAPTIVE | {"memory": "4*N"}).stable == ["all 1,1"]


def test_sizes_that_were_not_examined_hold_the_threshold_up(monkeypatch):
    monkeypatch.setattr(search, "MAX_EXAMINED", 40)
    result = large([[21, 0], [0, 20]], revision="sequential")
    assert result.threshold == 42
    assert result.to_json()["exceptions"][-1] == {"from": 12, "to": 41, "stable": None}
    assert "At N = 12 to 41: not settled" in str(result)
    assert reason(result.certificate) is None


def test_one_size_that_differs_is_remarked_on():
    assert "all large populations select all 2." in str(verify.stable("example:young-3", "kmr"))
    assert "Size matters" not in str(verify.stable("example:young-3", "kmr", population=34))
    assert "in these proportions select all Hare." in str(verify.stable("example:assurance", "adaptive"))


def test_a_table(tmp_path):
    game = {"matrix": [["a", 0], [0, 2]]}
    table = verify.table("stable", game, vary={"a": [1, 2, 3]}, out=tmp_path, revision="sequential", **KMR)
    assert [row.result.stable for row in table.rows] == [["all 2,2"], ["all 1,1", "all 2,2"], ["all 1,1"]]
    assert "Rate of" in (text := (tmp_path / "table.md").read_text())
    assert "Threshold" in text
    assert verify.check(tmp_path).valid


@pytest.mark.parametrize("name", ["adaptive", "kmr", "two", "tie"])
def test_certificates(name):
    assert reason(certificate(name)) is None


@pytest.mark.parametrize("name", ["bounds", "large-adaptive", "large-kmr", "large-symbols"])
def test_stored_certificates(name):
    assert verify.check(STORED_FILES / f"stable-2-{name}.json").valid


def cut(document, start):
    return changed(changed(document, ("witness", "start"), start), ("witness", "sizes"), [])


def test_the_start_is_the_least_that_the_bounds_prove():
    for name in ("adaptive", "kmr"):
        start = (document := certificate(name))["witness"]["start"]
        assert "do not separate" in reason(cut(document, start - 1))
        assert "claim.threshold" in reason(cut(document, start))


@pytest.mark.parametrize(
    ("name", "path", "value", "message"),
    [
        ("adaptive", ("claim", "threshold"), "35", "threshold"),
        ("adaptive", ("claim", "classes", 0, "rate"), "5/4", "rate"),
        ("adaptive", ("claim", "exceptions", 0), ..., "exceptions"),
        ("adaptive", ("claim", "method"), "chain", "no chain holds"),
        ("adaptive", ("claim", "parameters", "memory"), "2*N", "memory"),
        ("adaptive", ("problem", "parameters", "memory"), "N*3", "memory"),
        ("adaptive", ("problem", "parameters", "memory"), "2*N - 1", "shorter"),
        ("adaptive", ("problem", "for_large"), ..., "whole number"),
        ("adaptive", ("problem", "epsilon"), "1/10", "no masses"),
        ("adaptive", ("witness", "paths", 0, "scaled"), False, "must be scaled"),
        ("adaptive", ("witness", "paths", 0, "steps"), lambda steps: steps * 3, "not possible at large"),
        ("adaptive", ("witness", "sizes", 40, "paths"), [], "do not settle"),
        ("adaptive", ("witness", "sizes", 40), None, "threshold"),
        ("adaptive", ("witness", "sizes"), lambda sizes: [*sizes, None], "past the start"),
        ("kmr", ("witness", "sizes", 0, "chain", "roots"), [0], "drift"),
        ("kmr", ("witness", "sizes", 0, "chain", "drift"), ..., "lacks"),
        ("two", ("witness", "start"), 3, "no witness"),
        ("tie", ("witness", "start"), 3, "only a threshold"),
        ("tie", ("witness", "sizes"), [None], "only a threshold"),
    ],
)
def test_forgeries(name, path, value, message):
    assert message in reason(changed(certificate(name), path, value))


@pytest.mark.parametrize("slack", [(0, 0), (1, 0), (0, 1)])
def test_the_classes_are_all_listed_only_where_there_is_no_slack_on_either_side(monkeypatch, slack):
    monkeypatch.setattr(Crowd, "classes", lambda *_: Classes([(1, -2)], slack))
    result = verify.stable({"matrix": [[3, 0, 0], [0, 2, 0], [0, 0, 1]]}, **KMR, revision="sequential")
    assert result.to_json().get("complete", True) == (slack == (0, 0))


def test_no_size_is_listed_where_the_answer_holds_from_the_first():
    good = verify.stable({"matrix": [[9, 5], [0, 1]]}, **KMR).certificate
    assert (good["witness"]["sizes"], reason(good)) == ([], None)
    assert "past the start" in reason(changed(good, ("witness", "sizes"), [None]))


def theorem(matrix, rule, **parameters):
    return Large(pose(verify.Game.symmetric(matrix), parameters, Settings(), rule=RULES[rule], for_large="N"))


@pytest.mark.parametrize(("least", "start"), [(2, 13), (13, 13), (20, 20)])
def test_the_bounds_separate_once_the_gap_exceeds_the_slack_and_the_path_is_possible(least, start):
    """Leaving the first class costs N - 6 or more, and entering it N/4. They are 3 apart at N = 12."""
    path = (1, 0), Price((Fraction(1, 4), 0), [(1, -least)])
    relaxed = SimpleNamespace(
        classes=Classes([], (1, 2)),
        model=SimpleNamespace(zero=(0, 0), marks=[0, 1], prices=lambda *_: [path]),
        lower=lambda sizes: {(0, 1): dot((1, -6), sizes), (1, 0): 0},
        steepest=lambda _: relaxed,
    )
    found = Rates(relaxed, Growth((1, 0), (0, 1)), [])
    assert [n for n in range(1, 30) if found.hold_from(n)] == list(range(start, 30))


def test_the_first_size_is_the_least_with_samples_that_fit_the_memory():
    for a, b, c in product([-4, 0, 1, 5], [-3, 0, 1, 7], [-9, -1, 0, 6]):
        found = theorem([[2, 0], [0, 1]], "adaptive", sample=f"N + {a},N + {b}", memory=f"2*N + {c}")
        assert found.first == next(n for n in count(1) if min(a, b) + n >= 1 and max(a, b) + n <= 2 * n + c)


@pytest.mark.parametrize(
    ("matrix", "population", "start"),
    [([[21, 0], [0, 20]], "2*N - 3", 23), ([[21, 0], [0, 20]], "3*N + 9", 11), ([[3, 0], [0, 1]], "N + 9", 1)],
)
def test_two_rates_decide_once_their_gap_is_worth_a_mistake(matrix, population, start):
    """A gap of 1/41 is so from a population of 42, and a gap of 1/2 from 3."""
    found = theorem(matrix, "kmr", population=population, revision="sequential")
    assert (found.settle(dict.fromkeys(Large.keys)), found.start) == ([0], start)


def test_a_chain_names_a_convention_by_both_players_actions():
    game = verify.Game([[[0, 2], [1, 0]], [[0, 2], [1, 0]]])
    result = verify.stable(game, **ADAPTIVE | {"memory": "3*N - 2"})
    assert result.stable == ["all 1,2"]
    assert result.to_json()["exceptions"][0]["stable"][:2] == ["all 1,2", "all 2,1"]
    assert [(row.profile, row.closed_class) for row in result.classes] == [([1, 2], 1), ([2, 1], 1)]
