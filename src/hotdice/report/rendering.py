"""From the Quarto project to the site."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from hotdice.errors import BuildError
from hotdice.files import replacing_folder
from hotdice.quarto import JOINER, run_quarto
from hotdice.store.layout import Layout

_SOURCES = ("*.qmd", "*.typ", "_quarto.yml", "frame.html", ".*")


def render_site(layout: Layout) -> None:
    """Quarto works on a copy, so a render that is cut short leaves nothing to trip the next."""
    # Outside the study, as Quarto finds no pages under a path with brackets or braces in it.
    with TemporaryDirectory(prefix="hotdice-") as scratch:
        project = Path(shutil.copytree(layout.pages, Path(scratch, "pages")))
        run_quarto(["render"], project)
        for page in project.glob("*.qmd"):
            if not any(page.with_suffix(suffix).exists() for suffix in (".html", ".pdf")):
                raise BuildError(f"Quarto made nothing of {page.name}. Check its `format`.")
        for page in project.glob("*.html"):
            text = page.read_text(encoding="utf-8")
            page.write_text(re.sub(f"(?<=[{{}}]){JOINER}", "", text), encoding="utf-8")
        with replacing_folder(layout.site) as site:
            ignored = shutil.ignore_patterns(*_SOURCES, *_unused_folders(project))
            shutil.copytree(project, site, ignore=ignored, dirs_exist_ok=True)


def _unused_folders(project: Path) -> Iterator[str]:
    """Quarto leaves a folder of libraries for each page, whether or not the page loads any."""
    for source in project.glob("*.qmd"):
        page, folder = source.with_suffix(".html"), f"{source.stem}_files"
        if not page.exists() or f"{folder}/" not in page.read_text(encoding="utf-8"):
            yield folder
