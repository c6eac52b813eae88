import random
from itertools import product

import pytest

from verify.base.errors import Rejected
from verify.kernel.theory.forest import Forest, ends


@pytest.mark.parametrize("reach", [1, 2, 4, 40])
def test_against_walking_up(reach):
    draw = random.Random(reach)
    parent = [above if (above := node + draw.randint(1, reach)) < 40 else -1 for node in range(40)]
    forest, lines = Forest(parent), {-1: [-1]}
    for node in reversed(range(40)):
        lines[node] = [node, *lines[parent[node]]]
    for a, b in product(range(-1, 40), range(40)):
        assert forest.meet(a, b) == next(node for node in lines[a] if node in lines[b])
        assert forest.below(a, b) == (lines[b][lines[b].index(a) - 1] if a in lines[b][1:] else -1)


class Counted(list):
    reads = 0

    def __getitem__(self, index):
        self.reads += 1
        return super().__getitem__(index)


def test_a_tall_forest_takes_few_jumps():
    height = 2**12
    forest = Forest([*range(2, 2 * height), -1, -1])  # two lines, of the even nodes and of the odd
    for node in range(2, 2 * height, 202):
        forest._jump = jumps = Counted(forest._jump)
        assert (forest.below(node, 0), forest.meet(node, 1)) == (node - 2, -1)
        assert jumps.reads < 20 * 12


def test_pointers_are_followed_to_their_ends_but_not_round_a_cycle():
    assert ends([2, -1, 1, -1, 3, 0], "them") == [1, 1, 1, 3, 3, 1]
    with pytest.raises(Rejected, match="cycle"):
        ends([-1, 2, 1], "them")


@pytest.mark.parametrize("last", range(4))
def test_pointers_may_end_at_any_item(last):
    assert ends([-1 if item == last else (item + 1) % 4 for item in range(4)], "them") == [last] * 4
