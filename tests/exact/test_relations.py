import pytest

from verify import InputError
from verify.exact.expressions import parse
from verify.exact.relations import differences, is_algebraic, parse_relations, symbols_related
from verify.games.assumptions import is_false


def test_a_chain_of_comparisons():
    assert parse_relations("0 < a = b") == [(0, "<", "a"), ("a", "==", "b")]
    assert differences(["a ≥ b"]) == [(parse("a - b"), ">=")]
    assert symbols_related("0 < a < log(b)") == {"a", "b"}
    for text, message in [("a", "comparison"), ("a < b c", "operator")]:
        with pytest.raises(InputError, match=message):
            parse_relations(text)


@pytest.mark.parametrize(
    ("mark", "false"), [("<", "011"), ("<=", "001"), ("==", "101"), ("!=", "010"), (">=", "100"), (">", "110")]
)
def test_comparisons(mark, false):
    assert "".join(str(int(is_false(f"x < 0 {mark} log({k})"))) for k in ("2", "1", "1/2")) == false


def test_algebraic():
    assert all(is_algebraic(parse(text)) for text in ("a^2/Min(b, 1)", "log(2)*a"))
    assert not any(is_algebraic(parse(text)) for text in ("1 + log(a)", "a^(1/2)", "2^a", "exp(a)^2", "sqrt(a)"))


@pytest.mark.parametrize("read", [parse_relations, lambda text: differences([text])])
def test_a_relation_has_the_limit_on_length(read):
    with pytest.raises(InputError, match="longer"):
        read("a+" * 300 + "a > 0")
