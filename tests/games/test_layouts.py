"""Any layout of a random game is read as that game, or refused."""

import csv
import io
import random

import pytest

from verify import Game, InputError
from verify.games.documents import from_document
from verify.games.readers.spreadsheet import read_table

NAMES = [
    *map(str.split, ["A B C D", "U M D X", "s1 s2 s3 s4", "V1 V2 V3 V4", "I II III IV", "1 2 3 4", "0 1 2 3"]),
    *map(str.split, ["10 20 30 40", "40 30 20 10", "Out 1 2 3", "Rock Paper Scissors Well", "low mid high top"]),
    ["Tit for tat", "Grim", "All-D", "Win-stay"],
    ["(L, L)", "(L, R)", "(R, L)", "(R, R)"],
]
CORNERS = ["", "", "", "Player 1", "Ann \\ Bob", "P1/P2", "Payoff", "Strategy", "Firm A", "vs", "PD", "#"]
NUMBERS = [*map(str, range(-2, 7)), "0", "1", "1.5", "0.25", "-3.5", "120"]
PAYOFFS = [
    NUMBERS,
    NUMBERS,
    ["0", "1", "2"],
    [*NUMBERS, "a", "b", "b-c", "-c", "v/2"],
    [*"RSTP0"],
    ["win", "-cost", "0"],
]


def written(chance):
    """A file's text, the flag that it needs, and its game."""
    kind = chance.choice(["symmetric", "common", "pairs"])
    height = chance.randint(2, 4)
    width = height if kind == "symmetric" else chance.randint(2, 4)
    pool, rows = chance.choice(PAYOFFS), chance.choice(NAMES)
    columns = rows if kind == "symmetric" or chance.random() < 0.5 else chance.choice(NAMES)
    first, second = ([chance.choices(pool, k=width) for _ in range(height)] for _ in "12")
    mark = chance.choice(",,;\t|")
    is_german = mark == ";" and kind != "pairs" and chance.random() < 0.7
    cells = [[cell.replace(".", ",") if is_german else cell for cell in row] for row in first]
    if kind == "pairs":
        form = chance.choice(["{}, {}", "({}, {})", "{},{}", "{};{}", "({}; {})"])
        cells = [list(map(form.format, *own)) for own in zip(first, second, strict=True)]
    game = Game.symmetric(first) if kind == "symmetric" else Game([first, first if kind == "common" else second])

    # Numbers that stand alone beside numbers are payoffs, so they name actions only in both margins.
    has_header, has_names = chance.choice([(True, True)] * 3 + [(False, False), (True, False), (False, True)])
    if has_header != has_names and not (columns if has_header else rows)[1][0].isalpha():
        has_header = has_names = True
    if has_names:
        cells = [[name, *row] for name, row in zip(rows, cells, strict=False)]
    if has_header:
        cells.insert(0, [chance.choice(CORNERS)] * has_names + columns[:width])
    if has_header and has_names and mark != "|" and chance.random() < 0.2:
        cells = [["", "", "Player 2"], *([("Player 1" if k == 1 else ""), *row] for k, row in enumerate(cells))]
    extra = chance.choice(["title", "footer", "notes", "offset", *[""] * 6])
    if extra == "notes":
        cells = [[*row, note] for row, note in zip(cells, ["Notes", "", "risky", "", "", ""], strict=False)]
    cells = {"title": [["Table 1"], [], *cells], "footer": [*cells, ["Source: Smith"]]}.get(extra, cells)
    if mark == "|":
        lines = ["| " + " | ".join(row) + " |" for row in cells if row[1:]]
        return "\n".join([lines[0], "|---|--:|", *lines[1:]]), kind == "common", game
    longest = max(map(len, cells))
    padded = [[""] * (extra == "offset") + row + [""] * (longest - len(row)) for row in cells]
    csv.writer(text := io.StringIO(), delimiter=mark, lineterminator="\n").writerows(padded)
    return text.getvalue(), kind == "common", game


def outcome(text, is_common, game):
    try:
        read = from_document(read_table(text, not is_common), {"common": is_common})
    except InputError:
        return "refused"
    return "read" if (read.shape, read.tables) == (game.shape, game.tables) else "misread"


def test_any_layout_is_read_as_its_game_or_refused():
    chance = random.Random(0)
    outcomes = [(outcome(*(case := written(chance))), case[0]) for _ in range(600)]
    assert [text for own, text in outcomes if own == "misread"] == []
    assert sum(own == "read" for own, _ in outcomes) > 350


@pytest.mark.parametrize(
    "text",
    [
        '"(L,L)","(L,R)","(R,L)"\n"3,1","3,1","0,0"\n"2,2","1,3","2,2"',
        "(In,Fight);3,1;0,0\n(In,Yield);3,1;0,2\n(Out,Fight);2,1;1,0\n(Out,Yield);2,1;0,4",
        "1/2,1,2\n1,3,0\n2,5,1",
        "nan,-2,5\n5,8,2\n-2,6,-2",
        "Bid,10,30,20\n15,3,0,2\n5,5,1,4",
        "Strategy,L,R\n5,1,0\n1,2,3\n3,0,0",
        "Strategy,5,1,2\nA,1,0,1\nB,2,3,4",
        ",A,B\n# 1,3,0\nIn,5,1\nOut,2,2",
        ",A,B\n# 1,3,0\n# 2,5,1",
        "# of firms,1,2\n1,3,0\n2,5,1",
        "# firms,1,2\n1,3,0\n2,5,1",
        "# bid,10,20,30\n1,3,0,2\n2,5,1,4",
        "# bid,1,2\n1.000e+00,3.000e+00,0.000e+00\n2.000e+00,5.000e+00,1.000e+00",
    ],
)
@pytest.mark.parametrize("as_symmetric", [False, True])
def test_what_may_be_a_name_is_neither_a_payoff_nor_dropped(text, as_symmetric):
    with pytest.raises(InputError, match=r"names or payoffs|a comment or a row"):
        read_table(text, as_symmetric)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("(a,b),(a,c),(a,d)\n(0,0),(1,1),(2,0)", [2, 3]),
        ("(a,c),(a,d),(b,c)\n(0,a),(1,1),(2,0)", [2, 3]),
        ("(1/2),1,2\n1,3,0\n2,5,1", [3, 3]),
        ("1/2,0,1\n1,1/2,0\n0,1,1/2", [3, 3]),
        ("cost,10,30,20\n15,3,0,2\n5,5,1,4", [3, 4]),
        ("Action,Inaction\n3,0\n5,1", [2, 2]),
        (',A,B\n"# 1",3,0\nIn,5,1\nOut,2,2', [3, 2]),
        (",A,B\n# Stay,3,0\nIn,5,1\nOut,2,2", [2, 2]),
        ("# 1,1,1\n# A,B,C\n4,3,0\n2,5,1", [2, 3]),
        ("# Smith, 1982\n3,0\n5,1", [2, 2]),
    ],
)
def test_payoffs_and_comments_that_are_much_like_names(text, shape):
    assert list(map(len, read_table(text, False)["actions"])) == shape


@pytest.mark.parametrize("text", ["1,-1,7\nNaN,8,9\n8,3,3", "6,inf,4,0\n1,-3,6,2\n9,3,7,-2", "inf,3,8\n0,9,0\n4,0,6"])
def test_a_payoff_that_is_not_finite_makes_no_line_of_names(text):
    with pytest.raises(InputError):
        read_table(text, False)


@pytest.mark.parametrize("text", ["Err:502,8,3\n-1,1,9\n9,6,1", "8,1,2,4\nErr:523,-2,0,-2\n-3,-3,9,-3"])
def test_a_spreadsheets_error_makes_no_line_of_names(text):
    with pytest.raises(InputError):
        read_table(text, False)


@pytest.mark.parametrize("comment", ["2020, Smith, Table 3", "1, Smith, Nature", "Smith, 1982, 12", "2020, 12, 3"])
@pytest.mark.parametrize("table", [",C,D\nC,3,0\nD,5,1", "0,-1,1\n1,0,-1\n-1,1,0", "a,b,c\nd,e,0\nf,0,1"])
def test_a_citation_as_wide_as_the_table_is_a_comment(comment, table):
    for text in f"# {comment}\n{table}", f"{table}\n# {comment}":
        assert read_table(text, True) == read_table(table, True)


def test_brackets_around_every_slash_do_not_make_fractions_of_pairs():
    with pytest.raises(InputError, match=r"line 2.*\(4/4\) may be a fraction or a pair"):
        read_table(",C,D\nC,(4/4),(1/5)\nD,(5/1),(2/2)", True)
    for cells in [["(4/3)", "1/5"], ["5/2", "2/3"]], [["(1/3)", "(1/5)"], ["(2/5)", "(2/3)"]]:
        assert read_table("\n".join(map(",".join, cells)), True)["matrix"] == cells


@pytest.mark.parametrize("corner", ["# of firms", "# bid"])
@pytest.mark.parametrize("as_symmetric", [False, True])
def test_quotes_make_a_heading_of_what_may_be_a_comment(corner, as_symmetric):
    assert read_table(f'"{corner}",1,2\n1,3,0\n2,5,1', as_symmetric)["matrix"] == [["3", "0"], ["5", "1"]]


@pytest.mark.parametrize("text", ["(3-3),(0-5)\n(5-0),(1-1)", "4/4,1/(-5)\n(-5)/1,2/2", "(4/4),(1/(-5))\n(0/1),(2/2)"])
def test_brackets_do_not_hide_a_pair(text):
    with pytest.raises(InputError, match="write a pair"):
        read_table(text, True)


@pytest.mark.parametrize("text", ["(3-1),0\n5,1", "(4/4),1/(-5)\n(-5)/1,2/2", "(-1),(-3)\n(-1/2),(-2)"])
def test_brackets_still_mark_a_single_payoff(text):
    assert "matrix" in read_table(text, True)


@pytest.mark.parametrize("heading", ["# hunters,D,C", "# ,D,C", "# D,C"])
def test_a_comment_that_reorders_the_actions_may_be_the_heading(heading):
    with pytest.raises(InputError, match="a comment or a row"):
        read_table(f"{heading}\nC,0,3\nD,1,5", True)
    for text in '"# hunters",D,C\nC,0,3\nD,1,5', "# hunters,C,D\nC,3,0\nD,5,1", f"{heading}\n,C,D\nC,3,0\nD,5,1":
        assert read_table(text, True)["matrix"] == [["3", "0"], ["5", "1"]]


@pytest.mark.parametrize("text", ["2*a -2*a,a -a\n3*a -3*a,b -b", "b-c -c,b -c\nb -b,0 -c", "1e-3 -1e-3,2e-3 -2e-3"])
def test_a_space_before_a_sign_in_every_cell_may_part_two_formulas(text):
    with pytest.raises(InputError, match="one payoff or a pair"):
        read_table(text, False)


@pytest.mark.parametrize("text", ["2*a - b,a - b\n3*a - c,b - c", "2*a -b,-c\nb,0"])
def test_differences_of_formulas_are_single_payoffs(text):
    assert "matrix" in read_table(text, True)


def test_a_turkish_date_is_no_formula():
    with pytest.raises(InputError, match="is a date"):
        read_table("1-Şub,0\n3-Nis,2", True)


@pytest.mark.parametrize("text", ["# x,1,2\n1e999999999,2,3\n2,2,3\n3,3,3", ",a,b,Total\nx,1e999999999,2,3\ny,1,2,3"])
def test_a_huge_exponent_is_not_worked_out_to_find_the_layout(text):
    assert "1e999999999" in read_table(text, False)["matrix"][0]
