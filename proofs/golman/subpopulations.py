"""The two-subpopulation dynamics of the appendix: y imitates the best, and z uses the replicator protocol."""

from proofs.golman.steps import LARGE, Matrix
from verify.kernel.logic.claims import Claim

ACTIONS = range(1, 6)


def _total(text: str) -> str:
    return "(" + " + ".join(text.format(j=j) for j in ACTIONS) + ")"


def _eq_8(i: int) -> str:
    gains = f"rho*z{i}*(pi{i} - meanz) + rho*y{i}*(pi{i} - pimin)"
    return f"({gains} - (1 - rho)*z{i}*(meany - pimin))/(pimax - pimin)"


def claims(matrix: Matrix) -> list[Claim]:
    means = {"meanz": _total("z{j}*pi{j}") + "/rho", "meany": _total("y{j}*pi{j}") + "/(1 - rho)"}
    chances = {f"q{j}": f"(pi{j} - pimin)/(pimax - pimin)" for j in ACTIONS}
    eq_7 = "{} - z1*{} + {} - z1*{}".format(*map(_total, ["z{j}*z1*q1", "z{j}*q{j}", "z{j}*y1*q1", "y{j}*q{j}"]))
    return [
        Claim(
            id="golman/eq-8",
            says="(7) simplifies to (8), for any one of five actions and any payoffs.",
            define=chances | means,
            assume=["0 < rho < 1", "pimin < pimax", _total("z{j}") + " == rho", _total("y{j}") + " == 1 - rho"],
            show=f"{eq_7} == {_eq_8(1)}",
        ),
        Claim(
            id="golman/eq-9",
            says="(8) and (9) are the field that `verify basin` follows, here where action 1 is best.",
            matrix=matrix,
            dynamic="two-subpopulations",
            best=1,
            define=means,
            assume=LARGE,
            show=[
                *(f"dz{i} == {_eq_8(i)}" for i in (1, 2)),
                "dy1 == (1 - rho)*(z1 + y1) - y1*(z1 + y1)",
                "dy2 == -y2*(z1 + y1)",
            ],
        ),
    ]
