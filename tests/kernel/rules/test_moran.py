"""The Moran process against a plain one in mpmath, whose whole chain shares nothing with the product's."""

import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from mpmath import mp

import verify
from tests.forgery import certificates
from tests.stationary import holds
from verify.exact.values import read_exact
from verify.kernel.rules import moran

YOUNG = verify.Game.symmetric([[6, 0, 0], [5, 7, 5], [0, 5, 8]], list("ABC"))
ROLES = verify.Game([[[3, 0, 1], [0, 2, 1]], [[2, 0, 1], [0, 3, "5/2"]]])
certificate = certificates(
    verify.stable,
    {
        "one": (YOUNG, {"rule": "moran", "population": 7}),
        "two": (ROLES, {"rule": "moran", "population": 3, "epsilon": "1/10"}),
    },
)


def stationary(steps):
    """By state reduction, on a dict of dicts."""
    *rest, last = steps
    if not rest:
        return {last: mp.mpf(1)}
    leaving = sum(steps[last].get(b, 0) for b in rest)
    onward = {b: steps[last].get(b, 0) / leaving for b in rest}
    masses = stationary({a: {b: steps[a].get(b, 0) + steps[a].get(last, 0) * onward[b] for b in rest} for a in rest})
    masses[last] = sum(masses[a] * steps[a].get(last, 0) for a in rest) / leaving
    whole = sum(masses.values())
    return {state: mass / whole for state, mass in masses.items()}


def whole_chain(game, count, size, selection, eps):
    """Each state's mass, by its name. A state lists the players' actions, in order within each population."""
    payoffs, widths = game.payoffs, game.shape[:count]

    def earns(state, i, k):
        rest = state[i][:k] + state[i][k + 1 :]
        met = product(*state[:i], [state[i][k]], *state[i + 1 :])
        met = [(state[i][k], *own) for own in combinations(rest, game.players - 1)] if count == 1 else list(met)
        values = [payoffs[i]] * len(met)
        for player in range(game.players):
            values = [value[own[player]] for value, own in zip(values, met, strict=True)]
        return sum(
            mp.mpf(u.numerator) / u.denominator if type(u) is Fraction else mp.mpf(u.n(80)) for u in values
        ) / len(met)

    def row(state):
        found = {}

        def add(i, k, action, chance):
            after = (*state[:i], tuple(sorted((*state[i][:k], action, *state[i][k + 1 :]))), *state[i + 1 :])
            found[after] = found.get(after, 0) + chance

        for i, own in enumerate(state):
            earned = [earns(state, i, k) for k in range(size)]
            for k, action in product(range(size), range(widths[i])):
                add(i, k, action, eps * (action != own[k]) / (size * (sum(widths) - count)))
            for k, j in permutations(range(size), 2):
                add(
                    i,
                    k,
                    own[j],
                    (1 - eps) / (count * size * (size - 1)) / (1 + mp.exp(selection * (earned[k] - earned[j]))),
                )
        return found

    states = product(*(sorted({tuple(sorted(own)) for own in product(range(k), repeat=size)}) for k in widths))
    return {
        ";".join(",".join(str(own.count(a)) for a in range(k)) for own, k in zip(state, widths, strict=True)): Fraction(
            str(mass)
        )
        for state, mass in stationary({state: row(state) for state in states}).items()
    }


def drawn(source):
    """A game, and its numbers of populations and of players in each."""

    def array(*shape):
        return (
            [array(*shape[1:]) for _ in range(shape[0])]
            if shape
            else Fraction(source.randint(-3, 3), source.choice([1, 2]))
        )

    return source.choice(
        [
            lambda: (verify.Game.symmetric(array(3, 3)), 1, source.randint(2, 5)),
            lambda: (verify.Game.symmetric([["log(3)", 0], array(2)]), source.choice([1, 2]), 3),
            lambda: (verify.Game.symmetric(array(2, 2)), 1, source.randint(6, 11)),
            lambda: (verify.Game(array(2, 2, 3)), 2, 2),
            lambda: (verify.Game(array(3, 2, 1, 2)), 3, 3),
            lambda: (verify.Game.from_group(None, 3, array(3, 6)), 1, source.randint(3, 4)),
        ]
    )()


@pytest.mark.parametrize("seed", range(24))
def test_limits_and_masses_are_those_of_the_whole_chain(seed):
    game, count, size = drawn(source := random.Random(seed))
    selection = source.choice([0, 1, 1, 2, 30])
    options = {"rule": "moran", "population": size, "populations": count, "selection": selection}
    with mp.workdps(50):
        rare, often = (whole_chain(game, count, size, selection, eps) for eps in (mp.mpf("1e-3000"), mp.mpf(1) / 7))
    quick, full = verify.stable(game, **options), verify.stable(game, **options, epsilon="1/7", states=True)
    assert (quick.method, quick.states, full.states) == ("theorem", None, len(often))
    assert quick.potentials == full.potentials
    assert all(holds(row.limit_range, rare[row.name]) for row in quick.classes + full.classes)
    assert all(holds(row.mass, often[row.name]) for row in full.state_masses)
    assert verify.check(quick.certificate).valid
    assert verify.check(full.certificate).valid


@pytest.mark.parametrize("selection", ["1e-60", "10^4", "10^12"])
@pytest.mark.parametrize("count", [1, 2])
def test_any_strength_of_selection(selection, count):
    """In this game the odds of the first convention against the second are exp(-s·k), for a k that N gives."""
    result = verify.stable(
        verify.Game.symmetric([[1, 0], [0, 2]]), "moran", population=10, populations=count, selection=selection
    )
    ends = result.to_json()["classes"][0]["limit_range"]
    with mp.workdps(90):
        odds = [mp.exp(mp.mpf(selection.replace("10^", "1e")) * k) for k in ((4, 8) if count == 1 else (9, 0, 0, 18))]
        assert mp.mpf(ends["low"]) <= odds[0] / sum(odds) <= mp.mpf(ends["high"]) < mp.mpf(ends["low"]) * (1 + 1e-12)
    assert type(result.classes[0].limit_range.low) is (Fraction if selection == "1e-60" else Decimal)
    assert "lead" in repr(result)
    assert verify.check(result.certificate).valid


def test_the_ranking_and_the_picture():
    result = verify.stable(verify.Game.symmetric([[2, 0, 0], [0, 2, 0], [0, 0, 0]], list("ABC")), "moran", population=9)
    assert "all A and all B lead" in repr(result)
    assert [line.split()[0] for line in repr(result).splitlines() if " all " in line[:12]] == ["1", "1", "3"]
    (axes,) = result.plot().axes
    assert [type(own).__name__ for own in axes.patches].count("FancyArrowPatch") == 2  # from C to each of the others


def test_a_table_has_a_column_for_each_class(tmp_path):
    verify.table("stable", YOUNG, {"selection": [0, 1]}, rule="moran", population=4, out=tmp_path)
    assert "Share of time in all C" in (tmp_path / "table.csv").read_text()
    assert verify.check(tmp_path).valid


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"selection": -1}, "from 0"),
        ({"selection": "s"}, "Give s values"),
        ({"population": 1}, "at least 2"),
        ({"populations": 3}, "one for each"),
        ({"population": 10**7}, "fewer players"),
        ({"population": 10**4, "epsilon": "1/10"}, "too large"),
        ({"selection": "10^18"}, "places"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable(YOUNG, "moran", **options)


def test_defaults():
    assert verify.stable(YOUNG, "moran").parameters == {"population": 50, "populations": 1, "selection": "1"}


def test_the_leading_terms_of_a_period():
    """The player of the first action earns 0, those of the second earn 1, and nobody plays the third."""
    game = verify.Game.symmetric([[0] * 3, [1] * 3, [0] * 3])
    rule = moran.Moran(game, {"population": 3, "populations": 1, "selection": "2"})
    steps = rule.weighted(lambda chance: chance.leading)(rule._named["1,2,0"])
    assert {rule.name_of(after): term for after, term in steps.items()} == {
        "0,3,0": (0, read_exact("1/3/(1 + exp(-2))")),
        "2,1,0": (0, read_exact("1/3/(1 + exp(2))")),
        "0,2,1": (1, Fraction(1, 6)),
        "1,1,1": (1, Fraction(1, 3)),
    }


@pytest.mark.parametrize(("width", "steps"), [(1, 0), (2, 4 * 2), (4, 20 * 12)])
def test_the_steps_are_counted_before_any_is_listed(monkeypatch, width, steps):
    game = verify.Game.symmetric([[0] * width] * width)
    rule = moran.Moran(game, {"population": 3, "populations": 1, "selection": "1"})
    monkeypatch.setattr(moran, "MAX_STEPS", steps + 1)
    assert rule.steps_in_full == steps
    monkeypatch.setattr(moran, "MAX_STEPS", steps - 0.5 if steps else 0.5)
    with pytest.raises(verify.InputError, match="too large"):
        rule.check_size()
