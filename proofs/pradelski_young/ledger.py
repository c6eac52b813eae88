"""The paper's claims. A formula is in the terms of `definitions.txt`, and `proof.txt` derives it.

z(a) is the state of C0 at the profile a. The paper's z and z' are z(a) and z(b), and e is an equilibrium.
"""

from dataclasses import replace
from functools import partial
from importlib import import_module

from proofs.pradelski_young.argument import Proof, theory
from verify.kernel.logic.claims import Claim, Finding, Json, Solve, Theorem
from verify.kernel.logic.ledger import claim_from

PAPER = "pradelski-young/"

# Hypotheses, as a formula and in words
_GAMES = "every finite interdependent game of two or more players"
_BOUNDS = "F in (0, 1/2n) on the payoffs, and G in (0, 1/2) on all gains between two actions, whatever the others play"
GENERAL = "general", f"{_GAMES}; each player's own F and G, both strictly decreasing, with {_BOUNDS}"
LINEAR = "linear", f"{_GAMES}; (1) and (2), with {_BOUNDS}"
EXAMPLE = "acceptable and lines", f"(1) and (2), with {_BOUNDS}"
ANY_GAME = "True", "every finite game"

LEMMA_1 = (
    "recurrent(s) == (s == D or any(s == z(a) for a in Profile)) and implies(recurrent(s) and path(s, t, 0), t == s)"
)
LEMMA_2 = "implies(nash(e), r_star(z(e)) == 2 == r(z(e), D))"
LEMMA_4 = "r(D, z(a)) == sum_F(a) >= r_star(D) and any(r_star(D) == sum_F(c) for c in Profile)"
LEMMA_5 = "any(is_easy(T) for T in Tree)"
LEMMA_6 = "rho(z(a)) == rho(D) - r_star(z(a)) + r(D, z(a))"
THEOREM_1 = (
    "selected(s) == any(s == z(a) and (nash(a) and all(W(a) >= W(b) for b in Profile if nash(b))"
    " if any(nash(e) for e in Profile) else all(f1*W(a) - g1*S(a) >= f1*W(b) - g1*S(b)"
    " for b in Profile)) for a in Profile)"
)
EQ_20 = "implies(nash(e), rho(z(e)) == rho(D) - 2 - f1*W(e) + n*f2)"
GENERAL_LEMMA_3 = (
    "implies(not nash(a), r_star(z(a)) == 1 + least_G(a) and implies(b != a and r(z(a),"
    " z(b)) == r_star(z(a)), dominates(b, a)))"
)


def algebra(name: str, says: str, **keys: object) -> Claim:
    return claim_from({"id": PAPER + name, "says": says, **keys})


def theorem(name: str, says: str, formula: str, under: tuple[str, str] = GENERAL, note: str = "") -> Claim:
    stated = Theorem(f"implies({under[0]}, {formula})", under[1], theory)
    return Claim(id=PAPER + name, says=says, note=note, theorem=stated)


def _searched(name: str) -> Finding:
    """The search is loaded only here, since `verify check` reads the ledger and runs none."""
    finding: Finding = import_module("proofs.pradelski_young.findings").by_search(PAPER + name)
    return finding


def _refutes(name: str, example: Json, solve: Solve) -> bool:
    from proofs.pradelski_young.printed import refutes

    return refutes(name, example, solve)


def suspect(name: str, says: str, note: str, caution: bool = False) -> Claim:
    """A claim that `printed.py` states. A caution is a reading that the paper invites, but does not print."""
    claim = Claim(id=PAPER + name, says=says, note=note, caution=caution)
    return replace(claim, procedure=partial(_searched, name), refuted_by=partial(_refutes, name))


STATED = [
    # The abstract and section 3
    suspect(
        "abstract",
        "Where a pure equilibrium exists, an equilibrium is selected, and no other is better for every player.",
        "The abstract leaves out the hypothesis of interdependence, which Theorem 1 has.",
    ),
    theorem(
        "abstract-corrected",
        "In an interdependent game with a pure equilibrium, only equilibria that no"
        " other Pareto dominates are selected.",
        "implies(nash(e) and selected(s), any(s == z(a) and nash(a) and not dominates(e, a) for a in Profile))",
    ),
    suspect(
        "domain-of-g",
        "It is enough for G to meet (3) on the gains that a player can make by moving alone.",
        "A player also gains when others move at the same time. (3) must hold there too, or G can be negative.",
        caution=True,
    ),
    algebra(
        "domain-of-g-corrected",
        "If G meets (3) at 0 and at the range of the payoffs, it does so at every gain.",
        assume=["g1 > 0", "lo <= b < u <= hi", "g2 < 1/2", "0 < -g1*(hi - lo) + g2"],
        show="0 < -g1*(u - b) + g2 < 1/2",
    ),
    suspect(
        "rescaling",
        "Mapping each player's payoffs onto [0, 1] keeps an equilibrium of greatest welfare.",
        "Each player's payoffs can be mapped onto [0, 1], but only one map for all keeps the selection.",
        caution=True,
    ),
    algebra(
        "rescaling-corrected",
        "One map k*u + m for all players keeps the order of the states by W, and by (7).",
        assume="k > 0",
        show=[
            "W_z <= W_w or k*W_z + n*m > k*W_w + n*m",
            "f1*W_z - g1*S_z <= f1*W_w - g1*S_w or f1*(k*W_z + n*m) - g1*k*S_z > f1*(k*W_w + n*m) - g1*k*S_w",
        ],
    ),
    theorem(
        "sum-of-f", "Under (1), the sum of F over n players is -f1*W + n*f2.", "sum_F(a) == -f1*W(a) + n*f2", LINEAR
    ),
    algebra(
        "eq-3",
        "eps^p exceeds eps when p < 1. So under (3), accepting is more likely than experimenting.",
        assume=["0 < eps < 1", "p < 1"],
        steps="p*log(eps) > log(eps)",
        show="eps^p > eps",
    ),
    suspect(
        "generic", "A game without ties is interdependent.", "A player with one action cannot change anyone's payoff."
    ),
    theorem(
        "generic-corrected",
        "A game without ties is interdependent, if every player has two actions or more.",
        "implies(all(count(i) >= 2 for i in Player) and all(u(a, i) != u(b, i) for i in Player"
        " for a in Profile for b in Profile if a != b), interdependent)",
        ANY_GAME,
    ),
    theorem(
        "eq-7",
        "Under (1) and (2), W~ - S~ of section 6 is (7) plus a constant, at each state of C0 that is no equilibrium.",
        "implies(not nash(a), least_G(a) - sum_F(a) == f1*W(a) - g1*S(a) + (g2 - n*f2))",
        LINEAR,
    ),
    theorem("theorem-1-2x2", "Theorem 1 in 2x2 games.", f"implies(square(i, j, a1, b1, c1, e1), {THEOREM_1})", LINEAR),
    # Section 4
    suspect(
        "example-1",
        "If a - d > b - c > 0 and b > a, then BB is selected.",
        "The conditions allow a = c. Then the game is not interdependent, and Theorem 1 does not apply.",
    ),
    theorem(
        "example-1-corrected",
        "If also a != c, the game is interdependent, and BB alone is selected. x1 to x4 are the paper's a to d.",
        "implies(square(i, j, a, b, c, e) and pays(i, a, b, c, e, x1, x3, x4, x2) and pays(j, a, b, c, e, x1,"
        " x4, x3, x2) and x1 - x4 > x2 - x3 > 0 and x2 > x1 != x3, interdependent and selected(s) == (s == z(e)))",
        EXAMPLE,
    ),
    theorem(
        "example-2",
        "Example 2 is interdependent and has no pure equilibrium. It selects BB where f1/g1 is below 3/17,"
        " BA up to 4/13, and AA above that, as at 1. At each of the two ratios both neighbours are selected.",
        "implies(square(i, j, a, b, c, e) and pays(i, a, b, c, e, 30, 0, 24, 10) and pays(j, a, b, c, e, 30, 40,"
        " 23, 20), interdependent and not any(nash(a1) for a1 in Profile)"
        " and selected(z(e)) == (17*f1 <= 3*g1) and selected(z(c)) == (3*g1 <= 17*f1 and 13*f1 <= 4*g1)"
        " and selected(z(a)) == (4*g1 <= 13*f1) and not selected(z(b)))",
        EXAMPLE,
    ),
    # Section 5
    theorem("lemma-1", "The recurrent classes at eps = 0 are D and the single states of C0.", LEMMA_1),
    suspect(
        "proof-of-lemma-1",
        "While nobody is discontent or experiments, a hopeful or watchful player is neither one period later.",
        "The benchmarks may pay other than the last period did, so a hopeful player can turn watchful.",
    ),
    theorem(
        "proof-of-lemma-1-corrected",
        "Within two such periods someone is discontent, or the state is in C0.",
        "implies(all(not member(J, i) and mood(s, i) != discontent and act(a, i) == action(s, i)"
        " for i in Player) and t == after(after(s, a, J), a, J), t == z(a) or any(mood(t, i) == discontent"
        " for i in Player))",
    ),
    theorem(
        "lemma-2",
        "With two or more players, r*(e) = 2 = r(e -> D) at each equilibrium state e.",
        LEMMA_2,
        note="The proof cites Lemma 2 where it needs the claim inside Lemma 1.",
    ),
    theorem(
        "lemma-3",
        "Elsewhere in C0, r*(z) = 1 + G(S(z)), and an easy edge within C0 raises W.",
        "implies(not nash(a), r_star(z(a)) == 1 + (g2 - g1*S(a)) and implies(b != a and r(z(a),"
        " z(b)) == r_star(z(a)), W(a) < W(b)))",
        LINEAR,
    ),
    theorem("lemma-4", "r(D -> z) is the sum of F at z, and r*(D) is the least such sum.", LEMMA_4),
    theorem("lemma-5", "Some D-tree is easy.", LEMMA_5),
    theorem(
        "eq-10",
        "Each easy D-tree, such as T*_D, has the resistance rho(D).",
        "implies(is_easy(T), weight(T, D) == rho(D))",
    ),
    theorem(
        "eq-11",
        "T*_z is a z-tree, and its resistance is rho(z).",
        "implies(is_easy(T), any(is_tree(T1, z(a)) and weight(T1, z(a)) == rho(z(a)) and all(parent(T1,"
        " s) == (z(a) if s == D else parent(T, s)) for s in State if s != z(a))"
        " for T1 in Tree))",
    ),
    theorem(
        "eq-12",
        "rho(z) is rho(D), less z's edge in an easy tree, plus r(D -> z).",
        "implies(is_easy(T), rho(z(a)) == rho(D) - r(z(a), parent(T, z(a))) + r(D, z(a)))",
    ),
    theorem(
        "eq-13",
        "r(D -> z) and r(D -> z') are the sums of F at z and at z'.",
        "r(D, z(a)) == sum_F(a) and r(D, z(b)) == sum_F(b)",
    ),
    theorem(
        "after-13",
        "Under (1), a state that is cheaper to enter from D has the greater sum of payoffs.",
        "implies(r(D, z(b)) < r(D, z(a)), W(a) < W(b))",
        LINEAR,
    ),
    suspect(
        "eq-14",
        "On an edge from z along which a player's benchmark falls, r*(z) = 1 + G(S(z)).",
        "The path may pass through an equilibrium, where r* is 2.",
    ),
    theorem(
        "eq-14-corrected",
        "r(z -> w) is at least r*(z) plus the sum of F at w over all players whose benchmark falls.",
        "implies(a != b, r(z(a), z(b)) >= r_star(z(a)) + sum_I(b, a, b))",
        note="(15) needs the sum, since several benchmarks can fall along one edge.",
    ),
    theorem(
        "eq-15",
        "A path in C0 from z' to z costs at least its sum of r*, plus the sum over I of F at z.",
        "implies(detour(a, b, x), x >= sum_I(b, a, b))",
    ),
    suspect(
        "eq-16",
        "The sum of F over I is at least as great at z' as at z.",
        "The players in I earn more at z', so their F is less there. The proof needs the players outside I.",
    ),
    theorem(
        "eq-16-corrected",
        "The sum of F over the players outside I is at least as great at z' as at z.",
        "sum_F(b) - sum_I(a, b, b) >= sum_F(a) - sum_I(a, b, a)",
    ),
    suspect("eq-16-strict", "r(D -> z') exceeds the sum over I of F at z'.", "The two are equal when I is everyone."),
    theorem(
        "eq-16-strict-corrected",
        "r(D -> z') exceeds the sum of F at z' over the players outside I, if I is not empty.",
        "implies(any(u(b, i) > u(a, i) for i in Player), r(D, z(b)) > sum_F(b) - sum_I(a, b, b))",
    ),
    theorem(
        "proof-of-lemma-6",
        "A z-tree that leaves D for a cheaper z' spends more on that edge and the path to z than T*_z does.",
        "implies(r(D, z(b)) < r(D, z(a)) and detour(b, a, x), r(D, z(b)) + x > r(D, z(a)))",
    ),
    theorem("lemma-6", "T*_z is a least z-tree, so rho(z) = rho(D) - r*(z) + r(D -> z).", LEMMA_6),
    theorem(
        "eq-18",
        "The potential of an equilibrium state, by its edges to and from D.",
        "implies(nash(e), rho(z(e)) == rho(D) - r(z(e), D) + r(D, z(e)))",
    ),
    theorem(
        "eq-19", "The resistance from D to a state of C0, by its welfare.", "r(D, z(a)) == -f1*W(a) + n*f2", LINEAR
    ),
    theorem("eq-20", "The potential of an equilibrium state, by its welfare.", EQ_20, LINEAR),
    theorem(
        "eq-21",
        "The potential of any other state of C0.",
        "implies(not nash(a), rho(z(a)) == rho(D) - 1 - (g2 - g1*S(a)) - f1*W(a) + n*f2)",
        LINEAR,
    ),
    theorem("eq-22", "(20) again.", EQ_20, LINEAR),
    theorem(
        "eq-23",
        "No gain in welfare outweighs being an equilibrium.",
        "implies(nash(e) and not nash(a), f1*(W(a) - W(e)) < 1 - (g2 - g1*S(a)) and rho(z(e)) < rho(z(a)))",
        LINEAR,
    ),
    theorem(
        "eq-24",
        "Entering a state of C0 from D costs less than 1/2.",
        "-f1*W(a) + n*f2 < 1/2 and implies(not nash(a), g2 - g1*S(a) > 0)",
        LINEAR,
    ),
    suspect(
        "proof-of-17-iii",
        "(21) holds at every state of C0.",
        "The proof of (iii) takes E0 to be empty. Where it is not, (20) gives the same inequality.",
        caution=True,
    ),
    theorem("proof-of-17-iii-corrected", "Every state of C0 has a lower potential than D.", "rho(z(a)) < rho(D)"),
    theorem(
        "eq-17",
        "Potentials rise from the best equilibria to the others, to the rest of C0, and to D.",
        "implies(nash(c) and nash(e) and W(c) > W(e), rho(z(c)) < rho(z(e))) and implies(nash(e)"
        " and not nash(a), rho(z(e)) < rho(z(a))) and rho(z(a)) < rho(D)",
        LINEAR,
    ),
    theorem(
        "eq-25",
        "Where there is an equilibrium, the least potential is that of just those with the greatest welfare.",
        "implies(nash(e), selected(z(a)) == (nash(a) and all(W(a) >= W(b) for b in Profile if nash(b))))",
        LINEAR,
    ),
    suspect(
        "eq-26",
        "Without an equilibrium, rho(z) = g1*S(z) - f1*W(z) + (n*f2 + rho(D) - 1).",
        "The term -g2 is missing. It is the same for every state, so the selection stands.",
    ),
    theorem(
        "eq-26-corrected",
        "At each state of C0 that is no equilibrium, the potential is a constant less (7).",
        "implies(not nash(a), rho(z(a)) == g1*S(a) - f1*W(a) + (n*f2 + rho(D) - 1 - g2))",
        LINEAR,
    ),
    theorem(
        "theorem-1",
        "The selected states are the equilibria of greatest W or, without any, the states that maximise (7).",
        THEOREM_1,
        LINEAR,
    ),
    # Section 6
    theorem(
        "eq-28",
        "W~ is greater at a state that Pareto dominates another, so its maximisers are Pareto optimal.",
        "implies(dominates(b, a), -sum_F(b) > -sum_F(a))",
    ),
    theorem(
        "eq-30",
        "G_i at a player's best gain is the least of its values at their gains.",
        "implies(deviates(a, b, i) and u(b, i) > u(a, i), G(i, S_i(a, i)) <= G(i, u(b, i) - u(a, i)))",
    ),
    suspect(
        "eq-31",
        "With no equilibrium, and S~ the least S~_i of those who can gain, W~ - S~ is greatest at a selected state.",
        "The first min over i must be a max. The right-hand side is right.",
    ),
    theorem(
        "eq-31-corrected",
        "With no equilibrium, and S~ the greatest S~_i of those who can gain, just the"
        " maximisers of W~ - S~ are selected.",
        "implies(not any(nash(e) for e in Profile), implies(S_i(a, i) > 0, -least_G(a) >= -G(i, S_i(a, i)))"
        " and selected(z(a)) == all(least_G(a) - sum_F(a) >= least_G(b) - sum_F(b) for b in Profile))",
    ),
    suspect(
        "section-6-after-13",
        "With each player's own F, a state that is cheaper to enter from D still has the greater sum of payoffs.",
        "This step after (13) needs one linear F. Section 6 says that the proof must be modified,"
        " and this is one place.",
        caution=True,
    ),
    theorem(
        "section-6-after-13-corrected",
        "If z' is cheaper to enter, someone earns more there. So I is not empty, as Lemma 6 needs.",
        "implies(r(D, z(b)) < r(D, z(a)), any(u(b, i) > u(a, i) for i in Player))",
    ),
    theorem(
        "section-6-lemmas",
        "Lemmas 1 to 6 hold, with the least G_i(S_i) for G(S). An easy edge within C0 is a Pareto improvement.",
        " and ".join([LEMMA_1, LEMMA_2, GENERAL_LEMMA_3, LEMMA_4, LEMMA_5, LEMMA_6]),
    ),
    theorem(
        "section-6-i",
        "Where there is an equilibrium, those of greatest W~ are selected.",
        "implies(nash(e), selected(s) == any(s == z(a) and nash(a) and all(sum_F(a) <= sum_F(b)"
        " for b in Profile if nash(b)) for a in Profile))",
    ),
    theorem(
        "section-6-ii",
        "Where there is none, the maximisers of W~ - S~ are selected, by the right-hand side of (31).",
        "implies(not any(nash(e) for e in Profile), selected(s) == any(s == z(a)"
        " and all(least_G(a) - sum_F(a) >= least_G(b) - sum_F(b) for b in Profile) for a in Profile))",
    ),
]


def claims() -> list[Claim]:
    """In the paper's order, except that each waits for those that its proof uses."""
    proof, done = Proof(STATED), dict[str, Claim]()
    waiting = [proof.attached(claim) if claim.theorem else claim for claim in STATED]
    while waiting:
        ready = next(claim for claim in waiting if done.keys() >= set(claim.uses))
        done[ready.id] = ready
        waiting.remove(ready)
    return list(done.values())
