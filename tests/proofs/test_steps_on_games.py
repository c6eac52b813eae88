"""The proof of Theorem 1 in two particular games, where Python evaluates each formula. z3 and the kernel take no part.

The games show that the hypotheses of each step can be met together, and the definitions give the chain's numbers.
"""

import ast
import random
import re
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from itertools import product
from math import inf

import pytest

import verify
from proofs.pradelski_young import argument, ledger
from proofs.pradelski_young.periods import period
from verify.kernel.rules.agents import Agent
from verify.kernel.rules.trial_and_error import TrialAndError

STEPS = argument.Proof(ledger.STATED).steps
SORTS = {letter: sort for sort, letters in argument.LETTERS.items() for letter in letters}
MOODS = ["discontent", "content", "hopeful", "watchful"]
# In whole numbers, which are quicker. Each exponent is exact as a float.
GAMES = [[[[30, 0], [24, 10]], [[30, 40], [23, 20]]], [[[3, 2], [0, 4]], [[3, 0], [2, 4]]]]
LINES = {"f1": 1 / 256, "f2": 7 / 32, "g1": 1 / 128, "g2": 7 / 16}


def parts(step):
    rule, name, parameters, body = re.fullmatch(r"(\w+) (\w+)(?:\((.*?)\))?: (.*)", step).groups("")
    return (
        rule,
        name,
        parameters,
        [ast.unparse(own) for own in ast.parse(f"[{body.split(' by ')[0]}]").body[0].value.elts],
    )


class Model(dict):
    """The meaning of each symbol in one game. A profile, group or state is a tuple, and a tree is a number."""

    def __init__(self, payoffs):
        self.game = game = verify.Game(payoffs)
        tables, players = game.scaled[0], range(game.players)
        profiles = list(map(tuple, game.profiles))
        seen = [sorted({(a[i], tables[i][game.position(a)]) for a in profiles}) for i in players]
        agents = [[(0, 0, 0), *((m, *own) for m in (1, 2, 3) for own in seen[i])] for i in players]
        gains = {y - x for table in tables for x in table for y in table}
        super().__init__(
            LINES,
            Player=players,
            Profile=profiles,
            Group=list(product([False, True], repeat=game.players)),
            State=list(product(*agents)),
            Int=[0, 1],
            Real=sorted({*gains, *tables[0], 1, 2, 1.5}),
            implies=lambda p, q: not p or q,
            count=game.shape.__getitem__,
            u=cache(lambda a, i: tables[i][game.position(a)]),
            F=lambda i, x: LINES["f2"] - LINES["f1"] * x,
            G=lambda i, x: LINES["g2"] - LINES["g1"] * x,
            act=tuple.__getitem__,
            member=tuple.__getitem__,
            mood=lambda s, i: s[i][0],
            action=lambda s, i: s[i][1],
            payoff=lambda s, i: s[i][2],
        )
        self.trees = []
        for step in [*argument.basis(), *STEPS.values()]:
            self.take(*parts(step))

    def function(self, parameters, body):
        body = re.sub(r"\bTree\b", "trees()", body)
        return eval(f"lambda {parameters}: {body}", self)

    def take(self, rule, name, parameters, body):
        if name == "trees":
            self.plant()
        elif name == "rho":
            self[name] = cache(self.function("w", "min(weight(T, w) for T in Tree if is_tree(T, w))"))
        elif rule == "paths":
            self.graph(name, parameters[0], *body)
        elif rule in ("let", "define", "choose", "build") and name != "r":
            function = cache(self.function(parameters, self.meaning(rule, *body)))
            self[name] = function if parameters else function()

    def meaning(self, rule, first, *rest):
        if rule == "choose":
            every = f"for {first} in {SORTS[first]}"
            return f"min((not ({rest[0]}), ({[*rest, 0][1]}) if {rest[0]} else 0, {first}) {every})[2]"
        if rule == "build":
            entries = f"(({', '.join(rest)}) for {'s in State' if first == 'Tree' else 'i in Player'})"
            return f"new_tree(dict(zip(State, {entries})))" if first == "Tree" else f"tuple{entries}"
        return first

    def graph(self, name, start, exists, end, cost):
        """A path is taken to have its least cost, and every greater one."""
        labels = "for a in Profile for J in Group" if name == "path" else "for c in Profile"
        edges = cache(self.function(start, f"[({end}, {cost}) {labels} if {exists}]"))

        @cache
        def distances(source):
            found, pending = {}, [(0, source)]
            while pending:
                distance, node = heappop(pending)
                if node not in found:
                    found[node] = distance
                    for after, more in edges(node):
                        heappush(pending, (distance + more, after))
            return found

        self[name] = lambda s, t, x: distances(s).get(t, inf) <= x
        self.setdefault("r", lambda s, t: distances(s).get(t, inf))

    def plant(self):
        """Every tree on the recurrent states, with depths for heights."""
        nodes = list(filter(self["recurrent"], self["State"]))

        def new_tree(entries):
            self.trees.append(entries)
            return len(self.trees) - 1

        for parents in product(nodes, repeat=len(nodes)):
            parent = dict(zip(nodes, parents, strict=True))
            depths = {s: 0 for s in nodes if parent[s] == s}
            if len(depths) == 1:
                for _ in nodes:
                    depths |= {s: depths[parent[s]] + 1 for s in nodes if s not in depths and parent[s] in depths}
                if len(depths) == len(nodes):
                    new_tree({s: (parent[s], depths[s]) for s in nodes})
        every = range(len(self.trees))
        self.update(new_tree=new_tree, trees=lambda: every, Tree=every)
        self["parent"] = lambda T, s: self.trees[T].get(s, (s, 0))[0]
        self["height"] = lambda T, s: self.trees[T].get(s, (s, 0))[1]

    def cases(self, conditions, values, chance):
        """Values of the variables that meet the conditions, in a random order."""
        if not conditions:
            yield values
            return
        (names, holds), *rest = conditions
        if new := next((name for name in names if name not in values), None):
            domain = list(self[SORTS[new[0]]])
            for value in chance.sample(domain, len(domain)):
                yield from self.cases(conditions, values | {new: value}, chance)
        elif holds(*map(values.get, names)):
            yield from self.cases(rest, values, chance)

    def compiled(self, tree):
        bound = {own.target.id for own in ast.walk(tree) if isinstance(own, ast.comprehension)}
        names = {own.id for own in ast.walk(tree) if isinstance(own, ast.Name) and re.fullmatch(r".\d*", own.id)}
        names = sorted((name for name in names if name[0] in SORTS), key=lambda name: (name in bound, name))
        return names, self.function(", ".join(names), ast.unparse(tree))


@cache
def model(number):
    return Model(GAMES[number])


def split(formula):
    """The hypotheses, one by one, and the conclusion."""
    tree, hypotheses = ast.parse(formula).body[0].value, []
    while isinstance(tree, ast.Call) and tree.func.id == "implies":
        first, tree = tree.args
        hypotheses += first.values if isinstance(first, ast.BoolOp) and isinstance(first.op, ast.And) else [first]
    return hypotheses, tree


@pytest.mark.parametrize("name", [name for name, step in STEPS.items() if step.startswith("show")])
def test_a_steps_hypotheses_can_be_met_and_its_conclusion_then_holds(name):
    hypotheses, conclusion = split(parts(STEPS[name])[3][0])
    chance, met = random.Random(name), 0
    for game in map(model, range(len(GAMES))):
        names, holds = game.compiled(conclusion)
        conditions = [*map(game.compiled, hypotheses), (names, lambda *_: True)]
        for _ in range(5):
            if (values := next(game.cases(conditions, {}, chance), None)) is None:
                break
            assert holds(*map(values.get, names)), values
            met += 1
    assert met


@pytest.mark.parametrize("number", range(len(GAMES)))
def test_the_definitions_give_the_numbers_of_the_chain(number):
    own = model(number)
    chain = verify.stable(own.game, F="7/32 - u/256", G="7/16 - du/128", method="chain", resistances=True).to_json()
    states = {own.game.name(a): own["z"](a) for a in own["Profile"]} | {"D": own["D"]}
    assert own["linear"]
    assert {(states[row["name"]], Fraction(row["potential"]), row["stable"]) for row in chain["classes"]} == {
        (s, own["rho"](s), own["selected"](s)) for s in own["State"] if own["recurrent"](s)
    }
    for row in chain["resistances"]:
        assert own["r"](states[row["from"]], states[row["to"]]) == Fraction(row["resistance"])


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_the_formulas_of_a_period_agree_with_the_rule_on_numbers(count):
    texts = {"F": ["1/4 - u/8"] * 2, "G": ["1/2 - du/4"] * 2}  # each reaches 0, where the rule has another case
    rule = TrialAndError(verify.Game([[[0, 2]] * count] * 2), texts)
    names = {"count": lambda i: count, "F": lambda i, x: rule.F[0](x), "G": lambda i, x: rule.G[0](x)}
    names |= {mood: mood for mood in MOODS} | {
        "act": lambda a, i: a[0],
        "u": lambda a, i: a[1],
        "member": lambda J, i: J,
    }
    names |= {"mood": lambda s, i: s.mood, "action": lambda s, i: s.action, "payoff": lambda s, i: s.payoff}
    formulas = [eval(f"lambda s, a, J, i: {parts(step)[3][0]}", names) for step in period(TrialAndError)]
    for mood, benchmark, b, action, u in product(MOODS, range(count), range(3), range(count), range(3)):
        agent, found = Agent(mood, benchmark, b), set()
        for first in (True, False):
            plays, playing, draws, drawing, *after = (own(agent, (action, u), first, 0) for own in formulas)
            found |= {(Agent(*after), playing + drawing)} if plays and draws else set()
        assert found == set(rule.moves(0, agent, [(action, u)])[0])
