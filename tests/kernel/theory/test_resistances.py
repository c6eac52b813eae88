import pytest

import verify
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


def test_the_limit():
    check_count(400)
    with pytest.raises(LimitError, match="401"):
        check_count(401)
