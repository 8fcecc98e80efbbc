"""`hotdice build --only`, and experiments that are only simulated."""

import re
from pathlib import Path

import pytest

from hotdice import HotdiceError, open_results
from hotdice.study.folder import Study
from hotdice.study.plan import Plan
from tests.workflow.harness import BUILD, SUMMARIES, TINY, copy_study, steps, succeed, would_run

pytestmark = pytest.mark.xdist_group("tiny study")

SIMULATED = """
games: ten-thousand
players: [1, 2]
strategies: [{bank-at: {points: [300, 400]}}]
league: true
n: 300
exact: false
"""


def plan(study, *only, mode="default"):
    return Plan(Study(study), mode, only)


def test_a_part_runs_its_own_jobs_and_leaves_the_whole_as_it_was(study):
    results = study / "results"
    before = {path: path.read_bytes() for path in results.rglob("*") if path.is_file()}
    (study / "experiments/new.yaml").write_text("games: dash\nplayers: 2\nstrategies: steady\n")
    (study / "experiments/rough.yaml").write_text(SIMULATED.replace("ten-thousand", "farkle"))
    finished = succeed([*BUILD, "--only", "rough", "--only", "new"], study)

    own = {"evaluate new dash steady", "simulate new dash steady 1"}
    assert set(steps(finished)) == {
        "catalog",
        *own,
        "simulate rough farkle league_all 1",
        *SUMMARIES,
    }
    assert {path: path.read_bytes() for path in before} == before
    page = Path(finished.stdout.splitlines()[-1].removeprefix("The page is at "))
    assert page == (results / "only/site/experiment-new.html").resolve()
    for each in page.parent.glob("*.html"):
        links = re.findall(r'href="(?:\./)?([\w-]+\.(?:html|pdf))', each.read_text())
        assert [link for link in links if not (page.parent / link).exists()] == []
    part = open_results(results / "only")
    assert set(part.table("experiments")["experiment"]) == {"new", "rough"}
    assert set(part.table("solutions")["game"]) == {"dash"}
    assert part.ranking("rough", "farkle")["exact"].null_count() == 2
    assert would_run(study) == {"catalog", "load_database", "render_site"}


def test_a_part_has_the_very_jobs_of_the_whole_and_only_those_that_it_needs():
    whole, grid, low = plan(TINY).jobs, plan(TINY, "grid").wanted, plan(TINY, "low").wanted
    assert [job.name for job in grid[1:]] == [
        "solve.dash",
        "evaluate.grid.dash.steady",
        "simulate.grid.dash.steady.1",
    ]
    assert {job.game_id for job in low[1:]} == {"low"}
    assert {"describe", "thumb", "profile", "win"} <= {job.rule for job in low}
    for job in *grid[1:], *low[1:]:
        assert (job, job.needs) == (whole[job.name], whole[job.name].needs)


def test_a_games_pages_are_built_though_the_studys_own_version_quotes_an_experiment(study):
    quoting = "<< row(\"FROM turns WHERE experiment = 'grid'\").mean >>"
    (study / "pages/game-low.qmd").write_text(f"---\ntitle: Low\n---\n\n{quoting}\n")
    finished = succeed([*BUILD, "--only", "low"], study)
    assert finished.stdout.strip().endswith("results/only/site/game-low.html")
    assert (study / "results/only/site/win-low.html").is_file()


def test_an_unknown_id_gets_a_hint():
    with pytest.raises(HotdiceError, match=r"--only: .* 'gird'. Did you mean 'grid'"):
        plan(TINY, "gird").jobs  # noqa: B018


def test_what_waits_for_a_full_build_can_still_be_asked_for(tmp_path):
    study = copy_study(TINY, tmp_path)
    (study / "study.yaml").write_text("full: [low, sweep]")
    assert set(plan(study).games) == {"dash"}
    assert "low" in plan(study, mode="full").games
    assert "win.low.2" in [job.name for job in plan(study, "low").wanted]
    (study / "study.yaml").write_text("full: [lwo]")
    with pytest.raises(HotdiceError, match=r"study.yaml, line 1.* Did you mean 'low'"):
        plan(study).jobs  # noqa: B018


def test_a_simulated_experiment_plans_no_solve(tmp_path):
    (tmp_path / "experiments").mkdir()
    (tmp_path / "experiments/rough.yaml").write_text(SIMULATED)
    assert {job.rule for job in plan(tmp_path).wanted} == {"catalog", "simulate"}


@pytest.mark.parametrize("line", ["opponent: optimal-win", "tune: bank-at", "extras: pages"])
def test_a_simulated_experiment_refuses_what_needs_a_solve(tmp_path, line):
    (tmp_path / "experiments").mkdir()
    (tmp_path / "experiments/rough.yaml").write_text(SIMULATED + line)
    with pytest.raises(HotdiceError, match=r"line 8.* needs an exact solve"):
        plan(tmp_path).jobs  # noqa: B018


def test_a_swept_value_that_is_the_games_own_reads_its_solution(tmp_path):
    (tmp_path / "experiments").mkdir()
    (tmp_path / "experiments/e.yaml").write_text(
        "games: pig\nplayers: 2\nsweep: {target: [20, 100]}"
    )
    solves = {job.game_id: job.needs for job in plan(tmp_path).wanted if job.rule == "win"}
    assert "win.pig.2" in solves["pig[target=100]"]
    assert "win.pig.2" not in solves["pig[target=20]"]
