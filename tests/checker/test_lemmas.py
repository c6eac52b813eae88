"""Lemmas written by hand, and a forgery for each rule."""

import pytest

from tests.forgery import changed
from verify.base.errors import Rejected
from verify.checker.lemmas import Lemmas
from verify.exact import smt
from verify.kernel.logic.steps import MAX_ORDER
from verify.kernel.logic.terms import Open, compare, conjuncts, named, read_formula, read_term

WITNESS = {
    "terms": [
        ["symbol", "x"],  # 0
        ["exp", 0],  # 1
        ["-", 1, 0],  # 2
        ["number", "0"],  # 3
        ["-", 3, 2],  # 4
        [">", 4],  # 5: exp(x) - x < 0
        ["-", 3, 1],  # 6
        [">=", 6],  # 7: exp(x) <= 0
        ["Max", 0, 3],  # 8
        ["-", 3, 8],  # 9
        [">", 9],  # 10: Max(x, 0) < 0
        ["-", 3, 0],  # 11
        [">", 11],  # 12: x < 0
        [">=", 0],  # 13
        ["or"],  # 14
        ["named", "a", 0],  # 15
    ],
    "lemmas": [
        {"formulas": [5], "rule": "polynomials", "unknowns": [1, 0], "bounds": [{"powers": [[0, 1]], "order": [1, 0]}]},
        {"formulas": [7], "rule": "polynomials", "unknowns": [0, 1], "definitions": [[1, 0]], "tactic": "core"},
        {"formulas": [12, 13], "rule": "polynomials"},
        {"formulas": [14], "rule": "polynomials"},
        {"formulas": [10], "rule": "cases", "choice": 8, "lemmas": [2, 3]},
    ],
}
FALSEHOODS = ["exp(x) - x < 0", "exp(x) <= 0", "Max(x, 0) < 0"]


def contradict(text, witness=WITNESS, cited=range(5)):
    return Lemmas(**witness).oracle(list(cited))(conjuncts([read_formula(text)]))


def test_a_lemma_serves_every_question_that_includes_its_formulas():
    assert all(contradict(f"y > 1, {text}") for text in FALSEHOODS)
    assert not contradict("x < 0")
    assert not contradict(FALSEHOODS[0], cited=[1])


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("lemmas", 0, "bounds"), [], "no proof of lemma 0"),
        (("lemmas", 0, "bounds", 0, "order"), [0, 13], "order"),
        (("lemmas", 0, "bounds", 0, "powers"), [[1, 1]], "no logarithm"),
        (("lemmas", 0, "bounds", 0, "powers"), [[-2, 1]], "no unknown"),
        (("lemmas", 0, "bounds", 0, "powers"), [[2, 1]], "no unknown"),
        (("lemmas", 0, "bounds", 0, "anchor"), ["1", "3", "4"], "wrong value of exp"),
        (("lemmas", 0, "bounds", 0, "anchor"), ["1", "2"], "three numbers"),
        (("lemmas", 0, "bounds", 0, "anchor"), ["1", "2", "x"], "fractions"),
        (("lemmas", 0, "unknowns"), [2], "no single"),
        (("lemmas", 0, "unknowns"), [5], "is a formula"),
        (("lemmas", 0, "rule"), "trust", "no rule"),
        (("lemmas", 0, "smtlib"), "", "unknown key"),
        (("lemmas", 1, "definitions"), [], "no proof of lemma 1"),
        (("lemmas", 1, "definitions"), [[1, 1]], "no such definition"),
        (("lemmas", 1, "tactic"), "guess", "no tactic"),
        (("lemmas", 2, "formulas"), [12], "no proof of lemma 2"),
        (("lemmas", 4, "lemmas"), [2], "leaves out a case"),
        (("lemmas", 4, "lemmas"), [2, 3, 4], "from 0 to 3"),
        (("lemmas", 4, "choice"), 1, "no cases"),
        (("terms", 1), ["exp", 1], "from 0 to 0"),
        (("terms", 1), ["exp", 0, 0], "no term exp"),
        (("terms", 1), ["sin", 0], "no term sin"),
        (("terms", 8), ["Max"], "no term Max"),
        (("terms", 14), ["or", 0], "no term or"),
        (("terms", 15), ["named", "a", 5], "no term named"),
    ],
)
def test_forgeries(path, value, message):
    with pytest.raises((Rejected, Open), match=message):
        all(contradict(text, changed(WITNESS, path, value)) for text in FALSEHOODS)


def test_what_z3_cannot_decide_is_rejected(monkeypatch):
    monkeypatch.setattr(smt, "ask", lambda *_: smt.Reply(smt.UNKNOWN, {}, 0))
    with pytest.raises(Rejected, match="cannot decide"):
        contradict(FALSEHOODS[0])


def test_the_second_solver(monkeypatch):
    lemmas = Lemmas(**WITNESS)
    assert lemmas.oracle([4])([read_formula(FALSEHOODS[2])])
    monkeypatch.setattr(smt, "is_installed", lambda _: True)
    verdicts = iter([smt.UNSAT, smt.UNKNOWN, smt.UNSAT, smt.SAT])
    monkeypatch.setattr(smt, "second_opinion", lambda *_: next(verdicts))
    assert lemmas.seconded() == 1
    with pytest.raises(Rejected, match="cvc5"):
        lemmas.seconded()
    monkeypatch.setattr(smt, "is_installed", lambda _: False)
    assert lemmas.seconded() is None


def test_every_power_of_a_bound_needs_an_unknown():
    with pytest.raises(Rejected, match="no unknown"):
        contradict(FALSEHOODS[0], changed(WITNESS, ("lemmas", 0, "bounds", 0, "powers"), [[0, 1], [-2, 1]]))


def test_a_name_among_the_unknowns_is_not_written_out():
    terms = [*WITNESS["terms"], ["named", "b", 2], [">", 16], ["-", 3, 16], [">", 18]]
    b = named("b", read_term("exp(x) - x"))
    lemmas = Lemmas(terms=terms, lemmas=[{"formulas": [17, 19], "rule": "polynomials", "unknowns": [16]}])
    assert lemmas.oracle([0])([compare(b, ">"), compare(b, "<")])


def test_a_bound_may_have_the_highest_order_and_a_definition_may_be_of_the_first_unknown():
    bound = {"powers": [[0, 1]], "order": [MAX_ORDER, 0]}
    witness = changed(WITNESS, ("lemmas", 1), {"formulas": [7], "rule": "polynomials", "unknowns": [1]})
    witness["lemmas"][1] |= {"definitions": [[0, 0]], "bounds": [bound]}
    assert contradict(FALSEHOODS[1], witness)
