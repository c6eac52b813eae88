from copy import deepcopy
from fractions import Fraction
from math import comb, tanh

import numpy as np
import pytest
from flint import arb
from scipy.optimize import brentq

import verify
from tests.dynamics import EVEN, GOOD, vector
from tests.kernel.dynamics.trapping.setting import THREE_PLAYERS, ZEEMAN, asked, fitness, two_players, velocity
from verify.base.errors import InputError, LimitError
from verify.exact.reals import Quotient
from verify.kernel.dynamics import rest_points
from verify.kernel.dynamics.program import Program, record
from verify.kernel.dynamics.rest_points import Census
from verify.kernel.dynamics.roots import Roots
from verify.search.basins.budget import terms_in


def census(source, dynamic="replicator", work=10**6, **parameters):
    return Census(asked(source, dynamic, **parameters), work).claim()


def marks(claim):
    return [(own["stability"], own["nash"], own["ess"]) for own in claim["rest_points"]]


def first_share(own):
    return (float(own.near[0].low) + float(own.near[0].high)) / 2


def test_zeemans_game():
    found = verify.basin("example:zeeman", rest_points=True)
    assert [(" ".join(map(str, own.point)), own.stability, own.nash, own.ess) for own in found.rest_points] == [
        ("1 0 0", "sink", True, True),
        ("0 1 0", "source", False, False),
        ("0 0 1", "saddle", False, False),
        ("4/5 0 1/5", "saddle", True, False),
        ("0 5/8 3/8", "saddle", False, False),
        ("1/3 1/3 1/3", "sink", True, False),
    ]
    assert found.complete
    assert "6 rest points, and no others" in repr(found)
    assert "1/3 action 3 (sink, Nash)" in verify.check(found.certificate).claim


def test_the_stag_hunt_in_groups_has_two_interior_rest_points():
    def lead(x):
        gains = [0.8 * (k + 1) * (k >= 3) - 1 - 0.8 * k * (k >= 4) for k in range(10)]
        return sum(comb(9, k) * x**k * (1 - x) ** (9 - k) * gain for k, gain in enumerate(gains))

    found = verify.basin("example:group-stag-hunt", rest_points=True)
    assert [own.stability for own in found.rest_points] == ["source", "sink", "source", "sink"]
    expected = [brentq(lead, 0, 0.4), brentq(lead, 0.4, 1)]
    assert list(map(first_share, found.rest_points[2:])) == pytest.approx(expected, abs=1e-9)
    assert found.complete
    assert verify.check(found.certificate)


def test_the_logit_pitchfork():
    above, at, below = (
        verify.basin("example:pure-coordination", "logit", noise=noise, rest_points=True, seconds=1)
        for noise in ("51/100", "1/2", "49/100")
    )
    assert [[own.stability for own in found.rest_points] for found in (above, at, below)] == [
        ["sink"],
        ["neutral"],
        ["sink", "source", "sink"],
    ]
    assert (above.complete, at.complete, below.complete) == (True, False, True)
    assert "not proved that there are no others" in repr(at)
    gap = brentq(lambda u: tanh(u / 0.98) - u, 0.01, 1)
    assert first_share(below.rest_points[2]) == pytest.approx((1 + gap) / 2, abs=1e-9)


def test_cooperate_tit_for_tat_and_defect():
    defect, edge, saddle = verify.basin("example:tit-for-tat", rest_points=True).to_json()["rest_points"]
    assert (defect["ess"], saddle["point"], saddle["stability"]) == (True, ["0", "1/17", "16/17"], "saddle")
    assert (edge["kind"], edge["support"], edge["nash"], edge["stability"]) == ("set", [1, 2], True, "neutral")
    assert sorted(edge["corners"]) == [["0", "1", "0"], ["1", "0", "0"]]


def test_a_set_is_named_by_its_equilibria():
    (edge,) = (own for own in census("0 0 0; 0 0 0; 0 1 1")["rest_points"] if own["kind"] == "set")
    assert (edge["support"], edge["nash"]) == ([1], True)
    (edge,) = (own for own in census("0 0 0; 0 0 0; 1 1 1")["rest_points"] if own["kind"] == "set")
    assert (edge["support"], edge["nash"]) == ([1, 2], False)


@pytest.mark.parametrize(
    ("source", "dynamic", "last"),
    [
        (EVEN, "replicator", ("neutral", True, False)),
        (GOOD, "smith", ("sink", True, True)),
        (GOOD, "combination", (None, True, True)),
        (ZEEMAN, "best-response", (None, True, False)),
        ("1 0; 0 2", "bnn", ("source", True, False)),
        ("1 0 0; 0 2 0; -1 -1 -1", "smith", ("saddle", True, False)),
        ("0 1 0; 2 0 0; -1 -1 -1", "bnn", ("neutral", True, True)),
        ("0 0 0; 0 -1 -3; 0 -3 -1", "smith", (None, True, True)),  # though z·Az changes sign among the ties
        ("0 0 0; 0 -1 1; 0 0 -1", "smith", (None, True, True)),
        ("0 1; sqrt(2) 0", "replicator", ("sink", True, True)),
        ("0 1; sqrt(2) 0", "smith", ("sink", True, True)),
        ("0 1; 1 sqrt(2)", "bnn", ("neutral", True, True)),
        ("log(2) 0; 0 log(2)", "bnn", ("source", True, False)),
        (two_players("1 0; 0 1", "0 1; 1 0"), "replicator", ("neutral", True, False)),
        (fitness("0", "(1/2 - x2)^3"), "replicator", ("neutral", True, None)),
        (fitness("1/2", "1 - x2^2"), "smith", ("sink", True, True)),
    ],
)
def test_the_last_rest_point(source, dynamic, last):
    assert marks(census(source, dynamic, 10**5))[-1] == last


@pytest.mark.parametrize("dynamic", ["replicator", "smith", "bnn"])
def test_an_irrational_rest_point_is_judged_without_exact_slopes(dynamic, monkeypatch):
    """Those took half a minute."""
    add = Quotient.__add__

    def short(own, other):
        assert len(own.top) < 1_500
        return add(own, other)

    monkeypatch.setattr(Quotient, "__add__", short)
    claim = census("sqrt(2) sqrt(3) exp(1); sqrt(3) sqrt(2) exp(1); log(6) exp(1) log(2)+log(3)", dynamic)
    assert marks(claim)[-1] == ("sink", True, True)


def test_an_irrational_slope_may_stand_beside_the_side_of_a_kink():
    game = {"matrix": [[2, -1, 1], [0, 1, 1], ["1+sqrt(2)", "log(2)", 2]]}
    found = verify.basin(game, "protocol", rate="x_j*Max(pi_j - pi_i, 0)", rest_points=True)
    assert [own.support for own in found.rest_points if own.stability == "sink"] == [[2], [3]]
    assert verify.check(found.certificate).valid


def test_two_ties_may_invade_only_together():
    assert marks(census("0 0 0; 0 -1 3; 0 0 -1"))[0] == ("neutral", True, False)


def test_a_face_of_rest_points_with_formulas():
    claim = census(fitness("x2^2", "x2^2 + x3", "-1"))
    assert [(own["kind"], own["support"], own["nash"]) for own in claim["rest_points"]] == [
        ("point", [3], False),
        ("set", [1, 2], True),
    ]
    assert claim["complete"]


@pytest.mark.parametrize(
    ("source", "dynamic"), [(fitness("x2^2", "x2^2"), "smith"), (fitness("x1^2", "x1^2", "1/4"), "replicator")]
)
def test_other_continua_leave_the_list_incomplete(source, dynamic):
    assert not census(source, dynamic, 30_000)["complete"]


def test_an_irrational_centre_is_numerical():
    claim = census(fitness("x2 - x3*sqrt(2)", "x3 - x1", "x1*sqrt(2) - x2 + x1^2*(x1 + x2 + x3 - 1)"))
    assert (claim["status"], marks(claim)[-1][0]) == ("numerical", "neutral")


@pytest.mark.parametrize("dynamic", ["replicator", "smith"])
def test_against_floats(dynamic):
    for a in np.random.default_rng(1).integers(-3, 4, (12, 4, 4)):
        for own in verify.basin(verify.Game.symmetric(a), dynamic, rest_points=True).rest_points:
            for corner in own.get("corners") or [own.point]:
                x = np.array([float(Fraction(share)) for share in corner])
                assert np.abs(velocity(a, dynamic, x)).max() < 1e-12
            if own.point and dynamic == "replicator":
                slope = np.array([velocity(a, dynamic, x + 1e-20j * (e - x)).imag * 1e20 for e in np.eye(4)]).T
                basis = np.eye(4)[1:] - np.eye(4)[0]
                parts = np.linalg.eigvals((slope @ basis.T)[1:]).real
                kind = (
                    "neutral"
                    if np.abs(parts).min() < 1e-5
                    else ["sink", "saddle", "source"][int(parts.max() > 0) + int(parts.min() > 0)]
                )
                assert (own.stability, own.nash) == (kind, (a @ x).max() < x @ a @ x + 1e-9)


@pytest.mark.parametrize(
    "change",
    [
        lambda c: c["claim"]["rest_points"].pop(),
        lambda c: c["claim"]["rest_points"][0].update(stability="sink"),
        lambda c: c["claim"]["rest_points"][2].update(ess=True),
        lambda c: c["witness"].update(work=0),
        lambda c: c["witness"].update(work=10**10),
        lambda c: c["problem"].update(start=["1/2", "1/2"]),
    ],
)
def test_a_forgery(change):
    certificate = deepcopy(verify.basin("example:group-stag-hunt", rest_points=True).certificate)
    change(certificate)
    assert not verify.check(certificate)


def test_refusals():
    with pytest.raises(InputError, match="does not go with imitate-best"):
        verify.basin("example:zeeman", "imitate-best", rest_points=True)
    with pytest.raises(InputError, match="does not go with --from"):
        verify.basin("example:zeeman", start="1,0,0", rest_points=True)
    with pytest.raises(InputError, match="needs numbers"):
        verify.basin("example:pradelski-young-1", rest_points=True)
    with pytest.raises(LimitError, match="8,191 faces"):
        verify.basin(verify.Game.symmetric(np.eye(13, dtype=int)), rest_points=True)


def test_one_action_has_one_rest_point():
    assert [own["point"] for own in census("0")["rest_points"]] == [["1"]]


def test_an_irrational_zero_on_the_rim_of_its_face_leaves_the_list_incomplete():
    assert not census(fitness("x2^2", "1/2", "x2^2 + x3", "-1"))["complete"]


def test_the_limit_on_faces_is_met_exactly(monkeypatch):
    monkeypatch.setattr(rest_points, "MAX_FACES", 3)
    assert len(census("1 0; 0 1")["rest_points"]) == 3


@pytest.mark.parametrize(
    ("source", "options", "supports", "is_complete"),
    [
        (fitness("log(x1) + 1", "log(x1)"), {}, [[1]], False),  # the other vertex has no payoffs
        (fitness("log(x1 - 1/2)", "log(x1 - 1/2)"), {}, [[1]], False),
        (fitness("log(1/2 - x1)", "log(1/2 - x1)"), {}, [[2]], False),
        (fitness("1", "x2^2/2"), {"dynamic": "smith"}, [[1]], True),
        (fitness("x2^2", "x2^2 - x2"), {}, [[1], [2]], True),  # the edge's tie is at a vertex
        (fitness("x2^2", "x2^2 - x2"), {"dynamic": "smith"}, [[1]], True),
        (fitness("x1^2 + x1*x2", "x1"), {}, [[1, 2]], True),  # they are equal only where the shares sum to 1
        (fitness("0", "x2 + x2^2/4 + sqrt(2)/10^6"), {}, [[1], [2]], True),  # a tie just outside
        (fitness("1", "0"), {"dynamic": "protocol", "rate": "pi_j"}, [[1]], True),
        ("1 1; 0 0", {"dynamic": "logit", "noise": "1/1000"}, [[1, 2]], True),
    ],
)
def test_rest_points_at_the_rim(source, options, supports, is_complete):
    claim = census(source, work=10_000, **options)
    assert ([own["support"] for own in claim["rest_points"]], claim["complete"]) == (supports, is_complete)


def test_a_set_with_an_equilibrium_at_one_end_is_nash_but_not_evolutionarily_stable():
    assert (
        marks(census(fitness("x2^2", "x2^2 + x3", "x2^2 + x1 - 1/2"), work=10_000)).count(("neutral", True, False)) == 1
    )


@pytest.mark.parametrize(
    ("point", "shift", "is_taken"),
    [
        ("1/3 2/3 0 1", 0, True),
        ("1/3 2/3 -1 2", 0, False),
        ("1/3 2/3 1/2 1/3", 0, False),
        ("1/3 2/3 0 1", 1e-14, False),
    ],
)
def test_a_short_fraction_must_be_a_state_within_the_balls(point, shift, is_taken):
    first, *others = map(arb, vector(point))
    found = Census(asked(two_players(*["0 0; 0 0"] * 2)), 0)._exact(record(4, lambda x: []), [first + shift, *others])
    assert found == (vector(point) if is_taken else None)


@pytest.mark.parametrize(("size", "faces"), [(2, 1), (3, 4)])
def test_a_certificates_work_keeps_its_meaning(monkeypatch, size, faces):
    """Faces other than vertices share it. A box costs 20, and each operation once for the value and once an action."""
    spent = []

    def watched(model, face, equations, boxes):
        spent.append(boxes == 10**6 // faces // (20 + len(equations.ops) * (1 + len(face))))
        return Roots(model, face, equations, 0)

    monkeypatch.setattr(rest_points, "Roots", watched)
    census(fitness(*(f"x{k + 1}^2" for k in range(size))))
    assert spent == [True] * faces


def test_a_face_that_gets_no_work_is_neither_expanded_nor_differentiated(monkeypatch):
    monkeypatch.setattr(rest_points, "vanishes", None)
    recorded, equations = [], Census.equations
    monkeypatch.setattr(Census, "equations", lambda *args: recorded.append(equations(*args)) or recorded[-1])
    claim = census(fitness("2*x1^2", "3*x2^2 + 1/7", "5*x3^2 + 1/3"), work=0)
    assert (len(claim["rest_points"]), claim["complete"]) == (3, False)
    assert not any("jacobian" in vars(own) for own in recorded)


GROUP = {
    "title": "",
    "assume": [],
    "actions": list("abcd"),
    "group": 4,
    "payoff": ["n1*n2", "n1*n2 + n3", "n4^3", "1 + n2^2"],
}


@pytest.mark.parametrize("source", [THREE_PLAYERS, GROUP, fitness("x1*x2/(1 + x3)", "exp(x1*x3)", "x2/x1")])
def test_a_face_has_the_equations_that_all_the_payoffs_give(source, monkeypatch):
    whole = Census(asked(source, "replicator"), 0)
    pruned = [whole.equations(face) for face in whole.faces()]
    monkeypatch.setattr(
        rest_points,
        "_needed",
        lambda program, face: Program(program.size, program.ops, [program.outputs[k] for k in face]),
    )
    for face, own in list(zip(whole.faces(), pruned, strict=True))[:: 1 + len(pruned) // 40]:
        assert (own.ops, own.outputs) == ((plain := whole.equations(face)).ops, plain.outputs)


def test_a_small_face_replays_few_of_the_payoffs():
    payoffs = asked(THREE_PLAYERS, "replicator").model.payoffs
    assert terms_in(rest_points._needed(payoffs, (0, 1, 3, 6))) < terms_in(payoffs) / 3


def test_faces_that_the_work_does_not_cover_are_left_out():
    found = verify.basin(THREE_PLAYERS, rest_points=True, seconds=0.005)
    certificate = deepcopy(found.certificate)
    assert 0 < certificate["witness"]["faces"] == len(found.rest_points) < 27  # some of the vertices
    assert not found.complete
    assert verify.check(certificate)
    certificate["claim"]["complete"] = True
    assert not verify.check(certificate)


def test_a_list_that_is_not_cut_short_names_no_faces():
    assert verify.basin("example:group-stag-hunt", rest_points=True).certificate["witness"].keys() == {"kind", "work"}


def test_a_rounded_decimal_is_tried_on_the_same_faces():
    game = deepcopy(THREE_PLAYERS)
    game["payoffs"][0][0][0][0] = "0.333333333"
    assert not verify.basin(game, rest_points=True, seconds=0.005).complete


def test_the_time_limit_holds_for_an_exact_list_with_irrational_payoffs():
    game = {"matrix": [[f"log({2 + (5 * i + 3 * j * j) % 7})" for j in range(6)] for i in range(6)]}
    assert verify.basin(game, rest_points=True).complete
    with pytest.raises(verify.InputError, match=r"time ran out; try more --seconds\. With --round 6"):
        verify.basin(game, rest_points=True, seconds=0.01)
    assert verify.basin(game, rest_points=True, seconds=0.01, round=6).complete
