from verify.exact.coprime import coprime_base, over_base


def test_a_coprime_base():
    assert coprime_base([100, 1, 21, 9]) == [3, 7, 100]
    assert coprime_base([12, 18]) == [2, 3]
    assert over_base(360, [2, 3, 7]) == [(2, 3), (3, 2), (5, 1)]
    assert over_base(8, [2]) == [(2, 3)]
