"""One site of a study that has pages but no games, built as a quick build would."""

import shutil
from contextlib import chdir, redirect_stderr
from io import StringIO
from pathlib import Path

import pytest

from hotdice.report.site import build_site
from hotdice.study.store.layout import layout_for
from hotdice.study.store.loading import build_database

LAYOUT = layout_for(quick=True)


class Study:
    def __init__(self, folder):
        self.folder, self.site = folder, folder / LAYOUT.site

    def build(self):
        """Returns the pages that Quarto rendered anew."""
        before = self._rendered()
        with chdir(self.folder), redirect_stderr(StringIO()) as said:
            build_site(Path(), LAYOUT, {}, cores=2)
        self.warnings = said.getvalue().splitlines()
        return {name.partition(".")[0] for name, _ in self._rendered() - before}

    def _rendered(self):
        folders = self.folder.glob("results/quick/work/pages/*.rendered.*")
        return {(folder.name, folder.stat().st_mtime_ns) for folder in folders}

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))

    def published(self):
        return {path: path.read_bytes() for path in self.site.rglob("*") if path.is_file()}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("report")
    study = Study(shutil.copytree(Path(__file__).with_name("study"), scratch / "my study's {copy}"))
    build_database(study.folder / LAYOUT.database, {}, [])
    shutil.copyfile(study.folder / "pages/die.svg", study.folder / "results/mine.svg")
    study.home = scratch / "home"
    study.home.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(name, str(study.home))
        study.build()
    return study


@pytest.fixture
def study(built, tmp_path):
    """A copy to change."""
    return Study(shutil.copytree(built.folder, tmp_path / "study"))
