"""What a caller has set in decimal, numpy, mpmath or python-flint changes no answer."""

import decimal
import subprocess
import sys
from contextlib import contextmanager
from fractions import Fraction
from functools import partial

import flint
import mpmath
import numpy as np
import pytest

import verify


@contextmanager
def unusual_settings():
    coarse = decimal.Context(prec=2, rounding=decimal.ROUND_UP, traps=[decimal.Inexact, decimal.FloatOperation])
    with decimal.localcontext(coarse), np.errstate(all="raise"), mpmath.workdps(5), flint.ctx.workprec(12):
        yield


@pytest.mark.parametrize(
    "ask",
    [
        partial(verify.basin, "example:group-stag-hunt"),
        partial(verify.basin, "example:young-3", "logit", rest_points=True),
        partial(verify.basin, "example:golman", "combination", set={"N": "10^8"}, start=["1/5"] * 5),
        partial(verify.stable, "example:stag-hunt", epsilon="1/30"),
        partial(verify.stable, {"matrix": [["1 + 1e-123", 0], [0, 2]]}, "logit"),
        partial(verify.table, "basin", "example:young-3", vary={"dynamic": ["replicator"]}, samples=1000),
    ],
)
def test_the_answer_is_the_usual_one(ask):
    usual = ask()
    with unusual_settings():
        result = ask()
        answer, text = result.to_json(), repr(result)
    assert (answer, text) == (usual.to_json(), repr(usual))


def test_the_bounds_on_a_limit_hold_it():
    with decimal.localcontext(prec=6):
        result = verify.basin({"fitness": ["1/2", "x1^2"], "actions": ["a", "b"]}, start="1/2,1/2")
    near = result.to_json()["near"][0]
    assert Fraction(near["low"]) ** 2 < Fraction(1, 2) < Fraction(near["high"]) ** 2


def test_a_picture_is_drawn(tmp_path):
    with unusual_settings():
        verify.basin("example:young-3", samples=200, plot=tmp_path / "basins.png")
        verify.table("stable", "example:assurance", rule="kmr", vary={"population": [3, 4]}, plot=tmp_path / "t.png")
    assert len(list(tmp_path.iterdir())) == 2


def test_the_defaults_of_decimal_change_nothing():
    program = """
import verify
print(verify.stable("example:stag-hunt", epsilon="1/30"))
print(verify.stable({"matrix": [[1e-30, 0.0], [0.0, 2e-30]]}, "logit"))
print(verify.table("stable", "example:stag-hunt", vary={"epsilon": ["1/30"]}))
"""
    unusual = """
from decimal import ROUND_DOWN, DefaultContext as own, Inexact
own.rounding, own.Emin, own.Emax, own.clamp, own.capitals, own.traps[Inexact] = ROUND_DOWN, -5, 5, 1, 0, True
"""
    usual, other = (subprocess.check_output([sys.executable, "-c", first + program]) for first in ("", unusual))
    assert b"76.47%" in usual
    assert other == usual
