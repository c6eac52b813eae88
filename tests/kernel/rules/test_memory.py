"""What a user's rule stores in one case must not reach another."""

import array
import functools
import importlib.util
import itertools
import random
import shelve
import sqlite3
import sys
import threading
import tracemalloc
from argparse import Namespace
from collections import Counter, OrderedDict, UserDict, deque
from dataclasses import dataclass
from fractions import Fraction
from types import MappingProxyType, ModuleType
from weakref import WeakValueDictionary

import mpmath
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy
from scipy.sparse import dok_array, lil_array
from sortedcontainers import SortedDict, SortedSet

import verify
from verify import Rule, eps
from verify.kernel.rules import addresses, memory
from verify.kernel.rules.guard import guarded
from verify.kernel.rules.memory import forgetting, screened

GAME = {"matrix": [["a", 0], [1, 2]], "assume": ["0 < a < 3"]}


def replies(payoffs):
    return [b for b, u in enumerate(payoffs) if u == max(payoffs)]


class Reply(Rule):
    def start(self):
        return (0, 0)

    def profile(self, state):
        return state

    def best(self, key, payoffs):
        return replies(payoffs)

    def step(self, state):
        for i in (0, 1):
            moves = [(*state[:i], b, *state[i + 1 :]) for b in (0, 1)]
            best = self.best(state[1 - i], tuple(self.payoffs(move)[i] for move in moves))
            for b, move in enumerate(moves):
                yield ((1 - eps) * Fraction(b in best, len(best)) + eps / 2) / 2, move


def with_best(best, **more):
    return type("Mine", (Reply,), {"best": best, **more})


cached, MEMO, FIRST = functools.cache(replies), {}, None


def in_a_global(self, key, payoffs):
    global FIRST
    FIRST = FIRST or replies(payoffs)
    return replies(payoffs) if key else FIRST


def on_the_class(self, key, payoffs):
    if not hasattr(self, f"best{key}"):
        setattr(type(self), f"best{key}", replies(payoffs))
    return getattr(self, f"best{key}")


def in_a_closure():
    first = None

    def best(self, key, payoffs):
        nonlocal first
        first = first or replies(payoffs)
        return replies(payoffs) if key else first

    return best


class Helper:
    def __init__(self):
        self.seen, self.good = set(), []

    def best(self, key, payoffs):
        if key not in self.seen:
            self.seen.add(key)
            self.good += [(key, b) for b in replies(payoffs)]
        return [b for own, b in self.good if own == key]


@dataclass(slots=True)
class Flags:
    first: bool = False
    second: bool = False


class Unset:
    __slots__ = ("first", "second")


class Forwarding:
    __slots__ = ("inside",)

    def __init__(self):
        self.inside = {"marks": set()}

    def __getattr__(self, name):
        return self.inside[name]


def giving_a_set():
    marks = set()
    return lambda *_: marks


def dispatching():
    function = functools.singledispatch(repr)
    function.register(int, giving_a_set())
    return function


def marking(store, mark, is_marked):
    """It compares in every run, so only undoing the marks keeps them to their case."""

    def best(self, key, payoffs):
        if key:
            return replies(payoffs)
        for b in replies(payoffs):
            mark(store, b)
        return [b for b in (0, 1) if is_marked(store, b)]

    return with_best(best)


def by_item(store, key=lambda b: b):
    return marking(store, lambda own, b: own.__setitem__(key(b), 1), lambda own, b: own[key(b)])


def by_set(store, inside=lambda own: own):
    return marking(store, lambda own, b: inside(own).add(b), lambda own, b: b in inside(own))


def by_attribute(store):
    names = ("first", "second")
    return marking(store, lambda own, b: setattr(own, names[b], True), lambda own, b: getattr(own, names[b], False))


REMEMBERING = {
    "array": by_item(np.zeros(2)),
    "array of sets": by_set(np.array([set(), set()]), lambda own: own[0]),
    "frame of sets": by_set(pd.DataFrame({"best": [set()]}), lambda own: own.best[0]),
    "sparse array of keys": by_item(dok_array((1, 2)), lambda b: (0, b)),
    "sympy's matrix": by_item(sympy.zeros(2, 1)),
    "mpmath's matrix": by_item(mpmath.zeros(2, 1)),
    "array of Python's": by_item(array.array("b", [0, 0])),
    "thread's own": by_attribute(threading.local()),
    "bytes": by_item(bytearray(2)),
    "sorted set": by_set(SortedSet()),
    "sparse array": by_item(lil_array((1, 2)), lambda b: (0, b)),
    "series": by_item(pd.Series([0, 0])),
    "frame": marking(
        pd.DataFrame([[0, 0]]), lambda own, b: own.loc.__setitem__((0, b), 1), lambda own, b: own.loc[0, b]
    ),
    "graph": marking(nx.DiGraph(), lambda own, b: own.add_edge(0, b), lambda own, b: (0, b) in own.edges),
    "metaclass": by_set(type("Meta", (type,), {"marks": set()})("Kind", (), {}), lambda own: own.marks),
    "class of an array": by_set(np.zeros(1).view(type("Own", (np.ndarray,), {"marks": set()})), lambda own: own.marks),
    "vectorize": by_set(np.vectorize(giving_a_set(), otypes=[object]), lambda own: own([0])[0]),
    "singledispatch": by_set(dispatching(), lambda own: own(0)),
    "bound method": by_set({0: set()}.get, lambda own: own(0)),
    "proxy": by_set(MappingProxyType({0: set()}), lambda own: own[0]),
    "forwarding": by_set(Forwarding(), lambda own: own.marks),
    "options": by_attribute(Namespace()),
    "slots": by_attribute(Flags()),
    "empty slots": by_attribute(Unset()),
    "cache": with_best(lambda self, key, payoffs: cached(payoffs)),
    "static cache": with_best(staticmethod(functools.lru_cache(9)(lambda key, payoffs: replies(payoffs)))),
    "module dict": with_best(lambda self, key, payoffs: MEMO.setdefault(key, replies(payoffs))),
    "class dict": with_best(lambda self, key, payoffs: self.memo.setdefault(key, replies(payoffs)), memo={}),
    "wrapped dict": with_best(lambda self, key, payoffs: self.memo.setdefault(key, replies(payoffs)), memo=UserDict()),
    "default": with_best(lambda self, key, payoffs, memo={}: memo.setdefault(key, replies(payoffs))),
    "global": with_best(in_a_global),
    "class attribute": with_best(on_the_class),
    "closure": with_best(in_a_closure()),
    "object": with_best(Helper().best),
}


@pytest.mark.parametrize("rule", REMEMBERING.values(), ids=REMEMBERING)
def test_what_a_rule_stores_does_not_reach_the_next_case(rule):
    plain, result = verify.stable(GAME, Reply), verify.stable(GAME, rule)
    assert result.to_json()["regions"] == plain.to_json()["regions"]
    assert verify.check(result.certificate, rule=rule).reason is None
    assert [verify.stable(GAME, rule, set={"a": a}).stable for a in ("1/2", "5/2")] == [["2,2"], ["1,1", "2,2"]]


def in_a_buffer(_):
    marks = memoryview(array.array("b", [0] * 4))
    return lambda k: marks.__setitem__(k, 1), marks.__getitem__


def in_files(folder):
    return lambda k: (folder / str(k)).touch(), lambda k: (folder / str(k)).exists()


@pytest.mark.parametrize("store", [in_a_buffer, in_files])
def test_marks_that_cannot_be_undone_are_noticed(store, tmp_path):
    mark, is_marked = store(tmp_path)

    def best(self, key, payoffs):
        for b in replies(payoffs):
            mark(2 * key + b)
        return [b for b in (0, 1) if is_marked(2 * key + b)]

    with pytest.raises(verify.InputError, match="remembers something that changes its steps"):
        verify.stable(GAME, with_best(best))


def in_changing_order(best):
    """As a set of objects is gone through, whose addresses differ from run to run."""
    orders = itertools.cycle([(0, 1), (1, 0), (1, 0)])
    return with_best(best, __init__=lambda self: setattr(self, "order", next(orders)))


def test_comparisons_in_another_order_are_no_memory():
    def best(self, key, payoffs):
        top = max(payoffs[b] for b in self.order)
        return [b for b in self.order if payoffs[b] == top]

    result = verify.stable(GAME, rule := in_changing_order(best))
    assert result.to_json()["outcomes"] == verify.stable(GAME, Reply).to_json()["outcomes"]
    assert verify.check(result.certificate, rule=rule).reason is None


def test_another_formula_for_a_tied_value_is_no_memory():
    def envy(orders):
        class Envy(Rule):
            def start(self):
                self.order = next(orders)
                return (0, 0, 0)

            def step(self, state):
                u = [sum(self.payoffs((state[i], state[j]))[0] for j in range(3) if j != i) for i in range(3)]
                for i in range(3):
                    leaves = eps ** (1 + max(u[j] for j in self.order) - u[i])
                    yield leaves / 3, (*state[:i], 1 - state[i], *state[i + 1 :])
                    yield (1 - leaves) / 3, state

        return verify.stable({"matrix": [["a", 0], [1, "b"]]}, Envy, assume=["0 < a < 4", "0 < b < 4"])

    changing, fixed = envy(itertools.cycle([(0, 1, 2), (2, 1, 0), (1, 0, 2)])), envy(itertools.repeat((0, 1, 2)))
    assert sorted(own.stable for own in changing.outcomes) == sorted(own.stable for own in fixed.outcomes)


def test_a_changing_order_hides_no_memo():
    memo = memoryview(array.array("i", [-1]))

    def best(self, key, payoffs):
        if memo[0] < 0:
            memo[0] = self.payoffs((0, 0))[0] > 2
        return [max(self.order, key=payoffs.__getitem__), memo[0]][key : key + 1]

    with pytest.raises(verify.InputError, match="remembers the sign of 2 - a"):
        verify.stable(GAME, in_changing_order(best))


def test_a_changing_order_in_the_same_helper_hides_no_memo():
    memo = memoryview(array.array("i", [-1, -1]))

    def best(self, key, payoffs):
        def top(values, order):
            return max(order, key=values.__getitem__)

        if memo[key] < 0:
            memo[key] = top(payoffs, (0, 1))
        top([payoffs[0] + 5, payoffs[1]], self.order)
        return [memo[key]]

    with pytest.raises(verify.InputError, match="remembers the sign of"):
        verify.stable(GAME, in_changing_order(best))


def test_a_memo_that_a_changing_order_fills_by_degrees_is_noticed():
    memo, firsts = memoryview(array.array("i", [-1, -1])), itertools.cycle([0, 0, 1])

    def best(self, key, payoffs):
        if memo[self.first] < 0:
            memo[self.first] = self.payoffs((0, 0))[0] > 1 + self.first
        return [int(1 in memo)]

    with pytest.raises(verify.InputError, match="remembers the sign of"):
        verify.stable(GAME, with_best(best, __init__=lambda self: setattr(self, "first", next(firsts))))


class Option:
    def __init__(self, payoff):
        self.payoff = payoff


def placed_once():
    """Options in a set, the first of which comes first in the first run only, as their addresses may have it."""
    pool = list({Option(None) for _ in range(64)})
    first, second = next(pair for pair in itertools.permutations(pool, 2) if [*{*pair}] == [*{*pair[::-1]}] == [*pair])
    pairs = itertools.chain([(first, second)], itertools.repeat((second, first)))

    def init(self):
        options = next(pairs)
        for option, payoff in zip(options, (self.payoffs((0, 0))[0], 3), strict=True):
            Option.__init__(option, payoff)
        self.options = set(options)

    return init


def test_a_comparison_that_the_order_of_a_set_seldom_reaches_is_no_memory():
    def best(self, key, payoffs):
        return replies(payoffs) if any(own.payoff > 2 for own in self.options) else []

    result = verify.stable(GAME, with_best(best, __init__=placed_once()))
    assert result.to_json()["regions"] == verify.stable(GAME, Reply).to_json()["regions"]
    assert verify.check(result.certificate, rule=with_best(best, __init__=placed_once())).reason is None
    assert "__hash__" not in vars(Option)


def test_a_tied_value_that_the_order_of_a_set_seldom_spells_so_is_no_memory():
    def step(self, state):
        leaves = eps ** max(own.payoff for own in self.options) if state else eps
        return [(leaves, 1 - state), (1 - leaves, state)]

    rule = type("Mine", (Rule,), {"__init__": placed_once(), "start": lambda _: 0, "step": step})
    assert [own.stable for own in verify.stable(GAME | {"assume": ["3 <= a <= 3"]}, rule).regions] == [["1"]]


def test_a_set_of_objects_hides_no_memo():
    memo = memoryview(array.array("i", [-1]))

    def best(self, key, payoffs):
        if memo[0] < 0:
            memo[0] = all(own.payoff > 2 for own in self.options)
        return [memo[0]]

    with pytest.raises(verify.InputError, match="remembers the sign of 2 - a"):
        verify.stable(GAME, with_best(best, __init__=placed_once()))


def test_noting_hashes_changes_none_and_ends(monkeypatch):
    monkeypatch.setattr(addresses, "MAX_HASHES", 3)
    items, noted = [Option(0), type("Mixed", (Option, tuple), {})([1])] * 2, []
    with addresses.hashing([Option, type(threading.Lock())], noted, ()):
        hashes = list(map(hash, items))
    assert (hashes, noted) == (list(map(hash, items)), hashes[:3])


LIBRARY = """
class Link:
    __slots__ = ("key", "value", "rest")
class Cache:
    def __init__(self, lock=None): self.first, self.lock = None, lock
    def __iter__(self):
        link = self.first
        while link: yield link; link = link.rest
    def __len__(self): return sum(1 for _ in self)
    def clear(self): self.first = None
    def setdefault(self, key, value):
        last = None
        for last in self:
            if last.key == key: return last.value
        link = Link()
        link.key, link.value, link.rest = key, value, None
        setattr(last or self, "rest" if last else "first", link)
        return value
"""


def keeping_the_first(store):
    """It compares in every run, and no run but the first leaves a mark."""
    return with_best(lambda self, key, payoffs: store.setdefault(str(key), replies(payoffs)))


def test_a_container_of_an_unknown_library_is_restored(monkeypatch):
    store = module(monkeypatch, "library", "site-packages/library.py", LIBRARY).Cache()
    store.setdefault("kept", [1])
    result = verify.stable(GAME, keeping_the_first(store))
    assert result.to_json()["regions"] == verify.stable(GAME, Reply).to_json()["regions"]
    assert [link.key for link in store] == ["kept"]


def test_a_store_that_cannot_be_restored_may_be_read_but_not_written(monkeypatch, tmp_path):
    locked = module(monkeypatch, "library", "site-packages/library.py", LIBRARY).Cache(threading.Lock())
    with shelve.open(str(tmp_path / "shelf")) as shelf:
        for store in (locked, shelf):
            store.setdefault("kept", [])
            rule = with_best(lambda self, key, payoffs, own=store: own.setdefault("kept", []) + replies(payoffs))
            assert verify.stable(GAME, rule).to_json()["regions"] == verify.stable(GAME, Reply).to_json()["regions"]
            with pytest.raises(verify.InputError, match=r"remembers what it writes to a (library|shelve)\."):
                verify.stable(GAME, keeping_the_first(store))
            assert len(store) == 3


def test_first_marks_in_a_database_are_refused():
    database = sqlite3.connect(":memory:")
    database.execute("create table memo (key primary key, best)")

    def best(self, key, payoffs):
        database.execute("insert or ignore into memo values (?, ?)", (key, replies(payoffs)[0]))
        return database.execute("select best from memo where key = ?", (key,)).fetchone()

    with pytest.raises(verify.InputError, match=r"remembers what it writes to a sqlite3\.Connection"):
        verify.stable(GAME, with_best(best))
    database.close()


def test_first_marks_in_a_module_that_a_function_imports_are_undone(tmp_path, monkeypatch):
    (tmp_path / "imported_late.py").write_text("memo = {}\n")
    monkeypatch.syspath_prepend(tmp_path)

    def best(self, key, payoffs):
        from imported_late import memo

        return memo.setdefault(key, replies(payoffs))

    result = verify.stable(GAME, with_best(best))
    assert sys.modules.pop("imported_late").memo == {}
    assert result.to_json()["regions"] == verify.stable(GAME, Reply).to_json()["regions"]


@pytest.mark.parametrize("game", [GAME, {"matrix": [[3, 0], [1, 2]]}])
@pytest.mark.parametrize(
    "load",
    [
        "import plugin",
        "importlib.import_module('plugin')",
        "try: import plugin\n    except: import astray",
        "try: import broken\n    except ImportError: import plugin",
        "importlib.util.find_spec('astray'); import plugin",
        "sys.path.append(FAR)\n    try: import far_plugin\n    finally: sys.path.remove(FAR)",
    ],
)
def test_a_module_that_a_method_imports_is_loaded_once_and_its_effects_last(load, game, tmp_path, monkeypatch):
    (tmp_path / "far").mkdir()
    for name in ("plugin.py", "far/far_plugin.py"):
        (tmp_path / name).write_text("import mine\nmine.RULES.append(mine.replies)\nmine.loads.append(1)\n")
    (tmp_path / "broken.py").write_text("raise ImportError\n")
    (tmp_path / "astray.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    code = f"import importlib.util, sys\ndef best(self, key, payoffs):\n    {load}\n    (only,) = self.rules\n"
    names = {"RULES": [], "loads": [], "replies": replies, "FAR": str(tmp_path / "far")}
    mine = module(monkeypatch, "mine", "mine.py", code + "    return only(payoffs)", **names)
    before, rule = (list(sys.path), list(sys.meta_path)), with_best(mine.best, rules=mine.RULES)
    try:
        found = [verify.stable(game, own).to_json() for own in (rule, rule, Reply)]
    finally:
        for name in ("plugin", "far_plugin", "astray"):
            sys.modules.pop(name, None)
    first, second, plain = (own.get("regions") or own["classes"] for own in found)
    assert first == second == plain
    assert (mine.RULES, mine.loads, (sys.path, sys.meta_path)) == ([replies], [1], before)


@pytest.mark.parametrize("setting", ["mine.size", "mine.table['size']", "mine.Config.size"])
def test_a_setting_for_a_module_that_is_then_imported_is_refused(setting, tmp_path, monkeypatch):
    (tmp_path / "configured.py").write_text(f"import mine\nsize = {setting}\n")
    monkeypatch.syspath_prepend(tmp_path)
    code = "import mine\nsize, table = 1, {'size': 1}\nclass Config: size = 1\n"
    mine = module(monkeypatch, "mine", "mine.py", f"{code}def best(*_):\n    {setting} = 2\n    import configured")
    with pytest.raises(verify.InputError, match="changes what configured reads"):
        verify.stable(GAME, with_best(mine.best))
    assert "configured" not in sys.modules


@pytest.mark.parametrize("value", ["2", "(1, 2)", "[1, 2]", "np.ones(2)"])
@pytest.mark.parametrize("setting", ["mine.size", "mine.table[0]", "mine.table['new']"])
def test_a_setting_is_refused_however_the_module_reads_it(setting, value, tmp_path, monkeypatch):
    (tmp_path / "configured.py").write_text("import mine\nclass Model: size = mine.read()\n")
    monkeypatch.syspath_prepend(tmp_path)
    code = "import mine\nsize, table = None, {0: 1}\ndef read(): return size, dict(table)\n"
    code += f"def best(*_):\n    {setting} = {value}\n    import configured"
    with pytest.raises(verify.InputError, match=r"changes mine\.(size|table), and then imports configured"):
        verify.stable(GAME, with_best(module(monkeypatch, "mine", "mine.py", code, np=np).best))


def test_a_script_s_variables_count_only_for_a_module_that_imports_it(tmp_path, monkeypatch):
    (tmp_path / "helping.py").write_text("size = 3\n")
    (tmp_path / "configured.py").write_text("from __main__ import size\n")
    monkeypatch.syspath_prepend(tmp_path)
    code = "def best(*_):\n    global size\n    size = 2\n    import helping, configured"
    with pytest.raises(verify.InputError, match=r"changes __main__\.size, and then imports configured"):
        verify.stable(GAME, with_best(module(monkeypatch, "__main__", "script.py", code, size=1).best))
    del sys.modules["helping"]


def test_a_memo_or_a_lazy_module_does_not_hinder_an_import(tmp_path, monkeypatch):
    (tmp_path / "helping.py").write_text("memo = {}\n")
    (tmp_path / "asleep.py").write_text("raise ImportError\n")
    monkeypatch.syspath_prepend(tmp_path)
    spec = importlib.util.find_spec("asleep")
    spec.loader = importlib.util.LazyLoader(spec.loader)
    monkeypatch.setitem(sys.modules, "asleep", asleep := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(asleep)
    code = "def best(self, key, payoffs):\n    memo[key] = 1\n    import helping\n    return replies(payoffs)"
    mine = module(monkeypatch, "mine", "mine.py", code, memo={}, replies=replies)
    found = verify.stable(GAME, with_best(mine.best)).to_json()["regions"]
    del sys.modules["helping"]
    assert found == verify.stable(GAME, Reply).to_json()["regions"]


def test_a_copy_of_an_object_does_not_hinder_an_import(tmp_path, monkeypatch):
    (tmp_path / "helping.py").write_text("best = [0]\n")
    monkeypatch.syspath_prepend(tmp_path)
    code = "import copy\nclass State: pass\n"
    code += "def best(*_):\n    copy.copy(State())\n    import helping\n    return helping.best"
    result = verify.stable(GAME, with_best(module(monkeypatch, "mine", "mine.py", code).best), set={"a": 1})
    del sys.modules["helping"]
    assert result.stable == verify.stable(GAME, with_best(lambda *_: [0]), set={"a": 1}).stable


def test_a_module_that_a_method_imports_may_not_compare_eps_as_it_loads(tmp_path, monkeypatch):
    (tmp_path / "capped.py").write_text("from verify import eps\nRATE = min(100 * eps, 1)\n")
    monkeypatch.syspath_prepend(tmp_path)
    mine = module(monkeypatch, "mine", "mine.py", "def best(*_):\n    import capped\n    return [0]")
    for _ in range(2):  # as when a notebook's cell is run again
        with pytest.raises(verify.InputError, match=r"in capped: verify\.eps is compared where it has no value"):
            verify.stable(GAME, with_best(mine.best), set={"a": 1}, epsilon="1/10")


def test_a_module_that_is_imported_by_its_name_as_a_text_is_restored(tmp_path, monkeypatch):
    (tmp_path / "helping.py").write_text("memo = {}\n")
    monkeypatch.syspath_prepend(tmp_path)
    code = "def best(self, key, payoffs):\n    return import_module('helping').memo.setdefault(key, replies(payoffs))"
    mine = module(monkeypatch, "mine", "mine.py", code, import_module=importlib.import_module, replies=replies)
    found = verify.stable(GAME, with_best(mine.best)).to_json()["regions"]
    del sys.modules["helping"]
    assert found == verify.stable(GAME, Reply).to_json()["regions"]


@pytest.mark.parametrize("use", ["find().reply", "getattr(find(), 'reply')"])
@pytest.mark.parametrize(
    "find",
    [
        "policy",
        "lab.policy",
        "vars(lab)['policy']",
        "globals()['policy']",
        "POLICIES['mine']",
        "import_module('policy')",
    ],
)
def test_a_module_that_one_function_hands_to_another_is_restored(find, use, monkeypatch):
    code = "memo = {}\ndef reply(key, payoffs): return memo.setdefault(key, replies(payoffs))"
    policy = module(monkeypatch, "policy", "policy.py", code, replies=replies)
    lab = module(monkeypatch, "lab", "lab.py", "", policy=policy)
    code = f"from importlib import import_module\nPOLICIES = dict(mine=policy)\ndef find(): return {find}\n"
    code += f"def choose(self, *given): return {use}(*given)"
    mine = module(monkeypatch, "mine", "mine.py", code, policy=policy, lab=lab)
    found, plain = (verify.stable(GAME, rule).to_json()["regions"] for rule in (with_best(mine.choose), Reply))
    assert found == plain


@pytest.mark.parametrize("load", ["from . import reply", "from .. import reply", "import lab as m; reply = m.reply"])
def test_a_package_that_a_method_imports_from_is_restored(load, monkeypatch):
    code = "memo = {}\ndef reply(key, payoffs): return memo.setdefault(key, replies(payoffs))"
    module(monkeypatch, "lab", "lab/__init__.py", code, replies=replies)
    package = "lab.rules" if ".." in load else "lab"
    code = f"def choose(self, *given):\n    {load}\n    return reply(*given)"
    mine = module(monkeypatch, package + ".mine", "mine.py", code, __package__=package)
    found, plain = (verify.stable(GAME, rule).to_json()["regions"] for rule in (with_best(mine.choose), Reply))
    assert found == plain


@pytest.mark.parametrize("size", ["return lab.data.N", "from lab.data import N", "import math; return lab.data.N"])
def test_getattr_on_another_object_leaves_a_package_s_data_alone(size, monkeypatch):
    data = module(monkeypatch, "lab.data", "data.py", "N, results = 4, []")
    lab = module(monkeypatch, "lab", "lab.py", "", data=data)
    code = f"class Mine:\n    def size(self): {size}\n    def pick(self, how): return getattr(self, how)"
    with forgetting(module(monkeypatch, "mine", "mine.py", code, lab=lab).Mine):
        data.results.append(1)
        data.N = 5
    assert (data.N, data.results) == (4, [1])


def test_a_run_reads_no_code_again_and_undoes_no_name_that_a_module_lacks(monkeypatch):
    code = "class Part:\n" + "".join(f"    def f{i}(self): return self.a{i}\n" for i in range(1500))
    parts = {f"part{i}": module(monkeypatch, f"part{i}", "part.py", "" if i else code) for i in range(20)}
    mine = module(
        monkeypatch, "mine", "mine.py", f"class Mine:\n    def f(self): return {', '.join(parts)}.Part", **parts
    )
    with forgetting(mine.Mine):
        parts["part1"].a7 = parts["part1"].other = 1
    assert [name for name in ("a7", "other") if hasattr(parts["part1"], name)] == ["other"]
    monkeypatch.setattr(memory, "dis", None)
    undone = []
    memory._Snapshot(mine.Mine, lambda *call: undone.append(call), {})
    assert 1500 < len(undone) < 2000


def test_a_cache_that_is_not_called_by_its_name_is_refused_with_advice_that_fits():
    rule = with_best(lambda self, key, payoffs: self.ways["best"](payoffs), ways={"best": cached})
    with pytest.raises(verify.InputError, match="that you call by its name, so remove any other cache"):
        verify.stable(GAME, rule)


def test_an_import_by_a_text_leaves_a_notebook_s_data_alone(monkeypatch):
    notebook = module(monkeypatch, "__main__", None, "results = []")
    monkeypatch.setitem(sys.modules, "__mp_main__", notebook)
    code = "import importlib\nclass Mine:\n    def load(self, a, b): return getattr(importlib.import_module(a), b)"
    with forgetting(module(monkeypatch, "mine", "mine.py", code).Mine):
        notebook.results.append(1)
    assert notebook.results == [1]


def test_a_weak_dict_is_restored():
    pool = WeakValueDictionary()

    class Node:
        def __init__(self, best):
            self.best, self.root = best, self  # so it lasts until a collection

    def best(self, key, payoffs):
        return (pool.get(key) or pool.setdefault(key, Node(replies(payoffs)))).best

    assert verify.stable(GAME, with_best(best)).to_json()["regions"] == verify.stable(GAME, Reply).to_json()["regions"]


@pytest.mark.parametrize("seed", range(5))
def test_a_rule_that_draws_at_random_is_refused(seed):
    draw = random.Random(seed).choice
    with pytest.raises(verify.InputError, match="takes other steps when it is run again"):
        verify.stable(GAME, with_best(lambda self, key, payoffs: [draw(replies(payoffs))]))


def test_a_tie_that_a_changing_order_breaks_is_refused():
    with pytest.raises(verify.InputError, match="takes other steps when it is run again"):
        verify.stable(GAME, in_changing_order(lambda self, key, payoffs: [max(self.order, key=payoffs.__getitem__)]))


def test_type_is_still_a_class_to_a_rule():
    def best(self, key, payoffs):
        assert (isinstance(Flags, type), isinstance(key, type), repr(type[int])) == (True, False, "type[int]")
        return replies(payoffs)

    assert verify.stable(GAME, with_best(best)).to_json()["regions"] == verify.stable(GAME, Reply).to_json()["regions"]


def test_a_comparison_within_a_library_is_placed_at_the_rule_s_own_line():
    rule = with_best(lambda self, key, payoffs: [np.argmax([eps, Fraction(1, 100)])])
    with pytest.raises(verify.InputError, match=r"compares eps at test_memory\.py, line"):
        verify.stable(GAME, rule, set={"a": 1}, epsilon="1/10")


def test_what_was_there_before_a_run_stays():
    table, order = {"kept": [1]}, deque([1, 2])

    class Changing:
        kept = 1

        def change(self):
            table["kept"].append(2)
            table["new"] = order.popleft()
            Changing.kept = 2

    with forgetting(Changing):
        Changing().change()
    assert (table, order, Changing.kept) == ({"kept": [1]}, deque([1, 2]), 1)


def run_on(store, use):
    class Using:
        def run(self):
            use(store)

    with forgetting(Using):
        Using().run()


CHANGED = {
    "counter": (Counter(a=0, b=-1), lambda own: own.update("c"), repr),
    "order": (OrderedDict(a=0, b=1), lambda own: own.move_to_end("a"), repr),
    "sorted": (SortedDict(b=0), lambda own: own.update(a=1), repr),
    "sparse array, only read": (dok_array(np.eye(2)), lambda own: own[0, 0], lambda own: own.toarray().tolist()),
    "mask": (np.ma.array([1, 2], mask=[0, 1]), lambda own: own.put(1, 7), lambda own: repr((own, own.data))),
    "masked, only read": (np.ma.masked, repr, repr),
    "length": (np.ones(2), lambda own: own.resize(3, refcheck=False), repr),
    "frozen": (np.ones(2), lambda own: (own.fill(0), own.setflags(write=False)), lambda own: repr((own, own.flags))),
    "columns": (pd.DataFrame({"a": [1]}), lambda own: own.insert(0, "b", 2), repr),
    "gaps": (pd.Series([None, 1], dtype="Int64"), lambda own: own.array.__setitem__(0, 2), repr),
    "graph": (nx.path_graph(3), lambda own: own.remove_node(1), lambda own: repr(own.adj)),
}


@pytest.mark.parametrize(("store", "use", "view"), CHANGED.values(), ids=CHANGED)
def test_the_user_s_data_come_out_whole(store, use, view):
    before = view(store)
    run_on(store, use)
    assert view(store) == before


@pytest.mark.parametrize("order", [1, -1])
def test_an_array_and_its_view_may_both_be_frozen(order):
    arrays = [whole := np.ones((2, 2)), whole.T][::order]
    run_on(arrays, lambda both: [own.setflags(write=False) for own in both])
    assert all(own.flags.writeable for own in arrays)


def test_a_frame_keeps_its_index_and_the_array_that_it_shares():
    numbers = np.zeros((2, 2))
    frame = pd.DataFrame(numbers, copy=False)
    index = frame.index
    run_on(frame, len)
    numbers[0, 0] = 1
    assert (frame.iloc[0, 0], frame.index is index) == (1, True)


def test_an_array_that_is_read_only_or_in_a_file_is_not_copied(tmp_path):
    arrays = [np.broadcast_to(1.0, 10**7), np.memmap(tmp_path / "large", mode="w+", shape=10**7)]
    tracemalloc.start()
    try:
        run_on(arrays, len)
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


def test_a_large_table_costs_no_call_for_each_entry():
    calls, tables = [], [nx.path_graph(5000), np.array([Fraction(k, 7) for k in range(5000)])]
    sys.setprofile(lambda frame, event, _: calls.append(1) if event == "call" else None)
    try:
        run_on(tables, len)
    finally:
        sys.setprofile(None)
    assert len(calls) < 5000


def test_a_memo_in_another_of_the_users_modules(tmp_path):
    (tmp_path / "memo_of_mine.py").write_text("first = None\n")
    (tmp_path / "mine.py").write_text(
        f"import memo_of_mine\nfrom {__name__} import replies, with_best\n"
        "def best(self, key, payoffs):\n"
        "    memo_of_mine.first = memo_of_mine.first or replies(payoffs)\n"
        "    return replies(payoffs) if key else memo_of_mine.first\n"
        "Mine = with_best(best)\n"
    )
    found, plain = (verify.stable(GAME, rule).to_json()["regions"] for rule in (f"{tmp_path}/mine.py:Mine", Reply))
    assert found == plain


def module(monkeypatch, name, path, code, **names):
    made = ModuleType(name)
    vars(made).update(names, __file__=path)
    monkeypatch.setitem(sys.modules, name, made)
    exec(code, vars(made))
    return made


@pytest.mark.parametrize("find", ["getattr(helper, how)", "vars(helper)[how]", "globals()[how]"])
def test_a_function_that_is_chosen_by_a_text_is_undone_too(monkeypatch, find):
    code = "seen = []\ndef note(): seen.append(1)"
    helper = module(monkeypatch, "helper", "helper.py", code)
    code += f"\nclass Mine:\n    def run(self, how): {find}()"
    mine = module(monkeypatch, "mine", "mine.py", code, helper=helper)
    with forgetting(mine.Mine):
        mine.Mine().run("note")
    assert helper.seen == mine.seen == []


def test_an_installed_rule_is_undone_but_the_libraries_that_it_calls_are_not(monkeypatch):
    code = "seen = []\ndef note(): seen.append(1)"
    library = module(monkeypatch, "library", "site-packages/library.py", code)
    helper = module(monkeypatch, "mine.helper", "site-packages/mine/helper.py", code)
    code = "class Mine:\n    def run(self): helper.note(), library.note()"
    kind = module(monkeypatch, "mine.rule", "site-packages/mine/rule.py", code, helper=helper, library=library).Mine
    with forgetting(kind):
        kind().run()
    assert (helper.seen, library.seen) == ([], [1])


def test_a_global_that_is_set_through_its_own_module_is_undone(monkeypatch):
    code = "import mine\nfirst = None\nclass Mine:\n    def run(self): mine.first = 1"
    mine = module(monkeypatch, "mine", "mine.py", code)
    with forgetting(mine.Mine):
        mine.Mine().run()
    assert mine.first is None


def test_new_globals_go_but_for_modules_and_modules_may_name_each_other(monkeypatch):
    code = "class Mine:\n    def run(self): global math, kept; import math; kept = [other.mine]"
    other = module(monkeypatch, "other", "other.py", "")
    mine = other.mine = module(monkeypatch, "mine", "mine.py", code, other=other)
    with forgetting(mine.Mine):
        mine.Mine().run()
        assert mine.kept == [mine]
    assert (hasattr(mine, "math"), hasattr(mine, "kept")) == (True, False)


@pytest.mark.parametrize("tuples_keep_hashes", [False, True])
def test_a_cache_is_passed_by_only_where_a_tuple_could_keep_a_formula_s_hash(tuples_keep_hashes, monkeypatch):
    monkeypatch.setattr(memory, "_TUPLES_KEEP_HASHES", tuples_keep_hashes)
    sizes = []
    for key in ((1, 2), eps, (1, eps)):
        screen = screened(functools.cache(lambda *keys: len(keys)))
        with guarded():
            assert screen(0, key) == 2
        sizes.append(screen.cache_info().currsize)
    assert sizes == [1, 1, 0 if tuples_keep_hashes else 1]
