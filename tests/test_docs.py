"""The docs' examples run, in the study that the tutorial leaves, and their links lead somewhere."""

import re
import runpy
from contextlib import chdir
from itertools import count
from urllib.parse import unquote

import pytest

from hotdice.paths import HOME
from hotdice.study import files
from hotdice.study.store.schema import reference
from tests.workflow.harness import BUILD, cli, stand_in_quarto, succeed
from tests.workflow.tutorial import BLOCK, TUTORIAL, blocks, follow_tutorial

pytestmark = pytest.mark.xdist_group("docs")

PAGES = [HOME / "README.md", *sorted(HOME.glob("docs/*.md"))]
EXAMPLES = [(page, block) for page in PAGES if page != TUTORIAL for block in blocks(page)]
SCRIPTS = [
    pytest.param(block.text, id=page.name)
    for page, block in EXAMPLES
    if block.language == "python" and not block.file
]
COMMANDS = [
    pytest.param(words, id=f"{page.name}: {' '.join(words)}")
    for page, block in EXAMPLES
    for program, *words in block.commands
    if program == "hotdice" and words[0] not in ("build", "serve", "init")
]


def run_command(folder, *words):
    finished = cli(folder, *words)
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout


def run_script(folder, script):
    with chdir(folder):
        runpy.run_path(str(folder / script), run_name="__main__")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The builds start with the second, and lack Quarto. The packaging tests run them in full."""
    builds = count()

    def hotdice(folder, *words):
        if words[0] != "build":
            run_command(folder, *words)
        elif next(builds):
            succeed([*BUILD, *words[1:]], folder, stand_in_quarto(folder))

    folder = follow_tutorial(tmp_path_factory.mktemp("docs"), hotdice, run_script)
    for block in blocks(HOME / "docs/python-games.md"):
        if block.file:
            (folder / block.file).write_text(block.text)
    return folder


def test_the_tutorial_ends_with_its_pages(study):
    pages = {path.stem for path in study.glob("results/site/*.html")}
    assert {"game-hurdles", "experiment-nerve", "verdict"} <= pages
    assert "nervous" in next(study.glob("results/work/pages/*/experiment-nerve.qmd")).read_text()


@pytest.mark.parametrize("words", COMMANDS)
def test_a_command_runs(study, words):
    run_command(study, *words)


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_runs(study, tmp_path, script):
    (tmp_path / "example.py").write_text(script)
    run_script(study, tmp_path / "example.py")


def test_the_sample_experiments_are_valid(study, tmp_path):
    samples = [b.text for b in blocks(HOME / "docs/experiments.md") if b.language == "yaml"]
    assert samples
    for sample in samples:
        (tmp_path / "sample.yaml").write_text(sample)
        run_command(study, "check", tmp_path / "sample.yaml")


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)", text):
        target = page.parent / unquote(path) if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_table_reference_is_current():
    current = (HOME / "docs/tables.md").read_text(encoding="utf-8").endswith(reference())
    assert current, "Run `.venv/bin/python scripts/update_table_reference.py`."


def test_every_key_of_a_studys_files_is_documented():
    models = [files.Experiment, files.ListedPosition, files.Settings, files.Publication]
    models += [files.Claim, files.PublishedTable, files.Example, files.Move]
    text = (HOME / "docs/experiments.md").read_text(encoding="utf-8")
    assert [key for model in models for key in model.model_fields if f"`{key}`" not in text] == []
