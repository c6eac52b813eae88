import pytest

import verify
from tests.forgery import changed
from tests.stability import certificate, reason

STEPS = [
    ["a", "b", "eps"],
    ["b", "a", "eps"],
    ["b", "c", "eps^2"],
    ["c", "b", "eps"],
    ["c", "a", "eps^4"],
    ["x", "x", "0"],
]
GOOD = verify.stable({"transitions": STEPS}, explain=True).certificate


def edge(source, target, total, *periods):
    steps = [{"state": state, "resistance": resistance} for state, resistance in periods]
    return {"from": source, "to": target, "resistance": total, "periods": steps}


A_B, B_A, C_B = (edge(source, target, "1", (target, "1")) for source, target in ("ab", "ba", "cb"))
B_C = edge("b", "c", "2", ("c", "2"))


def with_tree(root, *edges):
    return reason(changed(GOOD, ("claim", "trees", 0), {"root": root, "edges": list(edges)}))


def test_any_least_tree_to_any_stable_class_will_do():
    assert with_tree("a", B_A, C_B) is None
    assert with_tree("b", C_B, A_B) is None


@pytest.mark.parametrize(
    ("root", "edges", "why"),
    [
        ("c", [A_B, B_C], "not stable"),
        ("x", [A_B, B_C], "no class of its closed class"),
        ("z", [A_B, B_C], "no class of its closed class"),
        ("a", [B_A], "list of 2"),
        ("a", [B_A, B_A], "one too many"),
        ("a", [B_A, A_B], "one too many"),
        ("a", [B_C, C_B], "cycle"),
        ("a", [B_A, edge("c", "a", "4", ("a", "4"))], "not its root's potential"),
        ("a", [B_A, edge("c", "a", "1", ("a", "1"))], "is not 4"),
        ("a", [B_A, edge("c", "a", "1", ("b", "1"))], "ends elsewhere"),
        ("a", [B_A, edge("c", "b", "2", ("b", "1"))], "is not 1"),
        ("b", [C_B, edge("a", "c", "1", ("c", "1"))], "does not allow"),
    ],
)
def test_forged_trees(root, edges, why):
    assert why in with_tree(root, *edges)


@pytest.mark.parametrize("name", ["stag", "theorem"])
def test_periods_of_agents(name):
    good, first = certificate(name), ("claim", "trees", 0, "edges", 0, "periods", 0)
    assert reason(good) is None
    assert "does not allow" in reason(changed(good, (*first, "agents"), ["discontent", "discontent"]))
    assert "is not" in reason(changed(good, (*first, "resistance"), "9"))
    assert reason(changed(good, (*first, "play"), [3, 1]))
