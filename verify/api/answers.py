"""Results that hold exact values, and those that come with a certificate."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from verify.api.records import Record
from verify.api.results import Result
from verify.base.errors import InputError
from verify.base.files import Place, call, files_in_use
from verify.base.writing import write_json
from verify.exact.outward import for_users
from verify.exact.rationals import spell

MAX_PLACES = 10_000  # beyond which the limits of moran stay Decimals, since Fractions would be slow to make
# The JSON keys under which a string is an exact value.
_POINTS = {"limit", "point", "start"}
_EXACT = {"payoffs", "welfare", "instability", "potential", "resistance", "gap", "value", "low", "high", "at", "values"}
_EXACT |= {"share", "undecided", "no_limit", "confidence", "epsilon", "mass", "limits", "radius", "coradius"}
_EXACT |= {"rate", "threshold", "wait_order", "shortfall", "radius_at_least", "coradius_at_most", *_POINTS}


def _shown(value: object) -> str:
    return f"Fraction({spell(value.numerator)}, {spell(value.denominator)})" if type(value) is Fraction else repr(value)


class _Values(Record):
    """Python refuses to write a long whole number, such as the denominator of a tiny mass."""

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {_shown(value)}" for key, value in self.items()) + "}"


class Exact(Result):
    """Its exact values are Fractions or sympy expressions. What it writes later spares the inputs of its call."""

    def __init__(self, answer: Mapping[str, object], *context: object) -> None:
        super().__init__(answer, *context)
        self._files = files_in_use()

    def _typed(self, item: object, key: str) -> object:
        if isinstance(item, str):
            return for_users(item) if key in _EXACT else item
        if isinstance(item, dict) and key == "vary":  # which stays text, even under a name such as "epsilon"
            return Record(item)
        if isinstance(item, dict) and key == "limit_range" and Decimal(item["low"]).adjusted() < -MAX_PLACES:
            return Record({name: Decimal(own) for name, own in item.items()})
        if isinstance(item, dict) and key == "example":
            return Record({name: self._typed(value, "value") for name, value in item.items()})
        if isinstance(item, dict):
            return _Values({name: self._typed(value, name) for name, value in item.items()})
        if not (isinstance(item, list) or hasattr(item, "leading")):
            return item
        typed = [self._typed(value, key) for value in cast(list[object], item)]
        return tuple(typed) if key in _POINTS else typed


class Certified(Exact):
    """A result that `verify.check` can confirm."""

    def _certify(self) -> Mapping[str, object] | None:
        raise NotImplementedError

    @cached_property
    def certificate(self) -> Any:
        """None if the answer is not proved."""
        with call():
            return self._certify()

    def save_certificate(self, path: Place) -> None:
        if self.certificate is None:
            raise InputError(f"the answer is {self.status}, so it has no certificate, and {path} was not written")
        with call(self._files):
            write_json(path, self.certificate)
