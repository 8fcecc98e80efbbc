"""A study's `records/` folder, through the workflow."""

import shutil

import pytest

from hotdice.errors import HotdiceError
from hotdice.study.folder import Study
from hotdice.study.jobs import grade
from hotdice.study.jobs.task import Task
from hotdice.study.plan import Plan
from tests.records.playing import ARTICLE
from tests.workflow.harness import BUILD, TINY, copy_study, steps, succeed, would_run


def add(study, name, text):
    (study / "records" / name).parent.mkdir(parents=True, exist_ok=True)
    (study / "records" / name).write_text(text)


@pytest.mark.xdist_group("tiny study")
def test_records_get_a_page_with_names_only_if_the_study_asks(study):
    def files_with(name):
        made = [*study.glob("results/**/*"), *study.glob(".snakemake/**/*")]
        return {path.name for path in made if path.is_file() and name.encode() in path.read_bytes()}

    add(study, "dash/Xavier's table.csv", "player,points\nQuentin,3\nQuentin,Yolanda\nZed,0\n")
    assert steps(succeed(BUILD, study))[0] == "grade dash"
    page = (study / "results/site/records-dash.html").read_text()
    assert "2 turns of 2 players" in page and "Player 2" in page and "not a whole number" in page
    assert not (files_with("Quentin") | files_with("Xavier") | files_with("Yolanda"))
    assert 'href="records-dash.html"' in (study / "results/site/printouts.html").read_text()
    assert not would_run(study)

    with (study / "study.yaml").open("a") as settings:
        settings.write("show_names: true\n")
    succeed(BUILD, study)
    assert "records-dash.html" in files_with("Quentin")

    shutil.copytree(study / "results", study / "quick").rename(study / "results/quick")
    shutil.rmtree(study / "records")
    succeed(BUILD, study)
    assert not (files_with("Quentin") | files_with("Xavier") | files_with("Yolanda"))
    assert not [*study.glob("results/**/grade.*"), *study.glob("results/**/records-*")]


def test_records_bring_in_their_game_and_an_edit_changes_its_job_alone(tmp_path):
    study = copy_study(TINY, tmp_path)
    add(study, "Greed.csv", ARTICLE)
    before = Plan(Study(study)).jobs
    add(study, "Greed.csv", ARTICLE.replace("A,", "C,"))
    after = Plan(Study(study)).jobs
    assert [name for name in after if after[name] != before[name]] == ["grade.greed"]


def test_a_record_of_no_game_is_refused_and_other_files_are_left_alone(tmp_path):
    study = copy_study(TINY, tmp_path)
    add(study, "minutes/june.csv", "item,owner\ndice,us\n")
    assert Plan(Study(study)).records == {}
    add(study, "gred/a.csv", ARTICLE)
    with pytest.raises(HotdiceError, match=r"there is no game 'gred'.*greed"):
        Plan(Study(study)).jobs  # noqa: B018


def test_two_files_of_one_name_are_both_graded(tmp_path):
    study = copy_study(TINY, tmp_path)
    add(study, "greed.csv", "player,points\nA,10\n")
    add(study, "greed/greed.csv", "player,points\nB,12\n")
    found = grade.run(Task(Plan(Study(study)).jobs["grade.greed"], study))
    assert [player["points"] for player in found["record_players"]] == [12, 10]


@pytest.mark.parametrize("game", ["yahtzee", "cant-stop-small"])
def test_records_that_cannot_be_graded_are_refused_and_not_skipped(tmp_path, game):
    study = copy_study(TINY, tmp_path)
    add(study, f"{game}.csv", "player,points\nA,1\n")
    with pytest.raises(HotdiceError, match=f"cannot grade the records of {game}"):
        grade.run(Task(Plan(Study(study)).jobs[f"grade.{game}"], study))
