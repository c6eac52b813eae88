"""Whatever a reader is given, it returns a value or refuses clearly."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import verify
from tests.places import STORED_FILES
from verify.exact.formulas import Formula
from verify.exact.values import as_text, read_value
from verify.strategies import games

STORED = STORED_FILES
WORDS = [
    *"0 1 2 99 .5 x y + - * / ^ ( ) ( ) , sqrt( log( exp( Max( 1e9 1e999999 ** ² − ٣ _ nan inf".split(),  # noqa: SIM905
    "9" * 40,
]
MARKS = [*'{}[]"\\,;:=#\t\n\r \0\ufeff\u2028', "\r\n", "sep=", "NFG", "null", "true", "-1", "1/0", "[[", "{ }", '""']
PIECES = st.sampled_from(WORDS + MARKS) | st.characters(codec="utf-8")
# A position, how much to cut there, and what to put in. Many small documents from one example are quicker.
EDITS = st.lists(
    st.tuples(st.integers(0, 2**16), st.sampled_from([0, 0, 1, 1, 2, 9]), st.just("") | PIECES), min_size=1, max_size=3
)
MORE_FILES = {
    "nfg": ['NFG 1 R "t" {"A" "B"} {2 2} "note"\n{ {"" 0, 40} {"x" 3e1 30.} {"" 10, 40/2} }\n2 0 1 3\n'],
    "csv": ["sep=;\nTitle\n;a;b\na;1,5;0\nb;0,1;2\n", "(30,30),(0,40)\n(24, x), (10, 20)\n", "1\t2\n3\t4\n"],
    "json": [
        '{"states": ["a", "b"], "transitions": [["a", "b", "2*eps^(3/2)"], ["b", "a", "eps/(1+eps)"]]}',
        '{"matrix": [["a", 0.5], ["log(2)", 1]], "assume": ["a > 0"], "actions": ["A", "B"]}',
    ],
    "toml": [],
}


def edited(text, edits):
    for position, cut, piece in edits:
        position %= len(text) + 1
        text = text[:position] + piece + text[position + cut :]
    return text


def value_or_refusal(read, source):
    try:
        return read(source)
    except verify.InputError as error:
        message = str(error)
    assert 10 < len(message) < 1000
    return None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing")


EXPRESSIONS = st.recursive(
    st.sampled_from(["0", "1", "2", "-1", "1/3", "0.1", "99", "1e9", "x"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["log", "exp", "sqrt", "-"]), inner)
        | st.builds("{}({}, {})".format, st.sampled_from(["Min", "Max"]), inner, inner)
    ),
    max_leaves=6,
)


@given(
    st.lists(
        st.lists(st.sampled_from(WORDS), max_size=9).map("".join) | st.builds(edited, EXPRESSIONS, EDITS) | EXPRESSIONS,
        min_size=15,
        max_size=15,
    )
)
def test_expressions(texts):
    for text in texts:
        if (value := value_or_refusal(read_value, text)) is not None:
            assert isinstance(value, Fraction | Formula)
            read_value(as_text(value))


@pytest.mark.parametrize("suffix", list(MORE_FILES))
@given(choice=st.integers(0, 3), damage=st.lists(EDITS, min_size=12, max_size=12))
def test_game_files(folder, suffix, choice, damage):
    texts = [(STORED / f"game.{suffix}").read_text(), *MORE_FILES[suffix]]
    for edits in damage:
        (path := folder / f"game.{suffix}").write_bytes(edited(texts[choice % len(texts)], edits).encode())
        if game := value_or_refusal(verify.load, path):
            assert type(verify.load(game.to_json())) is type(game)


@given(games("2x2,2x3,3x1"))
def test_a_game_is_read_back_from_each_format(folder, game):
    cells = [[(a, b) for a, b in zip(*rows, strict=True)] for rows in zip(*game.payoffs, strict=True)]
    by_column = " ".join(f"{a} {b}" for column in zip(*cells, strict=True) for a, b in column)
    for suffix, text in {
        "json": json.dumps(game.to_json()),
        "toml": f"payoffs = {json.dumps(game.to_json()['payoffs'])}",
        "csv": "\n".join(",".join(f'"{a}, {b}"' for a, b in row) for row in cells),
        "nfg": f'NFG 1 R "" {{ "A" "B" }} {{ {game.shape[0]} {game.shape[1]} }} {by_column}',
    }.items():
        (path := folder / f"game.{suffix}").write_text(text)
        assert verify.load(path) == game


CERTIFICATES = [path for path in sorted(STORED.glob("*.json")) if "witness" in json.loads(path.read_text())]


@given(st.sampled_from(CERTIFICATES), st.lists(EDITS, min_size=8, max_size=8))
def test_certificates(folder, stored, damage):
    for edits in damage:
        (path := folder / "certificate.json").write_bytes(edited(stored.read_text(), edits).encode())
        verdict = verify.check(path)
        assert verdict.claim if verdict.valid else 0 < len(verdict.reason) < 1000
