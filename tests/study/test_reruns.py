"""Snakemake reruns a job when its parameters change, so two plans tell what an edit reruns."""

import json
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest

from hotdice.paths import HOME
from hotdice.rules import load_game
from hotdice.study.folder import Study
from hotdice.study.job import Job
from hotdice.study.kinds import KINDS
from hotdice.study.plan import Plan
from hotdice.study.store.schema import tables
from hotdice.study.workflow.dependencies import JOB_CODE
from tests.workflow.harness import TINY, copy_study, edit


@pytest.fixture
def study(tmp_path):
    return copy_study(TINY, tmp_path)


def told(study, mode="default"):
    with chdir(study):
        return {(name, job.as_json()) for name, job in Plan(Study(Path()), mode).jobs.items()}


def names(jobs):
    return {name for name, _ in jobs}


STEADY = {"evaluate.grid.dash.steady", "simulate.grid.dash.steady.1"}
MOODY = {"simulate.league.dash.league_all.1"}


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("strategies/steady.py", ">= rolls", "> rolls", {"catalog", *STEADY}),
        ("strategies/moody.py", "% 2", "% 3", {"catalog", *MOODY}),
        ("experiments/grid.yaml", "seed: 1", "seed: 2", {"catalog", "simulate.grid.dash.steady.1"}),
        ("experiments/grid.yaml", "A grid", "The grid", {"catalog"}),
        ("games/dash.yaml", "name: Dash", "name: Rush", {"catalog"}),
        ("games/dash.yaml", "name:", "# a remark\nname:", set()),
        ("pages/notes.qmd", "There are", "We have", set()),
    ],
)
def test_an_edit_reruns_just_what_depends_on_it(study, file, old, new, expected):
    before = told(study)
    edit(study / file, old, new)
    assert names(told(study) - before) == expected


@pytest.mark.parametrize("file", ["dash.yaml", "pig.yaml"])
def test_editing_a_rule_file_or_its_parent_reruns_that_game_alone(study, file):
    (study / "games/pig.yaml").write_text((HOME / "data/games/pig.yaml").read_text())
    before = told(study)
    edit(study / "games" / file, "target:", "min_bank: 3\ntarget:")
    games = (".dash", ".pig") if file == "pig.yaml" else (".dash",)
    expected = {name for name in names(before) if any(game in name for game in games)}
    assert names(told(study) - before) == {"catalog", *expected}


def test_a_job_plays_the_rules_of_its_file_with_their_events_in_order():
    solves = [
        Job(**json.loads(job)) for name, job in told(HOME / "data", "full") if "solve." in name
    ]
    with chdir(HOME / "data"):
        games = {job.game_id: job.game.rules for job in solves if "[" not in job.game_id}
    assert list(games["two-dice-pig"].events) == ["snake-eyes", "one"]
    for game, rules in games.items():
        assert rules.digest == load_game(game).rules.digest, game


def test_a_full_build_repeats_no_small_solve(study):
    assert names(told(study, "full") - told(study)) == {"catalog"}


def test_moving_a_study_reruns_nothing(study):
    assert told(study) == told(TINY)


EVERY_JOBS_IMPORTS = """
import importlib, pkgutil, sys, hotdice.study.jobs
for module in pkgutil.iter_modules(hotdice.study.jobs.__path__, "hotdice.study.jobs."):
    importlib.import_module(module.name)
print(*(m.__file__ for name, m in sys.modules.items() if name.startswith("hotdice.")), sep="\\n")
"""


def test_the_hash_of_the_jobs_code_covers_all_that_they_import():
    files = subprocess.check_output([sys.executable, "-c", EVERY_JOBS_IMPORTS], text=True)
    modules = [Path(file) for file in files.splitlines() if not file.endswith("__init__.py")]
    assert len(modules) > 30
    assert not [path for path in modules if not any(map(path.is_relative_to, JOB_CODE))]


def test_planning_loads_no_engine():
    modules = "hotdice.cli.launch, hotdice.study.plan, hotdice.study.pages"
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numba", "polars", "altair", "duckdb"} & set(loaded)


def test_each_table_is_written_by_one_kind_of_job_or_else_derived():
    written = Counter(table for kind in KINDS.values() for table in kind.tables.split())
    assert written == Counter(tables().keys() - {"fits", "claims", "checks", "provenance"})
