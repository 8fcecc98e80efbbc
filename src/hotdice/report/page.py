"""What a page's template can call: queries, and figures and tables with their downloads."""

import json
import shlex
from pathlib import Path
from typing import Any

import polars as pl
from markupsafe import Markup

from hotdice.names import slug
from hotdice.report import charts
from hotdice.report.helpers import analysis_helpers
from hotdice.report.tables import Column, html_table
from hotdice.report.text import as_html, raw_block
from hotdice.store.csv import spreadsheet_csv
from hotdice.store.reading import Queries


def replay_command(game: str, strategies: list[str], seed: int) -> str:
    return shlex.join(
        ["hotdice", "replay", game, *strategies, "--seed", str(seed), "--number", "1"]
    )


class Page:
    def __init__(
        self, name: str, db: Queries, project: Path, colours: charts.Colours, **given: Any
    ) -> None:
        self.name, self.db, self.project, self.colours, self.given = (
            name,
            db,
            project,
            colours,
            given,
        )
        self.specs: list[dict[str, Any]] = []
        self.downloads = 0

    def helpers(self) -> dict[str, Any]:
        own = (self.sql, self.rows, self.row, self.value, self.figure, self.table, self.download)
        named = {function.__name__: function for function in (*own, slug, replay_command)}
        return named | analysis_helpers(self.db, self.colours)

    def sql(self, query: str, **parameters: object) -> pl.DataFrame:
        """On a game's or an experiment's page, `$game` or `$experiment` is its id."""
        return self.db.sql(query, **self.given | parameters)

    def rows(self, query: str, **parameters: object) -> list[dict[str, Any]]:
        return self.sql(query, **parameters).to_dicts()

    def row(self, query: str, **parameters: object) -> dict[str, Any] | None:
        return next(iter(self.rows(query, **parameters)), None)

    def value(self, query: str, **parameters: object) -> Any:
        found = self.sql(query, **parameters)
        return found.row(0)[0] if found.height else None

    def download(self, frame: pl.DataFrame, words: str = "Download the data") -> Markup:
        self.downloads += 1
        path = Path("data", f"{self.name}-{self.downloads}.csv")
        (self.project / path.parent).mkdir(exist_ok=True)
        (self.project / path).write_text(spreadsheet_csv(frame), encoding="utf-8")
        return Markup(f'<a href="{path.as_posix()}" download>{as_html(words)} (CSV)</a>')

    def figure(self, figure: charts.Figure, title: str, note: str = "") -> Markup:
        """The title states the finding; the note says what is drawn, and how it is known."""
        title, note = as_html(title), as_html(note)
        self.specs.append(figure.chart.to_dict(validate=False))
        return raw_block(
            f'<figure><figcaption>{title} <span class="note">{note}</span></figcaption>'
            f'<div class="chart" role="img" aria-label="Chart: {title}. {note}"></div>'
            f'<p class="note">{self.download(figure.data)}</p></figure>'
        )

    def table(
        self,
        frame: pl.DataFrame,
        *columns: Column,
        note: str = "",
        data: pl.DataFrame | None = None,
    ) -> Markup:
        """`data` is the download, where the table shows only a part of it."""
        table = html_table(frame, columns, note or "Table")
        link = self.download(frame if data is None else data)
        return raw_block(f'{table}<p class="note">{as_html(note)} {link}</p>')

    def scripts(self) -> str:
        """Classic scripts, since a page that is opened from disk can neither fetch nor import."""
        if not self.specs:
            return ""
        path = Path("charts", f"{self.name}.js")
        (self.project / path.parent).mkdir(exist_ok=True)
        (self.project / path).write_text(
            f"drawCharts({json.dumps(self.specs, separators=(',', ':'))});\n"
        )
        sources = ("assets/vega.js", "assets/charts.js", path.as_posix())
        return raw_block("".join(f'<script defer src="{source}"></script>' for source in sources))
