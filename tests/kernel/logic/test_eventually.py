import pytest

from tests.kernel.logic.asking import follows, is_refuted


def large(show, *assume):
    return {"show": show, "assume": list(assume), "for_large": "N"}


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (large("N^a > N", "a > 1"), large("N^a > N", "a >= 1")),
        (large("a*N^2 + N > 0", "a >= 0"), large("a*N^2 + N > 0")),
        (large("a*N^2 + N != 0"), large("a*N^2 - N > 0", "a >= 0")),
        (large("a > 0", "a*N > 1"), large("a > 1", "a*N > 1")),
        (large("N/a > 1", "a > 0"), large("N/a != 1")),
        (large("N + a > 0, a^2 >= 0"), large("log(5 - N) < N")),
    ],
)
def test_orders_of_growth_by_cases(true, false):
    assert follows(true)
    assert not follows(false)


def test_lemmas():
    lemma, goal = large("a*b > 0", "N*a > 1"), large("a*b*N > 0", "a > 0")
    assert follows(lemma, goal)
    assert not follows(lemma, large("a*b*N > 0"))
    assert not follows({"show": "a*b > 0, M > 0", "for_large": "M"}, goal)
    assert follows({"show": "a*b > 0", "assume": "a > 0"}, large("a*b*N > 0", "a > 0"))
    assert not follows({"show": "a*b > 0", "assume": "a > 1"}, large("a*b*N > 0", "a > 0"))


def test_a_counterexample_must_last():
    assert is_refuted(large("N^a > N"), a="1")
    assert is_refuted(large("N < 10^100"))
    assert not is_refuted(large("N > 10^100*a"), a="1")
    assert not is_refuted(large("log(5 - N) > a"), a="1")
    assert not is_refuted(large("(N^N + 1)^N*Max(N, 1)^(-N^2) >= 0, exp(1/N)^N >= exp(1)"))
