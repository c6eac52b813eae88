import random
from itertools import combinations, product

import pytest

from verify.base.errors import Rejected
from verify.kernel.theory.maxima import networks
from verify.kernel.theory.maxima.networks import confirm_states
from verify.kernel.theory.theorem import Unmet


@pytest.mark.parametrize("seed", range(20))
def test_only_all_the_states_of_least_shortfall_are_confirmed(seed):
    rng = random.Random(seed)
    edges = {own: rng.randint(1, 2) for own in rng.sample(list(combinations(range(5), 2)), rng.randint(2, 8))}
    around = [{a + b - node: weight for (a, b), weight in edges.items() if node in (a, b)} for node in range(5)]
    half = [rng.choices(range(3), k=3) for _ in range(3)]
    losses = [[seed % 2 * 5 + half[min(a, b)][max(a, b)] for b in range(3)] for a in range(3)]
    levels, order = {}, rng.sample(range(5), 5)
    for state in product(range(3), repeat=5):
        levels.setdefault(sum(w * losses[state[a]][state[b]] for (a, b), w in edges.items()), set()).add(state)
    least, second = sorted(levels)[:2]
    confirm_states(losses, around, order, least, best := levels[least])
    for shortfall, states, why in [
        (least, best - {min(best)}, "leaves out"),
        (least, best - {min(best)} | {min(levels[second])}, "does not have"),
        (second, levels[second], "not the least"),
        (least - 1, set(), "not the least"),
    ]:
        with pytest.raises(Rejected, match=why):
            confirm_states(losses, around, order, shortfall, states)


def test_a_path_is_free_of_the_limit_on_work_and_a_complete_graph_is_not(monkeypatch):
    monkeypatch.setattr(networks, "MAX_WORK", 0)
    every, flat = set(product(range(2), repeat=5)), [[0, 0], [0, 0]]
    confirm_states(flat, [{b: 1 for b in range(5) if abs(a - b) == 1} for a in range(5)], range(5), 0, every)
    with pytest.raises(Unmet):
        confirm_states(flat, [{b: 1 for b in range(5) if a != b} for a in range(5)], range(5), 0, every)


def test_the_limit_on_work_is_met_exactly(monkeypatch):
    """With three actions on a complete graph of four, 3 + 9 + 27 + 81 actions are tried, and 9 a node are free."""
    flat, around = [[0] * 3] * 3, [{b: 1 for b in range(4) if a != b} for a in range(4)]
    monkeypatch.setattr(networks, "MAX_WORK", 120 - 36)
    confirm_states(flat, around, range(4), 0, every := set(product(range(3), repeat=4)))
    monkeypatch.setattr(networks, "MAX_WORK", 120 - 37)
    with pytest.raises(Unmet):
        confirm_states(flat, around, range(4), 0, every)
