import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from verify.base.threads import turn


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_child_forked_during_another_threads_turn_gets_its_own():
    with ThreadPoolExecutor(1) as other:
        other.submit(turn.acquire).result()
        if not (child := os.fork()):
            os._exit(0 if turn.acquire(blocking=False) else 1)
        other.submit(turn.release).result()
    assert os.waitpid(child, 0)[1] == 0
