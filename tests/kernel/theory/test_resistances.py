import math
import random
from fractions import Fraction
from itertools import pairwise, permutations

import networkx as nx
import pytest

import verify
from tests import chains
from verify.base.errors import LimitError
from verify.kernel.theory.resistances import check_count


def solved(*steps):
    result = verify.stable({"transitions": [[a, b, f"eps^({r})"] for a, b, r in steps]}, radius=True, resistances=True)
    return result.to_json(), {row.name: (row.radius, row.coradius) for row in result.classes}


def test_the_modified_coradius_leaves_out_the_radii_on_the_way():
    answer, radii = solved(("a", "b", 2), ("b", "a", 1), ("b", "c", 2), ("c", "b", 4))
    assert radii == {"a": (2, 4), "b": (1, 4), "c": (4, 3)}
    assert (answer["stable"], answer["wait_order"]) == (["c"], "3")
    assert {"from": "c", "to": "a", "resistance": "5"} in answer["resistances"]


def test_classes_outside_and_in_several_closed_classes():
    answer, radii = solved(("x", "a", 9), ("x", "z", "1/2"), ("a", "b", 1), ("b", "a", 3))
    assert radii == {"x": (0.5, None), "a": (1, 3), "z": (None, 0), "b": (3, 1)}
    assert (answer["wait_order"], len(answer["resistances"])) == ("1", 5)


def test_the_wait_ends_at_the_nearest_of_tied_classes():
    answer, _ = solved(("a", "b", 1), ("b", "a", 2), ("b", "c", 7), ("c", "b", 7))
    assert (answer["stable"], answer["wait_order"]) == (["b", "c"], "1")


def test_classes_outside_do_not_count_for_the_wait():
    answer, _ = solved(("z", "y", 9), ("y", "z", 9), ("y", "a", 10), ("a", "b", 1), ("b", "a", 2))
    assert (answer["stable"], answer["wait_order"]) == (["b"], "1")


@pytest.mark.parametrize("seed", range(40))
def test_against_every_path_and_the_waits_at_a_tiny_epsilon(seed):
    draw = random.Random(seed)
    steps = [(a, b, draw.randint(1, 4)) for a, b in permutations("abcde", 2) if draw.random() < 0.35]
    answer, radii = solved(*steps)
    graph = nx.DiGraph([(a, b, {"weight": r}) for a, b, r in steps])
    radius = {a: min((r for own, _, r in steps if own == a), default=None) for a in graph}
    closed = {a: part for part in nx.attracting_components(graph) for a in part}

    def modified(source, target):
        paths = nx.all_simple_paths(graph, source, target)
        return radius[source] + min(sum(graph[a][b]["weight"] - radius[a] for a, b in pairwise(own)) for own in paths)

    coradius = {b: max((modified(a, b) for a in part - {b}), default=0) for b, part in closed.items()}
    assert radii == {a: (radius[a], coradius.get(a)) for a in graph}
    rows = {a: {b: Fraction(1, 10 ** (6 * own["weight"])) for b, own in graph[a].items()} for a in closed}
    longest = max(1, *chains.waits(rows, answer["stable"]).values())
    assert answer["wait_order"] == str(round(math.log10(longest) / 6))


def test_the_limit():
    check_count(400)
    with pytest.raises(LimitError, match="401"):
        check_count(401)
