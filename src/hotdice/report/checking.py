"""`hotdice check` of a page."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from hotdice.errors import HotdiceError
from hotdice.files.names import slug
from hotdice.report.exhibits import Exhibits
from hotdice.report.helpers import analysis_helpers
from hotdice.report.outline import read_outline
from hotdice.report.page import Page
from hotdice.report.site import make_pages, warnings_of
from hotdice.report.templates import Templates
from hotdice.study.page_sources import Source
from hotdice.study.store.layout import layout_for
from hotdice.study.store.reading import Queries


def check_page(path: Path) -> list[str]:
    """Its syntax and helpers. If the study has been built, the page is also made, in a scratch."""
    if not path.is_file():
        raise HotdiceError(f"{path}: no such file. Check the path.")
    source, empty = Source(path), Queries(duckdb.connect())
    source.check_syntax()
    helpers = Page(empty, Exhibits("", path), {}).helpers() | analysis_helpers(empty, {})
    Templates(path.parent).check_names(source, [*helpers, "page_tags"])
    return [f"Its title is {source.title}.", _tried(source)]


def _tried(source: Source) -> str:
    folder = source.path.resolve().parent
    databases = [path for quick in (False, True) if (path := layout_for(quick).database).is_file()]
    if folder.name != "pages" or not databases:
        return "It was not run: that takes a page in a study's pages/, and results/ in this folder."
    study = source.path.parent.parent if source.path.parent.name == "pages" else folder.parent
    outline, name = read_outline(study, databases[0], ()), slug(source.path.stem)
    if name not in outline.pages:
        return f"It was not run, as it is no page of the site in {databases[0].parent}."
    with TemporaryDirectory(prefix="hotdice-") as cache:
        jobs, _ = make_pages(outline, [name], Path(cache), 1)
        for warning in warnings_of(jobs):
            print(f"warning: {warning}", file=sys.stderr)
    return f"It renders with the results in {databases[0].parent}."
