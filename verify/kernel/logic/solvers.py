"""z3, given a problem in SMT-LIB."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import z3

SAT, UNSAT, UNKNOWN = "sat", "unsat", "unknown"
_RATIONAL = re.compile(r"define-fun v(\d+) \(\) Real\s+(\(-\s+)?(?:\(/\s+)?(\d+)\.0(?:\s+(\d+)\.0)?")


def _nlsat(context: Any, **settings: Any) -> Any:
    first = [z3.Tactic(name, context) for name in ("simplify", "propagate-values", "solve-eqs", "tseitin-cnf")]
    return z3.Then(*first, z3.With(z3.Tactic("qfnra-nlsat", context), **settings), ctx=context).solver()


# The ways to run z3. How long each takes on a problem differs without limit, so a step names the one that worked.
TACTICS: dict[str, Callable[[Any], Any]] = {
    "nlsat": _nlsat,
    "core": lambda context: z3.Tactic("smt", context).solver(),
    **{f"nlsat-{k}": partial(_nlsat, variable_ordering_strategy=k) for k in range(1, 6)},
}


def _values(model: Any) -> dict[int, Fraction]:
    """Rational values are read from the model's text, which is many times quicker than asking for each."""
    text = model.sexpr()
    values = {
        int(k): Fraction(int(a), int(b or 1)) * (-1 if minus else 1) for k, minus, a, b in _RATIONAL.findall(text)
    }
    for name in model if "root-obj" in text else ():
        if name.name()[0] == "v" and z3.is_algebraic_value(model[name]):
            values[int(name.name()[1:])] = model[name].approx(40).as_fraction()
    return values


def ask_z3(script: str, tactic: str, seconds: float, context: Any = None) -> tuple[str, dict[int, Fraction]]:
    """The answer, and for SAT each variable's value, rounded if irrational. A run without a context repeats."""
    solver = TACTICS[tactic](context or z3.Context())
    solver.set(timeout=max(1, round(1000 * seconds)))
    solver.from_string(script)
    answer = str(solver.check())
    if answer != SAT:
        return answer, {}
    try:
        return SAT, _values(solver.model())
    except ValueError:  # more digits than Python converts
        return UNKNOWN, {}
