import pytest

from hotdice import HotdiceError, Turn
from hotdice.strategies.inspection import fields_read
from hotdice.strategies.roster import Roster

PRESS = "press-your-luck"
MINE = '''from hotdice import strategy

@strategy(family="press-your-luck")
def mine(turn, limit=5, scale: float = 1, steps=(1, 2), bold=False):
    """Très simple."""
    return turn.points >= limit
'''


@pytest.fixture
def roster(tmp_path):
    def roster(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_bytes(
                text if isinstance(text, bytes) else text.encode()
            )
        return Roster([tmp_path])

    return roster


@pytest.mark.parametrize("text", [MINE, "\ufeff" + MINE, "\ufeff" + MINE.replace("\n", "\r\n")])
def test_files_as_people_save_them(roster, text, tmp_path):
    found = roster(mine=text).find(PRESS, "mine")
    assert found.description == "Très simple."
    assert fields_read(found.function, Turn._fields) == {"points"}
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (MINE.encode("utf-16"), r"mine\.py.*UTF-8"),
        (MINE.encode("latin-1"), r"mine\.py.*UTF-8"),
        (MINE.replace("limit\n", "limit)\n"), r"mine\.py, line 6: this is not valid Python"),
        ("import absent\n" + MINE, r"mine\.py, line 1: ModuleNotFoundError"),
        (MINE + "raise SystemExit\n", r"mine\.py, line 7: SystemExit"),
        (MINE.replace("limit=5", "limit"), "'limit' needs a default"),
        (MINE.replace("-your-", "your"), "Did you mean 'press-your-luck'"),
        (MINE.replace('(family="press-your-luck")', ""), r"write @strategy\(family"),
        (MINE.replace("def mine", "def optimal_win"), "the solver's"),
    ],
)
def test_a_bad_file_is_explained(roster, text, problem):
    with pytest.raises(HotdiceError, match=problem):
        roster(mine=text).find(PRESS, "mine")


def test_one_name_in_two_files_is_refused(roster):
    with pytest.raises(HotdiceError, match=r"b\.py: 'mine' is also defined in a\.py"):
        roster(a=MINE, b=MINE).find(PRESS, "mine")


def test_a_study_may_replace_a_built_in_name(roster):
    found = roster(mine=MINE.replace("def mine", "def bank_at")).find(PRESS, "bank-at")
    assert found.description == "Très simple."


def test_a_roster_of_some_files_runs_no_others(roster, tmp_path):
    roster(mine=MINE, other="raise SystemExit")
    found = Roster([tmp_path], only=[tmp_path / "mine.py"])
    assert found.file_of(found.find(PRESS, "mine")) == tmp_path / "mine.py"


def test_parameters_take_their_defaults_types_and_have_one_label(roster):
    entry = roster(mine=MINE).entry(PRESS, "Mine: bold=True, steps=3/4/5, scale=2, LIMIT=1e3")
    assert entry.values == {"limit": 1000, "scale": 2.0, "steps": (3, 4, 5), "bold": True}
    assert entry.label == "mine:limit=1000,scale=2,steps=3/4/5,bold=true"


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ("mien", "Did you mean 'mine'"),
        ("keep-all", "does not play press-your-luck"),
        ("mine:limt=3", "Did you mean 'limit'"),
        ("mine:limit=2.5", "whole number"),
        ("mine:limit=1,000", "no thousands commas"),
        ("mine:limit=1,limit=2", "each parameter once"),
        ("mine:limit=1,LIMIT=2", "once"),
        ("mine:limit=1e30", "within"),
        ("mine:bold=1", "true or false"),
        ("absent.py", "absent.py"),
    ],
)
def test_a_bad_name_or_parameter_is_explained(roster, spec, problem):
    with pytest.raises(HotdiceError, match=problem):
        roster(mine=MINE).entry(PRESS, spec)
