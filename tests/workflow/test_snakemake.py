"""A study, used as a Snakemake user would use it."""

import re
import shutil

import pytest

from hotdice.paths import HOME
from tests.workflow.harness import (
    BUILD,
    SNAKEMAKE,
    SUMMARIES,
    TINY,
    copy_study,
    edit,
    snapshot,
    steps,
    succeed,
    would_run,
)

pytestmark = pytest.mark.xdist_group("tiny study")

OWN_RULE = """
rule count_games:
    input: DATABASE
    output: "results/count.csv"
    shell: "{PYTHON:q} -m hotdice sql 'SELECT count(*) AS n FROM games' --csv > {output}"
"""
OWN_PAGE = """---
title: Mine
---
Counted << value("FROM 'results/count.csv'") >>,
for << value("SELECT count(*) FROM 'data/class.csv'") >>.
"""


def ask(folder, *arguments):
    return succeed([*BUILD, "--", *arguments], folder).stdout


def test_a_rule_of_ones_own_reads_the_database_and_feeds_a_page(study):
    (study / "Snakefile").write_text((HOME / "starter/Snakefile").read_text() + OWN_RULE)
    (study / "pages/notes.qmd").write_text(OWN_PAGE)
    (study / "data").mkdir()
    (study / "data/class.csv").write_text("points\n3\n")
    assert steps(succeed(BUILD, study)) == ["count_games", SUMMARIES[1]]
    assert re.search(r"Counted 4,\sfor 1\.", (study / "results/site/notes.html").read_text())
    edit(study / "data/class.csv", "3\n", "3\n8\n")
    succeed([*SNAKEMAKE[:-2], "--cores", "1"], study)  # plain snakemake, on the study's Snakefile
    assert re.search(r"Counted 4,\sfor 2\.", (study / "results/site/notes.html").read_text())


def test_a_dry_run_says_what_would_run_and_changes_nothing(study):
    edit(study / "pages/notes.qmd", "There are", "We have")
    (study / "results/thesis.partial.txt").touch()
    before = snapshot(study)
    assert would_run(study) == {"render_site"}
    assert snapshot(study) == before


def test_forcing_a_rule_reruns_it_and_what_follows(study):
    exports = {"export.dash", "export.low", "render_site"}
    assert would_run(study, "-R", "export") == exports


def test_the_graph_shows_that_solving_comes_first(tmp_path):
    study = copy_study(TINY, tmp_path)
    edit(study / "strategies/_limit.py", "MARGIN", "print('loading')\nMARGIN")
    graph = ask(study, "--rulegraph")
    rules = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(rules[a], rules[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    assert {("solve", "win"), ("win", "evaluate"), ("simulate", "load_database")} <= edges
    assert graph.startswith("digraph")


def test_the_summary_and_the_report_know_the_results(study):
    assert re.search(
        r"solved/dash.2-players.zip\t.*\twin\t.*\tok\tno update", ask(study, "--summary")
    )
    reported = succeed([*BUILD, "--", "--report", "r.html"], study)
    assert "Missing metadata" not in reported.stderr
    assert "solutions.csv" in (study / "r.html").read_text()


def test_one_target_builds_only_what_it_needs_in_the_given_directory(tmp_path):
    study = copy_study(TINY, tmp_path)
    (tmp_path / "elsewhere").mkdir()
    target = "results/quick/solved/low.points.zip"
    arguments = [target, "--directory", "../elsewhere", "--config", "mode=quick"]
    assert steps(succeed([*BUILD, "--", *arguments], study)) == ["solve low"]
    assert (tmp_path / "elsewhere" / target).is_file()
    assert not (study / "results").exists()


def test_a_directory_that_is_a_study_is_the_one_built(tmp_path):
    shutil.copytree(TINY, tmp_path / "study")
    assert "solve.dash" in would_run(tmp_path, "--directory", "study", "results/site/notes.html")
