import io
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import sympy

import verify
from tests.places import STORED_FILES
from verify import Game, InputError

SYMMETRIC = Game.symmetric([["3/2", 0], ["1/10", 2]])
NAMED = Game(SYMMETRIC.payoffs, [["Stag", "Hare"]] * 2)
BIMATRIX = Game([[[30, 0], [24, 10]], [[30, 40], [23, 20]]])
DILEMMA = Game.symmetric([[3, 0], [5, 1]], ["C", "D"])
NFG = 'NFG 1 R "t" { "A" "B" } { 2 1 } '


@pytest.fixture
def read(tmp_path):
    def load(suffix, text, **options):
        (path := tmp_path / f"game.{suffix}").write_bytes(text.encode())
        return verify.load(path, **options)

    return load


@pytest.mark.parametrize(
    ("suffix", "text", "game"),
    [
        ("json", '{"matrix": [[1.5, 0], [0.1, 2]]}', SYMMETRIC),
        ("JSON", '\ufeff{"Matrix": [["3/2", 0], ["1e-1", 2]], "ACTIONS": ["Stag", "Hare"]}\r\n', NAMED),
        ("toml", 'actions = ["Stag", "Hare"]\nmatrix = [[1.5, 0], [0.1_0, 2]]', NAMED),
        ("csv", "1.5,0\n0.1,2", SYMMETRIC),
        ("csv", "# note\n\n1.5 , 0,\r\n,,\r\n0.1, 2,\r\n", SYMMETRIC),
        ("csv", "sep=;\n1,5;0\n0,1;2\n", SYMMETRIC),
        ("csv", ",1.5,0\n,0.1,2\n", SYMMETRIC),
        ("csv", ",1,2\n1,1.5,0\n2,0.1,2\n", SYMMETRIC),
        ("tsv", "A title; with, marks\n\tStag\tHare\nStag\t3/2\t0\nHare\t1/10\t2\n", NAMED),
        ("csv", "Row/Column,STAG,HARE\nStag,1.5,0\nHare,0.1,2\n", NAMED),
        ("csv", "Stag,Hare\n1.5,0\n0.1,2\n", NAMED),
        ("csv", "Stag,1.5,0\nHare,0.1,2\n", NAMED),
        ("csv", "a,b\nb,c\n", Game.symmetric([["a", "b"], ["b", "c"]])),
        ("csv", '"30, 30","0,40"\n"(24, 23)","[10; 20]"\n', BIMATRIX),
        ("csv", "(30,30),(0,40)\n(24, 23), (10, 20)\n", BIMATRIX),
        ("csv", '"a, b"\n"1, 2"\n', Game([[["a"], [1]], [["b"], [2]]])),
        ("csv", '"30;30","0;40"\n"24;23","10;20"\n', BIMATRIX),
        ("csv", '"Stag","Hare"\n"Stag",1.5,0\n"Hare",0.1,2\n', NAMED),
        ("csv", 'A,"1,2"\n"# of cars","3,4"\n', Game([[[1], [3]], [[2], [4]]], [["A", "# of cars"], ["1"]])),
        ("csv", "30, 30;0, 40\n24, 23;10, 20\n", BIMATRIX),
        ("csv", 'Title,,\n,1,2\n1,"30, 30","0, 40"\n2,"24, 23","10, 20"\n', BIMATRIX),
        ("csv", ",Hare,Stag\nStag,0,1.5\nHare,2,0.1\n", NAMED),
        ("csv", "(3/2),0/1\n1/10,2/1\n", SYMMETRIC),
        ("csv", "1/2,1/3\n2/3,1/4\n", Game.symmetric([["1/2", "1/3"], ["2/3", "1/4"]])),
        ("csv", "1 - 1/2,1-1/100\n1 - dec,a -1\n", Game.symmetric([["1/2", "0.99"], ["1 - dec", "a - 1"]])),
        *(("csv", f",C,D\nC,3{x}3,0{x}5\nD,5{x}0,1{x}1\n", DILEMMA) for x in (";", "|", " ", "; ", " +")),
        ("csv", "3;3,0;5\n5;0,1;1\n", Game(DILEMMA.payoffs)),
        ("csv", ";C;D\nC;3|3;0|5\nD;5|0;1|1\n", DILEMMA),
        ("csv", ',,Player 2,\n,,C,D\nPlayer 1,C,"3,3","0,5"\n,D,"5,0","1,1"\n', DILEMMA),
        ("csv", "A title\n,,Bob,Bob\n,,C,D\nAnn,C,3,0\nAnn,D,5,1\n", DILEMMA),
        ("csv", ",,,Player 2\nPlayer 1,,C,D\n,C,3,0\n,D,5,1\n", DILEMMA),
        ("csv", ",Player 2,\nPlayer 1,C,D\nC,3,0\nD,5,1\n", DILEMMA),
        ("csv", ",,Player 2,\n,,1,2\nPlayer 1,1,3,0\n,2,5,1\n", Game(DILEMMA.payoffs)),
        ("csv", "| | C | D |\n|---|---|---|\n| C | 3, 3 | 0, 5 |\n| D | 5, 0 | 1, 1 |\n", DILEMMA),
        ("md", "# Title\n\nSee, here:\n\nP1 \\ P2|**C**|D\n:-|-:|:-:\n**C**|3,3|0,**5**\nD|$5,0$|1,1\n\nEnd.", DILEMMA),
        ("md", "```\n|2**2|0|\n|-|-|\n|a*b*c|2 ** 1|\n```", Game.symmetric([[4, 0], ["a*b*c", 2]])),
        ("md", "P1 \\ P2|C|D\n-|-|-\nC|b-c|-c\nD|b|0", Game.symmetric([["b-c", "-c"], ["b", 0]], ["C", "D"])),
        ("csv", "a,b,c\nd,e,0\nf,0,1\n", Game.symmetric([["a", "b", "c"], ["d", "e", 0], ["f", 0, 1]])),
        ("csv", "0,a,b\nc,0,1\nd,1,0\n", Game.symmetric([[0, "a", "b"], ["c", 0, 1], ["d", 1, 0]])),
        ("csv", "Strategy,40,30\n40,3,0\n30,5,1\n", Game.symmetric([[3, 0], [5, 1]], ["40", "30"])),
        ("csv", "vs,C,D\nC,a,0\nD,0,b\n", Game.symmetric([["a", 0], [0, "b"]], ["C", "D"])),
        ("csv", "Payoff,a,b\na,a,0\nb,0,b\n", Game.symmetric([["a", 0], [0, "b"]], ["a", "b"])),
        ("csv", "PD,Out,1\nOut,3,0\n1,5,1\n", Game.symmetric([[3, 0], [5, 1]], ["Out", "1"])),
        ("csv", '"(np.float64(0.5), Fraction(1, 3))"', Game([[["1/2"]], [["1/3"]]])),
        ("csv", '"","V1","V2"\n"1",3,0\n"2",5,1\n', Game(DILEMMA.payoffs)),
        ("csv", "1;2;3\n2;5;6\n3;8;1,5\n", Game.symmetric([[1, 2, 3], [2, 5, 6], [3, 8, "3/2"]])),
        ("csv", "(win),b,c\nb,d,0\nc,0,1\n", Game.symmetric([["win", "b", "c"], ["b", "d", 0], ["c", 0, 1]])),
        ("csv", ",a,A\nA,0,3\na,1,5\n", Game.symmetric([[3, 0], [5, 1]], ["A", "a"])),
        ("csv", ",P2: C,P2: D\nP1: C,3,0\nP1: D,5,1\n", Game.symmetric([[3, 0], [5, 1]], ["P1: C", "P1: D"])),
        ("csv", "1-0.5,0\n0,1\n", Game.symmetric([["1/2", 0], [0, 1]])),
        ("md", "||C|D|\n|-|-|-|\n|_C_|_3_|0|\n|D|***5***|1|", DILEMMA),
        ("json", '{"cells": [[[30, 30], [0, 40]], [[24, 23], [10, 20]]]}', BIMATRIX),
        ("toml", "cells = [[[[1, 2, 3], [4, 5, 6]]]]", Game([[[[1, 4]]], [[[2, 5]]], [[[3, 6]]]])),
        ("nfg", 'NFG 1 D "" { "" "" } { 2 2 } 30 30 24 23 0 40 10 20', BIMATRIX),
        (
            "nfg",
            '\ufeffNFG 1 R "a \\"b\\"" {"A""B"}{{"" ""}{"1" "2"}} "{ 1, 2 }\n"'
            '{ {"" 0, 40,} {"x" 3e1 30.} {"" 10, 40/2} {"" 24 23} } 2 4 1 3',
            BIMATRIX,
        ),
        ("nfg", NFG + '{ { "" -.5, 4 } } 0 1', Game([[[0], [Fraction(-1, 2)]], [[0], [4]]])),
    ],
)
def test_files_as_people_save_them(read, suffix, text, game):
    assert read(suffix, text) == game


def test_single_payoffs_of_two_roles(read):
    text, names = ",L,M,R\nU,1,-1,a\nD,0,2.5,1\n", [["U", "D"], ["L", "M", "R"]]
    row = [[1, -1, "a"], [0, "5/2", 1]]
    assert read("csv", text, zero_sum=True) == Game([row, [[-1, 1, "-a"], [0, "-5/2", -1]]], names)
    assert read("csv", text, common=True) == Game([row, row], names)
    assert verify.load(np.array([[1, 2]]), zero_sum=True) == Game([[[1, 2]], [[-1, -2]]])
    assert verify.load([[np.uint8(3)]], zero_sum=True) == Game([[[3]], [[-3]]])
    for source in (BIMATRIX, BIMATRIX.payoffs, "example:matching-pennies"):
        with pytest.raises(InputError, match="--common is for a table of single payoffs"):
            verify.load(source, common=True)
    with pytest.raises(InputError, match="contradict"):
        read("csv", text, common=True, zero_sum=True)


@pytest.mark.parametrize(
    "text", ["a,0,0\n0,1,0\n0,0,2", "high,0,0\n0,mid,0\n0,0,low", "tie,lose,win\nwin,tie,lose\nlose,win,tie"]
)
def test_symbols_in_the_margins_stay_payoffs(read, text):
    assert read("csv", text) == Game.symmetric([line.split(",") for line in text.split()])


@pytest.mark.parametrize("text", ["a,1,2\n1,3,0\n2,0,5", "2*beta,3,1\n3,3,0\n1,0,5", "a-1,b,c\nb,1,0\nc,0,2"])
def test_a_first_row_that_is_the_first_column_may_be_payoffs(read, text):
    with pytest.raises(InputError, match="may hold names or payoffs"):
        read("csv", text)
    assert read("csv", "(" + text.replace(",", "),", 1)) == Game.symmetric([line.split(",") for line in text.split()])


@pytest.mark.parametrize("corner", ["Payoff", "effort", "P1/P2", "Row/Col", "#", "Player 1"])
def test_numbered_actions_under_a_heading(read, corner):
    assert read("csv", f"{corner},1,2\n1,3,0\n2,0,5") == Game.symmetric([[3, 0], [0, 5]])


@pytest.mark.parametrize("corner", ["alpha", "A/B", "row-col", "x"])
def test_a_corner_that_may_be_a_payoff_is_refused(read, corner):
    with pytest.raises(InputError, match="names or payoffs"):
        read("csv", f"{corner},1,2\n1,3,0\n2,0,5")


def test_a_title_that_names_both_players(read):
    assert read("csv", ",Player 1 (row) vs Player 2,\n,A,B\nA,1,0\nB,0,2").shape == (2, 2)


def test_names_of_two_roles_are_not_told_by_the_shape(read):
    numbers = [[1, 2, 3, 4], [5, 6, 7, 8]]
    for text, rows in [
        ("x,K,L,M,R\nU,1,2,3,4\nD,5,6,7,8\n", numbers),
        ("U,1,2,3,4\nD,5,6,7,8\n", numbers),
        ("K,L,M,R\n1,2,3,4\n5,6,7,8\n", numbers),
        ("Row,L,M,R\nU,1,2,3\nD,4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        ("a,b,c\nd,e,f\n", [list("abc"), list("def")]),
        ("a,b\nc,d\ne,f\n", [list("ab"), list("cd"), list("ef")]),
    ]:
        assert read("csv", text, common=True).tables == Game([rows, rows]).tables
    for text in ("L,M,R\n1,2,3\n4,5,6\n", "Row,L,M,R\nU,a,2,3\nD,4,5,6\n"):
        with pytest.raises(InputError, match="names or payoffs"):
            read("csv", text, zero_sum=True)


def test_pairs_under_payoffs_keep_their_meaning_and_get_a_remark(run, tmp_path):
    pairs = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]
    with pytest.warns(UserWarning, match='"cells"'):
        assert verify.load(pairs) == Game(pairs)
    for key in ("payoffs", "cells"):
        (tmp_path / "g.json").write_text(f'{{"{key}": {pairs}}}')
        assert ('"cells"' in run("inspect", "g.json", "--json").stderr) == (key == "payoffs")


def test_nfg_puts_the_first_player_fastest(read):
    game = read("nfg", 'NFG 1 R "" { "" "" "" } { 2 3 2 } ' + " ".join(f"{k} 0 0" for k in range(12)))
    assert game.payoffs[0] == [[[0, 6], [2, 8], [4, 10]], [[1, 7], [3, 9], [5, 11]]]


def test_nfg_labels(read):
    game = read("nfg", 'NFG 1 R "a \\"b\\" \\n" { "A" } { { "x" "x" "y" } } 1 2 3')
    assert (game.title, game.actions) == ('a "b" \\n', (("x_1", "x_2", "y"),))


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("json", " \n", "empty"),
        ("json", '{"matrix": [[1, 2],\n[3, 4]', "line 2"),
        ("json", '{"matrix": [[NaN]]}', "NaN"),
        ("json", '{"matrix": [[1]], "matrix": [[2]]}', "twice"),
        ("json", '{"matrix": [[1]], "asume": []}', "unknown key 'asume'"),
        ("json", "[[1, 2], [3, 4]]", '"payoffs", "matrix"'),
        ("json", "[" * 100_000, "nested"),
        ("toml", "matrix = [[1, 2]\ntitle = 3", "line 2"),
        ("xlsx", "", r"\.json, \.toml"),
        ("csv", "1,\n0,1\n", "line 1, cell 2 of the table is empty"),
        ("csv", ",1\n0,1\n", "empty"),
        ("csv", "1,2\n3\n", "line 2.*empty"),
        ("csv", "1,2,3\n4,5,6\n", "square"),
        ("csv", "1,2\n3,4 5\n", "line 2, payoff cell 2"),
        ("csv", '"1,2",3\n4,5\n', "number of payoffs"),
        ("csv", "1,5;0,5\n2,5;3,5\n", "decimal or two payoffs"),
        ("csv", "1,(2)\n3,4\n", "negative"),
        ("csv", "1,n/a\n3,4\n", "missing"),
        ("csv", '"4,000","1,000"\n"3,000","2,000"\n', "write 4000 for one"),
        ("csv", ",1,2\n10,4,0\n20,3,2\n", "same numbers"),
        ("csv", "1,000;2\n3;4\n", "ambiguous"),
        ("csv", ",L,R\nU,1,-1\nD,-1,1\n", "rows are U, D and the columns L, R.*--zero-sum"),
        ("csv", ",A,A\nA,1,2\nB,3,4\n", "--zero-sum"),
        ("csv", "3/3,1/4\n4/1,2/2\n", "line 1, payoff cell 1: .*fraction or a pair"),
        ("csv", "1/2,1/3\n2/3,5/0\n", "line 2, payoff cell 2: .*pair"),
        ("csv", "1/-1,-1/2\n-1/2,1/-2\n", "pair"),
        ("csv", "R/R,S/T\nT/S,P/P\n", "pair"),
        ("csv", "3-3,0-5\n5-0,1-1\n", "pair"),
        ("csv", "1 -1,0\n0,2\n", "one payoff or a pair"),
        ("csv", "a -a,b -b\nb -b,a -a\n", "one payoff or a pair"),
        ("csv", "1 000,2 000\n3 000,4 000\n", "one payoff or a pair"),
        ("csv", "1 1/2,2 1/2\n3 1/4,1 3/4\n", "one payoff or a pair"),
        *(
            ("csv", f"3,0\n{date},2\n", "line 2, cell 1: .*date")
            for date in (
                "1-Feb",
                "Feb-01",
                "02-janv",
                "01-mag",
                "1/fev",
                "2-mrt",
                "1. Mai",
                "1/2/2027",
                "2027-01-02",
                "2027-01-02 00:00:00",
            )
        ),
        ("csv", "1-Feb,1-Mar\n1,2\n3,4\n", "date"),
        ("csv", ',,Player 1,\n,,C,D\nPlayer 2,C,"3,3","0,5"\n,D,"5,0","1,1"\n', "whose payoff comes first"),
        ("md", "|1|2|\n|-|-|\n|3|4|\n\n|1|2|\n|-|-|\n|3|4|\n", "line 5 is apart"),
        ("csv", "Row,Hawk,Dove\nHawk,(v-c)/2,v\nDove,0,v/2\n", "line 1: .*names or payoffs"),
        ("md", "Bid|1|2\n-|-|-\n1|a|0\n2|0|1", "names or payoffs"),
        ("csv", "row,col,u1,u2\nC,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1\n", "one profile"),
        ("csv", "Player 1,Player 2,u,v\n0,0,3,3\n0,1,0,5\n1,0,5,0\n1,1,1,1\n", "one profile"),
        ("csv", "3 - 3,0 - 5\n5 - 0,1 - 1\n", "pair"),
        ("csv", ',,Player 1 (Ann),\n,,C,D\nPlayer 2 (Bob),C,"3,3","0,5"\n,D,"5,0","1,1"\n', "comes first"),
        ("json", '{"cells": [[1, 2], [3, 4]]}', "shape is 2x2"),
        ("json", '{"cells": [[[1, 2], [3]]]}', "row 1,2"),
        ("nfg", NFG + "1 2 3", "payoff 4 of 4"),
        ("nfg", NFG + "1 2 3 4 5", "after 4 payoffs"),
        ("nfg", NFG + "1, 2 3 4", "payoff 2"),
        ("nfg", NFG + "+1 2 3 4", "payoff 1"),
        ("nfg", NFG + "1_0 2 3 4", "payoff 1"),
        ("nfg", NFG + "1/0 2 3 4", "zero"),
        ("nfg", NFG + '{ { "" 3,, 4 } } 1 1', "player 2's payoff"),
        ("nfg", NFG + '{ { "" 3 4 } }\n1 2', "line 2.*from 0 to 1"),
        ("nfg", NFG + '{ { "" 3 4 } } 1 -1', "from 0 to 1"),
        ("nfg", 'NFG 1 R "A\\\\"', "title"),
        ("nfg", 'NFG 1 R "" { "A" "B" } { 1000000000 1000000000 } 1 1', "too large"),
        ("nfg", 'NFG 1 R "" { "A" "B" } { 2 0 }', "at least one"),
        ("nfg", 'EFG 2 R ""', "expected NFG"),
    ],
)
def test_refusals_name_the_cause(read, suffix, text, message):
    with pytest.raises(InputError, match=f"game.{suffix}: .*{message}"):
        read(suffix, text)


@pytest.mark.parametrize("path", sorted(STORED_FILES.glob("game.*")), ids=lambda path: path.name)
def test_stored_games_still_open(path):
    assert verify.load(path) == Game(BIMATRIX.payoffs, [["A", "B"]] * 2)


def test_games_of_other_libraries():
    """The stand-ins have the attributes of nashpy 0.0.43, quantecon 0.11 and pygambit 17."""
    game = verify.Game([[[1, 2, 3], [4, 5, 6]], [[0.5, 0, 7], [8, 9, 0.25]]])
    arrays = np.array(game.payoffs, dtype=float)
    quantecon = SimpleNamespace(payoff_profile_array=np.moveaxis(arrays, 0, -1))
    text = 'NFG 1 R "" { "1" "2" } { 2 3 } 1 1/2 4 8 2 0 5 9 3 7 6 0.25'
    for source in (
        SimpleNamespace(payoff_matrices=tuple(arrays)),
        quantecon,
        SimpleNamespace(to_nfg=lambda: quantecon),
        SimpleNamespace(to_nfg=lambda: text),
    ):
        assert verify.load(source) == game


def test_a_frame_is_read_by_its_labels():
    frame = pd.DataFrame([[0, 3], [1, 5]], index=["C", "D"], columns=["D", "C"])
    assert verify.load(frame) == Game.symmetric(frame) == verify.load({"matrix": frame}) == DILEMMA
    assert Game.symmetric(frame, ["D", "C"]) == Game.symmetric([[1, 5], [0, 3]], ["D", "C"])
    assert Game.symmetric(frame, ["x", "y"]) == Game.symmetric([[3, 0], [5, 1]], ["x", "y"])
    assert Game([frame[["C", "D"]], frame.T]) == DILEMMA
    assert Game.symmetric(pd.DataFrame([[3, 0], [5, 1]])[[1, 0]]) == Game(DILEMMA.payoffs)
    assert Game.symmetric(pd.DataFrame([[3, 0], [5, 1]]).loc[[1, 0]]) == Game.symmetric([[1, 5], [0, 3]], ["1", "0"])
    assert Game.symmetric(pd.DataFrame({"C": [3, 5], "D": [0, 1]})) == DILEMMA
    roles = pd.DataFrame([[1, 2], [3, 4]], index=["U", "D"], columns=["L", "R"])
    assert verify.load(roles, common=True) == Game([[[1, 2], [3, 4]]] * 2, [["U", "D"], ["L", "R"]])
    for ambiguous in (roles, [roles, roles.T]):
        with pytest.raises(InputError, match="should name the same actions"):
            verify.load(ambiguous)


@pytest.mark.parametrize("corner", ["sqrt(2)", "2*cost", "cost", "v/c"])
def test_a_formula_in_the_corner_is_no_heading(read, corner):
    with pytest.raises(InputError, match="line 1"):
        read("csv", f"{corner},3,1\n3,3,0\n1,0,5\n")
    assert read("csv", f"({corner}),3,1\n3,3,0\n1,0,5\n").shape == (3, 3)
    assert read("csv", "Quantity,10,20\n10,3,0\n20,0,5\n").actions[0] == ("10", "20")


@pytest.mark.parametrize(
    "text", ["cost;3,5;1,5\n3,5;3;0\n1,5;0;5", "cost,sqrt(2),1\nsqrt(2),3,0\n1,0,5", "-cost,1,3\n1,3,0\n3,0,5"]
)
def test_a_symmetric_matrix_loses_no_row_to_names(read, text):
    with pytest.raises(InputError, match="line 1"):
        read("csv", text)


@pytest.mark.parametrize(
    "text",
    [
        "PD,C,D\nC,b-c,-c\nD,b,0",
        "Gain,C,D\nC,R,S\nD,T,P",
        "u1,A,B\nA,a,0\nB,0,b",
        "1/2,Stag,Hare\nStag,4,0\nHare,3,2",
        "1/2,C,D\nC,3,0\nD,5,1",
        "1/2,Left,Right\nTop,a,0\nBottom,5,1",
        "x,D,C\nC,R,S\nD,T,P",
        "Gain,a,b\na,a,0\nb,0,b",
        "Quantity,10,20\n15,1,2\n25,3,4",
        "Quantity,10,20\n20,1,2\n10,3,4",
    ],
)
def test_margins_that_look_like_names_never_become_a_third_action(tmp_path, text):
    (path := tmp_path / "game.csv").write_text(text)
    with pytest.raises(verify.InputError, match="may hold names or payoffs"):
        verify.load(path)
    path.write_text(f"({text.replace(',', '),', 1)}")
    assert verify.load(path).shape == (3, 3)


@pytest.mark.parametrize(
    "corner",
    [
        "Player 2 \\ Player 1",
        "P2/P1",
        r"P2 \\ P1",
        "P2 ↓ / P1 →",
        "P1 → / P2 ↓",
        "P1 (columns) / P2 (rows)",
        "P1 (columns) / P2",
        "Player 1 →<br>Player 2 ↓",
        "P2 ↓ P1 →",
        r"2 \ 1",
        "II/I",
    ],
)
def test_a_corner_that_gives_the_rows_to_player_2_is_refused(tmp_path, corner):
    (path := tmp_path / "game.csv").write_text(f'{corner},A,B\nA,"3,1","0,5"\nB,"5,0","1,1"', "utf-8")
    with pytest.raises(verify.InputError, match="player 2 chooses the rows"):
        verify.load(path)


@pytest.mark.parametrize(
    "corner", ["&nbsp;", "<!-- -->", r"P1 \\ P2", "P1 ↓ / P2 →", "P2 → / P1 ↓", "P2 → / P1", "P2 ➡ / P1 ⬇", r"1 \ 2"]
)
def test_markdown_is_read_as_it_is_shown(tmp_path, corner):
    rows = r"| <b>C</b> | \-1,&nbsp;\-1 | &minus;3, <u>0</u> |", r"| D | **0**, \-4 | \(-2, -2\) |"
    (path := tmp_path / "game.md").write_text("\n".join([f"| {corner} | C | D |", "|-|-|-|", *rows]), "utf-8")
    assert verify.load(path) == verify.Game([[[-1, -3], [0, -2]], [[-1, 0], [-4, -2]]], [["C", "D"]] * 2)


def test_the_players_may_stand_as_pandas_shows_named_axes(tmp_path):
    (path := tmp_path / "game.csv").write_text('Player 2,L,R\nPlayer 1,,\nU,"3,1","0,5"\nD,"5,0","1,2"')
    assert verify.load(path) == verify.Game([[[3, 0], [5, 1]], [[1, 5], [0, 2]]], [["U", "D"], ["L", "R"]])
    path.write_text('Player 1,L,R\nPlayer 2,,\nU,"3,1","0,5"\nD,"5,0","1,2"')
    with pytest.raises(verify.InputError, match="player 2 chooses the rows"):
        verify.load(path)


def test_allocations_name_actions(tmp_path):
    (path := tmp_path / "blotto.csv").write_text(',"(1,0)","(0,1)"\n"(2,0)",2,0\n"(1,1)",1,1\n"(0,2)",0,2')
    game = verify.load(path, zero_sum=True)
    assert game.actions == (("(2,0)", "(1,1)", "(0,2)"), ("(1,0)", "(0,1)"))
    assert game.payoffs[0] == [[2, 0], [1, 1], [0, 2]]
    path.write_text('Ann \\ Bob,"(1,0)","(0,1)"\nNorth,"1,2","3,0"\nSouth,"3,0","1,2"')
    with pytest.raises(verify.InputError, match="names or payoffs"):
        verify.load(path)


def test_markdown_escapes_the_bar_of_a_pair(tmp_path):
    (path := tmp_path / "game.md").write_text("| | A | B |\n|-|-|-|\n| A | 3\\|1 | 0\\|5 |\n| B | 5\\|0 | 1\\|2 |")
    assert verify.load(path).payoffs == [[[3, 0], [5, 1]], [[1, 5], [0, 2]]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('"1,250.50","2,500.00"\n"3,100.25","1,200.00"', "ambiguous"),
        ('"1,50","2,05"\n"3,00","0,25"', "2,05 looks like one number"),
        (";A;B\nA;1.200,50;2.500,25\nB;3.100,25;1.200,75", "write 1200.50 or"),
        (";A;B\nA;1,5*a;0,5*b\nB;2,5*a;1,5*b", "a decimal or two payoffs"),
        ("1 100,2 500\n3 250,1 200.5", "one payoff or a pair"),
        ("0,-1/1,1/-1\n1/-1,0,-1/1\n-1/1,1/-1,0", "a fraction or a pair"),
        ("1.000;2.500\n3.100;500", "write 1000 or 1"),
        ("s1,s2,u1,u2\n1,1,3,3\n1,2,0,5\n2,1,5,0\n2,2,1,1", "one profile"),
        ("C,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1", "one profile"),
        ("C,C,R,R\nC,D,S,T\nD,C,T,S\nD,D,P,P", "one profile"),
        ("level_0,level_1,0\nC,C,3\nC,D,0\nD,C,5\nD,D,1", "one profile"),
        ("a,b,payoff\nC,C,4\nC,D,0\nD,C,3\nD,D,2", "one profile"),
        ("| 0 | 1 | 2 |\n|-|-|-|\n| 1 | 4 | 0 |\n| 2 | 3 | 2 |", "may number the actions"),
        ("| 0 | 1 |\n|-|-|\n| 4 | 0 |\n| 3 | 2 |", "may number the actions"),
        ("2/1,0\n0,1/2", "a fraction or a pair"),
        ("01/02,2\n3,1", "is a date"),
        ("2027-02,2\n3,1", "or a date"),
        (',P1 A,P1 B\nP2 A,"1,2","0,0"\nP2 B,"0,0","2,1"', "player 2 chooses the rows"),
    ],
)
def test_a_spreadsheets_dressing_is_never_read_as_other_payoffs(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read("csv", text)


def test_fractions_beside_a_bare_zero_are_fractions(tmp_path):
    (path := tmp_path / "game.csv").write_text("3/2,0\n0,10/4")
    assert verify.load(path).payoffs[0] == [[1.5, 0], [0, 2.5]]


@pytest.mark.parametrize(("index", "columns"), [([False, True], [True, False]), ([0, 1], [1.0, 0.0])])
def test_a_frames_labels_are_matched_by_value(index, columns):
    frame = pd.DataFrame([[0, 3], [1, 5]], index=index, columns=columns)
    assert verify.load(frame).payoffs == DILEMMA.payoffs


def test_true_and_false_are_names_and_no_numbers():
    meant = Game(DILEMMA.payoffs, [["True", "False"]] * 2)
    assert verify.load(pd.DataFrame({True: [3, 5], False: [0, 1]})) == meant
    assert Game.symmetric([pd.Series({True: 3, False: 0}), pd.Series({False: 1, True: 5})]) == meant
    saved = pd.read_csv(io.StringIO(",True,False\nFalse,0,3\nTrue,1,5"), index_col=0)
    assert verify.load(saved) == Game(DILEMMA.payoffs, [["False", "True"]] * 2)
    with pytest.raises(InputError, match="label both alike"):
        verify.load(pd.DataFrame([[0, 3], [1, 5]], index=[0, 1], columns=[True, False]))
    with pytest.raises(InputError, match="label both alike"):
        Game([pd.DataFrame([[0, 3], [1, 5]], index=labels) for labels in ([0, 1], [True, False])])


@pytest.mark.parametrize("actions", ["CD", (0, 1)])
def test_a_frame_that_lists_four_profiles_is_no_game_of_four_actions(actions):
    lines = [(a, b, 3 + 2 * i - 3 * j, 3 + 2 * j - 3 * i) for i, a in enumerate(actions) for j, b in enumerate(actions)]
    with pytest.raises(InputError, match="seems to hold one profile"):
        verify.load(pd.DataFrame(lines, columns=["a1", "a2", "u1", "u2"]))


def test_a_column_of_names_is_told_from_one_of_symbols():
    with pytest.raises(InputError, match="index_col=0"):
        verify.load(pd.read_csv(io.StringIO("Strategy,L,R\nU,a,b\nD,c,d")), common=True)
    assert verify.load(pd.DataFrame({"C": ["b-c", "b"], "D": ["-c", 0]})).shape == (2, 2)


def test_new_names_may_not_be_the_labels_in_another_order():
    frame = pd.DataFrame([[2, 3], [0, 4]], ["Hare", "Stag"], ["Hare", "Stag"])
    for names in ["stag", "hare"], ["S", "H"]:
        with pytest.raises(InputError, match="in another order"):
            Game.symmetric(frame, names)
    for names in ["H", "S"], ["Safe", "Risky"]:
        assert Game.symmetric(frame, names) == Game.symmetric([[2, 3], [0, 4]], names)


@pytest.mark.parametrize("names", [["Cooperate", "Cheat"], ["C1", "C2"]])
def test_new_names_may_share_the_initial_of_one_label(names):
    frame = pd.DataFrame([[3, 0], [5, 1]], [*"CD"], [*"CD"])
    assert Game.symmetric(frame, names) == Game.symmetric([[3, 0], [5, 1]], names)


@pytest.mark.parametrize(("summary", "name"), [("max", "All"), ("min", "All"), ("max", "Total"), ("mean", "Overall")])
def test_the_margins_of_a_pivot_table_are_no_actions(summary, name):
    lines = pd.DataFrame({"a": [*"CCDD"], "b": [*"CDCD"], "u": [3, 0, 5, 1]})
    with pytest.raises(InputError, match=f"{name} seems to sum up"):
        verify.load(lines.pivot_table("u", "a", "b", summary, margins=True, margins_name=name))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("PD,C,D\nC,3,0\nD,5,1", "header=0"),
        ("PD,C,D\nC,R,S\nD,T,P", "header=0"),
        ("s1,s2\n3,0\n5,1", "header=0"),
        ("Up,a,b\nDown,c,d", "index_col=0"),
        ("Price,10,20\n10,3,0\n20,5,1", "index_col=0"),
        ("C,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1", "one profile"),
    ],
)
def test_names_that_pandas_took_for_data_are_no_symbols(text, cause):
    with pytest.raises(InputError, match=cause):
        verify.load(pd.read_csv(io.StringIO(text), header=None), common=True)


@pytest.mark.parametrize("text", ["R,S,R\nT,P,P\nR,P,R", "x1,x2,x3\n0,1,2\n3,4,5", "(PD),C,D\nC,3,0\nD,5,1"])
def test_a_frame_without_labels_may_start_with_symbols(text):
    assert verify.load(pd.read_csv(io.StringIO(text), header=None)).shape == (3, 3)


@pytest.mark.parametrize(
    "text",
    [
        "Strategy,L,M,R\n1,3,-1,2\n2,0,4,-2",
        "Price,10,20\n10,3,0\n20,5,1",
        "row,5,10,15\n10,3,0,1\n20,5,1,2\n30,0,4,2",
        "PD,C,D\nC,R,S\nD,T,P",
        ",L,R\nU,a,b\nD,c,d",
        ",1,2\n1,3,0\n2,5,1",
    ],
)
def test_a_margin_that_pandas_took_for_data_is_no_action(text):
    with pytest.raises(InputError, match="index_col=0"):
        verify.load(pd.read_csv(io.StringIO(text)), zero_sum=True)
    with pytest.raises(InputError, match="header=0"):
        verify.load(pd.read_csv(io.StringIO(text), header=None, index_col=0), zero_sum=True)


@pytest.mark.parametrize(
    ("text", "common"),
    [
        ("C,D\nb-c,-c\nb,0", True),
        ("C,D\nR,0\nT,1", True),
        ("C,D,L\nb-c,-c,1\nb,0,1\ns,1,1", True),
        ("ALLC,ALLD,TFT\nR,0,3\nT,1,1\nR,1,3", True),
        ("Out,1,2\n2,3,0\n2,5,1", True),
        ("Low,Medium,High\na,0,1\nb,1,0\nc,2,2", False),
    ],
)
def test_a_frame_with_headings_may_start_with_a_column_of_symbols(text, common):
    frame = pd.read_csv(io.StringIO(text))
    assert verify.load(frame, common=common).shape == frame.shape


@pytest.mark.parametrize(
    "text",
    [
        "Ann,L,R\nU,3,0\nM,1,2\nD,0,4",
        "X,L,R\nU,3,0\nM,1,2\nD,0,4",
        "Ann,l,r\nu,3,0\nm,1,2\nd,0,4",
        "Row,B1,B2\nA1,3,0\nA2,1,2\nA3,0,4",
        "Firm,Enter,Out\nLow,3,0\nMid,1,2\nHigh,0,4",
    ],
)
def test_names_that_make_a_frame_square_are_no_payoffs(text):
    with pytest.raises(InputError, match="index_col=0"):
        verify.load(pd.read_csv(io.StringIO(text)))


@pytest.mark.parametrize("names", ["CD", "21", "10"])
def test_the_numbers_that_pandas_gives_to_columns_without_headings_are_no_labels(names):
    frame = pd.read_csv(io.StringIO("{},3,0\n{},5,1".format(*names)), header=None, index_col=0)
    assert verify.load(frame) == Game.symmetric([[3, 0], [5, 1]], [*names])


@pytest.mark.parametrize("corner", ["i", "q1"])
def test_a_small_letter_in_the_corner_does_not_make_payoffs_of_names(corner):
    with pytest.raises(InputError, match="header=0 and index_col=0"):
        verify.load(pd.read_csv(io.StringIO(f"{corner},C,D\nC,3,0\nD,5,1"), header=None))


def test_the_name_that_read_csv_leaves_in_a_single_row_is_no_payoff():
    with pytest.raises(InputError, match="may hold names"):
        verify.load(pd.read_csv(io.StringIO("H,1,-1\nT,-1,1")), zero_sum=True)


@pytest.mark.parametrize("rows", [[2, 0, 1], [0, 2], [1, 2]])
def test_names_are_no_payoffs_after_sorting_or_filtering(rows):
    frame = pd.DataFrame({"Strategy": [*"UMD"], "L": [3, 1, 0], "R": [0, 2, 4]})
    with pytest.raises(InputError, match="may hold names"):
        verify.load(frame.iloc[rows], zero_sum=True)
    symbols = pd.DataFrame({"L": [*"abc"], "M": [3, 1, 0], "R": [0, 2, 4]})
    assert verify.load(symbols.iloc[rows], zero_sum=True).shape == (len(rows), 3)


@pytest.mark.parametrize("names", ["UD", ("Up", "Down")])
def test_names_in_the_last_column_are_no_payoffs(names):
    frame = pd.DataFrame({"L": [3, 1], "R": [0, 2], "Ann": [*names]})
    with pytest.raises(InputError, match=r"last column .* may hold names"):
        verify.load(frame, zero_sum=True)
    mended = pd.read_csv(io.StringIO(frame.to_csv(index=False)), index_col=-1)
    assert verify.load(mended, zero_sum=True).actions == ((*names,), ("L", "R"))


@pytest.mark.parametrize("names", ["CD", (1, 2)])
def test_a_stacked_table_is_no_larger_game(names):
    stacked = pd.DataFrame([["b-c", "-c"], ["b", 0]], [*names], [*names]).stack()
    for frame in stacked.reset_index(), stacked.to_frame("payoff"):
        with pytest.raises(InputError, match="one profile"):
            verify.load(frame, common=True)


def test_payoffs_that_combine_as_profiles_do_are_read_if_they_recur(read):
    assert read("csv", "R,S,R,S\nT,P,P,T\nR,P,R,Q\nT,S,Q,Q").shape == (4, 4)


def test_a_product_may_be_escaped_in_markdown(read):
    game = read("md", "| | C | D |\n|-|-|-|\n| C | 2\\*b\\*c | 2 \\* (b - c) |\n| D | **3\\*b** | 0 |")
    assert game == Game.symmetric([["2*b*c", "2*(b - c)"], ["3*b", 0]], ["C", "D"])


@pytest.mark.parametrize(
    ("cell", "payoff"),
    [
        *((cell, 3) for cell in ("**_3_**", "_**3**_", "*__3__*", "**$3$**", "**`3`**")),
        *((cell, "2*b") for cell in (r"2\*_b_", "2*_b_", r"_2_\*_b_", "__2__*b", r"**_2\*b_**")),
        ("**_b_1_ - _c_1_**", "b_1 - c_1"),
    ],
)
def test_underscores_of_emphasis_are_no_part_of_a_symbol(read, cell, payoff):
    game = read("md", f"| | **_C_** | D |\n|-|-|-|\n| C | {cell} | 0 |\n| D | 5 | 1 |")
    assert game == Game.symmetric([[payoff, 0], [5, 1]], ["C", "D"])


@pytest.mark.parametrize(
    "text",
    [
        "{},{},\n,C,D\nC,3,0\nD,5,1",
        "{},,{},\n,,C,D\n,C,3,0\n,D,5,1",
        ",{1},{1}\n{0},C,D\nC,3,0\nD,5,1",
        "{0},{1},{1}\n{0},C,D\nC,3,0\nD,5,1",
        ",{1},{1}\n,C,D\n{0},,\nC,3,0\nD,5,1",
    ],
)
def test_the_players_headings_may_be_merged_either_way(read, text):
    assert read("csv", text.format("Player 1", "Player 2")) == DILEMMA
    with pytest.raises(InputError, match="player 2 chooses the rows"):
        read("csv", text.format("Player 2", "Player 1"))


@pytest.mark.parametrize("name", ["P1", "Player 2"])
def test_a_row_without_payoffs_is_not_dropped_as_a_heading(read, name):
    with pytest.raises(InputError, match="empty"):
        read("csv", f",L,R\n{name},,\nU,3,0\nD,5,1", zero_sum=True)


@pytest.mark.parametrize("above", ["", ",payoff,payoff\n"])
def test_the_players_of_a_two_line_corner_may_have_any_names(read, above):
    assert read("csv", f"{above}Bob,C,D\nAlice,,\nC,3,0\nD,5,1") == DILEMMA
    with pytest.raises(InputError, match="if 'Out' is a player"):
        read("csv", f"{above}Firm,L,R\nOut,,\nU,3,0\nD,5,1", zero_sum=True)


@pytest.mark.parametrize(
    ("cell", "payoff"),
    [
        *((cell, "b^2 - c^2") for cell in ("b ** 2 - c ** 2", "`b ** 2 - c ** 2`", "*b ** 2 - c ** 2*")),
        ("`b**c*-2`", "-2*b^c"),
        ("b**2*-c", "-c*b^2"),
        ("_**b**_", "b"),
    ],
)
def test_powers_in_markdown_are_no_emphasis(read, cell, payoff):
    text = f"| | C | D |\n|-|-|-|\n| C | {cell} | b + c |\n| D | 5 | 1 |"
    values = {"b": 5, "c": 3}
    assert read("md", text, set=values).payoffs == Game.symmetric([[payoff, "b + c"], [5, 1]], set=values).payoffs


@pytest.mark.parametrize("cell", ["b**c_1*-***2***", "2**b* + *c*", "2**b**c", "c^2^-b", "c^2^ + 1"])
def test_markup_that_would_pass_for_a_power_is_refused(read, cell):
    with pytest.raises(InputError, match=r"line 3: .* between backticks"):
        read("md", f"| | C | D |\n|-|-|-|\n| C | {cell} | 0 |\n| D | 5 | 1 |")


@pytest.mark.parametrize("text", ["0,1,2\n10,0,k\n0,2,0\nk,0,10", "0,a,-b\n1,-b,a"])
def test_the_numbering_of_pandas_is_no_payoff_beside_symbols(read, text):
    with pytest.raises(InputError, match="names or payoffs"):
        read("csv", text, common=True)


@pytest.mark.parametrize(
    ("text", "wrong", "advice", "right"),
    [
        (",Bob,\nAnn,L,R\nU,3,0\nD,5,1", 0, "header=1", 0),
        (",,Bob\nAnn,L,R\nU,3,0\nD,5,1", 0, "header=1", 0),
        (",,Bob,\n,,L,R\nAnn,U,3,0\n,D,5,1", 1, r"index_col=\[0, 1\]", [0, 1]),
    ],
)
def test_a_merged_heading_does_not_label_a_frame(text, wrong, advice, right):
    with pytest.raises(InputError, match=advice):
        verify.load(pd.read_csv(io.StringIO(text), header=wrong, index_col=0), zero_sum=True)
    frame = pd.read_csv(io.StringIO(text), header=1, index_col=right)
    assert verify.load(frame, zero_sum=True).payoffs[0] == [[3, 0], [5, 1]]


@pytest.mark.parametrize(
    "text",
    [
        ",Player 2\n1,-1\n2,0",
        ",Bob\n1,-1\n-1,1",
        ",Bob\na,0\n0,b",
        ",P2\n3,0\n5,1",
        ",,P2\n,-2,3\nP1,3,-4",
        ",,Player 2\n,1,-1\nPlayer 1,-1,1",
        ',Bob\n"2, 1","0, 0"\n"0, 0","1, 2"',
        ',,Bob\n,"a, b","0, 0"\nAnn,"0, 0","b, a"',
    ],
)
def test_a_heading_over_two_columns_is_not_the_only_action(read, text):
    with pytest.raises(InputError, match="a heading or a player's only action"):
        read("csv", text, zero_sum='"' not in text)


@pytest.mark.parametrize("names", [("U", "D"), ("10", "20"), ("Out", "5")])
def test_a_player_may_have_a_single_action(read, names):
    assert read("csv", ",L\n{},3\n{},5".format(*names), zero_sum=True).actions == (names, ("L",))


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("csv", ',Inspection,\n,"0, -h","w, -w"\n,"w-g, v-h","w-g, v"'),
        ("md", "| Inspection | |\n|-|-|\n| 0, -h | w, -w |\n| w-g, v-h | w-g, v |"),
    ],
)
def test_a_title_over_two_columns_names_no_action(read, ending, text):
    assert read(ending, text) == read("csv", '"0, -h","w, -w"\n"w-g, v-h","w-g, v"')


def test_players_with_any_names_may_share_the_first_line(read):
    assert read("csv", "Firm 1,Firm 2,\n,C,D\nC,3,0\nD,5,1") == DILEMMA


def test_a_title_may_share_its_line_with_player_2(read):
    assert read("csv", "Payoffs,Player 2,\nPlayer 1,C,D\nC,3,0\nD,5,1", zero_sum=True).payoffs[0] == [[3, 0], [5, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "Sum of payoff,Column Labels,\nRow Labels,L,R\nD,5,1\nU,3,0",
        "Player A,Player B,\nStrategy,B1,B2\nA1,1,-1\nA2,-1,1",
        "Table 1,Pennies\nAnn,h,t\nh,1,-1\nt,-1,1",
        "SUM of payoff,Firm B,\nFirm A,10,20\nLow,1,2\nHigh,3,0",
        "Player A,Player B,\nStrategy,1,2\nI,1,2\nII,3,0",
        "Player A,Player B,\nStrategy,b1,b2\nA1,1,2\nA2,3,0",
    ],
)
def test_two_headings_over_the_names_are_no_header_of_r(read, text):
    with pytest.raises(InputError, match=r"line 2: .* may be names or payoffs"):
        read("csv", text, zero_sum=True)


@pytest.mark.parametrize("first", ["a,b", "A,B"])
def test_a_header_of_r_may_stand_over_symbols(read, first):
    body = f"U,{first}\nM,B,0\nD,0,1"
    assert read("csv", f"L,R\n{body}", zero_sum=True) == read("csv", f",L,R\n{body}", zero_sum=True)


@pytest.mark.parametrize("header", ["Left,Right", "L,R,"])
def test_a_header_of_r_may_stand_over_rising_numbers(read, header):
    assert read("csv", f"{header}\nUp,1,2\nMid,0,3\nDown,4,0", zero_sum=True).payoffs[0] == [[1, 2], [0, 3], [4, 0]]


@pytest.mark.parametrize("heading", ["Firm \\ State,Audit,Trust", "Player 1,Player 2,\n,Audit,Trust"])
def test_words_inside_both_margins_are_symbols(read, heading):
    body = "Evade,penalty,savings\nComply,0,0"
    game, plain = (read("csv", f"{top}\n{body}", zero_sum=True) for top in (heading, ",Audit,Trust"))
    assert (game.actions, game.payoffs) == (plain.actions, plain.payoffs)


def test_staggered_payoffs_may_start_with_either_player(read):
    with pytest.raises(InputError, match="line 2: a payoff at the upper right"):
        read("csv", ',C,D\nC,"    3\n3","    5\n0"\nD,"    0\n5","    1\n1"')
    falling = read("csv", ',C,D\nC,"3\n    3","0\n    5"\nD,"5\n    0","1\n    1"')
    assert falling.payoffs == DILEMMA.payoffs


@pytest.mark.parametrize("columns", [["L", "R"], ["D", "U"]])
def test_a_matrix_with_two_roles_is_no_symmetric_game(columns):
    document = {"actions": [["U", "D"], columns], "matrix": [[1, -1], [-2, 3]]}
    with pytest.raises(InputError, match="one list of actions, or --zero-sum"):
        verify.load(document)
    assert verify.load(document, zero_sum=True).payoffs[1] == [[-1, 1], [2, -3]]


def test_allocations_with_dashes_are_names(read):
    game = read("csv", ",3-0,2-1\n4-0,4,2\n3-1,1,3", zero_sum=True)
    assert (game.actions, game.payoffs[0]) == ((("4-0", "3-1"), ("3-0", "2-1")), [[4, 2], [1, 3]])


def test_the_names_of_a_frames_axes_may_not_give_the_rows_to_player_2():
    first = pd.DataFrame([[3, 0], [5, 1]], [*"CD"], [*"CD"]).rename_axis(index="Player 1", columns="Player 2")
    assert Game([first, first.T]).payoffs[1] == [[3, 5], [0, 1]]
    with pytest.raises(InputError, match="Player 1 in one frame and Player 2 in the other"):
        Game([first, (first + 1).T])
    with pytest.raises(InputError, match="player 2 chooses the rows"):
        verify.load(first.T, zero_sum=True)


@pytest.mark.parametrize("player", ["player_", "Player"])
def test_players_may_be_spelt_as_variables(read, player):
    frame = pd.DataFrame([[3, 0], [5, 1]], [*"UD"], [*"LR"]).rename_axis(index=f"{player}1", columns=f"{player}2")
    assert verify.load(frame, zero_sum=True).payoffs[0] == [[3, 0], [5, 1]]
    with pytest.raises(InputError, match="player 2 chooses the rows"):
        verify.load(frame.T, zero_sum=True)
    for top in (f"{player}2 \\ {player}1,L,R", f",{player}1,\n{player}2,L,R"):
        with pytest.raises(InputError, match="player 2 chooses the rows"):
            read("csv", f"{top}\nU,3,0\nD,5,1", zero_sum=True)


@pytest.mark.parametrize(
    "cell",
    ["    {}\n\n{}", "        {}\n  {}", "\n    {}\n{}\n", "    {}/7\n{}/7", "\u3000\u3000{}\n{}", " \n   {}\n{}"],
)
def test_staggered_payoffs_may_be_spaced_in_any_way(read, cell):
    cells = [cell.format(*pair) for pair in ((3, 3), (5, 2), (2, 5), (1, 1))]
    with pytest.raises(InputError, match="a payoff at the upper right"):
        read("csv", ',C,D\nC,"{}","{}"\nD,"{}","{}"'.format(*cells))


def test_payoffs_that_stand_one_over_the_other_are_not_staggered(read):
    assert read("csv", ',C,D\nC,"  3\n 3","  0\n 5"\nD,"  5\n  0","  1\n  1"').payoffs == DILEMMA.payoffs


@pytest.mark.parametrize("cell", ["{}; {}", "{};{}", "({};{})", "{}|{}"])
@pytest.mark.parametrize("mark", ",;\t")
def test_a_pair_may_have_decimal_commas(read, cell, mark):
    def table(*pairs):
        return ',C,D\nC,"{}","{}"\nD,"{}","{}"'.replace(",", mark).format(*(cell.format(*own) for own in pairs))

    found = read("csv", table(("4,6", "4,6"), ("3,8", "5"), ("5,1", "-0,25"), ("4,1", "0")))
    assert found.payoffs == Game([[[4.6, 3.8], [5.1, 4.1]], [[4.6, 5], [-0.25, 0]]]).payoffs
    with pytest.raises(InputError, match="1,200 is ambiguous"):
        read("csv", table(("1,200", "900"), ("0", "2,500"), ("2,500", "0"), ("1", "1")))


@pytest.mark.parametrize("text", ['"3,3;0,5"\n"5,0;1,1"', "0,25\t0,5\n3|-1\t5|3\n4|11\t-2|2,25"])
def test_quoted_lines_and_names_are_not_taken_for_pairs_of_decimals(read, text):
    with pytest.raises(InputError):
        read("csv", text)


def test_actions_may_be_named_by_decimals_with_commas(read):
    found = read("csv", ";0,25;0,5\n0,25;1;2\n0,5;3,5;0")
    assert found == Game.symmetric([[1, 2], [3.5, 0]], ["0,25", "0,5"])


def test_labels_show_that_each_roles_own_table_was_rightly_transposed():
    buyer = pd.DataFrame([[3, 0], [5, 1]], ["Buy", "Pass"], ["High", "Low"]).rename_axis(index="own", columns="other")
    seller = pd.DataFrame([[2, 0], [7, 1]], buyer.columns, buyer.index).rename_axis(index="own", columns="other")
    assert Game([buyer, seller.T]).payoffs == [[[3, 0], [5, 1]], [[2, 7], [0, 1]]]


def test_a_nullable_float32_is_not_widened():
    assert verify.load(pd.DataFrame([[0.4, 0], [0.3, 0.2]], dtype="Float32")) == Game.symmetric([[0.4, 0], [0.3, 0.2]])


def test_a_frame_of_cells_keeps_its_labels():
    frame = pd.DataFrame([[(0, 5), (3, 3)], [(1, 1), (5, 0)]], index=["C", "D"], columns=["D", "C"])
    assert verify.load({"cells": frame}).actions == (("C", "D"), ("D", "C"))


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"A": ["1-Feb", 1], "B": [2, 3]}, "is a date"),
        ({"A": ["1 -1", "2 -2"], "B": ["3 -3", "1 -1"]}, "holds the pair"),
        ({"A": ["3/3", "5/1"], "B": ["1/5", "2/2"]}, "a fraction or a pair"),
        ({"Unnamed: 0": ["A", "B"], "A": [4, 3], "B": [0, 2]}, "index_col"),
        ({"plan": ["U", "D"], "L": [4, 3], "R": [0, 2]}, "first column .U, D. may hold names"),
        ({"L": [4, 3], "R": [0, 2], "All": [2.0, 2.5]}, "column All seems to sum up"),
    ],
)
def test_a_frame_is_refused_where_its_file_would_be(columns, cause):
    with pytest.raises(InputError, match=cause):
        verify.load(pd.DataFrame(columns), common=True)


def test_a_spreadsheets_rounding_of_a_weight_is_refused_but_not_a_measurement(tmp_path):
    (path := tmp_path / "edges.csv").write_text("a,b,0.333333333\na,c,0.666666667\na,d,1")
    with pytest.raises(InputError, match="looks like 1/3 rounded"):
        verify.stable({"matrix": [[1, 0], [0, 2]]}, rule="network", graph=path)
    path.write_text("a,b,0.333333\na,c,0.718203\na,d,0.190417")
    assert "2,2,2,2" in verify.stable({"matrix": [[1, 0], [0, 2]]}, rule="network", graph=path).stable


@pytest.mark.parametrize(
    "text", ["0,win,lose\nlose,0,win\nwin,lose,0", "a,-1,1\n1,0,-1\n-1,1,0", "0,A,B\nC,0,D\nE,F,0"]
)
def test_margins_that_are_written_like_the_rest_are_payoffs(read, text):
    assert read("csv", text) == Game.symmetric([line.split(",") for line in text.split()])


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("csv", "x,s1,s2\ns1,a,0\ns2,0,b", "names or payoffs"),
        ("csv", "PD,Go-left,Go-right\nGo-left,a,0\nGo-right,0,b", "names or payoffs"),
        ("csv", "u,A,B\nA,X,0\nB,0,Y", "names or payoffs"),
        ("json", '{"title": "1-Feb",\n"matrix": [["n/a", 0], [1, 2]]}', "payoff at 1,1: the payoff is missing"),
        ("json", r'{"matrix": [["n\/a", 0], [1, 2]]}', "payoff at 1,1: the payoff is missing"),
        ("csv", '"n/a, 1","1, 1"\n"2, 2","3, 3"', "line 1, payoff cell 1: the payoff is missing"),
        ("csv", "Top,Mid,Low,vs\n0,4,1,Low\n3,3,1,Mid\n2,0,1,Top", "payoff cell 4: vs, Low, Mid, Top may be names"),
        ("csv", "C,B,A,x\n0,4,1,A\n3,3,1,B\n2,0,1,C", "may be names"),
        ("csv", "Strategy,C,D\nC,3,n/a\nD,5,1", "line 2, payoff cell 2: the payoff is missing"),
        ("csv", "0,0,3,3\n0,1,0,5\n1,0,5,0\n1,1,1,1", "one profile"),
        ("csv", "(1;1),(0;0)\n(0;0),(2;2)\n\n(3;3),(0;0)\n(0;0),(2;2)", "line 4: an empty row seems to part"),
        ("json", '{"matrix": [["w* - c", 0], [1, 2]]}', "payoff at 1,1: a star .* a mark or a product"),
        ("md", "| | C | D |\n|-|-|-|\n| C | w\\*-c | 0 |\n| D | 3 | 1 |", "cannot read"),
        ("toml", "cells = [[['1-Feb', 0]]]", "payoff at 1,1: 1-Feb is a date"),
        ("csv", "3 0\n5 1", "spaces do not separate cells"),
        ("csv", "3.0e+00 -1.0e+00\n5.0e+00 1.0e+00", "spaces do not separate cells"),
        ("csv", 'Ann,"(l,l)","(l,r)"\nU,"a,b","c,d"\nD,"e,f","g,h"', "names or payoffs"),
        ("json", '{"resistances": [["a", "b", "n/a"], ["b", "a", 1]]}', "transition 1: n/a is no resistance"),
        ("json", '{"resistances": [[0, 1, 2], [1, 0, 3], [2, 1, 0]]}', "looks like a matrix"),
        ("json", '{"transitions": [["1-eps", "eps", 0], ["eps", "1-eps", 0], [0, "eps", "1-eps"]]}', "a matrix"),
        ("csv", ",A,B\nA,3,0\nB,5,1\nSource: Smith", "'Source: Smith' in line 4 is a note"),
        ("csv", ",A,B,\nA,3,0,risky\nB,5,1,", "'risky' in line 2 is a note"),
        ("csv", "x,L,M,R\nU,1,2,3\nD,4,5,6", "square"),
        ("csv", "a,b,c\nb,d,0\nc,0,1", "names or payoffs"),
        ("csv", '"0,5","0,25"\n"0,75","0,5"', "a decimal or two payoffs"),
        ("csv", ";A;B;Summe\nA;3;0;3\nB;5;1;6\nSumme;8;1;9", "Summe seems to sum up"),
        ("md", "A|B\n-|-\n1|2\n3|4\n\nA|B\n-|-\n5|6\n7|8", "line 7 is apart"),
        ("csv", "1,1,3,3\n1,2,0,5\n2,1,5,0\n2,2,1,1", "one profile"),
        ("json", '{"matrix": [["1 -1", "2 -2"], ["3 -3", "1 -1"]]}', "1 -1 may be one payoff or a pair"),
        ("json", '{"matrix": [["1 −1", "−1 1"], ["−1 1", "1 −1"]]}', "may be one payoff or a pair"),
        ("csv", ",C,D,Total\nC,3,0,3\nD,5,1,6\nTotal,8,1,9", "column Total seems to sum up"),
        ("csv", ",C,D,Average\nC,3,0,1.5\nD,5,1/3,2.67\nAverage,4,0.17,2.08", "column Average seems to sum up"),
    ],
)
def test_what_would_become_another_game_is_refused(read, suffix, text, cause):
    with pytest.raises(InputError, match=cause):
        read(suffix, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",L,R,Row min\nU,3,0,0\nD,5,1,1\nCol max,5,1,", "empty"),
        (",L,R,Row min\nU,3,0,0\nD,5,1,1\nCol max,5,1,1", "column Row min seems to sum up"),
        (",L,R\nU,3,0\nD,5,1\nColumn maximum,5,1", "row Column maximum seems to sum up"),
        (",L,R,Sum,Mean\nU,3,0,3,1.5\nD,5,1,6,3", "column Sum seems to sum up"),
        (",L,R,Average\nU,3,0,2\nD,5,1,3", "column Average seems to sum up"),
        ("3,0,,3,5\n5,1,,0,1", "an empty column seems to part"),
        (",L,R,Verdict\nU,3,0,good\nD,5,1,bad", "good, bad may be names, notes"),
        ("3,0\n5,1\nLeft,Right", "line 3: Left, Right may be names"),
        (",L,R,Notes\nU,3,0,good\nD,5,1,bad", "column Notes seems to be no action"),
        ("Price,Low,Mid,High\n10,3,0,1\n20,5,1,2", "names or payoffs"),
        ("0,1\n3,0\n5,1", "names or payoffs"),
        ("A/B,I,II,III\n1,3,0,1\n2,5,1,2", "names or payoffs"),
        ("A/B,1,2,3\n1,3,0,1\n2,5,1,2", "names or payoffs"),
    ],
)
def test_the_margins_of_a_zero_sum_table_are_no_actions(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read("csv", text, zero_sum=True)


@pytest.mark.parametrize("top", [",1,2,3", "Player A,1,2,3", "A\\B,I,II,III", "Player 1,L,M,R"])
def test_numbered_actions_of_two_roles(read, top):
    game = read("csv", f"{top}\n1,3,0,1\n2,5,1,2", common=True)
    assert game.payoffs == Game([[[3, 0, 1], [5, 1, 2]]] * 2).payoffs


def test_an_action_may_be_called_total(read):
    assert read("csv", ",No,Some,Total\nNo,1,0,0\nSome,0,2,0\nTotal,0,0,3").shape == (3, 3)


@pytest.mark.parametrize("names", ["Low,Mid,Max", "Like,Share,Comment", "Low,Average,High", "Off,Partial,Total"])
def test_an_action_may_have_the_name_of_a_summary(read, names):
    efforts = [[1, 1, 1], [0, 2, 2], [-1, 1, 3]]
    rows = (",".join([name, *map(str, row)]) for name, row in zip(names.split(","), efforts, strict=True))
    game = read("csv", "\n".join([f",{names}", *rows]))
    assert game.to_json() == Game.symmetric(efforts, names.split(",")).to_json()


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ('U,"a,b","c,d"\nM,"e,f","g,h"\nD,"i,j","k,l"', ["UMD", "12"]),
        ('L,C,R\n"a,b","c,d","e,f"\n"g,h","i,j","k,l"', ["12", "LCR"]),
        ('C,"R,R","S,T","L,L"\nD,"T,S","P,P","L,L"\nN,"L,L","L,L","L,L"', ["CDN", "123"]),
    ],
)
def test_one_line_of_names_beside_pairs_of_symbols(read, text, actions):
    cells = [[pair.split(",") for pair in line.split('"')[1::2]] for line in text.split() if '"' in line]
    assert read("csv", text) == verify.load({"cells": cells, "actions": list(map(list, actions))})


def test_numbered_actions_in_another_order(read):
    assert read("csv", ",2,1\n1,0,3\n2,1,5") == Game.symmetric([[3, 0], [5, 1]])


def test_words_that_leave_no_table_of_numbers_are_payoffs(read):
    text = "tie,win,win\nwin,win,lose\n0,0,tie"
    assert read("csv", text) == Game.symmetric([line.split(",") for line in text.split()])


@pytest.mark.parametrize("stray", ["n/a", " NA", "1-Feb"])
@pytest.mark.parametrize(
    "make",
    [
        lambda own: Game.symmetric([[own, 0], [1, 2]]),
        lambda own: verify.load([[own, 0], [1, 2]], zero_sum=True),
        lambda own: verify.load({"cells": [[[0, own]]]}),
        lambda own: Game.from_group(None, 3, [own, "n1"]),
        lambda own: Game.from_fitness(None, [own, "x1"]),
    ],
)
def test_python_refuses_the_strays_that_a_file_may_not_hold(make, stray):
    with pytest.raises(InputError, match="put it in brackets"):
        make(stray)
    assert make(f"({stray})").adjusted(costs=True).symbols


def test_a_formula_that_prints_like_a_stray_stays_a_formula():
    ratio = sympy.Symbol("n") / sympy.Symbol("a")
    for game in (Game.symmetric([[ratio, 0], [0, 2]]), Game.from_group(None, 2, [ratio, 2])):
        assert game.adjusted(set={"n": 6, "a": 2}).tables[0][0] == 3
        rows = verify.table("stable", game, vary={"n": [2, 6], "a": [2]}, rule="logit").to_json()["rows"]
        assert [row["result"]["stable"] for row in rows] == [["2,2"], ["1,1"]]
    chain = verify.Chain(None, resistances=[("x", "y", ratio), ("y", "x", 2)])
    assert verify.stable(chain, set={"n": 6, "a": 2}).stable == ["x"]


def test_each_column_of_a_frame_keeps_its_type():
    frame = pd.DataFrame({0: np.float32([0.1, 0.2]), 1: [2**53 + 1, 0]})
    assert verify.load(frame) == Game.symmetric([["1/10", 2**53 + 1], ["1/5", 0]])


def test_a_formula_that_prints_like_a_stray_is_saved_as_one():
    for game in (Game.symmetric([["(n/a)", 0], [0, 2]]), Game.from_group(None, 2, [["(n/a)", 0], [0, 2]])):
        assert verify.load(game.to_json()) == game
        assert verify.check(verify.stable(game, rule="logit", assume="a > 0").certificate)
    assert "'(n/a)'" in repr(Game.symmetric([["(n/a)"]]))


def test_a_stray_is_a_formula_where_all_its_symbols_are_named_elsewhere(tmp_path):
    matrix, meant = [["n/a", 0], [0, 2]], Game.symmetric([["(n/a)", 0], [0, 2]])
    assert verify.load({"matrix": matrix, "assume": "n > a > 0"}) == meant
    assert verify.load({"matrix": matrix}, set={"n": 6}, assume="a > 0") == meant.adjusted(set={"n": 6})
    assert Game.symmetric([["n/a", "n"], ["a", 2]]).symbols == {"n", "a"}
    assert verify.prove({"matrix": matrix, "assume": "n > a > 0", "show": "pi1 > x1"}).claims[0].verdict == "proved"
    verify.table("stable", {"matrix": matrix}, {"n": [2, 6]}, rule="logit", assume="a > 0", out=tmp_path / "t")
    assert verify.check(tmp_path / "t")
    with pytest.raises(InputError, match="missing"):
        verify.load({"matrix": [["n/a", "a"], ["n/a", 2]], "assume": "a > 0"})


LABELLED = pd.DataFrame([[3, 0], [5, 1]], index=["C", "D"], columns=["C", "D"])


def test_series_are_read_by_their_labels():
    meant = Game.symmetric([[3, 0], [5, 1]], ["C", "D"])
    assert Game.symmetric([pd.Series({"C": 3, "D": 0}), pd.Series({"D": 1, "C": 5})]) == meant
    assert Game.symmetric([LABELLED.loc["D"], LABELLED.loc["C"]], ["C", "D"]) == meant
    assert Game([LABELLED, [LABELLED["D"], LABELLED["C"]]]) == meant
    formulas = pd.Series({"D": "2", "C": "1"})
    assert Game.from_group(["C", "D"], 3, formulas) == Game.from_group(["C", "D"], 3, ["1", "2"])
    assert Game.from_fitness(["C", "D"], formulas).formulas == ("1", "2")
    assert Game.from_fitness([["C", "D"], ["D", "C"]], [formulas, formulas]).formulas == ("1", "2", "2", "1")


def test_labels_beside_payoffs_without_any_must_have_one_order():
    assert Game([LABELLED, LABELLED.T.to_numpy()]) == Game.symmetric(LABELLED)
    for payoffs, actions in [
        ([LABELLED, [[3, 5], [0, 1]]], [["D", "C"], ["D", "C"]]),
        ([[LABELLED, LABELLED], [LABELLED, LABELLED], [LABELLED, LABELLED[["D", "C"]]]], None),
    ]:
        with pytest.raises(InputError, match="different orders"):
            Game(payoffs, actions)


def test_a_chain_in_a_frame_is_read_by_its_headings():
    frame = pd.DataFrame({"resistance": [0.5, 2.0], "To": [2, 1], "From": [1, 2]})
    assert verify.Chain(None, resistances=frame).transitions == [["1", "2", "0.5"], ["2", "1", "2.0"]]
    rows = [pd.Series({"to": "b", "from": "a", "p": "eps"}), pd.Series({"from": "b", "to": "a", "p": "eps^2"})]
    assert verify.stable(verify.Chain(None, rows)).stable == ["b"]
    for make in (
        lambda: verify.Chain(None, frame),
        lambda: verify.Chain(None, resistances=frame.rename(columns={"From": "state"})),
        lambda: verify.Chain(None, resistances=pd.DataFrame(np.ones((3, 3)), index=list("abc"), columns=list("abc"))),
        lambda: verify.load(pd.DataFrame({"from": [1, 2, 3], "to": [2, 3, 1], "r": [1, 1, 2]})),
    ):
        with pytest.raises(InputError, match=r"columns|steps"):
            make()


def test_a_start_in_a_series_is_read_by_its_labels():
    hunt, start = Game.symmetric([[4, 0], [3, 2]], ["S", "H"]), pd.Series({"H": 0.3, "S": 0.7})
    assert verify.basin(hunt, start=start).to_json() == verify.basin(hunt, start=[0.7, 0.3]).to_json()
    both = [verify.basin(hunt, start=[own, own], populations=2).to_json() for own in (start, [0.7, 0.3])]
    assert both[0] == both[1]
    tables = [verify.table("basin", hunt, {"dynamic": ["replicator"]}, start=own) for own in (start, [0.7, 0.3])]
    assert tables[0].to_json() == tables[1].to_json()


@pytest.mark.parametrize(
    "matrix", [[[0, "eps", 0], ["eps", 0, "eps"], [0, "eps", 0]], [[0.9, 0.1, 0], [0.1, 0.8, 0.1], [0, 0.5, 0.5]]]
)
def test_a_matrix_is_no_list_of_transitions(matrix):
    with pytest.raises(InputError, match="looks like a matrix"):
        verify.load({"transitions": matrix})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"matrix": [[1, 0], [0, 1]]}, "game and matrix"),
        ({"dynamic": "combination", "with": {"p": "1/2"}, "define": {"p": "1/3"}}, "both with and define"),
    ],
)
def test_no_key_of_a_claim_overrides_another(keys, cause):
    with pytest.raises(InputError, match=cause):
        verify.prove({"game": "example:stag-hunt", "show": "pi1 <= 1", **keys})


def test_a_first_row_of_payoffs_is_not_lost_to_the_labels():
    text = "0,-1,1\n1,0,-1\n-1,1,0"
    with pytest.raises(verify.InputError, match="header=None"):
        verify.load(pd.read_csv(io.StringIO(text)), zero_sum=True)
    assert verify.load(pd.read_csv(io.StringIO(text), header=None), zero_sum=True).shape == (3, 3)
    assert verify.load(pd.read_csv(io.StringIO(f"1,2,3\n{text}")), zero_sum=True).shape == (3, 3)


@pytest.mark.parametrize("top", ["4,2", "1,1", "0.5,0.5", "1/2,-1/3", "10, 20"])
def test_a_first_row_in_order_is_not_lost_to_the_labels(top):
    frame = pd.read_csv(io.StringIO(f"{top}\n0,3\n5,1"))
    with pytest.raises(verify.InputError, match="header=None"):
        verify.load(frame, zero_sum=True)
    assert verify.load(frame.set_axis([*"UD"]), zero_sum=True).shape == (2, 2)


@pytest.mark.parametrize(
    "text",
    ["1,-1\n-1,1", "b-c,-c\nb,0", "0,-a,b\nb,0,-a\n-a,b,0", "10,0,k\n0,2,0\nk,0,10", "a,0\n0,b", "−1,1\n1,0\n0,2"],
)
def test_a_small_table_does_not_lose_its_first_row_to_the_labels(text):
    with pytest.raises(verify.InputError, match="header=None"):
        verify.load(pd.read_csv(io.StringIO(text)), zero_sum=True)


@pytest.mark.parametrize("top", [",2,0,1", "bid,5,20,10", ",00,11,01"])
def test_labels_in_no_order_may_still_name_actions(top):
    frame = pd.read_csv(io.StringIO(f"{top}\n0,1,2,3\n1,4,5,6\n2,7,8,9"), index_col=0)
    game = verify.Game([frame, frame[sorted(frame.columns)]])
    assert game.payoffs[0] == game.payoffs[1] == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@pytest.mark.parametrize("names", [("0.5", "1"), ("0.10", "0.20"), ("00", "01"), ("+1", "-1"), ("0.0", "1.0")])
@pytest.mark.parametrize("step", [1, -1])
def test_labels_that_pandas_respelled_are_the_same_actions(names, step):
    a, b = names
    frame = pd.read_csv(io.StringIO(f",{a},{b}\n{a},3,0\n{b},5,1"), index_col=0).iloc[:, ::step]
    game = verify.Game.symmetric(frame)
    assert game.payoffs[0] == [[3, 0], [5, 1]]
    assert [float(own) for own in game.actions[0]] in ([float(a), float(b)], [1, 2])
    assert verify.Game([frame, frame.T]).payoffs[1] == [[3, 5][::step], [0, 1][::step]]


def test_actions_order_numbered_labels_by_value():
    frame = pd.DataFrame([[3, 0], [5, 1]], index=[0.5, 1.0], columns=["0.5", "1"])
    assert verify.Game.symmetric(frame, ["1", "0.5"]).payoffs[0] == [[1, 5], [0, 3]]
    with pytest.raises(verify.InputError, match="same actions"):
        verify.Game.symmetric(frame.set_axis(["0.5", "2"], axis=1))


def test_actions_order_a_frame_that_pandas_numbered():
    frame = pd.DataFrame([[3, 0], [5, 1]], columns=["0", "1"])
    assert verify.Game.symmetric(frame, ["1", "0"]).payoffs[0] == [[1, 5], [0, 3]]


@pytest.mark.parametrize("axis", ["index", "columns"])
@pytest.mark.parametrize(("labels", "actions"), [(["D", "C"], ["C", "D"]), ([1.0, 0.5], ["0.5", "1"])])
def test_a_margin_without_labels_could_follow_either_of_two_orders(axis, labels, actions):
    cells = [[3, 0], [5, 1]]
    frame = pd.DataFrame(cells, **{axis: labels})
    with pytest.raises(verify.InputError, match="different orders"):
        verify.Game.symmetric(frame, actions)
    for other in cells, pd.DataFrame(cells):
        for arrays in [frame, other], [other, frame]:
            with pytest.raises(verify.InputError, match="different orders"):
                verify.Game(arrays, actions=[actions, actions])
    assert verify.Game.symmetric(frame, actions[::-1]).payoffs[0] == cells
    assert verify.Game.symmetric(pd.DataFrame(cells, labels, labels), actions).payoffs[0] == [[1, 5], [0, 3]]


def test_a_rounded_fraction_is_known_after_read_json_has_moved_its_last_bit():
    assert verify.stable({"matrix": [["4/3", "11/6"], [1, "13/6"]]}, "logit").stable == ["1,1", "2,2"]
    with pytest.raises(InputError, match="fractions that they round"):
        verify.stable({"matrix": [[1.3333333333000001, 1.8333333333000001], [1, 2.1666666667]]}, "logit")


@pytest.mark.parametrize(
    ("exact", "saved", "cause"),
    [
        ([["6.4", "0.2"], ["3.4", "3.2"]], lambda own: np.float32(own).item(), "differ by 4e-08"),  # as tolist()
        ([["9/2", "1/3"], ["7/2", "4/3"]], lambda own: str(np.float32(own)), "that they round"),  # as to_csv
        ([["19/3", "4/3"], ["4", "11/3"]], lambda own: f"{round(own, 6):.18e}", "that they round"),  # as savetxt
    ],
)
def test_a_rounded_fraction_is_known_in_a_float_that_was_printed_anew(exact, saved, cause):
    assert verify.stable({"matrix": exact}, "logit").stable == ["1,1", "2,2"]
    matrix = [[saved(float(Fraction(own))) for own in row] for row in exact]
    with pytest.raises(InputError, match=cause):
        verify.stable({"matrix": matrix}, "logit")
    matrix[0][0] = saved(7.1)
    assert verify.stable({"matrix": matrix}, "logit").stable == ["1,1"]


def test_a_frame_that_is_indexed_by_outcomes_is_no_game():
    frame = pd.DataFrame({"Player 1": [1, -1, -1, 1], "Player 2": [-1, 1, 1, -1]}, ["HH", "HT", "TH", "TT"])
    for own in (frame, frame.T):
        with pytest.raises(InputError, match="one profile"):
            verify.load({"matrix": own}, zero_sum=True)
    plans = pd.DataFrame({"L": [3, 1, 2, 2], "R": [0, 2, 2, 2]}, pd.Index(["AE", "AF", "BE", "BF"], name="Outcome"))
    assert verify.load({"matrix": plans}, zero_sum=True).shape == (4, 2)
    assert verify.load(plans.set_axis(["P1", "P2"], axis=1), zero_sum=True).shape == (4, 2)


def test_a_dict_of_outcomes_is_no_game():
    outcomes = {("H", "H"): (1, -1), ("H", "T"): (-1, 1), ("T", "H"): (-1, 1), ("T", "T"): (1, -1)}
    across = pd.DataFrame(outcomes, ["Player 1", "Player 2"])
    for frame in (across, across.T):
        with pytest.raises(InputError, match="one profile"):
            verify.load(frame, zero_sum=True)
    with pytest.raises(InputError, match="one profile"):
        verify.load({"cells": pd.DataFrame(outcomes.items(), columns=["Outcome", "Payoffs"])})
    assert verify.load(across.set_axis(["Up", "Down"]), zero_sum=True).shape == (2, 4)


def test_a_frame_whose_axes_name_the_players_may_give_one_a_single_action():
    plans = pd.DataFrame({"Wait": [3, 1, 2, 2]}, ["AE", "AF", "BE", "BF"])
    assert verify.load(plans.rename_axis(index="Ann", columns="Bob"), zero_sum=True).shape == (4, 1)
    with pytest.raises(InputError, match="one profile"):
        verify.load(plans.rename_axis(index="Outcome", columns="Player"), zero_sum=True)
