"""A claim as a ledger or a claims file states it. docs/how-to/claims.md describes the keys."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple, TypedDict

if TYPE_CHECKING:
    from verify.kernel.logic.deduction import Theory

PROVED, TESTED, REFUTED, UNDECIDED = "proved", "tested", "refuted", "undecided"
CORRECTED = "-corrected"
# In a paper, `0 < x, y < 1` bounds both symbols on both sides.
SHARED_BOUNDS = re.compile(r"((?<![\w.])[0-9.]+\s*(?:<=?|≤)\s*([^\W\d]\w*))\s*,\s*(?!\2\b)([^\W\d]\w*\s*[<≤])")


Json = Mapping[str, object]
# From the `problem` of a certificate of `stable` to its `claim`, by the whole chain, and with resistances if asked.
Solve = Callable[[Json, bool], Json]


class Gap(TypedDict):
    """A step that stayed open. `holds` is what a numerical search found at `points` points of its range."""

    step: str
    range: list[str]
    holds: bool | None
    points: int


@dataclass(frozen=True)
class Finding:
    """What is known of a claim by itself, before the verdicts of those that it rests on are counted."""

    verdict: str
    scope: str = ""  # of a procedure, in words
    count: int | None = None
    counterexample: Json | None = None
    reason: str | None = None
    is_certified: bool = False
    threshold: str | None = None
    floors: Sequence[Fraction] = ()
    gap: Gap | None = None
    steps: Sequence[str] = ()  # that are said to derive a `Theorem`


class Theorem(NamedTuple):
    """What a paper claims of all finite games, as a formula of a theory. `scope` puts its hypotheses in words."""

    formula: str
    scope: str
    theory: "Callable[[], Theory]"


@dataclass(frozen=True, kw_only=True)
class Claim:
    """Exactly one of the keys under "what is claimed" is given."""

    id: str
    says: str = ""  # the claim in words
    note: str = ""  # a remark for the report, such as what is wrong in the paper
    caution: bool = False  # no source prints the claim, so the report does not call its failure an error

    # What is claimed
    show: Sequence[str] = ()  # relations that hold wherever the assumptions do
    invariant: Sequence[str] = ()  # a region that no path leaves
    along: Sequence[str] = ()  # relations that hold along a path, for as long as `during` has held
    reaches: Sequence[str] = ()  # `during` ends, and these relations hold at that moment
    tends_to: int = 0  # every path tends to the state in which all play this action
    basin_of: int = 0  # the share of this action's basin tends to 1
    apart: bool = False  # the basins of the claims used have vanishing overlap
    procedure: Callable[[], Finding] | None = None  # a paper's own search, which no certificate confirms

    # Where it is claimed
    assume: Sequence[str] = ()
    define: Mapping[str, str] = field(default_factory=dict)  # abbreviations, each in terms of earlier ones
    integers: Sequence[str] = ()  # names whose values are whole
    functions: Mapping[str, str] = field(default_factory=dict)  # unknown functions, and their properties
    for_large: str = ""
    matrix: Sequence[Sequence[str]] = ()
    populations: str = ""  # their numbers of actions. Each row of `matrix` then lists the terms of a payoff.
    dynamic: str = ""
    speeds: str = ""
    protocol: str = ""  # its rate of switching
    scale: str = ""  # the dynamic sees the payoffs times this
    best: int = 0  # this action is a best response, and dx1, dx2, ... are the velocities towards it alone
    since: str = "0"  # a path starts at x1_0, x2_0, ...
    during: Sequence[str] = ()
    integrals: Mapping[str, str] = field(default_factory=dict)  # names for integrals from the start to time t
    later: bool = False  # strict relations are claimed for t > 0, and their weak forms for t = 0

    # Why it holds
    uses: Sequence[str] = ()  # earlier claims; this one is no surer than they are
    given: Sequence[str] = ()  # earlier claims whose content is among the assumptions; the scope names them
    steps: Sequence[str] = ()  # relations to prove first, in order
    cofactor: str = ""  # for each relation g >= 0 along a path, g' + cofactor*g >= 0
    rate: str = ""  # a positive constant that bounds the progress of `reaches` and `tends_to`
    falls: int = 0  # for `reaches`, the action whose share falls at `rate`
    floors: Sequence[str] = ()  # for `basin_of`, shares above which a start should meet the conditions

    theorem: Theorem | None = None  # the procedure gives the steps that derive this
    refuted_by: Callable[[Json, Solve], bool] | None = None  # tests a counterexample that the procedure found

    # In place of a game, each symbol that moves and its velocity. This comes last, since it hides dataclasses' `field`.
    field: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in LISTS:
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))

    @property
    def kind(self) -> str:
        return next(name for name in KINDS if getattr(self, name))


KINDS = ("show", "invariant", "along", "reaches", "tends_to", "basin_of", "apart", "procedure")
LISTS = ("show", "invariant", "along", "reaches", "assume", "integers", "during", "uses", "given", "steps", "floors")
