from verify.kernel.sheets.entries import typed


def test_a_short_number_is_set_as_one():
    assert [typed(text).kind for text in ("1" * 48, "1" * 49, "10^-8", "a")] == ["number", "text", "number", "text"]
