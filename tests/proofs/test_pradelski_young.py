"""The proof by order types against z3 and against the chain, and the ledger's claims when they are changed."""

from dataclasses import replace
from fractions import Fraction

import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

import proofs
import verify
from proofs.pradelski_young import ledger as paper
from proofs.pradelski_young import predicates, printed
from proofs.pradelski_young.processes.findings import by_order_types
from proofs.pradelski_young.processes.forms import BITS, Least, Unknowns, Unproved
from proofs.pradelski_young.processes.notation import D
from proofs.pradelski_young.processes.numeric import Numeric
from proofs.pradelski_young.processes.ordinal import Ordinal, holds_always, order_types
from verify.api.prove import solve_chain
from verify.kernel.logic.ledger import claim_to_json
from verify.search.conjectures.claims import attempt
from verify.strategies import acceptance_functions, games

CLAIMS = {claim.id.removeprefix(paper.PAPER): claim for claim in paper.claims()}
CONJECTURES = {name.removeprefix(paper.PAPER): own for name, own in predicates.CONJECTURES.items()}
REFUTED = {name for name in CLAIMS if f"{name}-corrected" in CLAIMS}
COEFFICIENTS = st.lists(st.sampled_from([0, 0, 0, 1, 1, 2]), min_size=7, max_size=7)


@given(st.lists(COEFFICIENTS, min_size=1, max_size=2), st.lists(COEFFICIENTS, min_size=1, max_size=2))
def test_comparisons_of_forms_agree_with_z3(left, right):
    unknowns = Unknowns(4)
    forms = [
        1,
        *unknowns.add("abc", 1, str.__lt__).values(),
        *unknowns.add("xyz", 2, lambda p, q: p != q == "z").values(),
    ]
    a, b, c, x, y, z = symbols = z3.Reals("a b c x y z")
    admissible = [c > 0, c < b, b < a, 4 * a < 1, z > 0, z < x, z < y, 2 * x < 1, 2 * y < 1]

    def total(terms, row):
        return sum(term * k for term, k in zip(terms, row, strict=True))

    low, high = (Least(unknowns, [total(forms, row) for row in rows]) for rows in (left, right))
    ends = [[total([1, *symbols], rows[k]) for k in (0, -1)] for rows in (left, right)]
    first, second = (z3.If(one < other, one, other) for one, other in ends)
    for compare in (lambda p, q: p < q, lambda p, q: p <= q, lambda p, q: p == q, lambda p, q: p > q):
        possible = {
            own for own in (True, False) if z3.Solver().check(*admissible, compare(first, second) == own) == z3.sat
        }
        try:
            assert possible == {compare(low, high)}
        except Unproved:
            assert len(possible) == 2 or len(left) + len(right) > 2


@given(games("2x2", interdependent=True), st.data())
def test_an_order_type_gives_the_resistances_and_potentials_of_each_of_its_games(game, data):
    numeric = Numeric(game, data.draw(acceptance_functions(game)))
    levels = [sorted(set(own)) for own in game.tables]
    ordinal = Ordinal((2, 2), [list(map(own.index, table)) for own, table in zip(levels, game.tables, strict=True)])
    values = {1: 1}
    for i, own in enumerate(levels):
        for high, u in enumerate(own):
            values[ordinal.f[i][2**high]] = numeric.F(i, u)
            gains = {2**high - 2**low: u - b for low, b in enumerate(own)}
            values |= {form: numeric.G(i, gains[gain]) for gain, form in ordinal.g[i].items() if gain in gains}

    def value(least):
        return min(sum(form // unit % 2**BITS * x for unit, x in values.items()) for form in least.forms)

    assert {edge: value(own) for edge, own in ordinal.r.items()} == numeric.r
    assert {z: value(own) for z, own in ordinal.rho.items()} == numeric.rho


@pytest.mark.parametrize("bounds", [(2, 2), (1, 5)], ids=["F up to 1/2", "G up to 5/4"])
def test_the_proof_needs_the_bounds(bounds):
    processes = (Ordinal((2, 2), ranks, bounds) for ranks, _ in order_types((2, 2)))
    assert not all(holds_always(predicates.lemmas_and_theorem, process) for process in processes)


def test_the_proof_needs_interdependence():
    assert not holds_always(predicates.lemma_1, Ordinal((2, 2), [[1, 1, 0, 2], [1, 0, 1, 2]]))


@pytest.mark.parametrize(
    "statement",
    [
        lambda p: all(p.r_star[e] == 1 for e in p.E0),
        lambda p: all(p.rho[z] > p.rho[D] for z in p.C0),
        lambda p: all(p.r[z, D] == p.r_star[z] for z in p.C0),
        lambda p: all(p.r[D, z] <= p.r_star[D] for z in p.C0),
    ],
)
def test_a_false_lemma_is_not_proved(statement):
    assert by_order_types((2, 2), statement).verdict == "undecided"


@pytest.mark.parametrize("name", ["lemma-1", "theorem-1", "section-6-i"])
def test_without_interdependence_the_search_refutes(name):
    requires = {key: own for key, own in CONJECTURES[name].requires.items() if key != "interdependent"}
    assert verify.falsify(replace(CONJECTURES[name], requires=requires), examples=500).verdict == "refuted"


@pytest.mark.parametrize(
    ("name", "key", "old", "new"),
    [
        ("eq-23", "assume", "1/(2*n)", "1/n"),
        ("eq-24", "assume", "1/(2*n)", "1/4"),
        ("eq-26-corrected", "show", " - g2", ""),
        ("eq-16-corrected", "show", ">=", "<="),
        ("example-1-corrected", "assume", "a != c", "a > 0"),
        ("example-2", "show", "4/13", "4/12"),
    ],
)
def test_changed_algebra_is_refuted(name, key, old, new):
    data = claim_to_json(replace(CLAIMS[name], uses=(), given=(), steps=()))
    data[key] = [text.replace(old, new) for text in data[key]]
    assert verify.prove(data).claims[0].verdict == "refuted"


def test_each_predicate_is_a_claim_that_falsify_knows():
    assert CONJECTURES.keys() <= CLAIMS.keys()
    assert predicates.CONJECTURES.keys() <= proofs.conjectures().keys()


@pytest.mark.parametrize("name", [name for name in CONJECTURES if CLAIMS[name].show])
def test_what_the_algebra_proves_holds_on_the_chain(name):
    assert verify.falsify(CONJECTURES[name], examples=40, shape=CONJECTURES[name].shape or "2x2,2x3")


def test_the_examples_agree_with_the_chain_in_symbols():
    """The ledger proves them from the theorem. The chain uses none of it."""
    second = verify.stable(
        "example:pradelski-young-2", F="6/25 - f1*u", G="9/20 - g1*du", assume=["0 < f1 < 1/200", "0 < g1 < 1/100"]
    )
    assert verify.check(second.certificate).valid
    for row in second.outcomes:
        winners = [name.replace(",", "") for name in row.stable]
        losers = [name for name in CLAIMS["example-2"].define if name not in winners]
        show = [f"{a} {'>' if b in losers else '=='} {b}" for a in winners for b in winners + losers]
        for where in row.where:
            assert verify.prove(
                {"assume": [*paper.SLOPES, *where], "define": dict(CLAIMS["example-2"].define), "show": show}
            )


def test_the_known_counterexamples_fail_the_predicates():
    stag_hunt = verify.Game.symmetric([[3, 3], [0, 4]])
    assert "selects (1,1), not (2,2)" in attempt(CONJECTURES["example-1"].holds, stag_hunt).reason
    for c in ("2.99", "3.01"):
        assert attempt(CONJECTURES["example-1"].holds, verify.Game.symmetric([[3, c], [0, 4]])) is None
    p = Numeric(
        verify.Game([[[4, 1, 3], [2, 4, 0]], [[0, 4, 2], [4, 3, 5]]]), {"F": "9/40 - u/30", "G": "9/20 - du/15"}
    )
    assert printed.eq_31(p).reason == "the chain selects (2,2), not (2,1)"
    assert predicates.eq_31_corrected(p) is True
    assert p.coefficients == tuple(map(Fraction, ["1/30", "9/40", "1/15", "9/20"]))


def test_the_verdicts(ledger):
    verdicts = {name: ledger[paper.PAPER + name].verdict for name in CLAIMS}
    assert (
        {name for name, own in verdicts.items() if own == "refuted"}
        == REFUTED
        >= {"example-1", "eq-16", "eq-26", "eq-31"}
    )
    assert {verdicts[name] for name in [*paper.LEMMAS, "theorem-1", "eq-31-corrected"]} == {"tested"}
    assert {verdicts[name] for name in ("theorem-1-2x2", "example-1-corrected", "example-2", "eq-17")} == {"proved"}
    assert (ledger[paper.PAPER + "theorem-1-2x2"].count, ledger[paper.PAPER + "theorem-1-2x2"].given) == (2704, [])
    assert {ledger[paper.PAPER + name].certified for name in ("theorem-1-2x2", "example-2", "eq-17")} == {False}
    for name in REFUTED:
        assert ledger[paper.PAPER + name].certified
        game = verify.load(ledger[paper.PAPER + name].counterexample)
        assert attempt(CONJECTURES[name].holds, game).crash is None
        assert max(map(max, game.tables)) <= 5


@pytest.mark.parametrize(
    ("name", "payoffs"),
    [
        ("eq-14", [[["0", "1"], ["0", "1"]], [["0", "0"], ["0", "0"]]]),  # not interdependent
        ("eq-26", [[["0", "1"], ["0", "1"]], [["0", "0"], ["1", "1"]]]),  # with an equilibrium
        ("generic", [[["0", "0"]], [["0", "1"]]]),  # with a tie
        ("example-1", [[["2", "2"], ["0", "3"]], [["3", "0"], ["2", "2"]]]),  # not symmetric
    ],
)
def test_a_game_outside_a_claims_hypotheses_does_not_refute_it(name, payoffs):
    assert not printed.refutes(name, {"payoffs": payoffs}, lambda problem: solve_chain(problem)["claim"])


@given(games(shape="2x2,2x3,2x2x2"))
def test_the_plain_walk_finds_the_states_of_the_chain(game):
    p = Numeric(game, printed.default(game))
    assert len(p.states()) == verify.stable(game, method="chain").states
    assert verify.stable(game, **p.functions).potentials == verify.stable(game).potentials
