"""Which study a command works on, when none is named."""

from pathlib import Path

import pytest

from hotdice.paths import BUILT_IN_STUDY
from hotdice.study.folder import Study

FOLDERS = ["clone/src/hotdice", "clone/data/games", "mine/games/old", "home/games", "home/notes"]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("clone", "clone/data"),
        ("clone/src", "clone/data"),
        ("clone/data/games", "clone/data"),
        ("mine", "mine"),
        ("mine/games/old", "mine"),
        ("home/notes", BUILT_IN_STUDY),
    ],
)
def test_the_study_is_the_one_around_the_working_directory(tmp_path, monkeypatch, where, expected):
    for name in FOLDERS:
        (tmp_path / name).mkdir(parents=True)
    for name in "clone/data", "mine":
        (tmp_path / name / "study.yaml").write_text("title: Mine")
    monkeypatch.chdir(tmp_path / where)
    assert Study.find().folder.resolve() == Path(tmp_path, expected).resolve()
