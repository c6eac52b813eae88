from flint import fmpq

from tests.dynamics import question, vector
from verify.kernel.dynamics.limits import CYCLE, Limit
from verify.kernel.dynamics.shares import decimal, shares_claim

GAME = "1 0 0; 0 1 0; 1 0 1"
NONE, FIRST = Limit(CYCLE), Limit.at(vector("1 0"))
THIRD, MIX, LAST = fmpq(1, 3), Limit.at(vector("1/2 1/2 0")), Limit.at(vector("0 0 1"))


def test_exact_shares_list_strict_equilibria_and_then_mixes():
    outcomes = [(MIX, fmpq(1, 4)), (LAST, fmpq(1, 6)), (NONE, THIRD), (MIX, fmpq(1, 4))]
    claim = shares_claim(question(GAME), outcomes, True)
    assert [[*own["limit"], own["share"], own["low"], own["high"]] for own in claim.pop("basins")] == [
        ["0", "1", "0", "0", "0", "0"],
        ["0", "0", "1", "1/6", "1/6", "1/6"],
        ["1/2", "1/2", "0", "1/2", "1/2", "1/2"],
    ]
    assert list(claim.values()) == ["replicator", {}, 1, "1/3", "1/3", "1", 0, "proved"]


def test_unfinished_shares_are_rounded_outwards():
    claim = shares_claim(question(GAME), [(LAST, THIRD), (NONE, fmpq(1, 7))], False)
    assert [(own["share"], own["low"], own["high"]) for own in claim["basins"]] == [
        (None, "0", "0.5238095238096"),
        (None, "0.3333333333333", "0.8571428571429"),
    ]
    assert (claim["undecided"], claim["no_limit"]) == ("0.6666666666667", "0.1428571428571")
    tiny = shares_claim(question(GAME), [(LAST, fmpq(19, 10**19))], False)
    assert tiny["basins"][1]["low"] == "1e-18"


def test_irrational_shares_are_bounded_and_symbolic_ones_are_not():
    asked = question("log(2) 0; 0 -1")
    share = asked.matrix[0][0]
    claim = shares_claim(asked, [(FIRST, share), (NONE, 1 - share)], True)
    assert list(claim["basins"][0].values())[-3:] == ["log(2)", "0.6931471805599", "0.69314718056"]
    assert (claim["no_limit"], claim["undecided"]) == ("0.30685281944", "0.3068528194401")
    asked = question("a 0; 0 1")
    (basin,) = shares_claim(asked, [(FIRST, asked.matrix[0][0])], True)["basins"]
    assert basin["low"] == basin["high"] == "a"


def test_decimals_round_down_unless_told():
    assert [decimal(fmpq(2, 3)), decimal(fmpq(2, 3), True)] == ["0.6666666666666", "0.6666666666667"]
    assert [decimal(fmpq(own), up) for own in (0, 1) for up in (False, True)] == ["0", "0", "1", "1"]
