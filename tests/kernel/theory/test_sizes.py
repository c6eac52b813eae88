import pytest

import verify
from verify.exact.settings import Settings
from verify.kernel.rules.catalogue import RULES
from verify.kernel.theory.sizes import LargeProblem, line_of


def test_lines():
    assert [line_of(text, "N") for text in ("N", "3*(N + 1) - 5", "N*4/2", "2^3*N")] == [
        (1, 0),
        (3, -2),
        (2, 0),
        (8, 0),
    ]


@pytest.mark.parametrize(
    "text", ["7", "N/2", "N + 1/2", "N^2", "N*N", "-N", "Max(N, 0)", "M", "N + M", "1/(N + 1)", "10^7*N"]
)
def test_other_sizes_are_refused(text):
    with pytest.raises(verify.InputError, match="expected a size that grows like N"):
        line_of(text, "N")


def test_sizes_are_spelled_in_one_way():
    result = verify.stable(
        "example:assurance", "adaptive", sample="k*2 + b,k", memory="3*k + 2", for_large="k", set={"b": -1}
    )
    assert result.parameters == {"memory": "3*k + 2", "sample": "2*k - 1,k"}
    assert result.for_large == "k"
    assert "for all large k" in verify.check(result.certificate).problem


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("example:assurance", {"for_large": "2"}, "takes a symbol"),
        ("example:assurance", {"rule": "ring"}, "about the rules kmr, population, adaptive, not ring"),
        ("example:assurance", {"rule": "all"}, "about one rule"),
        ("example:assurance", {"rule": "population", "choice": "logit"}, "best-reply, not logit"),
        ("example:assurance", {"population": None}, "needs population to grow with N"),
        ("example:assurance", {"method": "chain"}, "no chain holds every size"),
        ("example:assurance", {"resistances": True}, "--resistances needs one size"),
        ("example:assurance", {"limit": True}, "--limit needs one size"),
        ("example:assurance", {"epsilon": "1/10"}, "no masses"),
        ("example:assurance", {"plot": "unused.svg"}, "picture only in symbols"),
        ("example:hawk-dove", {}, "--for-large does not apply: neither action"),
        ("example:rock-paper-scissors", {}, "no coordination game"),
        ("example:golman", {}, "may not depend on N"),
        ({"transitions": [["a", "b", "eps"]]}, {}, "needs a game"),
    ],
)
def test_refusals(game, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(game, **({"rule": "kmr", "population": "N", "for_large": "N"} | options))


def test_a_size_may_be_a_million_from_its_multiple():
    assert [line_of(text, "N") for text in ("10^6*N + 10^6", "N - 10^6")] == [(10**6, 10**6), (1, -(10**6))]


@pytest.mark.parametrize(
    ("sample", "spelled", "at_five"), [("N + 1,1 + N", "N + 1", 6), ("2*N - 1,N", "2*N - 1,N", "9,5")]
)
def test_the_problem_at_one_size(sample, spelled, at_five):
    given = {"sample": sample, "memory": "3*N + 2"}
    problem = LargeProblem(verify.load("example:assurance"), RULES["adaptive"], given, Settings(), "N")
    assert problem.parameters["sample"] == spelled
    assert problem.at(5).parameters == {"sample": at_five, "memory": 17}
    with pytest.raises(verify.InputError, match="no chain holds every size"):
        problem.rule()
