"""The paper's claims about games, in its order and notation. `p` is the learning process, taken from the whole chain.

`verify prove` and `verify falsify` run them on random games. Those that take any `Process` use no subtraction and no
cardinal payoff, so they also run on a whole order type, with F and G unknown.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from itertools import permutations
from typing import Any, TypeVar

from proofs.pradelski_young.processes.notation import D, Process
from proofs.pradelski_young.processes.numeric import Numeric
from verify.base.errors import InputError
from verify.games.game import Game
from verify.games.interdependence import isolated_group
from verify.kernel.rules.agents import CONTENT, DISCONTENT, HOPEFUL, WATCHFUL
from verify.search.conjectures.building import WITHIN, acceptance, acceptance_functions
from verify.search.conjectures.choices import Choices, seeded
from verify.search.conjectures.claims import SKIPPED, Conjecture, Failure

Outcome = bool | Failure
Functions = Callable[[Game], dict[str, Any]]
Statement = TypeVar("Statement", bound=Callable[..., Outcome])

CONJECTURES: dict[str, Conjecture] = {}


def linear(game: Game) -> dict[str, Any]:
    """(1) to (3). The game picks which, so that many are tried and a game always gives the same verdict."""
    return acceptance_functions(seeded(game.fingerprint()), game, within_bounds=True, linear=True, per_player=False)


def general(game: Game) -> dict[str, Any]:
    """(27): each player's own, and not always linear."""
    return acceptance_functions(seeded(game.fingerprint()), game, within_bounds=True, linear=None, per_player=True)


def default(game: Game) -> dict[str, Any]:
    """Those of `verify stable`, so that a counterexample can be looked at with no options."""
    return {name: acceptance(game, name, WITHIN[0]) for name in "FG"}


def unequal(game: Game) -> dict[str, Any]:
    """Player 1's F is steeper than the others'."""
    return default(game) | {"F": [acceptance(game, "F", WITHIN[min(i, 1)]) for i in range(game.players)]}


@lru_cache(maxsize=4096)
def _process(game: Game, functions: Functions) -> Numeric:
    return Numeric(game, functions(game))


def _on_game(statement: Callable[[Numeric], Outcome], functions: Functions, game: Game) -> Outcome:
    if game.players < 2:  # alone, a player never leaves an equilibrium; the paper has two or more in mind
        return SKIPPED
    outcome = statement(p := _process(game, functions))
    if outcome is True or outcome is SKIPPED or (isinstance(outcome, Failure) and functions is default):
        return outcome
    reason = outcome.reason if isinstance(outcome, Failure) else "it fails"
    return Failure(f"{reason}, with F = {p.functions['F']} and G = {p.functions['G']}")


def about_games(
    name: str,
    functions: Functions = linear,
    shape: str | None = None,
    sample: Callable[[Choices], Game] | None = None,
    **requires: bool | None,
) -> Callable[[Statement], Statement]:
    """Games are interdependent, unless `requires` sets that to None."""

    def register(statement: Statement) -> Statement:
        needed = {key: value for key, value in {"interdependent": True, **requires}.items() if value is not None}
        key = f"pradelski-young/{name}"
        CONJECTURES[key] = Conjecture(key, partial(_on_game, statement, functions), needed, shape, sample)
        return statement

    return register


def best(states: Iterable[int], score: Callable[[int], Any]) -> list[int]:
    scores = {z: score(z) for z in states}
    return [z for z, own in scores.items() if own == max(scores.values())]


def selects(p: Numeric, expected: list[int]) -> Outcome:
    if set(p.stable) == set(expected):
        return True
    found = p.name(*(z for z in p.stable if z is not None)) or "no profile"
    extra = f"; it also has the recurrent classes {' and '.join(p.others)}" * bool(p.others)
    return Failure(f"the chain selects {found}, not {p.name(*expected)}{extra}")


def first(failures: Iterable[str]) -> Outcome:
    return next(map(Failure, failures), True)


def undominated(p: Process, z: int | None, rivals: list[int]) -> bool:
    return (
        z is not None
        and z in rivals
        and not any(p.better_off(z, other) and not p.better_off(other, z) for other in rivals)
    )


# The abstract, and section 3


@about_games("abstract", default, interdependent=None, has_pure_nash=True)
def abstract(p: Numeric) -> Outcome:
    """In its weakest reading: some selected state is an equilibrium that no other beats for everyone."""
    efficient = [e for e in p.E0 if all(len(p.better_off(e, other)) < p.n for other in p.E0)]
    return bool(set(p.stable) & set(efficient)) or selects(p, efficient)


@about_games("abstract-corrected", has_pure_nash=True)
def abstract_corrected(p: Numeric) -> bool:
    return all(undominated(p, z, p.E0) for z in p.stable)


@about_games("domain-of-g", default)
def domain_of_g(p: Numeric) -> Outcome:
    if not max(p.S):
        return SKIPPED
    G = f"9/20 - {Fraction(2, 5) / max(p.S)}*du"  # from 9/20 down to 1/20 on the gains that the paper lists
    try:
        return bool(Numeric(p.game, {**p.functions, "G": G}).stable)
    except InputError as error:
        if "is negative" not in str(error):
            raise
        return Failure(str(error))


@about_games("rescaling", default, has_pure_nash=True)
def rescaling(p: Numeric) -> Outcome:
    unit = [[(u - min(own)) / (max(own) - min(own)) for u in own] for own in p.u if max(own) > min(own)]
    before, after = best(p.E0, p.W.__getitem__), best(p.E0, lambda e: sum(own[e] for own in unit))
    return bool(set(before) & set(after)) or Failure(
        f"the best equilibrium is {p.name(*before)}, but {p.name(*after)} once each player's payoffs span [0, 1]"
    )


@about_games("generic", default, "1x2,2x2,2x3", interdependent=None, generic=True)
def generic(p: Numeric) -> Outcome:
    isolated = isolated_group(p.game, p.u)
    return not isolated or Failure(f"it has no ties, yet player {isolated['players'][0]} can affect nobody else")


@about_games("generic-corrected", default, interdependent=None, generic=True)
def generic_corrected(p: Numeric) -> Outcome:
    return generic(p) if min(p.game.shape) > 1 else SKIPPED


@about_games("theorem-1")
def theorem_1(p: Numeric) -> Outcome:
    f1, _, g1, _ = p.coefficients
    return selects(p, best(p.E0, p.W.__getitem__) or best(p.C0, lambda z: f1 * p.W[z] - g1 * p.S[z]))


def theorem_1_by_potentials(p: Process) -> bool:
    """Every other class has a greater potential than each contender, and theirs differ just as W~ - S~ does."""
    contenders = p.E0 or p.C0
    accepting = {z: 0 if p.E0 else p.least_G(z) for z in contenders}
    return all(p.rho[z] < p.rho[w] for z in contenders for w in p.rho if w not in contenders) and all(
        p.rho[z] + accepting[z] + p.sum_F(w) == p.rho[w] + accepting[w] + p.sum_F(z)
        for z, w in permutations(contenders, 2)
    )


# Section 4


def coordination(choices: Choices) -> Game:
    """Any game of Example 1, from the margins of its three inequalities."""
    top = choices.pick([2, 3, 10, 1000])
    welfare, risk, stay = (1 + choices.below(top) for _ in range(3))
    a, b = risk + stay, risk + stay + welfare
    return Game.symmetric([[a, b - stay], [0, b]])


@about_games("example-1", default, "2x2", coordination, interdependent=None, symmetric=True)
@about_games("example-1-corrected", linear, "2x2", coordination, symmetric=True)
def example_1(p: Numeric) -> Outcome:
    for BB, (a, c, d, b) in ((3, p.u[0]), (0, p.u[0][::-1])) if p.game.shape == (2, 2) else ():
        if a - d > b - c > 0 and b > a:
            return selects(p, [BB])
    return SKIPPED


# Section 5


@about_games("lemma-1")
def lemma_1(p: Process) -> bool:
    return set(p.rho) == {D, *p.C0} and not p.others


@about_games("proof-of-lemma-1", default, "2x2,2x3")
def proof_of_lemma_1(p: Numeric) -> Outcome:
    for state in p.states():
        if all(agent.mood != DISCONTENT for agent in state):
            after = p.undisturbed(state)
            if any({old.mood, new.mood} <= {HOPEFUL, WATCHFUL} for old, new in zip(state, after, strict=True)):
                return Failure(f"the state {p.rule.name_of(state)} is followed by {p.rule.name_of(after)}")
    return True


@about_games("proof-of-lemma-1-corrected", default, "2x2,2x3")
def proof_of_lemma_1_corrected(p: Numeric) -> bool:
    states = p.states()
    for _ in range(2):
        states = [p.undisturbed(state) for state in states if all(agent.mood != DISCONTENT for agent in state)]
    moods = [{agent.mood for agent in state} for state in states]
    return all(
        DISCONTENT in own or (own == {CONTENT} and p.rule.profile_of(state) is not None)
        for state, own in zip(states, moods, strict=True)
    )


@about_games("lemma-2")
def lemma_2(p: Process) -> bool:
    return all(p.r[e, D] == p.r_star[e] == 2 for e in p.E0)


@about_games("lemma-3")
def lemma_3(p: Process) -> bool:
    return all(
        p.r[z, other] > p.r_star[z]
        for z in p.unstable
        for other in p.C0
        if other != z and not p.raises_welfare(z, other)
    ) and all(p.r_star[z] == 1 + p.least_G(z) for z in p.unstable)


@about_games("lemma-4")
@about_games("eq-13")
def lemma_4(p: Process) -> bool:
    return all(p.r[D, z] == p.sum_F(z) for z in p.C0) and p.r_star[D] == p.least(map(p.sum_F, p.C0))


@about_games("lemma-5")
def lemma_5(p: Process) -> bool:
    """No D-tree costs less than the sum of r*, and one that costs just that is easy."""
    return bool(p.rho[D] == sum(p.r_star[z] for z in p.C0))


def easy_tree(p: Numeric) -> dict[int, int]:
    """T*_D, as the proof of Lemma 5 builds it."""
    return {z: next(w for w in [D, *p.C0] if w != z and p.r[z, w] == p.r_star[z]) for z in p.C0}


def is_least_tree(p: Numeric, tree: Mapping[int, int], root: int) -> bool:
    ends = list(tree)
    for _ in tree:
        ends = [tree[z] for z in ends if tree[z] != root]
    return not ends and sum(p.r[edge] for edge in tree.items()) == p.rho[root]


@about_games("eq-10")
def eq_10(p: Numeric) -> bool:
    return is_least_tree(p, easy_tree(p), D)


@about_games("eq-11")
def eq_11(p: Numeric) -> bool:
    tree = easy_tree(p)
    return all(is_least_tree(p, {D: z} | {w: to for w, to in tree.items() if w != z}, z) for z in p.C0)


@about_games("lemma-6")
@about_games("eq-12")
def lemma_6(p: Process) -> bool:
    return all(p.r_star[z] + p.rho[z] == p.rho[D] + p.r[D, z] for z in p.C0)


def cheaper_entries(p: Numeric) -> list[tuple[int, int]]:
    """The pairs z, z' that the proof of Lemma 6 considers."""
    return [(z, other) for z, other in permutations(p.C0, 2) if p.r[D, other] < p.r[D, z]]


@about_games("after-13")
@about_games("section-6-after-13", unequal)
def after_13(p: Numeric) -> Outcome:
    return first(
        f"{p.name(other)} is cheaper to enter from D than {p.name(z)}, yet its payoffs have no greater sum"
        for z, other in cheaper_entries(p)
        if not p.W[z] < p.W[other]
    )


@about_games("section-6-after-13-corrected", general)
def after_13_corrected(p: Numeric) -> bool:
    return all(p.better_off(z, other) for z, other in cheaper_entries(p))


@about_games("eq-14", default)
def eq_14(p: Numeric) -> Outcome:
    return first(
        f"at {p.name(z)}, r* is {p.r_star[z]}, but 1 + G(S) is {1 + p.G(0, p.S[z])}"
        for z, after in permutations(p.C0, 2)
        if p.better_off(after, z) and p.r_star[z] != 1 + p.G(0, p.S[z])
    )


@about_games("eq-14-corrected")
def eq_14_corrected(p: Process) -> bool:
    return all(
        p.r[z, after] >= p.r_star[z] + p.sum_F(after, p.better_off(after, z)) for z, after in permutations(p.C0, 2)
    )


@about_games("eq-15")
def eq_15(p: Numeric) -> bool:
    """Over every path in C0 at once: `excess` becomes the least by which a path costs more than its sum of r*."""
    excess = {(z, w): p.r[z, w] - p.r_star[z] for z, w in permutations(p.C0, 2)}
    for via, z, w in permutations(p.C0, 3):
        excess[z, w] = min(excess[z, w], excess[z, via] + excess[via, w])
    return all(excess[other, z] >= p.sum_F(z, p.better_off(z, other)) for z, other in excess)


@about_games("eq-16", default)
def eq_16(p: Numeric) -> Outcome:
    return first(
        f"with z = {p.name(z)} and z' = {p.name(other)}, the sum over I of F(u') is {left}, and that of F(u) is {right}"
        for z, other in cheaper_entries(p)
        if not (left := p.sum_F(other, p.better_off(z, other))) >= (right := p.sum_F(z, p.better_off(z, other)))
    )


@about_games("eq-16-strict", default)
def eq_16_strict(p: Numeric) -> Outcome:
    return first(
        f"with z = {p.name(z)} and z' = {p.name(other)}, I is everyone"
        for z, other in cheaper_entries(p)
        if not p.r[D, other] > p.sum_F(other, p.better_off(z, other))
    )


@about_games("eq-16-corrected")
@about_games("eq-16-strict-corrected")
def eq_16_corrected(p: Numeric) -> bool:
    rest = {pair: [i for i in p.players if i not in p.better_off(*pair)] for pair in cheaper_entries(p)}
    return all(p.r[D, other] > p.sum_F(other, own) >= p.sum_F(z, own) for (z, other), own in rest.items())


@about_games("eq-17")
def eq_17(p: Numeric) -> bool:
    stars = best(p.E0, p.W.__getitem__)
    ranks = [own for own in (stars, [e for e in p.E0 if e not in stars], p.unstable, [D]) if own]
    return all(p.rho[z] < p.rho[w] for k, own in enumerate(ranks[1:]) for z in ranks[k] for w in own)


def entering(p: Numeric, z: int) -> Any:
    f1, f2, _, _ = p.coefficients
    return -f1 * p.W[z] + p.n * f2


@about_games("eq-18", has_pure_nash=True)
def eq_18(p: Numeric) -> bool:
    return all(-p.r[e, D] + p.rho[D] + p.r[D, e] == p.rho[e] for e in p.E0)


@about_games("eq-19")
def eq_19(p: Numeric) -> bool:
    return all(p.r[D, z] == p.sum_F(z) == entering(p, z) for z in p.C0)


@about_games("eq-20", has_pure_nash=True)
@about_games("eq-22", has_pure_nash=True)
def eq_20(p: Numeric) -> bool:
    return all(p.rho[e] == p.rho[D] - 2 + entering(p, e) for e in p.E0)


def by_21(p: Numeric, z: int) -> Any:
    return p.rho[D] - 1 - p.G(0, p.S[z]) + entering(p, z)


@about_games("eq-21")
def eq_21(p: Numeric) -> bool:
    return all(p.rho[z] == by_21(p, z) for z in p.unstable)


@about_games("eq-23", has_pure_nash=True)
def eq_23(p: Numeric) -> bool:
    f1 = p.coefficients[0]
    return all(f1 * (p.W[z] - p.W[e]) < 1 - p.G(0, p.S[z]) and p.rho[e] < p.rho[z] for e in p.E0 for z in p.unstable)


@about_games("eq-24")
def eq_24(p: Numeric) -> bool:
    greatest = max(p.F(i, u) for i in p.players for u in p.u[i])
    return all(entering(p, z) <= p.n * greatest < Fraction(1, 2) and p.G(0, p.S[z]) > 0 for z in p.C0)


@about_games("proof-of-17-iii", default)
def proof_of_17_iii(p: Numeric) -> Outcome:
    return first(
        f"the potential of {p.name(z)} is {p.rho[z]}, but (21) gives {by_21(p, z)}"
        for z in p.C0
        if p.rho[z] != by_21(p, z)
    )


@about_games("proof-of-17-iii-corrected")
def proof_of_17_iii_corrected(p: Process) -> bool:
    return all(p.rho[z] < p.rho[D] for z in p.C0)


@about_games("eq-25", has_pure_nash=True)
def eq_25(p: Numeric) -> Outcome:
    return selects(p, best(p.E0, p.W.__getitem__))


def by_26(p: Numeric, z: int) -> Any:
    f1, f2, g1, _ = p.coefficients
    return g1 * p.S[z] - f1 * p.W[z] + (p.n * f2 + p.rho[D] - 1)


@about_games("eq-26", default, has_pure_nash=False)
def eq_26(p: Numeric) -> Outcome:
    return first(
        f"the potential of {p.name(z)} is {p.rho[z]}, but (26) gives {by_26(p, z)}"
        for z in p.C0
        if p.rho[z] != by_26(p, z)
    )


@about_games("eq-26-corrected", has_pure_nash=False)
def eq_26_corrected(p: Numeric) -> bool:
    return all(p.rho[z] == by_26(p, z) - p.coefficients[3] for z in p.C0)


# Section 6, where W~ is -sum_F


@about_games("eq-28", general)
def eq_28(p: Numeric) -> bool:
    return all(undominated(p, z, among) for among in (p.C0, p.E0) for z in best(among, lambda z: -p.sum_F(z)))


def gains_of(p: Numeric, i: int, z: int) -> list[Any]:
    profile, stride = p.game.profiles[z], p.game.strides[i]
    return [gain for a in range(p.game.shape[i]) if (gain := p.u[i][z + (a - profile[i]) * stride] - p.u[i][z]) > 0]


@about_games("eq-30", general)
def eq_30(p: Numeric) -> bool:
    return all(p.G(i, p.S_i[i][z]) == min(p.G(i, du) for du in gains_of(p, i, z)) for z in p.C0 for i in p.gainers(z))


def trade_off(p: Numeric, over_players: Callable[[Iterable[Any]], Any]) -> list[int]:
    """The states that maximise W~ - S~."""
    return best(p.C0, lambda z: -p.sum_F(z) - over_players(-p.G(i, p.S_i[i][z]) for i in p.gainers(z)))


@about_games("eq-31", default, "2x3,3x3", has_pure_nash=False)
def eq_31(p: Numeric) -> Outcome:
    """Only a choice that shares no state with the chain's counts against it."""
    return bool(set(p.stable) & set(chosen := trade_off(p, min))) or selects(p, chosen)


@about_games("eq-31-corrected", general, has_pure_nash=False)
@about_games("section-6-ii", general, has_pure_nash=False)
def eq_31_corrected(p: Numeric) -> Outcome:
    return selects(p, trade_off(p, max))


@about_games("section-6-i", general, has_pure_nash=True)
def section_6_i(p: Numeric) -> Outcome:
    return selects(p, best(p.E0, lambda e: -p.sum_F(e)))


LEMMAS = (lemma_1, lemma_2, lemma_3, lemma_4, lemma_5, lemma_6)


@about_games("section-6-lemmas", general)
def section_6_lemmas(p: Process) -> bool:
    return bool(p.r) and all(lemma(p) for lemma in LEMMAS)  # the resistances bring the potentials with them


@about_games("theorem-1-2x2", general, "2x2")
def lemmas_and_theorem(p: Process) -> bool:
    return section_6_lemmas(p) and eq_14_corrected(p) and theorem_1_by_potentials(p)
