import pytest

import verify
from tests.forgery import changed

YOUNG = {"matrix": [[6, 0, 0], [5, 7, 5], [0, 5, 8]]}


@pytest.mark.parametrize(
    ("change", "why"), [(lambda pieces: pieces[:-1], "claim"), (lambda pieces: pieces + pieces[-1:], "more pieces")]
)
def test_a_witness_goes_just_to_the_end(change, why):
    good = verify.basin(YOUNG, dynamic="best-response").certificate
    assert verify.check(good).valid
    assert why in verify.check(changed(good, ("witness", "pieces"), change)).reason
