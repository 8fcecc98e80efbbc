"""Groups, names, score pads and totals, laid out as teachers lay them out."""

import re
from zipfile import ZipFile

import pytest
from xlsxwriter import Workbook

import hotdice
from hotdice.report.workbooks import write_workbooks
from hotdice.rules import load_game

TURNS = "player,points\n"
PAD = {"Anna": (3, 19), "Ben": (3, 18)}
TWO_SAMS = {"Sam (Group 1)": (1, 5), "Zoë": (1, 6), "Sam (Group 3)": (1, 7), "Noor": (1, 8)}
SAMS = f"Group 1\n{TURNS}Sam,5\nZoë,6\nGroup 3\n{TURNS}Sam,7\nNoor,8\n"
RISING = "Anna,12\nBen,5\nAnna,30\nBen,5\nAnna,41\nBen,25\nAnna,70\nBen,25\n"
TAB = "Class 7B,,\nplayer,points,match\n{},5,1\n{},6,"

# Each has its players' turns and points, and words of each of its problems.
LAYOUTS = {
    "a pad": ("Round,Anna,Ben\n1,12,0\n2,0,15\n3,7,3\n", PAD, []),
    "a pad with a ruled line": (
        "Round,Anna,Ben\n-,-,-\n1,12,-\n2,0,15\n3,7,3\n",
        PAD,
        ["row with no round"] * 2,
    ),
    "a pad with no rounds": ("Anna,Ben\n12,bust\n-,15\n7,3\n", PAD, []),
    "a pad with totals": (
        ",Anna,Ben\nRound 1,12,0\nRound 2,0,15\nRound 3,7,3\nTotal,19,18",
        PAD,
        [],
    ),
    "a pad on its side": (
        "Player,Turn 1,Turn 2,Turn 3,Points\nAnna,12,0,7,19\nBen,0,15,3,18",
        PAD,
        [],
    ),
    "a side pad of bare rounds": (",1,2,3\nAnna,12,0,7\nBen,0,15,3\n", PAD, []),
    "a pad of running totals": ("Running totals\nTurn,Anna,Ben\n1,12,0\n2,12,15\n3,19,18", PAD, []),
    "a pad with bare sums": (
        "Round,Anna,Ben\n1,12,0\n2,0,15\n3,7,3\n,19,18\n",
        PAD,
        ["may be a total"] * 2,
    ),
    "a pad with a gap and an early end": (
        "Round,Anna,Ben\n1,12,4\n2,,15\n3,7,\n",
        {"Anna": (2, 19), "Ben": (2, 19)},
        ["points are missing"],
    ),
    "bare dittos": (
        f'{TURNS}Ada,5\n",12\n",7\nBen,9\n",20\n",0\n',
        {"Ada": (3, 24), "Ben": (3, 29)},
        [],
    ),
    "words for a bust": (f"{TURNS}A,Farkle\nA,X\nA,-\nA,F\nA,35\n", {"A": (5, 35)}, []),
    "a total in a column": ("player,turn,points\nA,1,12\nA,2,10\nA,Total,22\n", {"A": (2, 22)}, []),
    "totals by name": (f"{TURNS}Ben,3\nBen,4\nBen total,7\nGroup mean,3.5\n", {"Ben": (2, 7)}, []),
    "a bare total": (f"{TURNS}A,12\nA,10\n,22\n", {"A": (2, 22)}, ["may be a total"]),
    "a sum by chance": (f"{TURNS}A,12\nA,10\nA,22\nB,4\n", {"A": (3, 44), "B": (1, 4)}, []),
    "running totals": (TURNS + RISING, {}, ["keep rising"]),
    "running totals, said": (
        f"player,running total\n{RISING}",
        {"Anna": (4, 70), "Ben": (4, 25)},
        [],
    ),
    "rising turns, said": (f"player,turn points\n{RISING}", {"Anna": (4, 153), "Ben": (4, 60)}, []),
    "both in columns": ("player,points,running total\nA,5,5\nA,3,8\n", {"A": (2, 8)}, []),
    "namesakes": (SAMS, TWO_SAMS, []),
    "a column of groups": ("group,name,score\n1,Sam,5\n,Zoë,6\n3,Sam,7\n3,Noor,8\n", TWO_SAMS, []),
    "namesakes who are one": (
        f"{SAMS}name,same as\nSam (Group 3),Sam (Group 1)\n",
        {"Sam": (2, 12), "Zoë": (1, 6), "Noor": (1, 8)},
        [],
    ),
    "an unclear name": (f"{SAMS}name,same as\nZed,Sam\n", TWO_SAMS, ["No player is called"]),
    "the same players again": (
        f"Monday\n{TURNS}A,5\nB,6\nFriday\n{TURNS}B,7\nA,8\n",
        {"A": (2, 13), "B": (2, 13)},
        [],
    ),
    "the same letters in two groups": (
        f"Group 1\n{TURNS}A,5\nGroup 2\n{TURNS}A,8\n",
        {"A (Group 1)": (1, 5), "A (Group 2)": (1, 8)},
        [],
    ),
    "a stray full stop": (f"{TURNS}Sam,5\nsam.,4\n", {"Sam": (2, 9)}, []),
    "a lost accent": (
        f"{TURNS}José,5\nJose,4\n",
        {"José": (1, 5), "Jose": (1, 4)},
        ["may be “José”"],
    ),
    "a lost accent, said": (
        f"{TURNS}José,5\nJose,4\nname,same as\nJose,José",
        {"José": (2, 9)},
        [],
    ),
    "a first name left blank": (
        f"{TURNS}A,5\n{TURNS},7\nB,8\n",
        {"A": (1, 5), "B": (1, 8)},
        ["No player is named"],
    ),
    "a table pasted twice": (
        f"7B\n{TURNS}A,5\nB,3\nA,4\nB,0\n" * 2,
        {"A": (2, 9), "B": (2, 3)},
        ["a copy"],
    ),
    "tabs run together": (
        TAB.format("A", "B") + TAB.format("C", "D") + TAB.format("E", "F"),
        {name: (1, 5 + at % 2) for at, name in enumerate("ABCDEF")},
        [],
    ),
    "headers run together": (
        f"{TURNS}A,5\nB,6{TURNS}C,5\nD,6",
        {name: (1, 5 + at % 2) for at, name in enumerate("ABCD")},
        [],
    ),
}
RESAVED = {
    "as it is": lambda text: text,
    "with tabs": lambda text: text.replace(",", "\t"),
    "with semicolons and gaps": lambda text: text.replace(",", " ; ").replace("\n", "\r\n;;\r\n"),
    "in capitals under a title": lambda text: "Dice club\n\n" * ("7B" not in text) + text.upper(),
}


@pytest.mark.parametrize("how", RESAVED)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_as_it_was_meant_or_reported(graded, layout, how):
    text, players, problems = LAYOUTS[layout]
    grades = graded(RESAVED[how](text))
    assert {each.player.lower(): (each.turns, each.points) for each in grades.players} == {
        name.lower(): found for name, found in players.items()
    }
    for problem, words in zip(grades.problems, problems, strict=True):
        assert words.lower() in problem.message.lower()


def test_a_problem_names_its_group_and_its_player(graded):
    [problem] = graded(SAMS.replace("Sam,7", "Sam,seven")).problems
    assert (problem.group, problem.player, problem.row) == ("Group 3", "Sam (Group 3)", 7)


def test_a_rare_name_one_letter_from_another_is_noted(graded):
    [note] = graded(f"{TURNS}Amelie,5\nAmelie,0\nAmelie,4\nAmelei,3\n").notes
    assert "“Amelei” may be “Amelie”" in note.message


@pytest.mark.parametrize(
    ("row", "message"),
    [("A,,", "no bust"), ("A,bust,", "no bust"), ("A,5,9", "cannot take 9 rolls. The most is 5.")],
)
def test_threes_has_no_bust_and_at_most_five_rolls(graded, row, message):
    grades = graded(f"player,points,rolls\n{row}\nB,0,5\n", "threes")
    assert [message in each.message for each in grades.problems] == [True]
    assert [each.player for each in grades.players] == ["B"]


def awkward_workbook(folder):
    with Workbook(path := folder / "class.xlsm") as book:
        for name in "Reds", "Backup", "Blues", "Totals":
            sheet = book.add_worksheet(name)
            sheet.write_row(1, 1, ["player", "points"])
            sheet.write_row(2, 1, ["" if name == "Blues" else "Ann", 5])
        reds, backup, blues, _ = book.worksheets()
        reds.write_formula(3, 1, "=#REF!", None, "#REF!")
        reds.write(3, 2, 7)
        blues.write_row(3, 1, ["Bob", 8])
        backup.hide()
    return path


def test_hidden_tabs_are_left_out_and_lost_names_are_reported(tmp_path):
    grades = hotdice.grade("greed", awkward_workbook(tmp_path))
    assert [(each.player, each.points) for each in grades.players] == [("Ann", 5), ("Bob", 8)]
    assert [(each.group, each.row) for each in grades.problems] == [("Reds", 4), ("Blues", 3)]
    assert [each.source.split()[-1] for each in grades.notes] == ["Backup", "Totals"]


def test_a_workbook_with_a_far_stray_cell_is_refused(tmp_path):
    with Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "player")
        sheet.write(1_000_000, 10_000, 1)
    with pytest.raises(hotdice.HotdiceError, match="stray cells"):
        hotdice.grade("greed", tmp_path / "far.xlsx")


def filled_kit(folder, game, keep="555", name="José"):
    """The kit's own workbook of rolls, with two groups' rows typed into it."""
    rules = load_game(game).rules
    write_workbooks({"name": rules.name, "slug": "kit", "rules": rules.model_dump()}, folder)
    tabs = {
        2: [f"Sam,3555,{keep},b", "Zoë,1123,112,r", ",5,,", "Sam,3556,55,b"],
        4: ["José,3555,555,b", "Sam,1116,1116,b", f"{name},3346,34,b"],
    }

    def row_xml(number, row):
        cells = zip("ABCD", row.split(","), strict=True)
        typed = (
            f'<c r="{at}{number}" t="inlineStr"><is><t>{c}</t></is></c>' for at, c in cells if c
        )
        return f'<row r="{number}">{"".join(typed)}</row>'

    with ZipFile(folder / "record-kit-rolls.xlsx") as empty:
        parts = {each: empty.read(each).decode() for each in empty.namelist()}
    for number, rows in tabs.items():
        typed = "".join(row_xml(*each) for each in enumerate(rows, 3))
        xml = re.sub("<dimension .*?>", "", parts[part := f"xl/worksheets/sheet{number}.xml"])
        parts[part] = xml.replace("</sheetData>", f"{typed}</sheetData>")
    with ZipFile(folder / "filled.xlsx", "w") as filled:
        for part, xml in parts.items():
            filled.writestr(part, xml)
    return folder / "filled.xlsx"


def test_the_kits_workbook_keeps_its_groups_apart(tmp_path):
    grades = hotdice.grade("greed", filled_kit(tmp_path, "greed"))
    assert [(each.group, each.players, each.turns) for each in grades.groups] == [
        ("Group 1", ["Sam (Group 1)", "Zoë"], 3),
        ("Group 3", ["José", "Sam (Group 3)"], 3),
    ]
    assert grades.problems == []
