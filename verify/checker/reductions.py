"""The lemmas that rest on others by a rule of calculus, and the sort of each of their keys."""

from collections.abc import Callable, Mapping, Sequence

from verify.base.errors import brief, require
from verify.kernel.certificate import fields, listed, numbers, typed
from verify.kernel.logic import reductions
from verify.kernel.logic.boxes import by_boxes
from verify.kernel.logic.reasoner import Reasoner
from verify.kernel.logic.terms import Term, is_formula

RULES: dict[str, tuple[Callable[..., None], dict[str, str]]] = {
    "split": (reductions.by_split, {"cases": "formulas"}),
    "equation": (reductions.by_equation, {"variable": "term", "value": "term"}),
    "instance": (reductions.by_instance, {"general": "formulas", "symbols": "terms", "values": "terms"}),
    "slope": (reductions.by_slope, {"variable": "term", "anchor": "term", "strictly": "flag"}),
    "tangents": (reductions.by_tangents, {"powers": "terms", "points": "terms"}),
    "logarithms": (reductions.by_logarithms, {"targets": "either"}),
    "boxes": (by_boxes, {"symbols": "terms", "ends": "terms", "cuts": "integers"}),
}


def _read(item: object, key: str, sort: str, terms: Sequence[Term]) -> object:
    if sort == "flag":
        return typed(item, bool, key)
    if sort == "integers":
        return [typed(own, int, key) for own in listed(item, key)]
    cited = [terms[k] for k in numbers([item] if sort == "term" else item, key, 0, len(terms))]
    fits = sort == "either" or all(is_formula(term) == (sort == "formulas") for term in cited)
    require(fits, f"a lemma confuses terms and formulas under {key}")
    return cited[0] if sort == "term" else cited


def confirm(rule: str, lemma: Mapping[str, object], terms: Sequence[Term], reasoner: Reasoner) -> None:
    """`reasoner` knows the lemmas that this one cites."""
    require(rule in RULES, f"there is no rule {brief(rule)}")
    argument, own = RULES[rule]
    sorts = {"formulas": "formulas", **own}
    items = fields(lemma, "a lemma", "rule", "lemmas", *sorts)[2:]
    argument(reasoner, *(_read(item, key, sort, terms) for item, (key, sort) in zip(items, sorts.items(), strict=True)))
