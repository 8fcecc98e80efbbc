"""Joining rendered pages into one site, which works from disk as well as from a server."""

import json
import re
from collections.abc import Mapping, Sequence
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from hotdice.files.browser_data import as_json
from hotdice.files.folders import files_under
from hotdice.files.names import slug
from hotdice.report import vega
from hotdice.report.app import write_app
from hotdice.report.bundles import ASSETS, write_scripts
from hotdice.report.exhibits import with_rows
from hotdice.report.inputs import own_files
from hotdice.report.lab import write_lab
from hotdice.report.offline import write_offline
from hotdice.report.outline import Outline
from hotdice.report.play_pages import PlayableGame, write_catalog
from hotdice.report.project import copy_file
from hotdice.report.quarto import JOINER
from hotdice.report.rendering import LIBRARIES, SEARCH, Job
from hotdice.report.workbooks import write_workbooks
from hotdice.rules import json_schema
from hotdice.study.store.reading import Database

FEWEST_SECTIONS = 3  # of a page that has contents without asking for them

# What Quarto has no setting for.
_EDITS = {
    # Its scripts are not modules here: see `_join_modules`.
    r'<script src="[^"]*/tabsets\.js" type="module"></script>': "",
    r'(?<=/quarto\.js") type="module"': " defer",
    # It asks another host for these whenever a cell shows HTML.
    r'<script src="https://[^"]*/jquery\.min\.js"[^>]*></script>': "",
    r'<script src="https://[^"]*/require\.min\.js"[^>]*></script>': "",
    r"<script [^>]*>define\('jquery'.*?</script>": "",
    # The header scrolls with the page, and can be skipped.
    r' class="headroom fixed-top"': "",
    r'(?=<div id="quarto-search-results">)': (
        '<a class="skip" href="#quarto-document-content">Skip to the content</a>'
    ),
    # On a narrow screen the contents stand above the text, folded.
    r'(<nav id="TOC-body"[^>]*>)\s*<h2[^>]*>(.*?)</h2>(.*?)</nav>': (
        r"\1<details><summary>\2</summary>\3</details></nav>"
    ),
}
_VEGA = '<script defer src="assets/vega.js"></script><script defer src="assets/charts.js"></script>'
_CONTENTS = re.compile(r'<nav id="TOC.*?</nav>', re.DOTALL)


def assemble(
    outline: Outline, jobs: Sequence[Job], libraries: Path, exports: Mapping[str, Path], site: Path
) -> None:
    for path in own_files(outline):
        place = path.relative_to(outline.own)
        if path.suffix != ".qmd" and not any(part[0] == "_" for part in place.parts):
            copy_file(path, site / place)
    _copy_folder(ASSETS, site / "assets", but=".js")
    scripts = write_scripts(site / "assets")
    _copy_folder(libraries, site / LIBRARIES)
    _join_modules(site / LIBRARIES / "quarto-html")
    copy_file(vega.bundle(), site / "assets/vega.js")
    (site / "rules.schema.json").write_text(json.dumps(json_schema(), indent=1))
    for job in jobs:
        _copy_folder(job.filled, site)
        _copy_folder(job.rendered, site)
        if (page := site / f"{job.name}.html").exists():
            html = _finished(page.read_text(encoding="utf-8"), job)
            html = _without_links_out(html, outline) if outline.is_part else html
            page.write_text(html, encoding="utf-8")
    for game in outline.games:
        if game["lesson"]:
            write_workbooks(game, site)
    _write_search(outline, jobs, site)
    if exports:
        rules = {game["game"]: game["rules"] for game in outline.games}
        games = _extract_tables(outline.database, exports, site / "play")
        finish_play_pages(site, outline.settings.title, games, rules, scripts)


def finish_play_pages(
    site: Path,
    title: str,
    games: Sequence[PlayableGame],
    rules: Mapping[str, Mapping[str, Any]],
    scripts: Mapping[str, str],
) -> None:
    """The site must have its pages, and each game's tables in `play/SLUG/`."""
    write_lab(site / "play", rules, scripts["lab-worker"])
    write_app(site, title)
    write_offline(site, write_catalog(site, games), scripts["offline"])


def _copy_folder(folder: Path, to: Path, but: str = ".qmd") -> None:
    for path in files_under(folder):
        if path.suffix != but:
            copy_file(path, to / path.relative_to(folder))


def _finished(html: str, job: Job) -> str:
    html = _without_joiners(html)
    for pattern, replacement in _EDITS.items():
        html = re.sub(pattern, replacement, html, count=1, flags=re.DOTALL)
    # Quarto knows only the pages that it rendered together with this one.
    html = re.sub(r'(?<=<a href=")(?:\./)?([^":/]+)\.qmd(?=["#])', _page_address, html)
    if 'class="chart"' in html:
        html = html.replace("</head>", f"{_VEGA}\n</head>", 1)
    contents = _CONTENTS.search(html)
    asked = any(re.search(r"\btoc:", source.text) for source in job.sources)
    if contents and not asked and contents[0].count("<li>") < FEWEST_SECTIONS:
        html = _CONTENTS.sub("", html)
    return with_rows(html, job.filled)


def _without_links_out(html: str, outline: Outline) -> str:
    """A part of a site lacks most of the pages that its own would link to. Their words stay."""
    link = re.compile(r'<a [^>]*?href="(?:\./)?([\w-]+)\.(?:html|pdf)[^>]*>(.*?)</a>', re.DOTALL)
    return link.sub(lambda found: found[0] if found[1] in outline.pages else found[2], html)


def _page_address(link: re.Match[str]) -> str:
    return f"{slug(unquote(unescape(link[1])))}.html"


def _without_joiners(text: str) -> str:
    return re.sub(f"(?<=[{{}}]){JOINER}", "", text)


def _join_modules(folder: Path) -> None:
    """A page on disk may load no modules, so Quarto's two become one classic script."""
    main, tabsets = folder / "quarto.js", folder / "tabsets/tabsets.js"
    if main.exists() and tabsets.exists():
        imported = tabsets.read_text(encoding="utf-8").replace("export function", "function")
        rest = re.sub(r"(?m)^import .*", "", main.read_text(encoding="utf-8"))
        joined = ["(() => {", '"use strict";', imported, "const tabsets = { init };", rest, "})();"]
        main.write_text("\n".join(joined), encoding="utf-8")


def _write_search(outline: Outline, jobs: Sequence[Job], site: Path) -> None:
    indexes = [path for job in jobs if (path := job.rendered / SEARCH).exists()]
    sections = [
        {key: _without_joiners(words) for key, words in section.items() if isinstance(words, str)}
        for path in indexes
        for section in json.loads(path.read_bytes())
    ]
    # The search ranks exact matches first, and earlier entries among those. So these entries
    # lead a game's name to its own page, and Farkle must come before Facebook Farkle.
    for game in sorted(outline.games, key=lambda game: len(game["name"]), reverse=True):
        page, name = f"game-{game['slug']}.html", escape(game["name"], quote=False)
        link = {"objectID": f"{page}#", "href": page, "title": name, "section": name}
        sections.insert(0, link | {"text": f"{name}: the rules, and how to play."})
    index = as_json(sections)
    (site / "search.json").write_text(index)
    (site / "search.js").write_text(f"window.searchSections = {index};\n")


def _extract_tables(
    database: Path, exports: Mapping[str, Path], folder: Path
) -> list[PlayableGame]:
    games = Database(database).sql(
        """SELECT game, name, family, (SELECT list(DISTINCT players) FROM wins WHERE game = g.game),
                  game IN (SELECT game FROM general_games WHERE memory)
           FROM games g ORDER BY place"""
    )
    playable = [
        PlayableGame(game, slug(game), name, family, sorted(players or ()), memory)
        for game, name, family, players, memory in games.rows()
        if game in exports
    ]
    for game in playable:
        with ZipFile(exports[game.id]) as archive:
            archive.extractall(folder / game.slug)
    return playable
