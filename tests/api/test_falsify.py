"""`verify falsify`: the search, shrinking, exhaustive runs, and users' functions that misbehave."""

import json
import re
import subprocess
import sys
from itertools import chain, permutations, product
from pathlib import Path

import hypothesis
import numpy as np
import pytest

import verify
from tests.places import ROOT
from verify import Game
from verify.search.conjectures.exhaustive import representatives
from verify.search.conjectures.family import family
from verify.search.conjectures.shrinking import shrink
from verify.strategies import games

MINE = """\
import verify

def has_equilibrium(game):
    print("looking")
    return bool(verify.inspect(game).pure_nash)

def small(game):
    assert game.payoffs[0][0][0] < 3

def crashes(game):
    return 1 / max(0, 2 - game.tables[1][0])

def two(game, other):
    pass

def lazy(game):
    yield False
"""


def best_equilibrium_is_selected(game):
    facts = verify.inspect(game)
    welfare = {row.name: row.welfare for row in facts.profiles if not row.instability}
    assert not welfare or all(welfare.get(name) == max(welfare.values()) for name in verify.stable(game).stable)


@pytest.fixture
def mine(run):
    Path("mine.py").write_text(MINE)
    return lambda name, *options: run("falsify", f"mine.py:{name}", *options)


def test_the_best_equilibrium_is_refuted_early_and_shrinks_on_every_seed():
    for seed in range(20):
        result = verify.falsify(best_equilibrium_is_selected, seed=seed, examples=200)
        assert (result.verdict, bool(result), result.game.shape) == ("refuted", False, (2, 2))
        assert set(chain(*result.game.tables)) <= set(range(5))
        with pytest.raises(AssertionError):
            best_equilibrium_is_selected(verify.load(result.to_json()["counterexample"]))


def test_hypothesis_refutes_it_too():
    def fails(game):
        try:
            best_equilibrium_is_selected(game)
        except AssertionError:
            return True
        return False

    game = hypothesis.find(games(), fails, settings=hypothesis.settings(max_examples=200))
    assert set(chain(*game.tables)) <= set(range(5))


def test_a_seed_fixes_the_games():
    def seen(seed):
        tried = []
        assert verify.falsify(tried.append, seed=seed, examples=100).examples == len(tried) == 100
        return tried

    assert seen(1) == seen(1) != seen(2)
    assert {game.shape for game in seen(1)} == {(2, 2), (2, 3), (3, 2), (3, 3), (2, 2, 2)}


def test_the_command_shows_confirms_and_saves_a_counterexample(mine):
    done = mine("has_equilibrium", "--save", "found.json")
    assert done.exit_code == 1
    assert "looking" not in done.stdout
    assert verify.load("found.json") == Game([[[0, 1], [1, 0]], [[1, 0], [0, 1]]])
    assert "1   0, 1   1, 0" in done.stdout
    assert "verify.Game([[[0, 1], [1, 0]], [[1, 0], [0, 1]]])" in done.stdout
    done = mine("has_equilibrium", "--symmetric", "--shape", "2x2", "--examples", 50, "--json")
    answer = json.loads(done.stdout)
    assert (done.exit_code, answer["verdict"], answer["examples"], answer["counterexample"]) == (0, "tested", 50, None)
    assert "Player 3 plays 2" in mine("has_equilibrium", "--shape", "2x2x2").stdout


def test_shrinking_stays_among_the_games_asked_for():
    result = verify.falsify(lambda game: False, "3x3", symmetric=True, generic=True, has_pure_nash=False)
    assert family("3x3", True, generic=True, has_pure_nash=False).admits(result.game)
    assert sorted(result.game.tables[0]) == list(range(9))


@pytest.mark.parametrize(
    ("fails", "values"),
    [
        (lambda game: max(game.tables[0]) >= 12345, {0, 12345}),
        (lambda game: min(game.tables[1]) < 0, {0, -1}),
        (lambda game: any(u.denominator > 1 for u in game.tables[0]), {0, 0.5}),
        (lambda game: len(set(game.tables[0])) > 2, {0, 1, 2}),
    ],
)
def test_shrinking_drops_players_and_actions_and_extreme_scales(fails, values):
    start = Game(np.array([10**40, "1/2", -7, 3, 10**9, 5, "1/3", 2] * 3, dtype=object).reshape(3, 2, 2, 2))
    game = shrink(start, family(), fails)
    assert (game.shape, set(chain(*game.tables))) == ((2, 2), values)


def relabellings(tables, shape, symmetric):
    array = np.array(tables).reshape(len(shape), *shape)
    for players in permutations(range(len(shape))):
        for orders in product(*map(permutations, map(range, shape))):
            moved = array[np.ix_(players, *orders)].transpose(0, *(player + 1 for player in players))
            if moved.shape == array.shape and (not symmetric or orders[0] == orders[1]):
                yield moved.tobytes()


@pytest.mark.parametrize(
    ("shape", "symmetric", "bound", "total"),
    [
        ((2, 2), False, None, 75**2),
        ((2, 2), True, None, 75),
        ((2, 3), False, 1, 2**12),
        ((3, 3), True, 1, 2**9),
        ((1,), False, 3, 4),
        ((2, 1, 2), False, 1, 2**12),
    ],
)
def test_representatives_cover_every_game_once(shape, symmetric, bound, total):
    covered = set()
    for tables, count in representatives(shape, symmetric, bound):
        own = set(relabellings(tables, shape, symmetric))
        assert (len(own), own & covered) == (count, set())
        covered |= own
    assert len(covered) == total


def test_exhaustive_runs_say_what_they_covered(mine):
    result = verify.falsify(lambda game: True, exhaustive=True, interdependent=True)
    assert (result.examples, result.covered) == (352, 2704)
    assert result.scope.endswith("for all 2,704 order types of interdependent 2x2 games")
    assert (
        "all 81 symmetric 2x2 games with whole payoffs from 0 to 2" in mine("small", "--symmetric", "--up-to", 2).stdout
    )
    assert mine("has_equilibrium", "--exhaustive").exit_code == 1


def test_skipped_games_are_not_counted_as_tested():
    result = verify.falsify(lambda game: game.shape == (2, 2) or pytest.skip(), "2x2,2x3", examples=40)
    assert result.examples + result.skipped == 40
    assert min(result.examples, result.skipped) > 5
    with pytest.raises(verify.InputError, match="no game was tested"):
        verify.falsify(lambda game: pytest.skip())


def test_other_ways_to_fail():
    assert verify.falsify(lambda game: np.False_).verdict == "refuted"
    assert verify.falsify(lambda game: pytest.fail("no")).reason.startswith("no (test_falsify.py, line")
    answers = iter([True, False])
    with pytest.raises(verify.InputError, match="not when it was tried again"):
        verify.falsify(lambda game: next(answers, True))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["crashes"], "on Game([[[0, 0], [0, 0]], [[2, 0], [0, 0]]]). It raised ZeroDivisionError at mine.py, line 11"),
        (["absent"], "no function 'absent'; the file has has_equilibrium, small"),
        ([""], "name a function"),
        (["verify"], "not a function"),
        (["two"], "one argument"),
        (["lazy"], "generator"),
        (["small", "--shape", "2 by 3"], "such as 2x3"),
        (["small", "--shape", "9999x9999"], "too large"),
        (["small", "--examples", 0], "--examples takes"),
        (["small", "--seed", -1], "--seed takes"),
        (["small", "--exhaustive", "--shape", "3x3"], "order types of 3x3 games"),
        (["small", "--exhaustive", "--examples", 5], "do not go with"),
        (["small", "--save", "mine.txt"], "must end in .json"),
        (["small", "--save", "mine.py"], "would be lost"),
        (["small", "--workers", 0], "--workers takes"),
        (["small", "--workers", 2, "--scheduler", "tcp://127.0.0.1:1"], "only one"),
    ],
)
def test_refusals(mine, arguments, words):
    done = mine(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def f(game:\n", "line 1: not valid Python"),
        ("\nimport absent\n", "line 2: loading the file raised Module"),
        ("\0", "null"),
    ],
)
def test_files_that_do_not_load(run, text, words):
    Path("bad.py").write_text(text)
    done = run("falsify", "bad.py:f")
    assert (done.exit_code, words in done.stderr) == (2, True)


def test_ledger_ids(run):
    assert run("falsify", "pradelski-young/eq-31", "--shape", "2x3").exit_code == 1
    assert "pradelski-young/lemma-3" in run("falsify", "lemma-3").stderr
    assert "only about" in run("falsify", "pradelski-young/lemma-3", "--not-interdependent").stderr


def test_a_plain_run_keeps_assertions_finds_neighbours_and_imports_neither_dask_nor_hypothesis(tmp_path):
    (tmp_path / "helper.py").write_text("LIMIT = 3\n")
    (tmp_path / "mine.py").write_text(
        "\ufeffimport helper\r\n" + MINE.replace("< 3", "< helper.LIMIT"), encoding="utf-8"
    )
    command = [sys.executable, "-O", "-X", "importtime", "-m", "verify", "falsify", f"{tmp_path}/mine.py:small"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "< helper.LIMIT (mine.py, line 9)" in done.stdout) == (1, True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "helper" in imported
    assert not imported & {"dask", "distributed", "hypothesis"}


def test_the_how_to_fails_and_then_passes(tmp_path):
    page = (ROOT / "docs/how-to/conjectures.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    (tmp_path / "test_mine.py").write_text("\n".join(blocks))
    command = [sys.executable, "-m", "pytest", "-q", "--hypothesis-seed=1", "test_mine.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in done.stdout
    assert "game=Game([[[" in done.stdout
    assert not verify.falsify(f"{tmp_path}/test_mine.py:efficient")


def test_a_tuple_or_a_generator_is_no_verdict():
    for claim in (lambda game: (False, "why"), lambda game: (u > 5 for u in game.tables[0])):
        with pytest.raises(verify.InputError, match="no verdict"):
            verify.falsify(claim)


def test_the_exhaustive_search_does_not_favour_one_labelling():
    assert verify.falsify(lambda game: game.tables[0][0] <= game.tables[0][3], exhaustive=True).verdict == "refuted"


def selects_the_best_convention(game, result):
    assert all(row.profile != [2, 2] for row in result.classes if row.stable) or game.payoffs[0][1][1] > 0, "it is 2"


def test_a_claim_about_a_rule_gets_its_result():
    result = verify.falsify(selects_the_best_convention, rule="network", graph="star:3", examples=50)
    assert (result.verdict, result.game.payoffs[0][1][1]) == ("refuted", 0)
    assert "under network (graph = star:3)" in result.claim
    assert "symmetric" in result.scope
    assert "test_falsify.py" in result.reason
    assert verify.falsify(lambda _, own: own.rule == "pareto", "2x2", rule="pareto", examples=5)


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        (lambda game: True, {"rule": "kmr"}, "two arguments"),
        (lambda game: True, {"population": 3}, "need --rule"),
        (lambda game: True, {"shape": "1000x1000"}, "2,000,000 payoffs"),
        (selects_the_best_convention, {"rule": "kmr", "population": 1}, "^population: kmr needs"),
        (selects_the_best_convention, {"rule": "all"}, "one rule"),
        ("pradelski-young/theorem-1", {"rule": "kmr"}, "its own rule"),
    ],
)
def test_refusals_before_any_game_is_tried(claim, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.falsify(claim, **options)


def test_a_game_past_a_limit_ends_the_search_without_shrinking():
    shapes = []

    def claim(game):
        shapes.append(game.shape)
        verify.stable(game, method="enumerate")

    with pytest.raises(verify.InputError, match="cannot be tested on a 5x5 game"):
        verify.falsify(claim, "5x5", generic=True)
    assert shapes == [(5, 5)] * 2


def test_a_claim_that_sorts_its_games_profiles_leaves_the_next_game_alone():
    def claim(game):
        assert not any(game.profiles[0])
        game.profiles.reverse()

    assert verify.falsify(claim, examples=50).counterexample is None
