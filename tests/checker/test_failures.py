"""Any true witness that a hypothesis on F or G fails is accepted, and no false one."""

import pytest

from tests.checker.test_hypotheses import LINE, points, stating


@pytest.mark.parametrize(
    ("question", "name", "witness"),
    [
        ("curved", "F-bounds", points(1, "0", "1/3")),
        ("curved", "F-bounds", points(1, "1", "1/4")),
        ("curved", "G-bounds", points(2, "0", "1/2")),
        ("curved", "G-decreasing", points(1, "3 7", "1/4 1/4")),
        ("curved", "G-decreasing", points(1, "6 14/2", "2/8 1/4")),
        ("curved", "F-linear", points(1, "7", "1/10", line=LINE)),
        ("irrational", "G-decreasing", points(1, "log(3) 3", "1/4 1/4")),
    ],
)
def test_other_true_witnesses(question, name, witness):
    assert stating(question, name, False, witness) is None


@pytest.mark.parametrize(
    ("question", "name", "witness", "why"),
    [
        ("curved", "F-bounds", points(1, "3", "1/6"), "does not break"),
        ("curved", "F-bounds", points(1, "", ""), "does not break"),
        ("curved", "F-bounds", points(1, "3", "1/3"), "wrong values"),
        ("curved", "F-bounds", points(2, "0", "1/3"), "outside the domain"),
        ("curved", "F-bounds", points(3, "0", "1/3"), "from 1 to 2"),
        ("curved", "F-bounds", points(0, "2", "1/5"), "from 1 to 2"),
        ("curved", "F-bounds", None, "must be an object"),
        ("curved", "G-bounds", points(1, "-2", "7/10"), "outside the domain"),
        ("curved", "G-decreasing", points(1, "3 4", "1/4 1/4"), "outside the domain"),
        ("curved", "G-decreasing", points(1, "3 3", "1/4 1/4"), "wrong values"),
        ("curved", "G-decreasing", points(1, "3 2", "1/4 3/10"), "wrong values"),
        ("curved", "G-decreasing", points(1, "2 3", "3/10 1/4"), "does not break"),
        ("curved", "G-decreasing", points(2, "1 2", "2/5 3/10"), "does not break"),
        ("curved", "G-decreasing", points(1, "1 2", "2/5 3/10"), "outside the domain"),
        ("curved", "F-linear", points(2, "4", "1/7", line=LINE), "does not break"),
        ("curved", "F-linear", points(1, "7", "1/10", line=LINE[:1]), "does not break"),
        ("curved", "F-linear", points(1, "7", "1/10"), "lacks the key line"),
        ("irrational", "G-decreasing", points(1, "log(5) 3", "1/4 1/4"), "outside the domain"),
    ],
)
def test_false_witnesses(question, name, witness, why):
    assert why in stating(question, name, False, witness)
