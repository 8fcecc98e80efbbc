"""hotdice, installed into a clean environment as a user would install it."""

import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

from hotdice.paths import HOME
from tests.workflow.harness import succeed
from tests.workflow.tutorial import TUTORIAL, follow

pytestmark = [pytest.mark.packaging, pytest.mark.xdist_group("packaging")]

CLEAN = {"PYTHONPATH": ""}
# `test_docs.py` runs all but the first, and the builds here call the same code.
SKIPPED = ("serve", "advise", "evaluate", "replay", "tune", "compare", "balance")


@pytest.fixture
def repository(tmp_path):
    """The checkout as it is now, committed to a repository of its own."""
    listed = succeed(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], HOME)
    copy = tmp_path / "source"
    for name in listed.stdout.split("\0"):
        if (HOME / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(HOME / name, copy / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        succeed([*git, *command], copy)
    return copy


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """The tests share it, so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("installed") / "my venv"
    succeed([sys.executable, "-m", "venv", folder], folder.parent, CLEAN)
    return folder


def install(source, repository, venv):
    pip = [venv / "bin/python", "-m", "pip"]
    succeed([*pip, "uninstall", "--yes", "hotdice"], venv, CLEAN)
    succeed(
        [*pip, "install", "--constraint", repository / "requirements.lock", source], venv, CLEAN
    )
    shutil.rmtree(repository)


def snapshot(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_the_tutorial_works_from_a_wheel(repository, venv, tmp_path):
    succeed([sys.executable, "-m", "build", "--outdir", tmp_path / "dist"], repository, CLEAN)
    (wheel,) = tmp_path.glob("dist/*.whl")
    install(wheel, repository, venv)
    before = snapshot(venv)
    (empty := tmp_path / "an empty folder").mkdir()

    def run(program, folder, *words):
        is_untouched = not any(folder.glob("games/hurdles.*"))
        if words == ("build",) and is_untouched:  # The next test builds the study as it starts.
            return ""
        return succeed([venv / "bin" / program, *words], folder, CLEAN).stdout

    study = follow(TUTORIAL, empty, partial(run, "hotdice"), partial(run, "python"), SKIPPED)
    assert 'class="chart"' in (study / "results/site/busts.html").read_text()
    assert 'class="chart"' in (study / "results/site/experiment-nerve.html").read_text()
    assert (study / ".github/workflows/pages.yml").is_file()
    assert (study / ".gitignore").is_file()
    assert snapshot(venv) == before


def test_a_study_builds_from_a_git_address_in_any_folder(repository, venv, tmp_path):
    install(f"git+{repository.as_uri()}", repository, venv)
    before, hotdice = snapshot(venv), venv / "bin/hotdice"
    (elsewhere := tmp_path / ".hidden folder").mkdir()
    built_in = succeed([hotdice, "build", "--quick", "--", "-n"], elsewhere, CLEAN)
    assert "game=threes" in built_in.stdout
    succeed([hotdice, "init", "../my study"], elsewhere, CLEAN)
    built = succeed([hotdice, "build", "../my study"], elsewhere, CLEAN)
    page = Path(built.stdout.strip().removeprefix("The site is at "))
    assert page.is_relative_to(elsewhere.resolve())
    assert "Sprint" in page.read_text()
    assert snapshot(venv) == before
