"""`hotdice dice`, against SciPy and on lists as people keep them."""

import json

import pytest
from pytest import approx
from scipy import stats

import hotdice
from hotdice.rules import load_game
from tests.records.test_layouts import RESAVED
from tests.workflow.harness import cli

COUNTS = [8, 12, 9, 11, 5, 25]
THROWS = [face for turn in range(25) for face, count in enumerate(COUNTS, 1) if turn < count]
BARE = "".join(f"{face}\n" for face in THROWS)
LOGGED = "".join(f"{n},red,{face},{1 + n % 2}\n" for n, face in enumerate(THROWS, 1))
COLOURS = "Red\nblue\nred\nBlue\ngreen\nred\ngreen\nred\nblue\nred\n"

# Each has its --column and --sides, and then its counts or words of its refusal.
LISTS = {
    "bare": (BARE, None, None, COUNTS),
    "headed": (f"Wurf\n{BARE}", None, None, COUNTS),
    "among labels": (f"roll,die,result,table\n{LOGGED}Total,,285,\n", None, None, COUNTS),
    "a named column": (f"n,die,a,b\n{LOGGED}", "A", None, COUNTS),
    "two columns": (f"n,die,a,b\n{LOGGED}", None, None, "could be in “a” or “b”"),
    "no such column": (f"n,die,a,b\n{LOGGED}", "c", None, "no column called “c”"),
    "slips": (f"{BARE}66\n7\nsix\n", None, None, COUNTS),
    "a face that is not seen yet": ("1\n2\n5\n3\n5\n", None, None, [1, 1, 1, 0, 2, 0]),
    "more sides": (BARE, None, 8, [*COUNTS, 0, 0]),
    "three sides": ("1\n2\n3\n" * 20, None, None, [20, 20, 20]),
    "from zero": ("0\n1\n1\n" * 5, None, None, [5, 10]),
    "names": (COLOURS, None, None, [3, 2, 5]),
    "headed names": (f"colour\n{COLOURS}", None, 4, [3, 2, 5, 0]),
    "whole rolls": ("3555\n1234\n1166\n", None, None, "no column holds throws"),
    "nothing": ("", None, None, "no column holds throws"),
}


@pytest.fixture
def listed(tmp_path):
    def write(text):
        (tmp_path / "throws.csv").write_text(text)
        return tmp_path / "throws.csv"

    return write


@pytest.mark.parametrize("how", RESAVED)
@pytest.mark.parametrize("name", LISTS)
def test_a_list_is_counted_or_refused_with_the_cause(listed, name, how):
    text, column, sides, expected = LISTS[name]
    if isinstance(expected, str):
        with pytest.raises(hotdice.HotdiceError, match=f"(?i){expected}"):
            hotdice.dice(listed(RESAVED[how](text)), column, sides)
    else:
        assert hotdice.dice(listed(RESAVED[how](text)), column, sides).weights == expected


def test_the_figures_are_scipys(listed, tmp_path):
    found = json.loads(cli(tmp_path, "dice", listed(BARE), "--json").stdout)
    assert found["p_value"] == approx(stats.chisquare(COUNTS).pvalue)
    for face, count in zip(found["faces"], COUNTS, strict=True):
        interval = stats.binomtest(count, sum(COUNTS)).proportion_ci(method="wilson")
        assert (face["count"], face["share"]) == (count, approx(count / sum(COUNTS)))
        assert (face["low"], face["high"]) == approx(interval, abs=1e-5)
    assert [face["face"] for face in found["faces"]] == [1, 2, 3, 4, 5, 6]


def test_each_slip_is_reported_with_its_row(listed):
    assert [each.row for each in hotdice.dice(listed(LISTS["slips"][0])).problems] == [71, 72, 73]


def test_too_few_throws_get_no_verdict(listed):
    assert hotdice.dice(listed("6\n6\n6\n")).p_value is None


def test_the_printed_lines_make_a_rule_file(listed, tmp_path):
    printed = cli(tmp_path, "dice", listed(COLOURS)).stdout.partition("rule file:\n")[2]
    start = "  name: Mine\n  family: keep-and-reroll\n  dice: 1\n  goal: highest\n"
    (tmp_path / "mine.yaml").write_text(start + printed)
    rules = load_game(tmp_path / "mine.yaml").rules
    assert (rules.face_weights, rules.labels[3]) == ((3, 2, 5), "Red")
