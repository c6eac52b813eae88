"""The paper's claims that are false as printed. `p` is the learning process on one game, taken from the whole chain.

`verify falsify` searches for a game on which one fails. `verify check` tests a stored game, and loads no search.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from proofs.pradelski_young.process import D, Functions, Numeric
from verify.base.errors import InputError, require
from verify.exact.witnessed import read_fraction
from verify.games.interdependence import isolated_group
from verify.games.normal_form import NormalForm
from verify.kernel.certificate import fields, listed, strings
from verify.kernel.logic.claims import Json, Solve
from verify.kernel.rules.agents import DISCONTENT, HOPEFUL, WATCHFUL

MAX_PROFILES = 64


@dataclass(frozen=True)
class Failure:
    reason: str

    def __bool__(self) -> bool:
        return False


Outcome = bool | Failure | None  # None where the claim says nothing of the game
Statement = Callable[[Numeric], Outcome]
_HYPOTHESES: dict[str, Callable[[Numeric], bool]] = {
    "interdependent": lambda p: not isolated_group(p.game, p.u),
    "has_pure_nash": lambda p: bool(p.E0),
    "generic": lambda p: all(len(set(own)) == len(own) for own in p.u),
    "symmetric": lambda p: p.game.shape == (2, 2) and p.u[1] == tuple(p.u[0][z] for z in (0, 2, 1, 3)),
}


class Printed(NamedTuple):
    statement: Statement
    functions: Callable[[NormalForm], Functions]
    shape: str | None
    requires: Mapping[str, bool | None]


PRINTED: dict[str, Printed] = {}


def _falling(game: NormalForm, name: str, first: Fraction = Fraction(9, 10), last: Fraction = Fraction(1, 10)) -> str:
    """F over the payoffs, or G over the gains, falling from `first` to `last` of its bound in (3)."""
    tables, unit = game.scaled
    low, high = Fraction(min(map(min, tables)), unit), Fraction(max(map(max, tables)), unit)
    variable, origin, bound = ("u", low, Fraction(1, 2 * game.players)) if name == "F" else ("du", 0, Fraction(1, 2))
    slope = bound * (first - last) / (high - low or 1)
    return f"{bound * first + slope * origin} - {slope}*{variable}"


def default(game: NormalForm) -> Functions:
    """Those of `verify stable`, so that a counterexample can be looked at with no options."""
    return {name: _falling(game, name) for name in "FG"}


def unequal(game: NormalForm) -> Functions:
    """Player 1's F is steeper than the others'."""
    flatter = _falling(game, "F", Fraction(3, 4), Fraction(1, 2))
    return {"F": [_falling(game, "F"), *[flatter] * (game.players - 1)], "G": _falling(game, "G")}


def printed(
    name: str, functions: Callable[[NormalForm], Functions] = default, shape: str | None = None, **requires: bool | None
) -> Callable[[Statement], Statement]:
    """Games are interdependent, unless `requires` sets that to None."""

    def register(statement: Statement) -> Statement:
        PRINTED[name] = Printed(statement, functions, shape, {"interdependent": True, **requires})
        return statement

    return register


def _game(example: Json) -> NormalForm:
    """The payoffs are nested by player, and then by each player's action."""
    level, shape = listed(fields(example, "the game", "payoffs")[0], "the payoffs"), []
    for _ in range(players := len(level)):
        shape.append(len(listed(level[0], "the payoffs")))
        level = [item for row in level for item in listed(row, "the payoffs", shape[-1])]
    require(players > 1 and 0 < (size := len(level) // players) <= MAX_PROFILES, "the game is too small or too large")
    payoffs = list(map(read_fraction, strings(level, "the payoffs")))
    actions = [[str(action + 1) for action in range(count)] for count in shape]
    return NormalForm(actions, [payoffs[player * size : (player + 1) * size] for player in range(players)])


def refutes(name: str, example: Json, solve: Solve) -> bool:
    """Whether the game meets the claim's hypotheses, and the claim fails on it."""
    claim, game = PRINTED[name], _game(example)
    p = Numeric(game, claim.functions(game), solve)
    meets = all(wanted in (None, _HYPOTHESES[key](p)) for key, wanted in claim.requires.items())
    return meets and isinstance(claim.statement(p), Failure)


def best(states: Iterable[int], score: Callable[[int], Fraction]) -> list[int]:
    scores = {z: score(z) for z in states}
    top = max(scores.values(), default=None)
    return [z for z, own in scores.items() if own == top]


def selects(p: Numeric, expected: list[int]) -> Outcome:
    if set(p.stable) == set(expected):
        return True
    found = p.name(*(z for z in p.stable if z is not None)) or "no profile"
    extra = f"; it also has the recurrent classes {' and '.join(p.others)}" if p.others else ""
    return Failure(f"the chain selects {found}, not {p.name(*expected)}{extra}")


def first(failures: Iterable[str]) -> Outcome:
    return next(map(Failure, failures), True)


@printed("abstract", interdependent=None, has_pure_nash=True)
def abstract(p: Numeric) -> Outcome:
    """In its weakest reading: some selected state is an equilibrium that no other beats for everyone."""
    efficient = [e for e in p.E0 if all(len(p.better_off(e, other)) < p.n for other in p.E0)]
    return bool(set(p.stable) & set(efficient)) or selects(p, efficient)


@printed("domain-of-g")
def domain_of_g(p: Numeric) -> Outcome:
    if not max(p.S):
        return None
    G = f"9/20 - {Fraction(2, 5) / max(p.S)}*du"  # from 9/20 down to 1/20 on the gains that the paper lists
    try:
        return bool(Numeric(p.game, {**p.functions, "G": G}).states())
    except InputError as error:
        if "is negative" not in str(error):
            raise
        return Failure(str(error))


@printed("rescaling", has_pure_nash=True)
def rescaling(p: Numeric) -> Outcome:
    unit = [[(u - min(own)) / (max(own) - min(own)) for u in own] for own in p.u if max(own) > min(own)]
    before, after = best(p.E0, p.W.__getitem__), best(p.E0, lambda e: Fraction(sum(own[e] for own in unit)))
    return bool(set(before) & set(after)) or Failure(
        f"the best equilibrium is {p.name(*before)}, but {p.name(*after)} once each player's payoffs span [0, 1]"
    )


@printed("generic", shape="1x2,2x2,2x3", interdependent=None, generic=True)
def generic(p: Numeric) -> Outcome:
    isolated = isolated_group(p.game, p.u)
    return not isolated or Failure(f"it has no ties, yet player {isolated['players'][0]} can affect nobody else")


@printed("example-1", shape="2x2", interdependent=None, symmetric=True)
def example_1(p: Numeric) -> Outcome:
    for BB, (a, c, d, b) in ((3, p.u[0]), (0, p.u[0][::-1])) if p.game.shape == (2, 2) else ():
        if a - d > b - c > 0 and b > a:
            return selects(p, [BB])
    return None


@printed("proof-of-lemma-1", shape="2x2,2x3")
def proof_of_lemma_1(p: Numeric) -> Outcome:
    for state in p.states():
        if all(agent.mood != DISCONTENT for agent in state):
            after = p.undisturbed(state)
            if any({old.mood, new.mood} <= {HOPEFUL, WATCHFUL} for old, new in zip(state, after, strict=True)):
                return Failure(f"the state {p.rule.name_of(state)} is followed by {p.rule.name_of(after)}")
    return True


def cheaper_entries(p: Numeric) -> list[tuple[int, int]]:
    """The pairs z, z' that the proof of Lemma 6 considers."""
    return [(z, other) for z, other in permutations(p.C0, 2) if p.r[D, other] < p.r[D, z]]


@printed("section-6-after-13", unequal)
def after_13(p: Numeric) -> Outcome:
    return first(
        f"{p.name(other)} is cheaper to enter from D than {p.name(z)}, yet its payoffs have no greater sum"
        for z, other in cheaper_entries(p)
        if not p.W[z] < p.W[other]
    )


@printed("eq-14")
def eq_14(p: Numeric) -> Outcome:
    return first(
        f"at {p.name(z)}, r* is {p.r_star[z]}, but 1 + G(S) is {1 + p.G(0, p.S[z])}"
        for z, after in permutations(p.C0, 2)
        if p.better_off(after, z) and p.r_star[z] != 1 + p.G(0, p.S[z])
    )


@printed("eq-16")
def eq_16(p: Numeric) -> Outcome:
    return first(
        f"with z = {p.name(z)} and z' = {p.name(other)}, the sum over I of F(u') is {left}, and that of F(u) is {right}"
        for z, other in cheaper_entries(p)
        if not (left := p.sum_F(other, p.better_off(z, other))) >= (right := p.sum_F(z, p.better_off(z, other)))
    )


@printed("eq-16-strict")
def eq_16_strict(p: Numeric) -> Outcome:
    return first(
        f"with z = {p.name(z)} and z' = {p.name(other)}, I is everyone"
        for z, other in cheaper_entries(p)
        if not p.r[D, other] > p.sum_F(other, p.better_off(z, other))
    )


def entering(p: Numeric, z: int) -> Fraction:
    f1, f2, _, _ = p.coefficients
    return -f1 * p.W[z] + p.n * f2


def by_21(p: Numeric, z: int) -> Fraction:
    return p.rho[D] - 1 - p.G(0, p.S[z]) + entering(p, z)


@printed("proof-of-17-iii")
def proof_of_17_iii(p: Numeric) -> Outcome:
    return first(
        f"the potential of {p.name(z)} is {p.rho[z]}, but (21) gives {by_21(p, z)}"
        for z in p.C0
        if p.rho[z] != by_21(p, z)
    )


def by_26(p: Numeric, z: int) -> Fraction:
    f1, f2, g1, _ = p.coefficients
    return g1 * p.S[z] - f1 * p.W[z] + (p.n * f2 + p.rho[D] - 1)


@printed("eq-26", has_pure_nash=False)
def eq_26(p: Numeric) -> Outcome:
    return first(
        f"the potential of {p.name(z)} is {p.rho[z]}, but (26) gives {by_26(p, z)}"
        for z in p.C0
        if p.rho[z] != by_26(p, z)
    )


def trade_off(p: Numeric, over_players: Callable[[Iterable[Fraction]], Fraction]) -> list[int]:
    """The states that maximise W~ - S~."""
    return best(p.C0, lambda z: -p.sum_F(z) - over_players(-p.G(i, p.S_i[i][z]) for i in p.gainers(z)))


@printed("eq-31", shape="2x3,3x3", has_pure_nash=False)
def eq_31(p: Numeric) -> Outcome:
    """Only a choice that shares no state with the chain's counts against it."""
    return bool(set(p.stable) & set(chosen := trade_off(p, min))) or selects(p, chosen)
