import pytest

import verify
from tests.forgery import changed

YOUNG = {"matrix": [[6, 0, 0], [5, 7, 5], [0, 5, 8]]}


@pytest.mark.parametrize(
    ("change", "why"),
    [(lambda moves: moves[:-1], "do not reach an end"), (lambda moves: moves + moves[-1:], "after the path's end")],
)
def test_a_witness_goes_just_to_the_end(change, why):
    good = verify.basin(YOUNG, dynamic="best-response", start="3/5,0,2/5").certificate
    assert verify.check(good).valid
    assert why in verify.check(changed(good, ("witness", "moves"), change)).reason
