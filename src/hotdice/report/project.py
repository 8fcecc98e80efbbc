"""A Quarto website of some filled pages, in the site's frame."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import yaml

from hotdice import __version__
from hotdice.report.inputs import own_files
from hotdice.report.outline import Outline
from hotdice.report.text import as_markdown
from hotdice.study.page_sources import REPORTS

# Quarto's own, with which it draws callouts, code and numbered figures.
_TYPST_DEFINITIONS = "$definitions.typ()$\n$for(header-includes)$\n$header-includes$\n$endfor$\n"


def write_project(outline: Outline, pages: Sequence[Path], project: Path) -> None:
    project.mkdir()
    for path in own_files(outline):
        copy_file(path, project / path.relative_to(outline.own))
    for page in pages:
        for path in [page, *page.parent.glob("charts/*.svg")]:
            copy_file(path, project / path.relative_to(page.parent))
    printout = _TYPST_DEFINITIONS + (REPORTS / "printout.typ").read_text(encoding="utf-8")
    (project / "printout.typ").write_text(printout, encoding="utf-8")
    for name in ("theme.scss", "filter.lua"):
        copy_file(REPORTS / name, project / "_hotdice" / name)
    text = (REPORTS / "quarto.yml").read_text(encoding="utf-8")
    settings = yaml.safe_load(text.replace("VERSION", __version__))
    settings["project"]["render"] = [page.name for page in pages]
    navbar = settings["website"]["navbar"]
    navbar["title"] = str(as_markdown(outline.settings.title))
    navbar["right"] = [link for link in navbar["right"] if Path(link["href"]).stem in outline.pages]
    (project / "_quarto.yml").write_text(json.dumps(settings, ensure_ascii=False), encoding="utf-8")


def copy_file(path: Path, to: Path) -> None:
    """Without its permissions or times, as hotdice may be installed read-only."""
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, to)
