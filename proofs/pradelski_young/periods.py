"""One period of a rule as formulas. Its `play` and `update` are run on unknowns, with every comparison split."""

from collections.abc import Callable, Iterator
from functools import partialmethod
from types import FunctionType, SimpleNamespace
from typing import cast

from verify.kernel.rules.agents import Agent, AgentRule
from verify.kernel.rules.probability import Probability

Outcomes = list[tuple[Probability, object]]


class _Undecided(Exception):
    """The rule has asked a question that the case at hand leaves open."""


class _Unknown:
    """A term. Whatever is not defined here, such as hashing or indexing, stops the run with an error."""

    def __init__(self, text: str, case: dict[str, bool]) -> None:
        self.text, self.case = text, case

    def __str__(self) -> str:
        return self.text

    def _asked(self, sign: str, other: object) -> bool:
        if (question := f"{self} {sign} {other}") not in self.case:
            raise _Undecided(question)
        return self.case[question]

    def __eq__(self, other: object) -> bool:
        return self._asked("==", other)

    def __bool__(self) -> bool:
        return self != 0

    def __sub__(self, other: object) -> "_Unknown":
        return _Unknown(f"({self} - {other})", self.case)

    __lt__, __le__ = partialmethod(_asked, "<"), partialmethod(_asked, "<=")
    __gt__, __ge__ = partialmethod(_asked, ">"), partialmethod(_asked, ">=")


class _Chance(Probability):
    def __truediv__(self, count: int) -> Probability:
        """A share of a probability has its resistance."""
        return self if count > 0 else Probability()

    def __pow__(self, exponent: int) -> Probability:
        return Probability((exponent, 1))


def _run(rule: type[AgentRule], method: str, case: dict[str, bool]) -> Outcomes:
    """The rule's own code. A loop over a player's actions is run once, for the action that they play."""
    texts = "mood(s, i)", "action(s, i)", "payoff(s, i)", "act(a, i)", "u(a, i)", "count(i)"
    mood, benchmark, payoff, action, u, count = (_Unknown(text, case) for text in texts)
    functions = {name: {"i": lambda x, name=name: _Unknown(f"{name}(i, {x})", case)} for name in "FG"}
    own = SimpleNamespace(game=SimpleNamespace(shape={"i": count}), start=rule.start, **functions)
    actions, code = (action,), cast(FunctionType, getattr(rule, method))
    names = {
        "range": lambda size: {id(count): actions}[id(size)],
        "len": lambda items: {id(actions): count}[id(items)],
        "eps": _Chance((1, 1)),
        "always": _Chance((0, 1)),
    }
    run = FunctionType(code.__code__, code.__globals__ | names, closure=code.__closure__)
    agent = Agent._make([mood, benchmark, payoff])
    return cast(Outcomes, run(own, "i", agent) if method == "play" else run(own, "i", agent, action, u))


def _by_cases(value: Callable[[dict[str, bool]], object], case: dict[str, bool]) -> str:
    try:
        return str(value(case))
    except _Undecided as question:
        yes, no = (_by_cases(value, case | {str(question): answer}) for answer in (True, False))
        return yes if yes == no else f"({yes} if {question} else {no})"


def period(rule: type[AgentRule]) -> Iterator[str]:
    """The definitions that `definitions.txt` leaves to the rule."""

    def played(case: dict[str, bool]) -> Probability:
        ((chance, action),) = _run(rule, "play", case)
        return chance if str(action) == "act(a, i)" or _Unknown("act(a, i)", case) == action else Probability()

    def drawn(case: dict[str, bool]) -> tuple[Probability, Agent]:
        first, *others = _run(rule, "update", case)
        (second,) = others or [first]
        return cast(tuple[Probability, Agent], first if _Unknown("member(J, i)", case) == "True" else second)

    def cost(chance: Probability) -> object:
        return chance.terms[0][0] if chance.terms else 0

    values: dict[str, Callable[[dict[str, bool]], object]] = {
        "can_play(s, a, i)": lambda case: bool(played(case).terms),
        "play_cost(s, a, i)": lambda case: cost(played(case)),
        "can_draw(s, a, J, i)": lambda case: bool(drawn(case)[0].terms),
        "draw_cost(s, a, J, i)": lambda case: cost(drawn(case)[0]),
        "new_mood(s, a, J, i)": lambda case: drawn(case)[1].mood,
        "new_action(s, a, J, i)": lambda case: drawn(case)[1].action,
        "new_payoff(s, a, J, i)": lambda case: drawn(case)[1].payoff,
    }
    return (f"let {head}: {_by_cases(value, {})}" for head, value in values.items())
