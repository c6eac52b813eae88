"""How a game or a chain is to be read."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypedDict

from verify.base.options import Option


class Options(TypedDict, total=False):
    """How payoffs are read. They apply in this order."""

    set: Annotated[Mapping[str, object] | None, Option("Give a symbol a value.", "SYMBOL=V", dict)]
    assume: Annotated[str | Sequence[str] | None, Option('Restrict symbols, as in "a > d".', "RELATION", list)]
    round: Annotated[int | None, Option("Round payoffs to this many decimal places first.", "DIGITS", int)]
    costs: Annotated[bool, Option("The numbers are costs: negate them.", kind=bool)]
    rescale: Annotated[str | Sequence[object] | None, Option("Map all payoffs onto this range together.", "LO,HI")]
