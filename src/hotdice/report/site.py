"""The Quarto project for a study: a page for each game and experiment, and the study's own."""

import json
import shutil
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import altair as alt
import duckdb
import polars as pl
import vl_convert
from jinja2 import (
    Environment,
    FileSystemLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
    meta,
    nodes,
)

from hotdice import __version__
from hotdice.errors import HotdiceError, suggestion
from hotdice.experiments.plan import BASELINE, Plan
from hotdice.files import replacing_folder
from hotdice.names import slug
from hotdice.report import text
from hotdice.report.charts import strategy_colours
from hotdice.report.contents import KINDS, list_pages
from hotdice.report.page import Page
from hotdice.report.rendering import render_site
from hotdice.report.sources import DELIMITERS, REPORTS, CellsAsWritten, Source
from hotdice.rules import json_schema
from hotdice.store import schema
from hotdice.store.layout import Layout
from hotdice.store.reading import Database, Queries
from hotdice.study import Study
from hotdice.web import PlayableGame, manifest_script, page_tags


def build_site(study: Path, layout: Layout, exports: Mapping[str, Path], cores: int) -> None:
    """Fill the pages, render them and replace the site. `exports` has the advisor's tables."""
    write_project(study, layout, exports)
    render_site(layout)


def write_project(study: Path, layout: Layout, exports: Mapping[str, Path]) -> None:
    templates = _environment(study / "pages")
    with Database(layout.root).opened() as db, replacing_folder(layout.pages) as project:
        games = [game | {"advisor": game["game"] in exports} for game in _games(db)]
        experiments = db.sql("FROM experiments ORDER BY ALL")["experiment"].to_list()
        families = {str(game["game"]): str(game["family"]) for game in games}
        claims = db.sql("FROM claims").height > 0
        sources = list_pages(study, families, experiments, claims, bool(exports))
        extra = {name: entry.source.title for name, entry in sources.items() if entry.extra}
        site: dict[str, Any] = {
            "games": games,
            "pages": sources,
            "extra_pages": extra,
            "version": __version__,
        }
        site |= {"study": Plan(Study(study)).settings, **_schema_frames()}
        site |= {"page_tags": lambda name: text.raw_block(page_tags(name))}
        colours = strategy_colours(db)
        _copy_files(study, project)
        for name, entry in sources.items():
            template, given = entry.source.path.name, entry.given
            page = Page(name, db, project, colours, **given)
            this = next((game for game in games if game["game"] == given.get("game")), None)
            names = site | page.helpers() | dict(given) | {"this": this, "page": name}
            filled = f"{_filled(templates, template, names)}{page.scripts()}"
            (project / f"{name}.qmd").write_text(filled, encoding="utf-8")
        frame = _filled(templates, "frame.html", site)
        (project / "frame.html").write_text(frame, encoding="utf-8")
        _write_settings(project, list(sources))
        _write_play(db, exports, project)


def check_page(path: Path) -> list[str]:
    """Its template's syntax, the helpers and filters that it names, and the pages it builds on."""
    if not path.is_file():
        raise HotdiceError(f"{path}: no such file. Check the path.")
    templates = _environment(path.parent)
    try:
        tree = templates.parse(Source(path).text, filename=str(path))
        unknown = meta.find_undeclared_variables(tree)
        for name in filter(None, meta.find_referenced_templates(tree)):
            templates.get_template(name)
    except TemplateSyntaxError as error:
        raise HotdiceError(f"{path}, line {error.lineno}: {error.message}") from None
    except TemplateNotFound as error:
        raise HotdiceError(f"{path}: there is no page {error.name} to build on.") from None
    helpers = Page(path.stem, Queries(duckdb.connect()), path.parent, {}).helpers()
    for call in tree.find_all(nodes.Call):
        name = getattr(call.node, "name", "")
        if name in unknown and name not in (*helpers, "page_tags", "super", "caller"):
            problem = f"there is no helper '{name}'. {suggestion(name, helpers)}"
            raise HotdiceError(f"{path}, line {call.lineno}: {problem}")
    return [f"Its title is {Source(path).title}. Its queries are run when the study is built."]


def _games(db: Queries) -> list[dict[str, Any]]:
    return [
        game
        | {
            "rules": json.loads(game["rules"]),
            "slug": slug(game["game"]),
            "kind": KINDS[game["family"]],
        }
        for game in db.sql(
            """FROM games SEMI JOIN (FROM experiment_games WHERE experiment = $id) USING (game)
               ORDER BY place""",
            id=BASELINE,
        ).to_dicts()
    ]


def _schema_frames() -> dict[str, pl.DataFrame]:
    tables = schema.tables().items()
    columns = [(name, column, *about) for name, t in tables for column, about in t.columns.items()]
    return {
        "table_list": pl.DataFrame(
            [(n, t.about) for n, t in tables], ["table", "holds"], orient="row"
        ),
        "column_list": pl.DataFrame(columns, ["table", "column", "type", "meaning"], orient="row"),
    }


def _environment(own: Path) -> Environment:
    templates = Environment(
        *DELIMITERS,
        extensions=[CellsAsWritten],
        loader=FileSystemLoader([own, REPORTS / "templates"], encoding="utf-8-sig"),
        autoescape=True,
        finalize=text.as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= text.FILTERS
    return templates


def _filled(templates: Environment, template: str, names: Mapping[str, Any]) -> str:
    try:
        return templates.get_template(template).render(names).lstrip()
    except TemplateSyntaxError as error:
        raise HotdiceError(f"{error.filename}, line {error.lineno}: {error.message}") from None
    except OSError:
        raise
    except Exception as error:
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".qmd")
        ]
        place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else template
        raise HotdiceError(f"{place}: {error}") from error


def _copy_files(study: Path, project: Path) -> None:
    if (study / "pages").is_dir():  # pictures and the like, for the study's own pages
        ignored = shutil.ignore_patterns("*.qmd", ".*", "_*", "*~")
        shutil.copytree(
            study / "pages",
            project,
            ignore=ignored,
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
        )
    shutil.copytree(
        REPORTS / "assets", project / "assets", dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    shutil.copyfile(REPORTS / "printout.typ", project / "printout.typ")
    vega_lite = ".".join(alt.SCHEMA_VERSION.split(".")[:2])
    bundle = vl_convert.javascript_bundle(vl_version=vega_lite)  # type: ignore[call-arg]
    (project / "assets" / "vega.js").write_text(bundle, encoding="utf-8")
    (project / "rules.schema.json").write_text(json.dumps(json_schema(), indent=1))


def _write_settings(project: Path, pages: list[str]) -> None:
    # Under a folder whose name starts with a dot, Quarto finds only the pages that are listed.
    listed = json.dumps([f"{name}.qmd" for name in pages])
    settings = (REPORTS / "quarto.yml").read_text().replace("render: []", f"render: {listed}")
    (project / "_quarto.yml").write_text(settings)


def _write_play(db: Queries, archives: Mapping[str, Path], project: Path) -> None:
    playable = []
    for game, name, family in db.sql("SELECT game, name, family FROM games ORDER BY place").rows():
        if game in archives:
            with ZipFile(archives[game]) as archive:
                archive.extractall(project / "play" / slug(game))
            players = db.sql("SELECT DISTINCT players FROM wins WHERE game = $g ORDER BY 1", g=game)
            playable.append(PlayableGame(game, slug(game), name, family, tuple(players["players"])))
    if playable:
        (project / "play" / "games.js").write_text(manifest_script(playable), encoding="utf-8")
