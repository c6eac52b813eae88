"""However a random game is saved, it is read as that very game or refused. SAVED_GAMES sets how many are tried."""

import csv
import io
import os
import random
from collections import Counter
from fractions import Fraction
from itertools import chain

import pandas as pd
import pytest

import verify
from verify import Game, InputError
from verify.games.documents import from_document
from verify.games.readers.spreadsheet import read_table

COUNT = int(os.environ.get("SAVED_GAMES", "1000"))
NAMES = [
    *map(str.split, ["A B C D", "U M D X", "s1 s2 s3 s4", "V1 V2 V3 V4", "I II III IV", "1 2 3 4", "0 1 2 3"]),
    *map(str.split, ["10 20 30 40", "40 30 20 10", "Out 1 2 3", "Rock Paper Scissors Well", "low mid high top"]),
    *map(str.split, ["Hirsch Hase Fuchs Bär", "2-star 3-star 4-star 5-star", "0.5 1 1.5 2", "True False Skip Pass"]),
    ["Tit for tat", "Grim", "All-D", "Win-stay"],
    ["(L, L)", "(L, R)", "(R, L)", "(R, R)"],
]
CORNERS = ["Player 1", "Ann \\ Bob", "P1/P2", "Payoff", "Strategy", "Firm A", "vs", "PD", "#", "Gracz", "# hunters"]
PLAYERS = [("Player 1", "Player 2"), ("Spieler 1", "Spieler 2"), ("Ann", "Bob"), ("Row", "Column")]
NUMBERS = [*map(str, range(-2, 7)), "0", "1", "1.5", "0.25", "-3.5", "120"]
PAYOFFS = [
    NUMBERS,
    NUMBERS,
    ["0", "1", "2"],
    [*NUMBERS, "1/2", "1/3", "3/4", "2/5", "1/50"],
    ["0", "750", "-40", "1200", "2500", "1250.5", "12000"],
    [*NUMBERS, "a", "b", "b-c", "-c", "V/2", "1-a", "1-delta", "1-cost"],
    [*"RSTP0"],
    ["win", "-cost", "0"],
    ["Gewinn", "Verlust", "0", "1"],
]
PAIRS = ["{}, {}", "({}, {})", "{},{}", "{};{}", "({}; {})", "[{}, {}]", "{} {}", "{} | {}"]
MONTHS = [
    *map(str.split, ["Jan Feb Mar Apr May", "tammi helmi maalis huhti touko", "sij vlj ožu tra svi"]),
    *map(str.split, ["Ιαν Φεβ Μαρ Απρ Μαϊ", "січ лют бер кві тра", "jan. febr. márc. ápr. máj.", "I II III IV V"]),
    *map(str.split, ["saus vas kov bal geg", "Thg1 Thg2 Thg3 Thg4 Thg5", "ינו פבר מרץ אפר מאי"]),
]
TOTALS = ["Total", "Sum", "Summe", "Razem", "Yhteensä", "Итого", "合計"]
MEANS = ["Average", "Moyenne", "Mittelwert"]  # under any other name, a mean may be a mixed strategy
NOTES = ["Notes", "Uwagi", "Bemerkung"]
REMARKS = ["safe", "risky", "bad", "good"]
COMMENTS = ["# Table 2", "# Smith, 1982, 12", "# from Smith, Nature", "# rows: Ann; columns: Bob", "# 2020, 12, 3"]


def as_date(cell, months, chance):
    """What a spreadsheet makes of a typed fraction."""
    top, _, bottom = cell.partition("/")
    if not (top.isdecimal() and bottom.isdecimal()):
        return cell
    if "I" in months:  # Czech
        return f"{top:0>2}.{months[int(bottom) - 1]}" if int(bottom) < 13 else f"{months[int(top) - 1]}.{bottom}"
    if int(bottom) > 12:
        return months[int(top) - 1] + chance.choice("-.") + bottom
    return chance.choice(["{}-{}", "0{}-{}", "0{}.{}", "0{}/{}"]).format(top, months[int(bottom) - 1])


def in_locale(cell, point, thousands):
    if not cell.lstrip("-").replace(".", "").isdecimal():
        return cell
    whole, dot, rest = cell.partition(".")
    return (f"{int(whole):,}".replace(",", thousands) if whole[3:] else whole) + dot.replace(".", point) + rest


def with_summary(cells, is_mean):
    return [[*row, f"{float(sum(map(Fraction, row)) / (len(row) if is_mean else 1)):g}"] for row in cells]


def turned(cells):
    return list(map(list, zip(*cells, strict=True)))


def drawn(chance):
    """The kind of a game, each player's payoffs, and names for its rows and columns."""
    kind = chance.choice(["symmetric", "common", "pairs"])
    height = chance.randint(2, 4)
    width = height if kind == "symmetric" else chance.randint(2, 4)
    pool, rows = chance.choice(PAYOFFS), chance.choice(NAMES)
    columns = rows if kind == "symmetric" or chance.random() < 0.5 else chance.choice(NAMES)
    first, second = ([chance.choices(pool, k=width) for _ in range(height)] for _ in "12")
    second = {"symmetric": turned(first), "common": first}.get(kind, second)
    return kind, first, second, rows[:height], columns[:width]


def written(chance):
    """A file's text, whether it needs --common, and its payoffs."""
    kind, first, second, rows, columns = drawn(chance)
    mark, cells = chance.choice(",,;\t|"), first
    extra = chance.choice(["title", "footer", "notes", "offset", "comment", "summary", "dates", "order", *[""] * 4])

    # Numbers that stand alone beside numbers are payoffs, so they name actions only in both margins.
    has_header, has_names = chance.choice([(True, True)] * 3 + [(False, False), (True, False), (False, True)])
    if has_header != has_names and not (columns if has_header else rows)[1][0].isalpha():
        has_header = has_names = True
    if {"Gewinn", "Verlust"} in ({*first[0]}, {*turned(first)[0]}):  # a margin of these words alone is names
        has_header = has_names = True
    if extra == "order" and kind == "symmetric" and has_header and has_names:
        columns, cells = columns[::-1], [row[::-1] for row in cells]
    is_numeric = not any(map(str.isalpha, "".join(map("".join, first))))
    if extra == "summary" and kind != "pairs" and is_numeric and has_header and has_names:
        name = chance.choice(TOTALS + MEANS)
        # Under a name that says nothing, only the numbers show a summary. They cannot where there is little to add.
        numbers = [list(map(Fraction, row)) for row in first]
        (a, b, *_), (c, d, *_), *_ = numbers
        if a * d != b * c and all(0 not in own and len(set(map(abs, own))) > 1 for own in numbers + turned(numbers)):
            columns, cells = [*columns, name], with_summary(cells, name in MEANS)
            if kind == "symmetric" or chance.random() < 0.5:
                rows, cells = [*rows, name], turned(with_summary(turned(cells), name in MEANS))
    if kind == "pairs":
        form = chance.choice(PAIRS[:-1] if mark == "|" else PAIRS)
        cells = [list(map(form.format, *own)) for own in zip(first, second, strict=True)]
    else:
        point, months = "," if mark in ";\t" and chance.random() < 0.6 else ".", chance.choice(MONTHS)
        thousands = chance.choice(["", "", " ", "\xa0", "'", "," if point == "." else "."])
        if thousands == "." and {"750", "-40"}.isdisjoint(chain(*cells)):  # nothing would tell 1.200 from a decimal
            thousands = ""
        cells = [[as_date(own, months, chance) if extra == "dates" else own for own in row] for row in cells]
        cells = [[in_locale(own, point, thousands) for own in row] for row in cells]
    if chance.random() < 0.1:
        cells = [[own.replace("-", "−") if own[0] == "-" else own for own in row] for row in cells]

    if has_names:
        cells = [[name, *row] for name, row in zip(rows, cells, strict=True)]
    if has_header:
        # A comment of small words over payoffs is how numpy saves a matrix with the names of its columns.
        corner = chance.choice(["", chance.choice(CORNERS[:-1] if columns[0] == "low" else CORNERS)])
        cells.insert(0, [corner] * has_names + columns)
    if has_header and has_names and mark != "|" and chance.random() < 0.2:
        one, two = chance.choice(PLAYERS)
        cells = [["", "", two], *([(one if k == 1 else ""), *row] for k, row in enumerate(cells))]
    if extra == "notes" and (has_names or len(columns) > 2):  # or the rest may be a 2x2 game in words
        notes = [chance.choice(NOTES)] * has_header + chance.choice([["", "risky", "", ""], REMARKS])
        cells = [[*row, note] for row, note in zip(cells, [*notes, ""], strict=False)]
    cells = {"title": [["Table 1"], [], *cells], "footer": [*cells, ["Source: Smith"]]}.get(extra, cells)
    if mark == "|":
        lines = ["| " + " | ".join(row) + " |" for row in cells if row[1:]]
        return "\n".join([lines[0], "|---|--:|", *lines[1:]]), kind == "common", [first, second]
    longest = max(map(len, cells))
    padded = [[""] * (extra == "offset") + row + [""] * (longest - len(row)) for row in cells]
    csv.writer(text := io.StringIO(), delimiter=mark, lineterminator="\n").writerows(padded)
    lines = text.getvalue().splitlines()
    if extra == "comment":
        lines.insert(chance.choice([0, 0, len(lines)]), chance.choice(COMMENTS))
    return "\n".join(lines), kind == "common", [first, second]


def from_file(chance):
    text, is_common, payoffs = written(chance)
    return text, payoffs, lambda: from_document(read_table(text, not is_common), {"common": is_common})


def from_frames(chance):
    kind, first, second, rows, columns = drawn(chance)

    def typed(texts):
        values = {"True": True, "False": False} | {own: float(own) for own in texts if own.replace(".", "").isdigit()}
        return [int(own) if own.isdecimal() else values.get(own, own) for own in texts]

    has_header, has_names = chance.choice([(True, True)] * 3 + [(False, False), (True, False), (False, True)])
    if rows[0] == "True" and chance.random() < 0.5:
        rows = columns = ["False", "True", *rows[2:]] if len(rows) == len(columns) else None
    labels = [typed(own) if has and own else None for own, has in ((rows, has_names), (columns, has_header))]
    months = chance.choice(MONTHS) if chance.random() < 0.2 else None
    arrays = [[[as_date(own, months, chance) if months else own for own in row] for row in x] for x in (first, second)]
    frames = [pd.DataFrame(own, *labels) for own in arrays[: 1 + (kind == "pairs")]]
    if None not in labels and kind != "common":  # the labels, and not the order, say which action is which
        frames[-1] = frames[-1].iloc[:: chance.choice([1, -1]) if kind == "pairs" else 1, ::-1]
    if chance.random() < 0.5:
        frames = [pd.read_csv(io.StringIO(own.to_csv()), index_col=chance.choice([0, 0, 0, None])) for own in frames]
    source = frames if kind == "pairs" else frames[0]
    return (kind, frames), [first, second], lambda: verify.load(source, common=kind == "common")


def outcome(payoffs, read):
    try:
        game = read()
    except InputError:
        return "refused"
    meant = Game([[[f"({own})" for own in row] for row in array] for array in payoffs])
    return "read" if game.to_json()["payoffs"] == meant.to_json()["payoffs"] else "misread"


@pytest.mark.filterwarnings("ignore:the payoffs were read as")
@pytest.mark.parametrize(("saved", "count", "share"), [(from_file, COUNT, 0.6), (from_frames, COUNT // 5, 0.7)])
def test_a_saved_game_is_read_as_itself_or_refused(saved, count, share):
    outcomes = Counter()
    for seed in range(count):
        shown, payoffs, read = saved(random.Random(seed))
        outcomes[found := outcome(payoffs, read)] += 1
        assert found != "misread", (seed, shown)
    assert outcomes["read"] > share * count


@pytest.mark.parametrize("options", [{}, {"header": None}, {"header": None, "index_col": 0}])
def test_names_that_read_csv_leaves_among_the_payoffs_are_refused(options):
    for seed in range(COUNT // 5):
        kind, first, second, rows, columns = drawn(chance := random.Random(seed))
        if all(own[0].isalpha() for own in rows + columns) and "True" not in rows + columns:
            corner = chance.choice([*CORNERS, "", "X"])
            texts = [pd.DataFrame(own, rows, columns).to_csv(index_label=corner) for own in (first, second)]
            frames = [pd.read_csv(io.StringIO(text), **options) for text in texts]
            with pytest.raises(InputError):
                verify.load(frames if kind == "pairs" else frames[0], common=kind == "common")
