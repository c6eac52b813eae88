from types import SimpleNamespace

from verify.kernel.sheets.basin import Basin
from verify.kernel.sheets.body import Line, Row, comma_separated, latex, line_of, markdown
from verify.kernel.sheets.entries import Column, Entry, typed
from verify.kernel.sheets.grid import Cell
from verify.kernel.sheets.values import between, exact, joined

LINES = [
    Line([typed("10^-8"), between("1e-9", "2e9"), Entry("=a_b")], "statistical", "0.99"),
    Line([typed("-2"), exact("log(2)"), joined([("x", between("0", "1"))])], "undecided", remark="-why"),
    Line([Entry(), Entry(), Entry()], "refused", remark="no, never"),
    Line([typed("1"), exact("1/2"), Entry()], "refused", remark="-why"),
]


def test_latex():
    assert latex(LINES) == [
        r"$10^{-8}$ & $[10^{-9},\,2\times10^{9}]$ & =a\_b & statistical, 0.99 \\",
        r"$-2$ & \texttt{log(2)} & x: {[}0, 1{]} & undecided (1) \\",
        r" &  &  & refused (2) \\",
        r"$1$ & $1/2$ &  & refused (1) \\",
    ]
    assert ["allowbreak" in latex([Line([Entry("/" * size)], "exact")])[0] for size in (44, 45)] == [False, True]


def test_markdown():
    assert markdown(LINES[:2]) == [
        r"| 10^-8 | [1e-9, 2e9] | =a\_b | statistical, 0.99 |",
        r"| -2 | log(2) | x: \[0, 1\] | undecided (1) |",
    ]


def test_csv():
    assert comma_separated(LINES) == [
        "10^-8,1e-9,2e9,'=a_b,statistical,0.99,",
        """-2,log(2),log(2),"x: [0, 1]",undecided,,'-why""",
        ',,,,refused,,"no, never"',
        "1,1/2,1/2,,refused,,'-why",
    ]


def test_a_line_has_the_standing_of_its_answer():
    def line(result, refused=None):
        row = Row(Cell({"a": "1", "p": "2"}, frozenset("p"), {}, {}, {}), result, refused)
        made = line_of(SimpleNamespace(command=Basin()), [Column("elsewhere"), Column("limit")], row, {})
        assert [entry.text for entry in made.entries[:-2]] == ["1", ""]
        return made[1:]

    answer = {"status": "proved", "undecided": "0", "no_limit": "0", "samples": 9, "confidence": "0.9", "note": "why"}
    assert line(None, "no") == ("refused", "", "no")
    assert line(answer) == ("exact", "", "")
    assert line(answer | {"undecided": "1/2"}) == ("enclosed", "", "")
    assert line(answer | {"status": "statistical"}) == ("statistical", "0.9", "")
    assert line(answer | {"status": "numerical"}) == ("numerical", "", "why")


def test_a_csv_column_is_split_only_for_a_range():
    lines = [Line([exact("1/2"), between("0", "1")], "enclosed")]
    assert comma_separated(lines) == ["1/2,0,1,enclosed,,"]
