"""Records as spreadsheets save them."""

from datetime import date

import pytest
from xlsxwriter import Workbook

import hotdice
from hotdice.research.records.vocabulary import LIMITS
from tests.records.playing import ARTICLE

ROWS = [line.split(",") for line in ARTICLE.split()]
TWO_GROUPS = ARTICLE + "Group 2\n" + ARTICLE.replace("A,", "C,").replace("B,", "D,")
SAVED = {
    "semicolons": ARTICLE.replace(",", ";").encode(),
    "tabs in UTF-16": ARTICLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a mark and old line ends": ARTICLE.replace("\n", "\r").encode("utf-8-sig"),
    "a title in cp1252": f"Zoë’s class; period 3,,,\n,,,\n{ARTICLE}".encode("cp1252"),
    "Excel's hint": f"sep=;\n{ARTICLE.replace(',', ';')}".encode(),
    "empty rows": ARTICLE.replace("\n", "\n,,,\n\n").encode(),
    "capitals": ARTICLE.upper().replace("ROLL,KEEP", "Roll (dice):, Keep ").encode(),
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS).encode(),
    "other columns": "\n".join(f"x,{k},{t},{p},{r},y" for p, r, k, t in ROWS).encode(),
    "names once": ARTICLE.replace("roll\nA,", "roll\n,").replace("roll\nB,", "roll\nb,").encode(),
    "a header again": ARTICLE.replace("A,4556", "player,roll,keep,then\nA,4556").encode(),
}
REFUSED = [
    (b"", "no row is a header"),
    (b"who,what\nA,5\n", "no row is a header"),
    (b"player,roll\nA,1234\n", "row 1: there is no keep column"),
    (b"player,points\n", "no rows under the header"),
    (b"player,points,player,points\nA,5,B,6\n", "two columns are called player"),
    (b'player,points\n"A,5\nB,6\n', "row 2: a quotation mark opens a cell"),
    (b"Round,Sam,Sam\n1,5,6\n", "two columns are called “sam”"),
    (b"player,points\nA,5,player,roll,keep\nB,1,1\n", "a header has run into the row above"),
    (b"PK\x03\x04 and no more", "not a workbook that can be read"),
]
ENCODED = [
    ("cp1250", ["Łukasz", "Dvořák", "Małgorzata", "Erdős"]),
    ("cp1251", ["Иван", "Ольга"]),
    ("cp1252", ["Amélie", "Inès"]),
    ("cp1252", ["Hélène", "Noël"]),
    ("cp1253", ["Νίκος", "Μαρία"]),
    ("cp932", ["太郎", "花子"]),
    ("mac-roman", ["José", "Zoë", "Björn"]),
    ("utf-16-le", ["José", "Ann"]),
    ("utf-16-be", ["José", "Ann"]),
    ("utf-8", ["Zoë"]),
]


def class_list(encoding, names):
    return "".join(["player;points\r\n", *(f"{name};10\r\n" for name in names)]).encode(encoding)


def summary(grades):
    return grades.problems, [(p.player, p.turns, p.points, p.cost) for p in grades.players]


@pytest.mark.parametrize("how", SAVED)
def test_a_file_grades_alike_however_it_was_saved(graded, how):
    assert summary(graded(SAVED[how])) == summary(graded(ARTICLE))


@pytest.mark.parametrize(
    "typed",
    ["5535", "3 5 5 5", "3-5-5-5", "3,5,5,5", "(3, 5, 5, 5)", "3/5/5/5", "3555.0", "3,555", "⚂⚄⚄⚄",
     "'3555", '="3555"', "3, 5, 5 and 5", "\uff13\uff15\uff15\uff15", "3\xa0555"],
)  # fmt: skip
def test_dice_are_read_in_any_usual_form(graded, typed):
    assert graded(f"player\troll\tkeep\nA\t{typed}\t5-5-5\n").players[0].points == 15


def test_every_worksheet_with_a_header_is_read_and_its_dates_are_named(graded, tmp_path):
    with Workbook(tmp_path / "class.xlsx", {"default_date_format": "d-m-y"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Each player rolls.")
        first, second = book.add_worksheet("Red"), book.add_worksheet("Blue")
        for number, row in enumerate(ROWS, 2):
            first.write_row(number, 1, [int(cell) if cell.isdigit() else cell for cell in row])
        second.write_row(0, 0, ROWS[0])
        second.write_row(3, 0, ["C", date(2005, 3, 5), 55, "bank"])
    grades = hotdice.grade("greed", tmp_path / "class.xlsx")
    assert summary(grades)[1] == summary(graded(ARTICLE))[1]
    [problem] = grades.problems
    assert (problem.source[-10:], problem.row) == ("sheet Blue", 4)
    assert "“2005-03-05” is a date" in problem.message


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_a_file_that_is_no_record_is_refused_with_the_cause(graded, text, cause):
    with pytest.raises(hotdice.HotdiceError, match=cause):
        graded(text)


def test_a_file_that_cannot_be_read_is_refused_by_name(tmp_path):
    (tmp_path / "7B.numbers").write_bytes(b"PK")
    with pytest.raises(hotdice.HotdiceError, match=r"7B.numbers: a .numbers file cannot be read"):
        hotdice.grade("greed", tmp_path / "7B.numbers")


@pytest.mark.parametrize(("encoding", "names"), ENCODED)
def test_names_keep_their_letters(graded, encoding, names):
    grades = graded(class_list(encoding, names))
    assert [each.player for each in grades.players] == names
    assert len(grades.notes) == (not encoding.startswith("utf"))


def test_too_many_rows_are_refused(graded, monkeypatch):
    monkeypatch.setitem(LIMITS, "rows", 10)
    with pytest.raises(hotdice.HotdiceError, match="over 10 rows"):
        graded(ARTICLE)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A;;;", "The points are missing."),
        ("A;12,5;;", "“12,5” is not a whole number."),
        ("A;75;;", "Every score is a multiple of 50."),
        ("A;-50;;", "Write 0 for a bust."),
        ("A;300;0;", "at least one roll."),
        ("A;300;2;100", "cannot both score and lose"),
        ("A;999999950;;", "No turn reaches 999999950 points"),
        ("A;9000;1;", "cannot collect 9000 points in 1 scoring roll."),
        ("A;0;1;100", "cannot collect 100 points in 0 scoring rolls."),
        ("A;100;3;", "cannot take 3 rolls. The most is 2."),
        ("#REF!;100;;", "the spreadsheet error “#REF!”"),
    ],
)
def test_an_impossible_total_is_named(graded, row, message):
    grades = graded(f"player;points;rolls;lost\n{row}\nB;1.050;3;\nB;bust;2;100\n", "farkle")
    assert [(p.row, message in p.message) for p in grades.problems] == [(2, True)]
    assert [(p.player, p.turns, p.points) for p in grades.players] == [("B", 2, 1050)]


def test_a_player_with_rolls_and_totals_counts_once(graded):
    grades = graded(f"{ARTICLE}player,points\nA,49\nC,10\n")
    assert [(p.player, p.points, p.cost is None) for p in grades.players] == [
        ("A", 49, False),
        ("B", 71, False),
        ("C", 10, True),
    ]
    assert [problem.row for problem in grades.problems] == [22]


def test_groups_pasted_one_under_another_play_their_own_games(graded):
    grades = graded(TWO_GROUPS, aim="win")
    assert grades.problems == []
    assert [p.cost for p in grades.players] == 2 * [
        p.cost for p in graded(ARTICLE, aim="win").players
    ]


def test_the_next_tables_title_is_no_turn(graded):
    grades = graded("Reds\nplayer,points\nA,10\nBlues,\nplayer,points\nB,12\n")
    assert (grades.problems, [p.player for p in grades.players]) == ([], ["A", "B"])
