"""The Quarto project for a study: a page for each game and experiment, and the study's own."""

import json
import re
import shutil
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import altair as alt
import polars as pl
import vl_convert
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateSyntaxError

from hotdice import __version__
from hotdice.engines import PACKAGES
from hotdice.errors import HotdiceError
from hotdice.experiments.job import slug
from hotdice.experiments.plan import BASELINE, Plan
from hotdice.files import replacing_folder
from hotdice.paths import HOME
from hotdice.report import text
from hotdice.report.charts import strategy_colours
from hotdice.report.page import Page
from hotdice.rules import json_schema
from hotdice.store import schema
from hotdice.store.layout import Layout
from hotdice.store.reading import Database, Queries
from hotdice.study import Study
from hotdice.web import PlayableGame, manifest_script, page_tags

REPORTS = HOME / "reports"
FIXED_PAGES = ("index", "games", "advisor", "practice", "printouts", "research", "methods")


class Source(NamedTuple):
    template: str
    given: Mapping[str, str] = {}  # the ids of the page's game or experiment


def write_project(study: Path, layout: Layout, exports: Mapping[str, str]) -> None:
    templates = _environment(study / "pages")
    with Database(layout.root).opened() as db, replacing_folder(layout.pages) as project:
        games = [game for game in _games(db) if game["game"] in exports]
        own = _own_pages(study / "pages", {game["game"] for game in games})
        sources = dict(_generated(db, games))
        extra = {name: _title(path) for name, path in own.items() if name not in sources}
        sources |= {n: sources.get(n, Source(""))._replace(template=p.name) for n, p in own.items()}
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
        for name, (template, given) in sources.items():
            page = Page(name, db, project, colours, **given)
            this = next((game for game in games if game["game"] == given.get("game")), None)
            names = site | page.helpers() | dict(given) | {"this": this, "page": name}
            filled = f"{_filled(templates, template, names)}{page.scripts()}"
            (project / f"{name}.qmd").write_text(filled, encoding="utf-8")
        frame = _filled(templates, "frame.html", site)
        (project / "frame.html").write_text(frame, encoding="utf-8")
        _write_settings(project, list(sources))
        _write_play(
            db, games, {game: layout.archive(job) for game, job in exports.items()}, project
        )


def _games(db: Queries) -> list[dict[str, Any]]:
    return [
        game
        | {
            "rules": json.loads(game["rules"]),
            "slug": slug(game["game"]),
            "kind": PACKAGES[game["family"]],
        }
        for game in db.sql("FROM games ORDER BY place").to_dicts()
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


def _generated(db: Queries, games: list[dict[str, Any]]) -> Iterator[tuple[str, Source]]:
    yield from ((name, Source(f"_{name}.qmd")) for name in FIXED_PAGES)
    if db.sql("FROM claims").height:
        yield "claims", Source("_claims.qmd")
    for game in games:
        for topic in ("game", "win", "luck", "print-card"):
            if (REPORTS / "templates" / (template := f"_{topic}-{game['kind']}.qmd")).exists():
                yield f"{topic}-{game['slug']}", Source(template, {"game": game["game"]})
    for experiment in db.sql("FROM experiments ORDER BY ALL")["experiment"]:
        if experiment != BASELINE:
            yield (
                f"experiment-{slug(experiment)}",
                Source("_experiment.qmd", {"experiment": experiment}),
            )


def _own_pages(folder: Path, built: set[str]) -> dict[str, Path]:
    """A page that says `<# needs: id, id #>` is left out of a build without those games."""
    pages = {}
    for path in sorted(folder.glob("*.qmd")):
        if path.name[0] not in "._#~":
            needs = re.search(r"<# needs: (.*?) #>", _read(path))
            if not needs or set(needs[1].split(", ")) <= built:
                pages[slug(path.stem)] = path
    return pages


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise HotdiceError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None


def _title(path: Path) -> str:
    line = re.search(r"^title:\s*[\"']?(.*?)[\"']?\s*$", _read(path), re.MULTILINE)
    return line[1] if line and "<<" not in line[1] else path.stem


def _environment(own: Path) -> Environment:
    # Quarto has its own uses for {{ and {#, so templates take angle brackets.
    templates = Environment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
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


def _write_play(
    db: Queries, games: list[dict[str, Any]], archives: Mapping[str, Path], project: Path
) -> None:
    playable = []
    for game in games:
        with ZipFile(archives[game["game"]]) as archive:
            archive.extractall(project / "play" / game["slug"])
        players = db.sql(
            "SELECT DISTINCT players FROM wins WHERE game = $id ORDER BY 1", id=game["game"]
        )
        playable.append(
            PlayableGame(
                game["game"], game["slug"], game["name"], game["family"], tuple(players["players"])
            )
        )
    (project / "play" / "games.js").write_text(manifest_script(playable), encoding="utf-8")
