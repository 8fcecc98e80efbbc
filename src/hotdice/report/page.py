"""What a page's template can call: queries, and figures and tables with their downloads."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from hotdice.files.names import slug
from hotdice.report.exhibits import Exhibits
from hotdice.study.store.reading import Queries


class Page:
    def __init__(self, db: Queries, exhibits: Exhibits, given: Mapping[str, str]) -> None:
        self.db, self.exhibits, self.given = db, exhibits, given

    def helpers(self) -> dict[str, Any]:
        queries = (self.sql, self.rows, self.row, self.value)
        shown = (self.exhibits.figure, self.exhibits.table, self.exhibits.download)
        return {f.__name__: f for f in (*queries, *shown, slug)}

    def sql(self, query: str, **parameters: object) -> pl.DataFrame:
        """On a game's or an experiment's page, `$game` or `$experiment` is its id."""
        return self.db.sql(query, **{**self.given, **parameters})

    def rows(self, query: str, **parameters: object) -> list[dict[str, Any]]:
        return self.sql(query, **parameters).to_dicts()

    def row(self, query: str, **parameters: object) -> dict[str, Any] | None:
        return next(iter(self.rows(query, **parameters)), None)

    def value(self, query: str, **parameters: object) -> Any:
        found = self.sql(query, **parameters)
        return found.row(0)[0] if found.height else None
