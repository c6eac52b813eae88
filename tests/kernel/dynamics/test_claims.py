from flint import arb

from tests.dynamics import question, sign, vector
from tests.kernel.dynamics.test_assumptions import Tried
from verify.kernel.dynamics.claims import path_claim
from verify.kernel.dynamics.limits import CYCLE, SET, Limit


def test_a_path():
    asked = question("1 0; 1 1", "combination", "0.5 0.5", p="2/8")
    assert path_claim(asked, Limit.at(vector("0 1")), "numerical", sign) == {
        "dynamic": "combination",
        "parameters": {"p": "1/4"},
        "populations": 1,
        "start": ["1/2", "1/2"],
        "kind": "point",
        "limit": ["0", "1"],
        "near": [{"low": "0", "high": "0"}, {"low": "1", "high": "1"}],
        "support": [2],
        "status": "numerical",
        "nash": True,
    }
    ends = [Limit.at(asked.start), Limit(CYCLE)]
    assert [path_claim(asked, limit, "proved", sign)["nash"] for limit in ends] == [False, None]


def test_a_limit_is_nash_where_a_rival_may_tie():
    asked = question("a 0; 0 0", start="1 0", assume=["a >= 0"])
    assert path_claim(asked, Limit.at(asked.start), "proved", Tried(asked))["nash"]


def test_a_point_of_a_set_is_named_by_the_whole_set_though_the_start_s_face_holds_only_part():
    """The edges 12 and 23 are equilibria, and meet at 2."""
    asked = question("0 0 -1 -1; 0 0 0 -1; -1 0 0 -1; -1 -1 -1 0", start="1/2 1/4 0 1/4")
    limit = Limit.within([arb(0.75, 1e-9), arb(0.25, 1e-9), arb(0), arb(0)], [0, 1], SET, True)
    assert [path_claim(asked, limit, own, sign)["support"] for own in ("proved", "numerical")] == [[1, 2, 3], [1, 2]]


def test_a_limit_that_is_no_equilibrium_is_named_by_its_continuum_of_rest_points():
    asked = question("0 0 0; 0 0 0; 1 1 1", start="1 0 0")
    claim = path_claim(asked, Limit.at(asked.start), "proved", sign)
    assert (claim["kind"], claim["support"], claim["nash"]) == ("set", [1, 2], False)
