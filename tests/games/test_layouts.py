"""Tables whose names, comments and payoffs are easily taken for each other."""

import pytest

import verify
from verify import InputError
from verify.games.readers.spreadsheet import read_table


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


@pytest.mark.parametrize(
    "date",
    ["1-Şub", "1-lut", "2-янв", "01.helmi", "1-Φεβ", "03/кві", "2-Thg5", "tammi-50", "3-márc.", "01.II", "1-Rgp"],
)
def test_a_date_in_any_language_is_no_formula(date):
    for text in f"{date},0\n3,2", f",A,B\nA,a,b\nB,c,{date}", f'"1, {date}","0, 0"':
        with pytest.raises(InputError, match=r"line [13].* is a date"):
            read_table(text, True)


@pytest.mark.parametrize(
    "cell", ["1-a", "b-c", "V/2", "1-cost", "1-delta", "2-eps1", "1-theft", "stake-10", "1-cst", "(1-list)", "1 - list"]
)
def test_a_formula_as_papers_print_it_is_no_date(cell):
    assert read_table(f"{cell},0\n0,1", True)["matrix"] == [[cell, "0"], ["0", "1"]]


def test_a_word_that_is_named_as_a_symbol_is_no_month(tmp_path):
    assert read_table("1-list,list\n0,1", True)["matrix"][0] == ["1-list", "list"]
    (path := tmp_path / "game.csv").write_text("1-list,0\n0,1")
    assert verify.load(path, set={"list": 3}).payoffs[0] == [[-2, 0], [0, 1]]
    assert verify.load(path, assume="list < 1").symbols == {"list"}
    verify.table("stable", path, {"list": [-1, 0]}, rule="logit", out=tmp_path / "t")
    assert verify.check(tmp_path / "t")


def test_a_comment_over_named_rows_may_name_the_columns():
    with pytest.raises(InputError, match="line 1 may be a comment or a row"):
        read_table("# hunters,L,R\nU,1,2\nD,3,4", True)
    assert read_table("# hunters,L,R\nU,1,2\nD,3,4", False)["actions"] == [["U", "D"], ["L", "R"]]
    assert read_table("# hunters;L;R\nU;(1,2);(2,3)\nD;(3,4);(4,5)", True)["actions"] == [["U", "D"], ["L", "R"]]


@pytest.mark.parametrize("comment", ["X,4,0", "C,0,4", "R,S,T", "with R=3,S=0,T=5", "Smith, Nature, Table 3"])
def test_an_old_row_or_a_remark_names_no_columns(comment):
    table = "C,R,S\nD,T,P"
    assert read_table(f"# {comment}\n{table}", True) == read_table(table, True)


@pytest.mark.parametrize(
    ("comment", "table"),
    [
        ("Stag hunt, Skyrms, 2004", "Stag, (4, 4), (0, 3)\nHare, (3, 0), (3, 3)"),
        ("High price,Medium price,Low price", "10,4,0\n12,8,3\n14,9,5"),
        ("Order: C, D, TFT", "3, 0, 3\n5, 1, 1\n3, 1, 3"),
        (",R,P,S", "0,-1,1\n1,0,-1\n-1,1,0"),
        ("Tit for tat,Grim,AllD", "(3, 3),(3, 3),(0, 2)\n(3, 3),(3, 3),(0, 2)\n(2, 0),(2, 0),(1, 1)"),
    ],
)
def test_a_citation_or_a_list_of_actions_changes_no_table(comment, table):
    assert read_table(f"# {comment}\n{table}", True) == read_table(table, True)


def test_the_advice_on_a_sum_by_chance_works():
    with pytest.raises(InputError, match="rename the action to a letter"):
        read_table(",Left,Middle,Right\nUp,1,2,3\nDown,4,1,5", False)
    assert read_table(",Left,Middle,R\nUp,1,2,3\nDown,4,1,5", False)["matrix"] == [[*"123"], [*"415"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (",A,B,Razem\nA,3,1,4\nB,5,2,7\nRazem,8,3,11", "Razem seems to sum up"),
        (";A;B;Sum\nU;1,5;2;3,5\nD;1;3;4", "Sum seems to sum up"),
        (",TFT,Grim,All-D,Mean\nU,1,2,6,3\nD,0,1,2,1", "Mean seems to sum up"),
        (",L,R,Uwagi\nU,R,S,safe\nD,T,P,risky", "safe, risky may be names, notes"),
        (";L;R;Notes\nU;3,3;0,5;safe\nD;5,0;1,1;risky", "Notes seems to be no action"),
        ("U;3,3;0,5;safe\nD;5,0;1,1;risky", "line 1"),
        ("U;1,200;-40\nD;2,500;-40", "1,200 is ambiguous"),
        ("1.200;-40\n0;2.500", "1.200 is ambiguous"),
        (';C;D\nC;"1.000; 1.000";"-200; 1.200"\nD;"1.200; -200";"0; 0"', "line 2: 1.000 is ambiguous"),
        (",C,D\nC,(1.000; 1.000),(-200; 1.200)\nD,(1.200; -200),(50; 50)", "1.000 is ambiguous"),
        ("| | C | D |\n|-|-|-|\n| C | 750 | 0 |\n| D | 1.200 | 500 |", "line 4: 1.200 is ambiguous"),
        ("[3 0; 5 1]", "3 0"),
        ('"3\t0"\n"5\t1"', "nor does anything in quotes"),
        ('"3,3; 0,5"\n"5,0; 1,1"', "nor does anything in quotes"),
        ('"3;0"\n"1,5;2"', "nor does anything in quotes"),
        ('C,"3,3;0,5"\nD,"5,0;1,1"', "nor does anything in quotes"),
        ("[ 3 -1]\n[ 5  1]", "spaces do not separate cells"),
        (',A,B\nA,"0,75","1,50"\nB,"-0,25","-0,50"', "0,75 may be a decimal"),
        (',A,B\nA,"2,5","1,66666666666667"\nB,"0,333333333333333","1,5"', "2,5 may be a decimal"),
        ("Outcome|Payoffs\n-|-\n(C, C)|(3, 3)\n(C, D)|(0, 5)\n(D, C)|(5, 0)\n(D, D)|(1, 1)", "one profile"),
        ('Profile,Payoffs\nCC,"3, 3"\nCD,"0, 5"\nDC,"5, 0"\nDD,"1, 1"', "one profile"),
        ('Outcome,CC,CD,DC,DD\nPayoffs,"3, 3","0, 5","5, 0","1, 1"', "one profile"),
        ("Outcome,HH,HT,TH,TT\nPlayer 1,1,-1,-1,1\nPlayer 2,-1,1,1,-1", "one profile"),
        ('CC,"3,3"\nCD,"0,5"\nDC,"5,0"\nDD,"1,1"', "one profile"),
        ("Outcome,Player 1,Player 2\nHH,1,-1\nHT,-1,1\nTH,-1,1\nTT,1,-1", "one profile"),
        ("Outcome,Kicker,Goalie\nLL,1,-1\nLR,-1,1\nRL,-1,1\nRR,1,-1", "one profile"),
        ("Outcome|Payoffs\n-|-\n(1, 1)|(3, 3)\n(1, 2)|(0, 5)\n(2, 1)|(5, 0)\n(2, 2)|(1, 1)", "one profile"),
        (',0\nCC,"(3, 3)"\nCD,"(0, 5)"\nDC,"(5, 0)"\nDD,"(1, 1)"', "one profile"),
        (",C,D\nC,3.1 +- 0.2,0.1 +- 0.1\nD,5.0 +- 0.3,1.1 +- 0.1", "a mean with its error"),
        (",C,D\nC,3.1 +− 0.2,0\nD,5,1", "a mean with its error"),
        (",Player1,Player2\nHH,1,-1\nHT,-1,1\nTH,-1,1\nTT,1,-1", "one profile"),
        (",u1,u2\nHH,1,-1\nHT,-1,1\nTH,-1,1\nTT,1,-1", "one profile"),
        ("Strategies,Player A,Player B\nHH,1,-1\nHT,-1,1\nTH,-1,1\nTT,1,-1", "one profile"),
        (",Player A,Player B\nCC,3,3\nCD,0,5\nDC,5,0\nDD,1,1", "one profile"),
        (",Row player\nHH,1\nHT,-1\nTH,-1\nTT,1", "one profile"),
        (",Row player,Column player\nHH,1,-1\nHT,-1,1\nTH,-1,1\nTT,1,-1", "one profile"),
        (",HH,HT,TH,TT\nRow payoff,1,-1,-1,1\nColumn payoff,-1,1,1,-1", "one profile"),
        ('Ann \\ Bob,Payoff pair\nCC,"3,3"\nCD,"0,5"\nDC,"5,0"\nDD,"1,1"', "one profile"),
        (",C,D\nC,0,+0.40 +- 0.02\nD,-1,0", "a mean with its error"),
        (",C,D\nC,3.1e+02 +- 2.0e+00,0\nD,5.0E+02 +- 3.0E+00,1", "a mean with its error"),
        ("q1,q2=10,q2=20\n10,3,0\n20,5,1", "names or payoffs"),
        ("10,20,30\n0.69,0.82,0.7\n0.36,0.67,0.5", "names or payoffs"),
        ("1;7,4;5,4\n2;8,5;6,8\n3;6,6;3,5", "names or payoffs"),
        ("12'000,2'500\n0,0\n750,-40", "cannot read"),
        ("b-c,V/2\n1,5\n1,2", "names or payoffs"),
        ("1-helmi,2-touko\n1,5\n1,2", "names or payoffs"),
        ("Strategy,Out,1,2,Summe\n0,1,2,3,6\n1,4,0,1,5", "names or payoffs"),
        ("I,II,III\na,1,-2\nb,6,0", "names or payoffs"),
        ("a 2,0 1,2 1\nb 0,0 -1,5 1", "names or payoffs"),
        ("# hunters,Left,Right\n10,0,0\n20,2,1", "a comment or a row"),
        ("# hunters,left,right\n1,0,0\n2,2,1", "a comment or a row"),
        (",L,R,row_min\nU,3,0,0\nD,5,1,1", "row_min seems to sum up"),
        (",L,R,rowMeans\nU,3,0,1.5\nD,5,1,3", "rowMeans seems to sum up"),
        ('"","X","L","R"\n"1","U",3,0\n"2","D",5,1', "U, D may be names"),
        (",Strategy,L,R\n0,Up,a,b\n1,Down,c,d", "Up, Down may be names"),
        ("b-c/b-c,-c/b\nb/-c,0", "a fraction or a pair"),
        ("b - c / b - c,-c / b\nb / -c,0", "a fraction or a pair"),
        (",L,R,Security level\nU,3,0,0\nD,1,2,1", "Security level seems to sum up"),
        (";L;R;Zeilenminimum\nU;3;0;0\nD;1;2;1\nSpaltenmaximum;3;2;0", "Zeilenminimum seems to sum up"),
        (",L,R,Máximo\nU,3,0,3\nD,1,2,2", "Máximo seems to sum up"),
        (",min,L,R,max\nU,0,3,0,3\nD,1,1,2,2", "min seems to sum up"),
        (",C,D,min\nC,3,2,2\nD,5,1,1\nmin,3,1,1", "min seems to sum up"),
        (",C,D,min\nC,3,2,2\nD,5,1,1\nmin,3,1,0", "min seems to sum up"),
        ("A,X,Y\nA,1,2\nB,3,4", "names or payoffs"),
        (",,Bob\n1,3,0\n2,5,1", "heading starts beside it"),
        (",Player 2,Player 2\n10,3,0\n20,5,1", "heading starts beside it"),
        ("Accept,1\nReject,2", "Accept, Reject may be names or payoffs"),
        ("Stay\n1\n2", "Stay may be names or payoffs"),
        (",Bob\n3,0\n5,1", "a player's only action"),
        (",Bob\nR,S\nT,P", "a player's only action"),
        (",Player 2,\n1,3,0\n2,5,1", "heading starts beside it"),
        (",Player 2,Player 2\n10,3,0\n20,5,1\n30,0,2", "heading starts beside it"),
        (",C,D\nC,w* - c,0\nD,w,1", "a mark or a product"),
        (',C,D\nC,"1, p* + 1","0, 0"\nD,"0, 0","1, 1"', "a mark or a product"),
        ("| | C | D |\n|-|-|-|\n| C | 2*b - c* + 1 | 0 |\n| D | 3 | 1 |", "a mark or a product"),
        ("| | C | D |\n|-|-|-|\n| C | 2*b*-*c* | 0 |\n| D | *b* | 1 |", "emphasis or products"),
        ("| | C | D |\n|-|-|-|\n| C | 2**b** + 1 | 0 |\n| D | 3 | 1 |", "emphasis or products"),
        ("| | C | D |\n|-|-|-|\n| C | --1, --1 | --3, 0 |\n| D | 0, --3 | --2, --2 |", "one minus sign or two"),
    ],
)
def test_what_is_no_payoff_is_told_by_its_form_and_not_by_its_language(text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(text, False)


@pytest.mark.parametrize("whose", ["Player 1: ", "Player A plays ", "Row player ", "Other player ", "player1_"])
def test_actions_that_name_their_one_player_are_read_beside_plans(whose, tmp_path):
    path = tmp_path / "pennies.csv"
    path.write_text(f",HH,HT,TH,TT\n{whose}H,1,1,-1,-1\n{whose}T,-1,-1,1,1\n")
    assert verify.load(path, zero_sum=True).payoffs[0] == [[1, 1, -1, -1], [-1, -1, 1, 1]]


@pytest.mark.parametrize(
    ("text", "size"),
    [
        (",Hawk,Dove,Mixed\nHawk,-2,2,0\nDove,0,1,0.5\nMixed,-1,1.5,0.25", 3),
        (",Low,Mid,High\nLow,1,2,3\nMid,2,4,6\nHigh,3,6,9", 3),
        (",A,B,Both\nA,2,0,2\nB,0,3,3\nBoth,2,3,5", 3),
        (",A,B,C\nA,win,lose,tie\nB,1,2,3\nC,0,0,1", 3),
        ("good,bad,0\n0,1,2\n0,0,1", 3),
        ("# Rock,Paper,Scissors\n1,-1,1\n2,0,-1\n3,1,0", 3),
        (",Left,Middle,Right\nUp,1;0,2;0,3;1\nDown,3;1,1;0,4;2", 2),
        ("good;good,0;bad\nbad;0,poor;poor", 2),
        ("2,1,3\n0,0,Verlust\n1,0,Gewinn", 3),
        ("Price,40,30\n40,1,0\n30,0,2", 2),
        (",V1,V2,V3\n1,a,b,0\n2,c,1,d\n3,e,0,0", 3),
        ("b-c/2,b/2\nb/3,0", 2),
        ("Alice/Bob,10,20\n10,3,0\n20,5,1", 2),
        (",B,,\nA,A,B,C\nA,1,2,3\nB,4,5,6\nC,7,8,9", 3),
        ("I,I,II\nI,3,0\nII,5,1", 2),
        (",Player 2,\n1,3,0\n2,5,1\n4,0,2", 3),
        (",C,D\nC,b * - c,b* -c\nD,b*-c,1", 2),
        ("| | C | D |\n|-|-|-|\n| C | *b* - *c* | 0 |\n| D | **b** + 1 | 0 |", 2),
        (",Farming,Fishing,Mining\nFarming,1,0,0\nFishing,0,2,0\nMining,0,0,3", 3),
        (",Stag,Boar,Security\nStag,5,0,0\nBoar,0,4,0\nSecurity,0,0,2", 3),
        (",Low,Mid,Max\nLow,1,1,1\nMid,1,2,2\nMax,1,2,3", 3),
        (",Min,Mid,Max\nMin,0,0,0\nMid,4,0,0\nMax,0,0,0", 3),
        ("| | C | D |\n|-|-|-|\n| C | p*5 + (1-p)*-2 | 0 |\n| D | 1 | 0 |", 2),
        ("...1,1,2\n1,3,0\n2,5,1", 2),
        ("3*V/4,3/2\nV/2,1/2", 2),
        (",V1,V2,V3\n1,a,0,1\n2,b,1,0\n3,c,2,2", 3),
        ("R,S,R\nT,P,P\nR,P,R", 3),
        ("p1,p2,p2\np1,p3,p2\np1,p1,p3", 3),
        (",e_min,e_mid,e_max\ne_min,1,1,1\ne_mid,1,2,2\ne_max,1,2,3", 3),
        ("No security,Low security,High security\n3,0,0\n1,2,1\n2,2,2", 3),
        ("| | C | D |\n|-|-|-|\n| C | a*10**-3 | 2*-c |\n| D | *b*-*c* | 2*b*c - 1 |", 2),
        ("3,2\t4,1\n0,0\t6,1.5", 2),
        ('"1000000,1000000","0,1001000"\n"1001000,0","1,1"', 2),
        (',Player 2: L,Player 2: R\nAE,"3,1","0,0"\nAF,"1,1","2,0"\nBE,"2,2","2,2"\nBF,"2,2","2,2"', 4),
        ('Outcome,L,R\nAE,"3,1","0,0"\nAF,"1,1","2,0"\nBE,"2,2","2,2"\nBF,"2,2","2,2"', 4),
        ('L,R\n"1,1","3,3"\n"1,2","0,5"\n"2,1","5,0"\n"2,2","1,1"', 4),
        ("P1 \\ P2|L|R\n-|-|-\n(A, E)|3, 1|0, 0\n(A, F)|1, 1|2, 0\n(B, E)|2, 2|2, 2\n(B, F)|2, 2|2, 2", 4),
        (',Wait\nAE,"3,1"\nAF,"1,1"\nBE,"2,2"\nBF,"2,2"', 4),
        ("S \\ R|(u,u)|(u,d)|(d,u)\n-|-|-|-\n(L,L)|3,1|0,0|1,1\n(L,R)|1,1|2,0|0,1\n(R,L)|2,2|2,2|0,3", 3),
        ("P1 \\ P2|(L, L')|(L, R')|(R, L')\n-|-|-|-\nU|3, 1|0, 0|1, 1\nD|1, 1|2, 0|0, 1", 2),
        ("P1 \\ P2|(l,l,l)|(l,l,r)|(l,r,l)\n-|-|-|-\nU|3, 1|0, 0|1, 1\nD|1, 1|2, 0|0, 1", 2),
        ('Ann \\ Bob,Wait\nAE,"3,1"\nAF,"1,1"\nBE,"2,2"\nBF,"2,2"', 4),
        ('Ann \\ Bob,LL,LR,RL,RR\nStay,"3,1","1,1","2,2","2,2"', 1),
        ("a+-1,3+(-2)\n0,1", 2),
        ("e+-1,1+-e\n0,1", 2),
        ("10,1.250\n40,2.500", 2),
        ('"-0,0","-1,1"\n"1,-1","2,2"', 2),
        ('"-0,0","1,1"\n"1,3","2,2"', 2),
        ('"(1.250, 40)","(2.500, 10)"\n"(3.000, 20)","(1.125, 30)"', 2),
        ("1,2,3\n0.5,1.5,2.5\n0.1,0.2,0.3", 3),
        ("(3,5; 1)\n(2; 0,5)", 2),
        ("Bid 1,Bid 2\n1 1,0 0\n0 0,2 2", 2),
        ("Player 1,go left,go right\ngo up,1 2,3 4\ngo down,0 1,2 2", 2),
    ],
)
def test_a_table_with_one_sensible_reading_is_read(text, size):
    found = read_table(text, True)
    assert len(found.get("matrix") or found["payoffs"][0]) == size


@pytest.mark.parametrize("text", ["# x,1,2\n1e999999999,2,3\n2,2,3\n3,3,3", ",a,b,Total\nx,1e999999999,2,3\ny,1,2,3"])
def test_a_huge_exponent_is_not_worked_out_to_find_the_layout(text):
    assert "1e999999999" in read_table(text, False)["matrix"][0]
