import os
import random

import verify
from tests.theorems import agrees, cournot, proved, refusal

TOGETHER = {"choice": "imitate", "revision": "independent"}


def test_it_agrees_with_the_chain():
    rng, answered = random.Random(1), 0
    for _ in range(2000 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 40):
        names, size = list("abc"[: rng.randint(1, 3)]), rng.randint(2, 4)
        game = verify.Game.from_group(names, size, lambda _, names=names: [rng.randint(0, 2) for _ in names])
        revision = rng.choice(["independent", "simultaneous"])
        options = {"population": size + rng.choice([0, 0, 2]), "choice": "imitate", "revision": revision}
        if refusal(game, "population", **options) is None:
            answered += bool(agrees(game, "population", **options))
    assert answered > 20


def test_firms_select_the_walrasian_quantity():
    result = proved(cournot(20, 10, 121), "population", method="auto", **TOGETHER)
    assert [(row.profile, row.potential) for row in result.classes if row.stable] == [([11] * 10, 19)]
    assert (len(result.classes), result.gap) == (20, None)


def test_two_quantities_can_tie():
    assert len(agrees(cournot(3, 3, 6), "population", population=3, **TOGETHER).stable) == 2
    assert "no weights to a tie" in refusal(cournot(3, 3, 6), "population", population=3, limit=True, **TOGETHER)


def test_refusals():
    assert "revision=independent" in refusal(cournot(20, 10, 121), "population", choice="imitate", method="auto")
    assert "from 1 and 2 to no one action" in refusal({"matrix": [[4, 0], [3, 2]]}, "population", **TOGETHER)
    assert "one population" in refusal("example:stag-hunt", "population", populations=2, **TOGETHER)


def test_one_at_a_time_it_agrees_with_the_chain():
    rng, answered = random.Random(2), 0
    for _ in range(3000 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 60):
        payoff = [" + ".join(f"{rng.randint(0, 2)}*n{k}" for k in (1, 2, 3)) + f" - {a}" for a in range(3)]
        game = {"actions": list("abc"), "group": (size := rng.randint(2, 4)), "payoff": payoff}
        options = {"population": size + rng.randint(0, 3), "choice": "imitate"}
        if refusal(game, "population", **options) is None:
            answered += bool(agrees(game, "population", **options))
    assert answered > 5


def test_free_riders_take_over_one_at_a_time():
    gifts = " + ".join(f"{k}*n{k + 1}" for k in range(10))
    game = {"actions": list(range(10)), "group": 5, "payoff": [f"({k} + {gifts})/2 - {k}" for k in range(10)]}
    result = proved(game, "population", population=1000, choice="imitate", method="auto")
    assert (result.stable, result.complete) == (["1000" + ",0" * 9], False)


def test_one_at_a_time_a_mixed_class_ties_with_the_walrasian_quantity():
    total = " + ".join(f"{q}*n{q}" for q in range(1, 6))
    game = {"actions": list("12345"), "group": 6, "payoff": [f"{q}*(18 - {q} - ({total}))" for q in range(1, 6)]}
    options = {"population": 6, "choice": "imitate"}
    assert verify.stable(game, "population", **options).stable == ["0,0,6,0,0", "{2,0,0,0,4;...}"]
    assert "mixed states can be stable" in refusal(game, "population", **options)
    assert agrees(game, "population", population=6, **TOGETHER).stable == ["0,0,6,0,0"]


def test_every_quantity_can_tie_on_a_grid_without_the_walrasian_one():
    assert len(agrees(cournot(5, 6, 18), "population", population=6, **TOGETHER).stable) == 5


def test_one_at_a_time_an_action_may_tie_where_it_is_rare():
    """Among players of the second action, the first earns no more than they do."""
    assert agrees(
        {"matrix": [[2, 0, 3], [0, 0, 0], [0, 0, 0]]}, "population", population=4, choice="imitate"
    ).stable == ["4,0,0"]


def test_one_at_a_time_a_narrow_lead_is_enough():
    assert agrees({"matrix": [[1, 0], [0, 0]]}, "population", population=3, choice="imitate").stable == ["3,0"]


def test_one_at_a_time_payoffs_that_are_no_lines_prove_nothing():
    """A lead is then no longer least where the rest agree."""
    game = {"actions": ["a", "b"], "group": 5, "payoff": ["1 + n1^2", "0"]}
    for size in (3, 5):
        assert "mixed states" in refusal(game | {"group": size}, "population", population=5, choice="imitate")
