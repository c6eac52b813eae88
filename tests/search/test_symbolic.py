"""Answers in regions, and irrational exponents."""

from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import verify
from tests.forgery import JUNK, certificates, changed, other, places
from tests.places import STORED_FILES
from verify import strategies
from verify.base.errors import LimitError
from verify.exact import smt
from verify.exact.evaluation import all_hold, evaluate
from verify.exact.expressions import parse
from verify.exact.relations import differences
from verify.games.arrays import flatten
from verify.games.normal_form import nest
from verify.search.stability import engines, settled, symbolic

FEWER = settings(max_examples=settings().max_examples // 3)
EXAMPLE_1 = {
    "F": "9/40 - u/20",
    "G": "9/20 - du/10",
    "assume": ["a - d > b - c", "b > c", "a < b <= 4", "d >= 0", "c >= 0"],
}
EXAMPLE_2 = {"F": "6/25 - f1*u", "G": "9/20 - g1*du", "assume": ["0 < f1 < 1/200", "0 < g1 < 1/100"]}
RACE = {"transitions": [["x", "y", "eps^a/(eps^a + eps)"], ["y", "x", "p*eps"]]}


def small_payoffs(shapes, **properties):
    """From 0 to 12, where the functions below are not negative."""
    games = strategies.games(shapes, extremes=False, **properties)
    return games.map(lambda game: (game.adjusted(rescale="0,12") if max(map(max, game.tables)) > 12 else game).payoffs)


def outcomes(result):
    return {" ".join(row.stable): row.where for row in result.outcomes}


def agrees_at(result, source, point, **options):
    """The one region that holds the point has the numeric answer there, and so has the one outcome."""
    holds = lambda relations: all_hold(differences(relations), point)  # noqa: E731
    claim = result.to_json()
    (region,) = (row for row in claim["regions"] if holds(row["when"]))
    (outcome,) = (row for row in claim["outcomes"] if any(map(holds, row["where"])))
    numeric = verify.stable(source, set=point, **options).to_json()

    def rows(answer):
        values = [
            [row.get(key) and evaluate(parse(row[key], True), point) for key in ("potential", "limit")]
            for row in answer["classes"]
        ]
        return sorted(
            (
                [row["profile"], row["size"], row["stable"], *map(str, own)]
                for row, own in zip(answer["classes"], values, strict=True)
            ),
            key=str,
        )

    assert rows(region) == rows(numeric)
    assert outcome["stable"] == region["stable"]


def test_example_2_reads_as_in_the_paper():
    result = verify.stable("example:pradelski-young-2", **EXAMPLE_2)
    assert list(outcomes(result)) == ["B,B", "B,A B,B", "B,A", "A,A B,A", "A,A"]
    assert {"  B,B if f1/g1 < 3/17.", "  B,A if 3/17 < f1/g1 < 4/13."} < set(repr(result).splitlines())
    assert outcomes(verify.stable("example:pradelski-young-2", method="theorem", **EXAMPLE_2)) == outcomes(result)


def test_example_1_fails_on_a_knife_edge():
    result = verify.stable("example:pradelski-young-1", **EXAMPLE_1)
    assert outcomes(result) == {"A,A": [["a == c"]], "B,B": [["a != c"]]}
    assert verify.check(result.certificate).valid
    with pytest.raises(AttributeError, match="regions"):
        _ = result.potentials


def test_a_symbolic_exponent_where_sympys_limit_is_wrong():
    result = verify.stable({"transitions": [["x", "y", "eps^a/(eps^a + eps)"], ["y", "x", "1/2"]]}, limit=True)
    sizes = {tuple(region.when): [row.size for row in region.classes] for region in result.regions}
    assert sizes == {("a <= 1",): [2], ("a > 1",): [1]}


def test_limits_as_formulas():
    result = verify.stable(RACE, assume=["a > 1", "0 < p < 5"], limit=True)
    (tie,) = (row for row in result.outcomes if len(row.stable) == 2)
    assert tie.where == [["a == 2"]]
    assert sympy.simplify(tie.limits[0] - sympy.sympify("p/(p + 1)")) == 0


@FEWER
@given(
    small_payoffs("2x2,2x2,2x3,1x3"),
    st.lists(
        st.tuples(st.integers(0, 11), st.sampled_from(["s", "t", "3 - s", "(s + t)/2", "Min(s, 1)"])),
        min_size=1,
        max_size=2,
    ),
    st.sampled_from([{}, {"F": "1/5 - u/100", "G": "Max(0, 1 - du/2)"}, {"F": "1/5", "G": "s/4"}]),
    st.data(),
)
def test_a_game_in_symbols_has_the_numeric_answer_at_each_point(payoffs, changes, functions, data):
    shape = verify.Game(payoffs).shape
    tables = [list(flatten(own, shape, "")) for own in payoffs]
    for position, text in changes:
        tables[position % 2][position // 2 % len(tables[0])] = text
    game = {"payoffs": [nest(table, shape) for table in tables], "assume": ["0 <= s <= 3", "1 <= t <= 2"]}
    result = verify.stable(game, limit=True, **functions)
    assert verify.check(result.certificate).valid
    points = [{"s": Fraction(s, 2), "t": Fraction(t, 2)} for s, t in product(range(7), (2, 3, 4))]
    for point in data.draw(
        st.lists(st.sampled_from(points + [row.example for row in result.regions]), min_size=6, max_size=6)
    ):
        agrees_at(result, game, point, limit=True, **functions)


@FEWER
@given(
    strategies.chains((2, 3, 3, 3, 4), exponents=("a", 0, 1, 2, "b", "a + b", "2*a", "3 - a"))
    | strategies.chains((2, 3), exponents=("a*b", 1, "a", "2/(1 + b)")),
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=4, max_size=4),
)
def test_a_chain_in_symbols_has_the_numeric_answer_at_each_point(drawn, points):
    assume(any({"a", "b"} & set(text) for _, _, text in drawn["transitions"]))
    source = drawn | {"assume": ["0 <= a <= 3", "0 <= b <= 3"]}
    result = verify.stable(source, limit=True, explain=True, resistances=True)
    assert verify.check(result.certificate).valid
    examples = [row.example for row in result.regions if row.example]
    for point in [{"a": Fraction(a, 2), "b": Fraction(b, 2)} for a, b in points] + examples[:8]:
        agrees_at(result, source, point, limit=True)


def test_conditions_that_are_not_linear():
    source = {"transitions": [["x", "y", "eps^(a^2)"], ["y", "x", "eps^2"]]}
    result = verify.stable(source, assume="a > 0")
    assert outcomes(result) == {"y": [["a**2 < 2"]], "x y": [["a**2 == 2"]], "x": [["a**2 > 2"]]}
    assert "z3" in verify.check(result.certificate).trusted[-1]
    assert "Undecided" not in repr(result)
    source = {"transitions": [["x", "y", "eps^log(n)"], ["y", "x", "eps^(n/3)"]]}
    result = verify.stable(source, assume="n > 1")
    assert "Undecided" in repr(result)
    for n in (Fraction(3, 2), Fraction(3), Fraction(5)):
        agrees_at(result, source, {"n": n})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"F": "1/5 - f*u", "assume": "f > 0"}, "negative.*where f = .*--assume"),
        ({"F": "1/(5 + f*u)", "assume": "-1/8 <= f <= 1"}, "division by zero.*where f = -1/8"),
        ({"F": "f", "assume": ["f > 1", "f < 0"]}, "contradict"),
        ({"assume": "f > 1"}, "nowhere else"),
        ({"F": "f", "assume": "0 < f < 1", "method": "theorem"}, "Young does not apply.*where f ="),
    ],
)
def test_refusals(options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.stable("example:pradelski-young-2", **options)


@FEWER
@given(small_payoffs("2x2,2x3"), st.sampled_from(["log(2)", "sqrt(3)", "1/(1 + exp(1))"]))
def test_an_irrational_unit_of_payoff_changes_nothing_under_the_defaults(payoffs, unit):
    shape = verify.Game(payoffs).shape
    scaled = [nest([f"{u}*{unit} + sqrt(2)" for u in flatten(own, shape, "")], shape) for own in payoffs]
    plain, result = verify.stable(payoffs), verify.stable(scaled, explain=True)
    for ours, theirs in zip(
        *(
            sorted(
                own.to_json()["classes"],
                key=lambda c: (str(c["profile"]), c["size"], float(evaluate(parse(c["potential"] or "0", True), {}))),
            )
            for own in (result, plain)
        ),
        strict=True,
    ):
        assert ours["stable"] == theirs["stable"]
        assert evaluate(parse(ours["potential"] or "0", True), {}) == Fraction(theirs["potential"] or 0)
    assert verify.check(result.certificate).valid


@FEWER
@given(small_payoffs("2x2,2x3,3x3", generic=True))
def test_the_chain_and_the_theorem_agree_on_irrational_exponents(payoffs):
    options = {"F": "exp(-u/5)/5", "G": "2/5 - sqrt(du)/10"}
    by_chain, by_theorem = (verify.stable(payoffs, method=method, **options) for method in ("chain", "theorem"))
    assert by_chain.potentials == by_theorem.potentials
    assert verify.check(by_chain.certificate).valid


QUESTIONS = {
    "regions": ("example:pradelski-young-2", EXAMPLE_2),
    "race": (RACE, {"assume": ["a > 1", "0 < p < 5"], "limit": True, "explain": True}),
    "masses": ("example:battle-of-the-sexes", {"limit": True, "epsilon": "1/100", "mass": "0.9"}),
    "irrational": ("example:pradelski-young-2", {"F": "exp(-u/40)/5", "resistances": True}),
    "chain": (
        {"transitions": [["a", "b", "1"], ["b", "a", "1 - eps"], ["b", "c", "eps"], ["c", "a", "eps/2"]]},
        {"limit": True, "epsilon": "1e-50", "explain": True},
    ),
}
certificate = certificates(verify.stable, QUESTIONS)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_part_of_a_claim_is_checked(name):
    good = certificate(name)
    assert verify.check(good).valid
    # Another example may be as good, and the chain of `enumerate` has the same witness.
    for path in [path for path in places(good["claim"], ("claim",)) if "example" not in path][
        :: 1 if name in ("race", "chain") else 5
    ]:
        assert not verify.check(changed(good, path, ...)).valid or path[-1] in ("trees",), path
        assert not verify.check(changed(good, path, other)).valid, path


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("regions", ("problem", "assume", 0), "0 <= f1 < 1/200"),
        ("regions", ("claim", "regions", 0, "when", 0), "f1/g1 <= 3/17"),
        ("regions", ("claim", "regions", 0, "when", 0), "f1/g1 < 3/18"),
        ("regions", ("claim", "outcomes", 0, "where", 0, 0), "f1/g1 < 3/17 + 1e-40"),
        ("regions", ("claim", "regions", 0, "example", "f1"), "1/201"),
        ("regions", ("claim", "regions", 0, "classes", 0, "potential"), lambda text: f"{text} + z"),
        ("race", ("witness", "cases"), lambda node: node["then"]),
        ("race", ("witness", "cases"), {"empty": "a - 3"}),
        ("masses", ("claim", "classes", 0, "mass", "low"), "0"),
        ("masses", ("problem", "epsilon"), "1/101"),
        ("chain", ("problem", "chain", "transitions", 3, 2), "eps/3"),
    ],
)
def test_near_misses_are_rejected(name, path, value):
    assert not verify.check(changed(certificate(name), path, value)).valid


def test_a_formula_may_be_written_another_way():
    path = ("claim", "regions", 0, "classes", 0, "potential")
    assert verify.check(changed(certificate("regions"), path, lambda text: f"2*({text})/2")).valid


@given(st.sampled_from(list(QUESTIONS)), st.data())
def test_junk_never_crashes_the_checker(name, data):
    good = certificate(name)
    forged = changed(good, data.draw(st.sampled_from(list(places(good)))), data.draw(JUNK))
    verdict = verify.check(forged)
    assert forged["claim"].get("classes") == good["claim"].get("classes") if verdict.valid else verdict.reason


@pytest.mark.parametrize(
    ("name", "picture", "shown"),
    [
        ("regions", None, "B,A and B,B, tied"),
        ("race", "phase", "Stochastically stable"),
        ("masses", None, "Opera,Opera (stable)"),
        ("irrational", None, "welfare W"),
        ("chain", "tree", "{a;b}"),
    ],
)
def test_pictures(tmp_path, name, picture, shown):
    source, options = QUESTIONS[name]
    verify.stable(source, plot=tmp_path / "picture.svg", picture=picture, **options)
    assert shown in (tmp_path / "picture.svg").read_text(encoding="utf-8")


def test_a_phase_diagram_needs_few_symbols(tmp_path):
    with pytest.raises(verify.InputError, match="one or two symbols; --set some of a, b, c, d"):
        verify.stable("example:pradelski-young-1", plot=tmp_path / "picture.png")


@pytest.mark.parametrize("name", QUESTIONS)
def test_stored_certificates_stay_valid(name):
    assert verify.check(STORED_FILES / f"stable-1-{name}.json").valid


@pytest.mark.parametrize(
    ("first", "second"), [("eps^log(a*b)", "eps^(log(a) + log(b))"), ("(eps - eps^2)^a", "eps^sqrt(a^2)")]
)
def test_identities_that_need_the_signs_of_symbols(first, second):
    result = verify.stable({"transitions": [["x", "y", first], ["y", "x", second]]}, assume=["a > 1", "b > 1"])
    assert outcomes(result) == {"x y": [[]]}


def test_a_tie_at_an_irrational_number_is_not_in_doubt():
    result = verify.stable({"transitions": [["x", "y", "eps^a"], ["y", "x", "eps^sqrt(2)"]]}, assume="a > 0")
    assert "  x and y, tied, if a == sqrt(2)." in repr(result).splitlines()


def test_a_limit_is_passed_on_as_it_is(monkeypatch):
    with pytest.raises(LimitError, match=r"limit on such a power is 64$"):
        verify.stable({"transitions": [["x", "y", "eps^(a^65 + a)"], ["y", "x", "eps"]]}, assume="a > 0")
    monkeypatch.setattr(symbolic, "MAX_NONLINEAR_SECONDS", 0)
    with pytest.raises(LimitError, match="still undecided"):
        verify.stable({"transitions": [["x", "y", "eps^(a^2)"], ["y", "x", "eps^2"]]}, assume="a > 0")


def test_a_nonlinear_cost_of_players_who_revise_together_is_cut_short_within_a_case(monkeypatch):
    monkeypatch.setattr(symbolic, "MAX_JOINT_SECONDS", 0)
    game, rule = {"matrix": [["a", 0], [0, 1]]}, {"choice": "logit", "cost": "w^2", "assume": "a > 0"}
    with pytest.raises(LimitError, match=r"limit of 0 s; .* or use cost=w or revision=sequential$"):
        verify.stable(game, "population", population=20, revision="simultaneous", **rule)
    assert verify.stable(game, "population", population=2, **rule).regions


def test_the_limit_holds_within_a_comparison(monkeypatch):
    given = []

    def stuck(*args):
        given.append(args[-1])
        return smt.Reply(smt.UNKNOWN, {}, 0)

    monkeypatch.setattr(smt, "_ask", stuck)
    monkeypatch.setattr(smt, "processor_time", lambda: sum(given))
    monkeypatch.setattr(symbolic, "MAX_NONLINEAR_SECONDS", 2)
    with pytest.raises(LimitError, match="still undecided"):
        verify.stable({"transitions": [["x", "y", "eps^(a^2)"], ["y", "x", "eps^2"]]}, assume="a > 0")
    assert sum(given) == pytest.approx(2)
    assert smt.TIME_LEFT.get()() == float("inf")


def test_the_limit_may_come_while_a_refusal_seeks_its_example(monkeypatch):
    refusal = symbolic._refusal

    def late(*args):
        monkeypatch.setattr(smt, "processor_time", lambda: float("inf"))
        return refusal(*args)

    monkeypatch.setattr(symbolic, "_refusal", late)
    with pytest.raises(LimitError, match="still undecided"):
        verify.stable({"matrix": [["a*b", 0], [1, "a^2"]]}, "kmr", population=3, method="theorem")


def test_regions_that_inherit_their_comparisons_have_the_numeric_answer_on_their_boundaries_too():
    game, options = {"matrix": [["a", 0, 3], [2, "b", 1], [1, 4, 5]]}, {"rule": "kmr", "population": 3}
    result = verify.stable(game, **options)
    for x, y in product((1, 2, 3, 5), (0, 4, 5, 8)):
        agrees_at(result, game, {"a": Fraction(x), "b": Fraction(y)}, **options)


def test_long_work_is_counted_and_too_many_cases_are_refused_by_an_estimate(monkeypatch):
    game, options = {"matrix": [["a", 0, 3], [2, "b", 1], [1, 4, 5]]}, {"rule": "kmr", "population": 3}
    plain, said = verify.stable(game, **options).to_json(), []
    monkeypatch.setattr(symbolic, "_STATES_BEFORE_ESTIMATE", 0)
    monkeypatch.setattr(symbolic, "Count", lambda what, total, _: SimpleNamespace(reach=said.append))
    assert verify.stable(game, **options).to_json() == plain
    assert said[:3] == [1, 2, 3]
    monkeypatch.setattr(symbolic, "MAX_ESTIMATED_CASES", 30)
    with pytest.raises(LimitError, match="by an estimate from a sample, the symbols give more than 30 cases"):
        verify.stable(game, **options)


def test_a_chain_is_listed_once_for_the_cases_of_one_order_and_is_right_in_each(monkeypatch):
    listed, cases = [], []
    monkeypatch.setattr(symbolic, "confirm_in_numbers", lambda _, case: cases.append(case))
    monkeypatch.setattr(settled, "built_of", lambda *given: listed.append(given) or engines.built_of(*given))
    game = {"payoffs": [[["s", 0], [1, 2]], [[2, 1], [0, "t"]]], "assume": ["0 <= s <= 3", "1 <= t <= 3"]}
    functions = {"F": "Max(1/10, 1/5 - u/20)", "G": "Max(0, 1 - du/2)"}  # whose corners split an order too
    result = verify.stable(game, **functions)
    assert 0 < len(listed) < len(cases)
    for s, t in product(range(7), range(2, 7)):
        agrees_at(result, game, {"s": Fraction(s, 2), "t": Fraction(t, 2)}, **functions)
    assert verify.check(result.certificate).valid


def test_two_worse_replies_are_seldom_compared():
    """Comparing every reply with the first made 616 cases, for 361 different chains."""
    game = verify.Game.symmetric([["a", 0, 3], [2, "b", 1], [1, 4, 5]])
    result = verify.stable(game, rule="kmr", population=5)
    assert str(result.certificate).count("'region':") < 450
    for a, b in product(map(Fraction, (3, 5, 7)), map(Fraction, (3, "16/3", 8))):
        agrees_at(result, game, {"a": a, "b": b}, rule="kmr", population=5)
