"""From the Quarto project to the site."""

import shutil
from uuid import uuid4

from hotdice.errors import BuildError
from hotdice.files import PARTIAL, replacing_folder
from hotdice.quarto import run_quarto
from hotdice.store.layout import Layout

_SOURCES = ("*.qmd", "*.typ", "*_files", "_quarto.yml", "frame.html", ".*")


def render_site(layout: Layout) -> None:
    """Quarto works on a copy, so a render that is cut short leaves nothing to trip the next."""
    project = layout.work / f"render.{uuid4().hex[:8]}{PARTIAL}"
    try:
        shutil.copytree(layout.pages, project)
        run_quarto(["render"], project)
        for page in project.glob("*.qmd"):
            if not any(page.with_suffix(suffix).exists() for suffix in (".html", ".pdf")):
                raise BuildError(f"Quarto made nothing of {page.name}. Check its `format`.")
        with replacing_folder(layout.site) as site:
            shutil.copytree(
                project, site, ignore=shutil.ignore_patterns(*_SOURCES), dirs_exist_ok=True
            )
    finally:
        shutil.rmtree(project, ignore_errors=True)
