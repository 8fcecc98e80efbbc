"""A job runs again exactly when its name changes, so two plans tell what an edit reruns."""

from pathlib import Path

import pytest

from hotdice.experiments import job
from hotdice.experiments.plan import Plan
from hotdice.paths import HOME
from hotdice.study import Study
from hotdice.workflow.pipeline import _manifest
from tests.workflow.harness import TINY, copy_study, edit

SUMMARIES = {"database", "site"}


@pytest.fixture
def study(tmp_path):
    return copy_study(TINY, tmp_path)


def names(study):
    job._code_of.cache_clear()
    manifest = _manifest(Plan(Study(study)))
    return {*manifest.tables, *manifest.stamps.values()}


def topics(found):
    return {name.rpartition(".")[0] for name in found}


@pytest.fixture
def rerun_by_source(study, monkeypatch):
    """What would run again after a line was added to a file of hotdice itself."""

    def rerun(file):
        before, read = names(study), Path.read_bytes
        with monkeypatch.context() as patched:
            patched.setattr(Path, "read_bytes", lambda p: read(p) + b"#" * (p == HOME / file))
            after = names(study)
        job._code_of.cache_clear()
        return topics(after - before)

    return rerun


STEADY = {"evaluate.dash-steady", "simulate.dash-steady", *SUMMARIES}
MOODY = {"simulate.dash-moody", "pair.dash-coin-flip-moody", *SUMMARIES}


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("strategies/steady.py", ">= rolls", "> rolls", STEADY),
        ("strategies/_limit.py", "0", "1", STEADY),
        ("strategies/moody.py", "% 2", "% 3", MOODY),
        (
            "experiments/grid.yaml",
            "seed: 1",
            "seed: 2",
            {"catalog.study", "simulate.dash-steady", *SUMMARIES},
        ),
        ("experiments/grid.yaml", "A grid", "The grid", {"catalog.study", *SUMMARIES}),
        ("games/dash.yaml", "name: Dash", "name: Rush", {"catalog.study", *SUMMARIES}),
        ("games/dash.yaml", "name:", "# a remark\nname:", set()),
        ("published/folklore.yaml", "5/2", "7/2", SUMMARIES),
        ("pages/notes.qmd", "There are", "We have", {"site"}),
        ("study.yaml", "Tiny", "Small", {"site"}),
    ],
)
def test_an_edit_reruns_just_what_depends_on_it(study, file, old, new, expected):
    before = names(study)
    edit(study / file, old, new)
    assert topics(names(study) - before) == expected


@pytest.mark.parametrize("file", ["dash.yaml", "pig.yaml"])
def test_editing_a_rule_file_or_its_parent_reruns_that_game_alone(study, file):
    (study / "games/pig.yaml").write_text((HOME / "data/games/pig.yaml").read_text())
    edit(study / "games/pig.yaml", "target: 100", "target: 8")
    before = names(study)
    edit(study / "games" / file, "target:", "min_bank: 3\ntarget:")
    games = (".dash", ".pig") if file == "pig.yaml" else (".dash",)
    expected = {topic for topic in topics(before) if any(game in topic for game in games)}
    assert topics(names(study) - before) == {"catalog.study", *expected, *SUMMARIES}


def test_editing_a_simulator_reruns_its_familys_simulations_alone(study, rerun_by_source):
    simulations = ("simulate.low", "profile.low")
    expected = {topic for topic in topics(names(study)) if topic.startswith(simulations)}
    assert rerun_by_source("src/hotdice/keep/simulate.py") == expected | SUMMARIES


def test_editing_the_scorer_reruns_every_job_of_its_family(study, rerun_by_source):
    expected = {topic for topic in topics(names(study)) if ".dash" in topic}
    assert rerun_by_source("src/hotdice/press/scoring.py") >= expected


@pytest.mark.parametrize(
    "file", ["src/hotdice/report/charts.py", "reports/templates/_experiment.qmd"]
)
def test_editing_a_chart_or_template_reruns_no_job(rerun_by_source, file):
    assert rerun_by_source(file) == {"site"}


def test_moving_a_study_reruns_nothing(study):
    assert names(study) == names(TINY)
