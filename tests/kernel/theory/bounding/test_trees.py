from fractions import Fraction
from itertools import permutations, product
from random import Random

from verify.kernel.theory.bounding.trees import least_tree, potential, verdicts


def is_tree(following, root):
    def end(node):
        for _ in following:
            node = following.get(node, node)
        return node

    return all(end(node) == root for node in following)


def test_against_every_tree():
    random = Random(1)
    for count in [1, 2, 3, 4, 5] * 12:
        costs = {pair: Fraction(random.randint(-1, 6), random.randint(1, 2)) for pair in permutations(range(count), 2)}
        root = random.randrange(count)
        others = [node for node in range(count) if node != root]
        maps = (dict(zip(others, own, strict=True)) for own in product(range(count), repeat=len(others)))
        assert potential(costs, root) == min(sum(map(costs.get, own.items())) for own in maps if is_tree(own, root))
        assert sorted(tree := dict(least_tree(costs, root))) == others
        assert is_tree(tree, root)


def test_verdicts():
    assert verdicts([(3, 4), (5, 9)]) == [True, False]
    assert verdicts([(3, 4), (4, 9), (5, 5)]) == [True, None, False]
    assert verdicts([(3, 5), (4, 9)]) == [None, None]
    assert verdicts([(4, 4), (4, 4)]) == [True, True]
    assert verdicts([(0, 7)]) == [True]


def test_a_cycle_of_three_is_broken_where_that_costs_least():
    costs = dict.fromkeys(permutations(range(4), 2), 9) | {(1, 2): 1, (2, 3): 1, (3, 1): 4, (3, 0): 6, (1, 0): 5}
    assert sorted(least_tree(costs, 0)) == [(1, 2), (2, 3), (3, 0)]
