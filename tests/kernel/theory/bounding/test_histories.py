from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import verify
from tests.bounds import CROSSING, YOUNG, bimatrix, coordination, theorem
from tests.reference_rules import best
from verify.base.errors import Rejected
from verify.kernel.theory.bounding.histories import rounding
from verify.kernel.theory.bounding.model import hold
from verify.kernel.theory.theorem import Unmet
from verify.search.stability.bounding.closing import Closing


def model_of(game):
    return theorem(verify.load(game), "adaptive").model


def stage(player, reply, sample, **more):
    return {"player": player, "best": reply, "sample": sample, **more}


def replay(model, path, samples, memory):
    """Plays a path period by period, by the rule itself, and counts its mistakes."""
    history, mistakes = [model.profiles[path["ends"][0]]] * memory, 0

    def free(player):
        seen, matrix = Counter(own[1 - player] for own in history[-memory:]), model.sides.matrices[player]
        draws = (own for own in product(*(range(x + 1) for x in seen.values())) if sum(own) == samples[player])
        return {
            b
            for own in draws
            for b in best([sum(x * row[c] for c, x in zip(seen, own, strict=True)) for row in matrix])
        }

    def play(player, action, times, other=None):
        nonlocal mistakes
        for _ in range(times):
            own, reply = action, min(free(1 - player)) if other is None else other
            mistakes += (own not in free(player)) + (reply not in free(1 - player))
            history.append((reply, own) if player else (own, reply))

    made = Counter()
    for step in path["steps"]:
        for action, count in enumerate(step["sample"]):
            played = 1 - step["player"], action
            count = count if action in free(played[0]) else max(0, count - made[played])
            made[played] += count
            play(*played, count)
    target, last = model.profiles[path["ends"][1]], path["steps"][-1]
    chain, causes = [(0, target[0])], model.sides.led_to((last["player"], last["best"]))
    while causes[chain[0]]:
        chain.insert(0, causes[chain[0]])
    for player, action in [*chain, (1, target[1])]:
        play(player, action, samples[1 - player])
    play(0, target[0], memory, target[1])
    return mistakes


def test_every_path_can_be_played_at_its_price():
    random, stages = Random(6), Counter()
    for turn in range(45):
        matrix = CROSSING if turn % 3 else coordination(random, 3, 9)
        game = verify.Game(bimatrix(random, 5)) if turn % 3 == 1 else verify.Game.symmetric(matrix)
        samples = random.randint(1, 6), random.randint(1, 6)
        sizes = (*samples, random.choice([sum(samples), 3 * max(samples), 4 * max(samples)]), 1)
        if turn == 2:
            samples, sizes = (13, 13), (13, 13, 52, 1)
        try:
            model = model_of(game)
        except Unmet:
            continue
        (closing := Closing(model, sizes, lambda needs, sizes=sizes: hold(needs, sizes), True)).close()
        for pair, path in closing.best.items():
            assert replay(model, path, samples, sizes[2]) <= closing.upper[pair]
            stages[len(path["steps"])] += 1
    assert stages[1] > 50
    assert stages[3]


def test_prices_and_memories():
    model = model_of(verify.Game.symmetric(YOUNG))
    assert model.profiles == [(0, 0), (1, 1), (2, 2)]
    assert model.scaled((0, 1), [stage(1, 1, [7, 1, 0], reserve=[0, 4, 0])]) == (
        (0, Fraction(1, 8), 0, 5),
        [(-1, -1, 1, 0), (0, 1, 0, -4)],
    )
    # The second stage's sample has action 2 for free, and the third uses the first's mistakes again.
    steps = [stage(0, 1, [6, 0, 2]), stage(1, 1, [0, 4, 0]), stage(0, 2, [0, 2, 6])]
    assert model.exact((0, 2), steps, (8, 4, 28, 1)) == ((Fraction(3, 4), 0, 0, 0), [(-3, -1, 1, 0), (-2, -2, 1, 0)])
    assert rounding([5, -1, 9, 2], [1, 1, 0, 1]) == 6
    assert rounding([5, -1, 9, 2], [1, 1, 1, 1]) == 20


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([stage(0, 1, [8, 1, 0], reserve=[0, 9, 0])], "no best reply"),
        ([stage(0, 1, [7, 1, 0], reserve=[0, 1, 0])], "does not make up"),
        ([stage(0, 1, [0, 0, 0])], "empty"),
        ([stage(0, 2, [0, 0, 1])], "another convention"),
        ([], "another convention"),
        ([stage(2, 1, [0, 1, 0])], "player"),
        ([stage(0, 3, [0, 1, 0])], "best reply"),
    ],
)
def test_forged_paths(steps, message):
    with pytest.raises(Rejected, match=message):
        model_of(verify.Game.symmetric(YOUNG)).scaled((0, 1), steps)


def test_other_forgeries():
    model = model_of(verify.Game.symmetric(YOUNG))
    with pytest.raises(Rejected, match="another size"):
        model.exact((0, 1), [stage(1, 1, [7, 1, 0])], (8, 9, 24, 1))
    with pytest.raises(Rejected, match="cycles"):
        model.classes({})


def test_best_replies_must_lead_to_a_strict_equilibrium():
    with pytest.raises(Unmet, match="player 1's action Heads to no strict"):
        model_of("example:matching-pennies")
    with pytest.raises(Unmet, match="player 1's action 2"):
        model_of([[[1, 0, 0], [0, 1, 0], [0, 0, 1]], [[1, 0, 0], [0, 0, 1], [0, 1, 0]]])


def test_two_stages_need_a_memory_of_both_and_of_either_sample():
    steps = [stage(1, 2, [0, 0, 4]), stage(0, 2, [0, 0, 8])]
    price = model_of(verify.Game.symmetric(YOUNG)).exact((0, 2), steps, (8, 4, 20, 1))
    assert [hold(price.needs, (8, 4, memory, 1)) for memory in (19, 20)] == [False, True]


def test_every_stage_has_its_player_s_sample():
    steps = [stage(1, 2, [0, 0, 4]), stage(0, 2, [0, 0, 4])]
    with pytest.raises(Rejected, match="another size"):
        model_of(verify.Game.symmetric(YOUNG)).exact((0, 2), steps, (8, 4, 20, 1))


def test_a_sample_of_one_action_needs_no_reserve():
    model = model_of(verify.Game.symmetric(YOUNG))
    assert model.scaled((1, 0), [stage(0, 0, [1, 0, 0])]).cost == (1, 0, 0, 0)
