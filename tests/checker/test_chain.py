"""Each rule of the chain's checker, with a witness that breaks it."""

from fractions import Fraction

import pytest

import verify
from tests.stability import certificate, reason


def _raise_root_depth(witness):
    depth = max(witness["depths"], key=Fraction)
    witness["depths"][str(Fraction(depth) + 1)] = witness["depths"].pop(depth)


def _add_unreachable(witness):
    code = min(set(range(max(witness["states"]))) - set(witness["states"]))
    witness["states"].append(code)
    witness["drift"].append(0)


def _drop_last_state(witness):
    last = len(witness["states"]) - 1
    del witness["states"][last], witness["drift"][last]
    witness["drift"] = [0 if after == last else after for after in witness["drift"]]
    witness["depths"] = {depth: [s for s in states if s != last] for depth, states in witness["depths"].items()}


def _hide_a_class(witness):
    witness["drift"][witness["roots"].pop(0)] = 0


def _invent_a_class(witness):
    state = next(s for s, after in enumerate(witness["drift"]) if after >= 0)
    witness["drift"][state] = -1
    witness["roots"].append(state)


def _drift_in_a_circle(witness):
    state = next(s for s, after in enumerate(witness["drift"]) if after >= 0)
    witness["drift"][state] = state


def _drift_uphill(witness):
    state = next(s for s, after in enumerate(witness["drift"]) if after >= 0)
    witness["drift"][state] = next(root for root in witness["roots"] if root != witness["drift"][state])


def _deny_an_escape(witness):
    next(group for group in witness["groups"] if group["parent"] < 0 and group["exit"])["exit"] = None


@pytest.mark.parametrize(
    ("name", "corrupt", "reason"),
    [
        ("cycle", _raise_root_depth, "cheaper than the witness's lower bound"),
        ("cycle", lambda w: w["depths"].clear(), "depth of class"),
        ("cycle", _add_unreachable, "not reached"),
        ("cycle", _drop_last_state, "not listed|does not list"),
        ("cycle", _hide_a_class, "no step of resistance 0|cheaper"),
        ("cycle", _invent_a_class, "impossible parent"),
        ("cycle", _drift_in_a_circle, "cycle"),
        ("cycle", _drift_uphill, "no step of resistance 0|cheaper"),
        ("cycle", lambda w: w["agents"][0].__setitem__(1, "content 9 9"), "does not list"),
        ("cycle", lambda w: w["groups"][0].update(y="5"), "not tight"),
        ("cycle", lambda w: w["groups"][0].update(y="-1"), "negative"),
        ("cycle", lambda w: w["groups"][0].update(exit=w["groups"][1]["exit"]), "does not start in it"),
        ("cycle", lambda w: w["groups"][0]["exit"].__delitem__(slice(1, -1)), "does not allow|not tight"),
        ("cycle", lambda w: w["groups"][0]["exit"].pop(), "two roots"),
        ("cycle", lambda w: w["outside"].append(len(w["states"]) - 1), "out of its closed class"),
        ("cycle", lambda w: w["agents"][0].append("discontent"), "agent is listed twice"),
        ("cycle", lambda w: w["agents"][0].reverse(), "first agent"),
        ("cycle", lambda w: w["agents"][0].append("glad 1 0"), "is no agent"),
        ("cycle", lambda w: w["states"].reverse(), "first state"),
        ("cycle", lambda w: w["states"].__setitem__(-1, 0), "state is listed twice"),
        ("cycle", lambda w: w["roots"].pop(), "drift must end at the roots"),
        ("cycle", lambda w: w["depths"].update({"1/777": w["roots"][:1]}), "lists a state twice"),
        ("split", lambda w: w["outside"].clear(), "out of its closed class"),
        ("split", _deny_an_escape, "listed as outside"),
    ],
)
def test_corrupt_witnesses(name, corrupt, reason):
    forged = certificate(name)
    corrupt(forged["witness"])
    verdict = verify.check(forged)
    assert not verdict.valid
    assert any(part in verdict.reason for part in reason.split("|")), verdict.reason


def test_a_true_tree_that_is_not_the_least_is_rejected():
    """Every path here is real and tight, so only the lower bound can tell that the potentials are too high."""
    result = verify.stable("example:pradelski-young-2", resistances=True)
    forged, count = certificate("cycle"), len(result.classes)
    witness, searches = forged["witness"], result.certificate["witness"]["searches"]
    cost = {(row.from_, row.to): row.resistance for row in result.resistances}
    names = [row.name for row in result.classes]
    ys = [cost[names[c], names[(c + 1) % count]] for c in range(count)]
    witness["groups"] = [
        {"parent": count, "y": str(y), "exit": searches[c]["paths"][c % (count - 1)]} for c, y in enumerate(ys)
    ] + [{"parent": -1, "y": None, "exit": None}]
    witness["depths"] = {}
    for root, y in zip(witness["roots"], ys, strict=True):
        witness["depths"].setdefault(str(y), []).append(root)
    assert "lower bound" in verify.check(forged).reason


def chain(*transitions):
    return {"states": sorted({name for row in transitions for name in row[:2]}), "transitions": list(transitions)}


def group(parent, y, path):
    return {"parent": parent, "y": y, "exit": path}


TOP = group(-1, None, None)
PAIR = chain(["a", "b", "eps"], ["b", "a", "eps^2"])
# Two wells of two states each, with a dear way between them.
WELLS = chain(
    ["a", "b", "eps"], ["b", "a", "eps"], ["c", "d", "eps"], ["d", "c", "eps"], ["b", "c", "eps^3"], ["d", "a", "eps^2"]
)
ESCAPE = chain(["a", "b", "eps"], ["b", "a", "eps"], ["b", "c", "eps^2"])
DRIFTING = chain(["a", "b", "1/2"], ["b", "a", "eps"])
# The cheap way from a to b is through x, which is in no class.
DETOUR = chain(["a", "x", "eps"], ["x", "a", "1/2"], ["x", "b", "1/2"], ["a", "b", "eps^2"], ["b", "a", "eps^2"])
WELL_EXITS = [[0, 1], [1, 0], [2, 3], [3, 2]]


@pytest.mark.parametrize(
    ("source", "witness", "why"),
    [
        (PAIR, {"drift": [-1, -2]}, "from -1 to 1"),
        (PAIR, {"drift": [-1, 0], "roots": [0], "groups": [TOP], "depths": {}}, "no step of resistance 0"),
        (PAIR, {"groups": [group(2, "1", [0, 1]), group(2, "2", [1, 0]), group(-2, None, None)]}, "from -1 to 2"),
        (PAIR, {"groups": [TOP, group(0, "2", [1, 0])]}, "group 1 has an impossible parent"),
        (
            DETOUR,
            {
                "drift": [-1, -1, 0],
                "groups": [group(2, "2", [0, 1]), group(2, "2", [1, 0]), TOP],
                "depths": {"2": [0, 1]},
            },
            "lower bound",
        ),
        (PAIR, {"groups": [TOP]}, "every class needs a group"),
        (PAIR, {"groups": [group(2, None, [0, 1]), group(2, "2", [1, 0]), TOP]}, "exactly if it has a parent"),
        (PAIR, {"groups": [group(2, "1", [0, 1]), group(2, "2", [1, 0]), group(-1, "0", None)]}, "exactly if"),
        (PAIR, {"groups": [group(1, "1", [0, 1]), TOP]}, "impossible parent"),
        (
            PAIR,
            {"groups": [group(3, "1", [0, 1]), group(3, "2", [1, 0]), TOP, group(2, "0", [0])]},
            "impossible parent",
        ),
        (PAIR, {"groups": [group(2, "1", [0]), group(2, "2", [1, 0]), TOP]}, "another member"),
        (PAIR, {"groups": [group(2, "1", []), group(2, "2", [1, 0]), TOP]}, "two roots"),
        (PAIR, {"groups": [group(2, "1", None), group(2, "2", [1, 0]), TOP]}, "must be a list"),
        (PAIR, {"groups": [group(2, "1", [0, 1]), group(2, "2", [1, 0]), TOP, TOP]}, "no members"),
        (PAIR, {"groups": [group(2, "2", [0, 1]), group(2, "2", [1, 0]), TOP]}, "not tight"),
        (PAIR, {"depths": {"1": [0], "3": [1]}}, "lower bound"),
        (PAIR, {"depths": {"1": [0, 1]}}, "depth of class 1"),
        (PAIR, {"outside": [0, 1]}, "has a depth but lies outside"),
        (PAIR, {"outside": [0, 1], "depths": {}}, "listed as outside"),
        (PAIR, {"groups": [TOP, TOP], "depths": {}}, "out of its closed class"),
        (
            PAIR,
            {"groups": [group(-1, None, [0, 1]), group(-1, None, [1, 0])], "outside": [0, 1], "depths": {}},
            "cycle",
        ),
        (PAIR, {"drift": [1, -1], "roots": [1], "groups": [TOP], "depths": {}}, "no step of resistance 0"),
        (
            WELLS,
            {"groups": [*(group(4, "1", path) for path in WELL_EXITS), TOP], "depths": {"1": [0, 1, 2, 3]}},
            "one cycle",
        ),
        (
            WELLS,
            {
                "groups": [
                    group(4, "1", [0, 1]),
                    group(4, "3", [1, 2]),
                    *(group(4, "1", p) for p in WELL_EXITS[2:]),
                    TOP,
                ],
                "depths": {},
            },
            "one cycle",
        ),
        (
            WELLS,
            {"groups": [group(4, "1", [0, 2]), *(group(4, "1", p) for p in WELL_EXITS[1:]), TOP], "depths": {}},
            "does not allow",
        ),
        (
            ESCAPE,
            {"groups": [group(3, "1", [0, 1, 2]), group(3, "1", [1, 0]), TOP, group(-1, None, [1, 2])], "depths": {}},
            "another member",
        ),
        (
            DRIFTING,
            {
                "drift": [-1, -1],
                "roots": [0, 1],
                "groups": [group(2, "0", [0, 1]), group(2, "1", [1, 0]), TOP],
                "depths": {"1": [1]},
            },
            "not recurrent",
        ),
    ],
)
def test_forged_witnesses_of_small_chains(source, witness, why):
    good = verify.stable(source).certificate
    assert reason(good) is None
    assert why in reason(good | {"witness": good["witness"] | witness})


def test_what_the_witness_proves():
    result = verify.stable(WELLS)
    assert result.potentials == {"a": 4, "b": 4, "c": 5, "d": 5}
    assert reason(result.certificate) is None
    assert verify.stable(ESCAPE).potentials == {"a": None, "b": None, "c": 0}


def test_a_path_takes_the_cheapest_of_parallel_steps():
    assert reason(verify.stable(chain(*PAIR["transitions"], ["a", "b", "eps^5"])).certificate) is None


def test_an_agent_is_read_by_value():
    good = verify.stable([[["log(4)", 0], [1, 2]], [[1, "1/2"], [0, 2]]], explain=True).certificate
    for agents in good["witness"]["agents"]:
        agents[:] = [own.replace("2*log(2)", "log(8) - log(2)").replace(" 1/2", " 2/4") for own in agents]
    assert "content 1 2/4" in good["witness"]["agents"][1] or "content 2 2/4" in good["witness"]["agents"][1]
    assert reason(good) is None


def test_outcomes_in_the_making_are_not_counted_as_states():
    result = verify.stable("example:assurance", "ring", population=4)
    assert (result.states, [row.size for row in result.classes]) == (16, [1, 2, 1])
    assert reason(result.certificate) is None


def test_a_state_outside_may_step_to_every_state():
    result = verify.stable(chain(["a", "a", "1 - eps"], ["a", "b", "eps"]))
    assert (result.potentials, reason(result.certificate)) == ({"a": None, "b": 0}, None)


def test_a_sole_class_may_list_its_depth_of_0():
    good = verify.stable(DRIFTING).certificate
    assert reason(good | {"witness": good["witness"] | {"groups": [TOP], "depths": {"0": [0, 1]}}}) is None
