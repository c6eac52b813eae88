import pytest

from verify.exact.balls import tick
from verify.search.prover.budget import watched


def test_only_the_innermost_watch_is_called_and_none_outlives_an_error():
    calls = []
    with watched(lambda: calls.append("outer")):
        with pytest.raises(ZeroDivisionError), watched(lambda: 1 / 0):
            tick()
        tick()
    tick()
    assert calls == ["outer"]
