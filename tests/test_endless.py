"""Games that cannot end, or hardly."""

import pytest

from hotdice import advise, evaluate, solve
from hotdice.cli.checking import check_file
from hotdice.errors import HotdiceError
from hotdice.study.folder import Study
from hotdice.study.jobs import win
from hotdice.study.jobs.task import Task
from hotdice.study.plan import Plan
from tests.support import engine_for

KEEP = "name: K\nfamily: keep-and-reroll\ngoal: highest\ndice: 1\n"
ENDLESS = [
    KEEP + "sides: 1",
    KEEP + "sides: 3\nvalues: {2: 1}\nweights: [1, 1, 0]",
    "name: P\nextends: pig\ntarget: 10\nmin_bank: 1000",
    "name: P\nextends: pig\ntarget: 10\nopening: 20000",
]


@pytest.fixture(params=ENDLESS)
def endless(request, tmp_path):
    (tmp_path / "games").mkdir()
    (path := tmp_path / "games" / "endless.yaml").write_text(request.param)
    return path


@pytest.mark.parametrize("players", [2, 3])
def test_there_is_no_play_to_win_a_game_that_cannot_end(endless, players):
    with pytest.raises(HotdiceError, match="this game cannot end"):
        solve(endless, players)
    with pytest.raises(HotdiceError, match="this game cannot end"):
        advise(endless, "1", players=players)


def test_check_and_a_study_say_why_it_is_not_solved(endless):
    assert "this game cannot end" in check_file(str(endless), None)[1][-1]
    jobs = {job.rule: job for job in Plan(Study(endless.parents[1])).jobs.values()}
    (unsolved,) = win.run(Task(jobs["win"]))["unsolved"]
    assert "this game cannot end" in unsolved["reason"]


@pytest.mark.parametrize("endless", ENDLESS[:1], indirect=True)
def test_given_strategies_are_still_evaluated(endless):
    assert evaluate(endless, "optimal-points", "optimal-points").unfinished == 1


def test_a_game_that_seldom_banks_is_still_solved():
    found = engine_for("pig", target=10, min_bank=400).solve_win(2)
    assert found.win == pytest.approx([0.5, 0.5], abs=1e-8)
