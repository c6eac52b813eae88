import pytest

from verify import InputError
from verify.exact.settings import read_settings


def test_values_are_put_in_whole_names_only():
    values = read_settings({"a": "1 + 1", "u": 0.5, "N": 3})
    assert values.apply("a*ab + u", but="u") == "(1 + 1)*ab + u"
    assert read_settings(values) is values
    assert read_settings(None).apply(2) == "2"
    with pytest.raises(InputError, match="no symbol N"):
        values.refuse_unused()
    values.apply("u + N")
    values.refuse_unused()


@pytest.mark.parametrize(
    ("given", "message"), [("a=1", "takes a dict"), ({"1a": 1}, "not the name"), ({"a": "b"}, "symbol b")]
)
def test_refusals(given, message):
    with pytest.raises(InputError, match=message):
        read_settings(given)
