"""The commands that need no build."""

import json

import pytest

from tests.workflow.harness import TINY, cli, last_words


def test_init_makes_a_study_whose_files_are_valid(tmp_path):
    assert "cd 'my study' && hotdice build" in cli(tmp_path, "init", "my study").stdout
    files = [
        path
        for pattern in ("*.yaml", "*/*.yaml", "*/*.py")
        for path in (tmp_path / "my study").glob(pattern)
    ]
    kinds = {json.loads(cli(tmp_path, "check", path, "--json").stdout)["kind"] for path in files}
    assert kinds == {"study file", "rule file", "experiment", "strategy file"}
    assert (tmp_path / "my study/.github/workflows/pages.yml").is_file()


def test_init_writes_nothing_if_it_would_replace_a_file(tmp_path):
    (tmp_path / "study.yaml").write_text("title: Mine")
    refused = cli(tmp_path, "init", ".")
    assert refused.returncode == 2
    assert "study.yaml already exists" in last_words(refused)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["title: Mine"]


def test_list_shows_the_studys_own_beside_the_built_in():
    listed = json.loads(cli(TINY, "list", "--json").stdout)
    assert {"dash", "greed"} <= {game["id"] for game in listed["games"]}
    assert {"steady", "bank-at"} <= {each["name"] for each in listed["strategies"]}
    assert "steady:points=6,rolls=9" in cli(TINY, "list").stdout


@pytest.mark.parametrize(
    ("file", "meaning"),
    [
        ("study.yaml", "title is Tiny"),
        ("games/dash.yaml", "valid rule file"),
        ("strategies/steady.py", "Bank at so many points"),
        ("experiments/grid.yaml", "steady:points=8,rolls=2: 200,000 games each, seed 1"),
        ("experiments/sweep.yaml", "low[dice=3]"),
        ("published/folklore.yaml", "Claims in Folklore: 1"),
        ("pages/notes.qmd", "valid page"),
    ],
)
def test_check_knows_each_kind_of_file_from_any_folder(tmp_path, file, meaning):
    assert meaning in cli(tmp_path, "check", TINY / file).stdout


@pytest.mark.parametrize("command", [["serve"], ["sql", "SELECT 1"]])
def test_before_a_build_the_message_says_to_build(tmp_path, command):
    refused = cli(tmp_path, *command)
    assert refused.returncode == 2
    assert "Run `hotdice build` first" in last_words(refused)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("<% if 1 %>", "line 4: Unexpected end of template"),
        ("<< tabel(1) >>", "line 4: there is no helper 'tabel'. Did you mean 'table'?"),
        ("<< 1|nmu >>", "line 4: No filter named 'nmu'"),
    ],
)
def test_check_finds_a_mistake_in_a_page(tmp_path, text, problem):
    (tmp_path / "page.qmd").write_text(f"---\ntitle: Mine\n---\n{text}\n")
    assert problem in last_words(cli(tmp_path, "check", "page.qmd"))
