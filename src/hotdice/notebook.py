"""A study's results as Polars frames and Altair charts."""

from pathlib import Path

import polars as pl

from hotdice.analysis import distributions, rankings
from hotdice.errors import HotdiceError, suggestion
from hotdice.report import charts
from hotdice.store.reading import Database
from hotdice.store.schema import tables


class Results:
    """Holds no connection between calls, so a build can run while a notebook is open."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder.absolute())
        self.sql("SELECT 1")

    def sql(self, query: str, /, **parameters: object) -> pl.DataFrame:
        """A read-only DuckDB query. `$name` in it stands for the parameter `name`."""
        return self._database.sql(query, **parameters)

    def table(self, name: str) -> pl.DataFrame:
        if name not in tables():
            raise HotdiceError(f"there is no table '{name}'. {suggestion(name, tables())}")
        return self.sql(f"FROM {name}")

    def ranking(self, experiment: str, game: str, players: int = 1) -> pl.DataFrame:
        """Best first: exact values where there are any, and simulated ones with 95% intervals."""
        self._require(experiment, game, players)
        with self._database.opened() as db:
            return rankings.ranking(db, experiment, game, players)

    def distribution(self, experiment: str, game: str, strategy: str) -> pl.DataFrame:
        """One turn's PDF and CDF, exact and simulated."""
        self._require(experiment, game, 1, strategy)
        with self._database.opened() as db:
            return distributions.distribution(db, experiment, game, strategy)

    def ranking_chart(self, experiment: str, game: str, players: int = 1) -> charts.Chart:
        axis = "Mean turn" if players == 1 else "Share of wins|.0%"
        with self._database.opened() as db:
            colours = charts.strategy_colours(db)
        return charts.ranked(self.ranking(experiment, game, players), axis, colours).chart

    def distribution_chart(self, experiment: str, game: str, strategy: str) -> charts.Chart:
        frame = distributions.bulk(self.distribution(experiment, game, strategy), 0.999, 1000)
        return charts.bars(
            frame, "score|Score", "pdf|Chance|~%", {"simulated_pdf": "simulated"}
        ).chart

    def _require(
        self, experiment: str, game: str, players: int, strategy: str | None = None
    ) -> None:
        runs = self.sql(
            """SELECT DISTINCT experiment, game, 1 AS players, strategy FROM turn_counts
               UNION SELECT experiment, game, players, strategy FROM match_counts"""
        ).cast(pl.String)
        wanted = {
            "experiment": experiment,
            "game": game,
            "players": str(players),
            "strategy": strategy,
        }
        for column, value in wanted.items():
            if value is None:
                continue
            if value not in runs[column]:
                hint = suggestion(value, set(runs[column]))
                raise HotdiceError(f"{column}: there are no results for '{value}'. {hint}")
            runs = runs.filter(pl.col(column) == value)


def open_results(folder: str | Path = "results") -> Results:
    """The results that `hotdice build` wrote into this folder."""
    return Results(Path(folder))
