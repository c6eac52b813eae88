from types import SimpleNamespace

from verify.kernel.theory.ranking import Ranking, RecurrentClass

ROWS = [("a", 0, 6), ("a", 1, 9), ("a", 0, 4), ("left", None, None), ("c", 0, 4), ("d", 1, 10)]
CLASSES = [
    RecurrentClass(name, [k + 1] if k % 2 else None, 1, closed, potential)
    for k, (name, closed, potential) in enumerate(ROWS)
]


def test_each_closed_class_is_ranked_by_itself():
    ranking = Ranking(CLASSES, 4)
    answer = ranking.to_json(SimpleNamespace(lists_members=False), 9)
    assert [(row["closed_class"], row["potential"], row["stable"]) for row in answer.pop("classes")] == [
        (1, "3/2", False),
        (2, "9/4", True),
        (1, "1", True),
        (None, None, False),
        (1, "1", True),
        (2, "5/2", False),
    ]
    assert answer == {"states": 9, "closed_classes": 2, "stable": ["a'", "a''", "c"], "gap": "1/4"}
    assert ranking.stable_profiles == [[2]]


def test_members_are_listed_in_order():
    process = SimpleNamespace(lists_members=True, members=lambda root: [root, 0], name_of=str)
    answer = Ranking([RecurrentClass("x", None, 2, 0, 0, 5), RecurrentClass("y", None, 1, 0, 0, 7)], 1).to_json(
        process, 3
    )
    assert ([row.get("members") for row in answer["classes"]], answer["gap"]) == ([["0", "5"], None], None)


def test_there_is_a_gap_only_where_every_class_and_potential_is_known():
    classes = [RecurrentClass("x", None, 2, 0, 3, 5), RecurrentClass("y", None, 1, 0, 4, 7)]
    rankings = [Ranking(classes, 1), Ranking(classes, 1, stable=[0]), Ranking(classes, 1, complete=False)]
    answers = [own.to_json(SimpleNamespace(lists_members=False), None) for own in rankings]
    assert [(own["gap"], own.get("complete")) for own in answers] == [("1", None), (None, None), (None, False)]
    assert "members" not in answers[0]["classes"][0]
