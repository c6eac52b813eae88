"""A split into the cases of a Min, a Max or a choice."""

from collections.abc import Sequence

from verify.kernel.logic.terms import (
    FALSE,
    RELATIONS,
    Term,
    apply,
    compare,
    conjuncts,
    domain,
    negated,
    replaced,
    subterms,
)


def _outcomes(choice: Term) -> list[tuple[Term, Term]]:
    """Values and their conditions. Wherever the choice is defined, one condition holds."""
    if choice.head == "if":
        test, yes, no = choice.args
        return [(yes, test), (no, negated(test))]
    beats, ties = ("<", "<=") if choice.head == "Min" else (">", ">=")
    args = list(enumerate(choice.args))
    return [
        (arg, apply("and", *(compare(arg, beats if j < k else ties, other) for j, other in args if j != k)))
        for k, arg in args
    ]


def cases(formulas: Sequence[Term], choice: Term) -> list[list[Term]]:
    """Lists of formulas without the choice, one of which holds wherever these do. Each ends with its condition.

    The last is for where the choice is undefined, so that no relation with it holds.
    """
    relations = [part for part in subterms(formulas) if part.head in RELATIONS and choice in subterms([part])]
    undefined = dict.fromkeys(relations, FALSE), negated(apply("and", *domain([choice])))
    changes = [*(({choice: value}, condition) for value, condition in _outcomes(choice)), undefined]
    return [conjuncts([*replaced(formulas, change), condition]) for change, condition in changes]
