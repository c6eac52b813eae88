"""The claims in the paper's order. Those about games are stated in `predicates.py`, under the same ids.

In the algebra, e is an equilibrium state, best is one that maximises W, and z is any other state of C0. rho is the
potential of D, r_De is r(D -> e), and lo and hi are the least and the greatest payoff. A sum over n players is proved
by induction: the claim assumes the sum so far, or that it is empty, and shows it for one more player.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from importlib import import_module
from typing import cast

from verify.games import incentives
from verify.games.builtin import document
from verify.kernel.logic.claims import Claim, Finding, Json, Solve
from verify.kernel.logic.ledger import claim_from

PAPER = "pradelski-young/"

SHAPES = "2x2,2x3,3x2,3x3,3x4,2x2x2,2x2x2,2x2x3"
LEMMAS = [f"lemma-{k}" for k in range(1, 7)]

# (1) to (3)
SLOPES = ["f1 > 0", "g1 > 0"]
BOUNDS = [*SLOPES, "n >= 2", "0 < -f1*hi + f2", "-f1*lo + f2 < 1/(2*n)"]
G_BOUNDS = "0 < -g1*S_z + g2 < 1/2"


def claim(name: str, says: str, uses: Sequence[str] = (), given: Sequence[str] = (), **keys: object) -> Claim:
    earlier = {"uses": [PAPER + own for own in uses], "given": [PAPER + own for own in given]}
    return claim_from({"id": PAPER + name, "says": says, **earlier, **keys})


def _found(procedure: str, *arguments: object) -> Finding:
    """The searches are loaded only here, since `verify check` reads the ledger and runs none."""
    finding: Finding = getattr(import_module("proofs.pradelski_young.processes.findings"), procedure)(*arguments)
    return finding


def _refutes(name: str, example: Json, solve: Solve) -> bool:
    from proofs.pradelski_young.printed import refutes

    return refutes(name, example, solve)


def on_games(
    name: str, says: str, shapes: str | None = SHAPES, examples: int = 500, uses: Sequence[str] = (), note: str = ""
) -> Claim:
    return replace(
        claim(name, says, uses, note=note), procedure=partial(_found, "by_search", PAPER + name, shapes, examples)
    )


def suspect(name: str, says: str, note: str) -> Claim:
    """Searched from the smallest games up, so that a counterexample is easy to read."""
    return replace(on_games(name, says, None, note=note), refuted_by=partial(_refutes, name))


def model() -> list[Claim]:
    """The abstract and section 3."""
    return [
        suspect(
            "abstract",
            "Where a pure equilibrium exists, an equilibrium is selected, and no other is better for every player.",
            "The abstract leaves out the hypothesis of interdependence, which Theorem 1 has.",
        ),
        on_games(
            "abstract-corrected",
            "In an interdependent game, only equilibria that no other one Pareto dominates are selected.",
            examples=200,
        ),
        suspect(
            "domain-of-g",
            "It is enough for G to meet (3) on the gains that a player can make by moving alone.",
            "A player also gains when others move at the same time, and G can be negative there.",
        ),
        claim(
            "domain-of-g-corrected",
            "If G meets (3) at 0 and at the range of the payoffs, it does so at every gain.",
            assume=["g1 > 0", "lo <= b < u <= hi", "g2 < 1/2", "0 < -g1*(hi - lo) + g2"],
            show="0 < -g1*(u - b) + g2 < 1/2",
        ),
        suspect(
            "rescaling",
            "Mapping each player's payoffs onto [0, 1] keeps an equilibrium of greatest welfare.",
            "Separate maps weight the players differently, so generality is lost.",
        ),
        claim(
            "rescaling-corrected",
            "One map k*u + m for all players keeps the order of the states by W, and by (7).",
            assume="k > 0",
            show=[
                "W_z <= W_w or k*W_z + n*m > k*W_w + n*m",
                "f1*W_z - g1*S_z <= f1*W_w - g1*S_w or f1*(k*W_z + n*m) - g1*k*S_z > f1*(k*W_w + n*m) - g1*k*S_w",
            ],
        ),
        claim(
            "sum-of-f",
            "Under (1), the sum of F over n players is -f1*W + n*f2.",
            assume="n == 0 and W == 0 and total == 0 or total == -f1*W + n*f2",
            show="total + (-f1*u + f2) == -f1*(W + u) + (n + 1)*f2",
        ),
        claim(
            "eq-3",
            "Under (3), accepting is more likely than experimenting.",
            assume=["0 < eps < 1", "0 < p < 1/2"],
            steps="p*log(eps) > log(eps)",
            show="eps^p > eps",
        ),
        suspect(
            "generic",
            "A game without ties is interdependent.",
            "A player with one action cannot change anyone's payoff.",
        ),
        on_games("generic-corrected", "The same, where every player has two actions or more."),
        claim(
            "eq-7",
            "For two players under (1) and (2), W~ - S~ of section 6 is (7) plus a constant.",
            assume=SLOPES,
            define={"W": "u1 + u2", "S": "Max(S1, S2)"},
            show="-(-f1*u1 + f2) - (-f1*u2 + f2) + Min(-g1*S1 + g2, -g1*S2 + g2) == f1*W - g1*S + (g2 - 2*f2)",
        ),
        Claim(
            id=PAPER + "theorem-1-2x2",
            says="Lemmas 1 to 6, (14) as corrected, and Theorem 1 hold in 2x2 games, also in the form of section 6.",
            procedure=partial(_found, "by_order_types", (2, 2)),
            is_exhaustive=True,
            uses=[PAPER + "eq-7"],
        ),
    ]


def example_2() -> Claim:
    payoffs = cast(list[list[list[int]]], document("pradelski-young-2")["payoffs"])
    u, rows = [[Fraction(own) for row in table for own in row] for table in payoffs], ["AA", "AB", "BA", "BB"]
    W, S = incentives.welfare(u), incentives.instability(incentives.gains(u, (2, 2), (2, 1)))

    def selected(where: str, *winners: str) -> str:
        """`where` is the negation of the condition."""
        ties = [f"{winners[0]} == {other}" for other in winners[1:]]
        return (
            f"{where} or {' and '.join(ties + [f'{winners[0]} > {other}' for other in rows if other not in winners])}"
        )

    lines = [(0, 0, 1), (0, 2, 3), (1, 0, 2), (1, 1, 3)]  # a player, and two profiles between which the other moves
    return claim(
        "example-2",
        "Example 2 is interdependent and has no pure equilibrium. It selects BB where f1/g1 is below 3/17, BA up to"
        " 4/13, and AA above that, as at 1. At each of the two ratios both neighbours are selected.",
        assume=SLOPES,
        define={name: f"f1*{W[z]} - g1*{S[z]}" for z, name in enumerate(rows)},
        steps=[
            *(f"{u[player][a]} != {u[player][b]}" for player, a, b in lines),
            *(f"{own} > 0" for own in S),
        ],
        show=[
            selected("f1/g1 >= 3/17", "BB"),
            selected("f1/g1 != 3/17", "BB", "BA"),
            selected("f1/g1 <= 3/17 or f1/g1 >= 4/13", "BA"),
            selected("f1/g1 != 4/13", "BA", "AA"),
            selected("f1/g1 <= 4/13", "AA"),
        ],
        uses=["theorem-1-2x2"],
    )


def examples() -> list[Claim]:
    """Section 4."""
    return [
        suspect(
            "example-1",
            "If a - d > b - c > 0 and b > a, then BB is selected.",
            "The conditions allow a = c. Then the game is not interdependent, and Theorem 1 does not apply.",
        ),
        claim(
            "example-1-corrected",
            "If also a != c, the game is interdependent, AA and BB are its only equilibria, and BB has the greater"
            " welfare. So BB is selected.",
            assume=["a - d > b - c > 0", "b > a", "a != c"],
            show=["a != c and d != b", "a > d and b > c", "b + b > a + a"],
            uses=["theorem-1-2x2"],
        ),
        example_2(),
    ]


def lemmas() -> list[Claim]:
    """Section 5, up to the end of Lemma 6. u is a player's payoff at z, and v at z'."""
    one_more = [
        "Fu > 0",
        "Fv > 0",
        "in_I == 1 and v > u or in_I == 0 and v <= u and Fv >= Fu",
    ]
    return [
        on_games("lemma-1", "The recurrent classes at eps = 0 are D and the single states of C0."),
        suspect(
            "proof-of-lemma-1",
            "While nobody is discontent or experiments, a hopeful or watchful player is neither one period later.",
            "The benchmarks may pay other than the last period did, so a hopeful player can turn watchful.",
        ),
        on_games(
            "proof-of-lemma-1-corrected",
            "Within two such periods someone is discontent, or the state is in C0.",
            "2x2,2x3,3x3",
            examples=150,
        ),
        on_games(
            "lemma-2",
            "With two or more players, r*(e) = 2 = r(e -> D) at each equilibrium state e.",
            note="The proof cites Lemma 2 where it needs the claim inside Lemma 1.",
        ),
        on_games("lemma-3", "Elsewhere in C0, r*(z) = 1 + G(S(z)), and an easy edge within C0 raises W."),
        on_games("lemma-4", "r(D -> z) is the sum of F at z, and r*(D) is the least such sum."),
        on_games("lemma-5", "Some D-tree is easy.", uses=["lemma-2", "lemma-3"]),
        on_games("eq-10", "The tree T*_D of that proof is a D-tree, and its resistance is rho(D).", uses=["lemma-5"]),
        on_games("eq-11", "T*_z is a z-tree, and its resistance is rho(z).", uses=["eq-10"]),
        on_games("eq-12", "rho(z) = rho(D) - r*(z) + r(D -> z).", uses=["eq-11"]),
        on_games("eq-13", "r(D -> z) and r(D -> z') are the sums of F at z and at z'.", uses=["lemma-4"]),
        claim(
            "after-13",
            "Under (1), a state that is cheaper to enter from D has the greater sum of payoffs.",
            assume=["f1 > 0", "-f1*W_w + n*f2 < -f1*W_z + n*f2"],
            show="W_z < W_w",
            given=["sum-of-f", "eq-13"],
        ),
        suspect(
            "eq-14",
            "On an edge from z along which a player's benchmark falls, r*(z) = 1 + G(S(z)).",
            "The path may pass through an equilibrium, where r* is 2.",
        ),
        on_games(
            "eq-14-corrected",
            "r(z -> w) is at least r*(z) plus the sum of F at w over all players whose benchmark falls.",
            note="(15) needs the sum, since several benchmarks can fall along one edge.",
        ),
        on_games(
            "eq-15",
            "A path in C0 from z' to z costs at least its sum of r*, plus the sum over I of F at z.",
            uses=["eq-14-corrected"],
        ),
        suspect(
            "eq-16",
            "The sum of F over I is at least as great at z' as at z.",
            "The players in I earn more at z', so their F is less there. The proof needs the players outside I.",
        ),
        claim(
            "eq-16-corrected",
            "For any decreasing F, the sum of F over the players outside I is at least as great at z' as at z.",
            assume=[*one_more, "rest_v == 0 and rest_u == 0 or rest_v >= rest_u"],
            show="rest_v + (1 - in_I)*Fv >= rest_u + (1 - in_I)*Fu",
        ),
        suspect(
            "eq-16-strict",
            "r(D -> z') exceeds the sum over I of F at z'.",
            "The two are equal when I is everyone.",
        ),
        claim(
            "eq-16-strict-corrected",
            "r(D -> z') exceeds the sum of F at z' over the players outside I, if I is not empty.",
            assume=[*one_more, "size_I == 0 and all_v == rest_v or size_I > 0 and all_v > rest_v"],
            define={"gap": "(all_v + Fv) - (rest_v + (1 - in_I)*Fv)"},
            show="size_I + in_I == 0 and gap == 0 or size_I + in_I > 0 and gap > 0",
        ),
        claim(
            "proof-of-lemma-6",
            "A z-tree that leaves D for a cheaper z' spends more on that edge and the path to z than T*_z does.",
            assume=["path >= inside_u + easy", "all_v > rest_v >= rest_u"],
            show="all_v + path > (inside_u + rest_u) + easy",
            given=["after-13", "eq-15", "eq-16-corrected", "eq-16-strict-corrected"],
        ),
        on_games(
            "lemma-6",
            "T*_z is a least z-tree, so rho(z) = rho(D) - r*(z) + r(D -> z).",
            uses=["lemma-5", "eq-12", "proof-of-lemma-6"],
        ),
    ]


def lemmas_at(state: str) -> list[str]:
    """What Lemmas 2, 3, 4 and 6 say of a state."""
    leaving = "1 + (-g1*S_z + g2)" if state == "z" else "2"
    return [
        f"r_{state} == {leaving}",
        f"r_D{state} == -f1*W_{state} + n*f2",
        f"rho_{state} == rho - r_{state} + r_D{state}",
    ]


def theorem() -> list[Claim]:
    """The rest of section 5, for any number of players n. (17) comes after the formulas that prove it."""
    e, z, best = map(lemmas_at, ("e", "z", "best"))
    within = [*BOUNDS, "n*lo <= W_e <= n*hi", "n*lo <= W_z <= n*hi", G_BOUNDS]
    at_e, at_z = ["lemma-2", "lemma-6", "eq-19"], ["lemma-3", "lemma-6", "eq-19"]
    everything = [*within, *e, *z, *best]
    return [
        claim(
            "eq-18",
            "The potential of an equilibrium state, by its edges to and from D.",
            assume=["r_eD == r_e", e[2]],
            show="rho_e == rho - r_eD + r_De",
            given=["lemma-2", "lemma-6"],
        ),
        claim(
            "eq-19",
            "The resistance from D to a state of C0, by its welfare.",
            assume=["r_De == total", "total == -f1*W_e + n*f2"],
            show=e[1],
            given=["lemma-4", "sum-of-f"],
        ),
        claim(
            "eq-20",
            "The potential of an equilibrium state, by its welfare.",
            assume=e,
            show="rho_e == rho - 2 - f1*W_e + n*f2",
            given=["lemma-2", "eq-18", "eq-19"],
        ),
        claim(
            "eq-21",
            "The potential of any other state of C0.",
            assume=z,
            show="rho_z == rho - 1 - (-g1*S_z + g2) - f1*W_z + n*f2",
            given=at_z,
        ),
        claim("eq-22", "(20) again.", assume=e, show="rho_e == rho - 2 - f1*W_e + n*f2", uses=["eq-20"], given=at_e),
        claim(
            "eq-23",
            "No gain in welfare outweighs being an equilibrium.",
            assume=[*within, *e, *z],
            steps=["f1*(W_z - W_e) < 1/2"],
            show=["f1*(W_z - W_e) < 1 - (-g1*S_z + g2)", "rho_e < rho_z"],
            uses=["eq-21", "eq-22"],
        ),
        claim(
            "eq-24",
            "Entering a state of C0 from D costs less than 1/2.",
            assume=[*BOUNDS, "n*lo <= W_z <= n*hi", G_BOUNDS],
            show=["-f1*W_z + n*f2 <= n*(-f1*lo + f2) < 1/2", "-g1*S_z + g2 > 0"],
            given=["sum-of-f"],
        ),
        suspect(
            "proof-of-17-iii",
            "(21) holds at every state of C0.",
            "The proof of (iii) takes E0 to be empty, which (17) does not assume.",
        ),
        claim(
            "proof-of-17-iii-corrected",
            "Every state of C0 has a lower potential than D: by (20) at an equilibrium, and by (21) elsewhere.",
            assume=[*within, *e, *z],
            show=["rho_e < rho", "rho_z < rho"],
            uses=["eq-20", "eq-21", "eq-24"],
        ),
        claim(
            "eq-17",
            "Potentials rise from the best equilibria to the others, to the rest of C0, and to D.",
            assume=[*everything, "W_best > W_e"],
            show="rho_best < rho_e < rho_z < rho",
            uses=["eq-20", "eq-23", "proof-of-17-iii-corrected"],
        ),
        claim(
            "eq-25",
            "Where there is an equilibrium, the least potential is that of just those with the greatest welfare.",
            assume=[*everything, "W_best >= W_e"],
            show=[
                "rho_best <= rho_e < rho_z < rho",
                "W_e == W_best or rho_e > rho_best",
                "W_e < W_best or rho_e == rho_best",
            ],
            uses=["eq-20", "eq-23", "proof-of-17-iii-corrected", "eq-17"],
        ),
        suspect(
            "eq-26",
            "Without an equilibrium, rho(z) = g1*S(z) - f1*W(z) + (n*f2 + rho(D) - 1).",
            "The term -g2 is missing. It is the same for every state, so the selection stands.",
        ),
        claim(
            "eq-26-corrected",
            "The potential is a constant less (7).",
            assume=z,
            show="rho_z == g1*S_z - f1*W_z + (n*f2 + rho - 1 - g2)",
            uses=["eq-21"],
        ),
        on_games(
            "theorem-1",
            "The selected states are the equilibria of greatest W or, without any, the states that maximise (7).",
            uses=[*LEMMAS, "eq-25", "proof-of-17-iii-corrected", "eq-26-corrected"],
        ),
    ]


def extensions() -> list[Claim]:
    """Section 6, where each player has an F and a G of their own, which need not be linear."""
    return [
        claim(
            "eq-28",
            "W~ is greater at a state that Pareto dominates another, so its maximisers are Pareto optimal.",
            assume=[
                "gain == 1 and v > u and Fv < Fu or gain == 0 and v == u and Fv == Fu",
                "gainers == 0 and W_v == W_u or gainers > 0 and W_v > W_u",
            ],
            show="gainers + gain == 0 and W_v - Fv == W_u - Fu or gainers + gain > 0 and W_v - Fv > W_u - Fu",
        ),
        claim(
            "eq-30",
            "G_i at the greater of two gains is the lesser of its values at them.",
            assume=[
                "x < y and Gx > Gy or x == y and Gx == Gy or x > y and Gx < Gy",
                "Max(x, y) == x and G_max == Gx or Max(x, y) == y and G_max == Gy",
            ],
            show="-G_max == -Min(Gx, Gy)",
        ),
        suspect(
            "eq-31",
            "With S~ the least S~_i of the players who can gain, W~ - S~ is greatest at a selected state.",
            "The first min over i must be a max. The right-hand side is right.",
        ),
        on_games(
            "eq-31-corrected",
            "With S~ the greatest S~_i of those players, the maximisers of W~ - S~ are the selected states.",
            examples=250,
            uses=["eq-30"],
        ),
        suspect(
            "section-6-after-13",
            "With each player's own F, a state that is cheaper to enter from D still has the greater sum of payoffs.",
            "This step after (13) needs one linear F, so the proof does not carry over as it stands.",
        ),
        claim(
            "section-6-after-13-corrected",
            "If nobody earns more at z', it is no cheaper to enter. So I is not empty, as Lemma 6 needs.",
            assume=["v < u and Fv > Fu or v == u and Fv == Fu", "all_v == 0 and all_u == 0 or all_v >= all_u"],
            show="all_v + Fv >= all_u + Fu",
        ),
        on_games("section-6-lemmas", "Lemmas 1 to 6 hold, with the least G_i(S_i) for G(S).", examples=250),
        on_games(
            "section-6-i",
            "Where there is an equilibrium, those of greatest W~ are selected.",
            examples=250,
            uses=["section-6-lemmas"],
        ),
        on_games(
            "section-6-ii",
            "Where there is none, the maximisers of W~ - S~ are selected, by the right-hand side of (31).",
            examples=250,
            uses=["section-6-lemmas", "eq-31-corrected"],
        ),
    ]


def claims() -> list[Claim]:
    return [*model(), *examples(), *lemmas(), *theorem(), *extensions()]
