"""How an experiment's simulated games end: each strategy's final score, and the game's length."""

from typing import Literal, NamedTuple

import polars as pl

from hotdice.report.findings.contents import titled
from hotdice.report.findings.rankings import standings
from hotdice.study.store.frames import Tables

Measure = Literal["score", "turns"]
CHARTED = 4  # strategies
BULK = 0.995  # of the games
_TABLES = {"score": "match_scores", "turns": "match_lengths"}


class Endings(NamedTuple):
    whole: pl.DataFrame  # strategy, the measure, games, pdf and cdf
    shown: pl.DataFrame  # the same and `title`, for the leading strategies, without their far tails
    medians: list[int]  # of those strategies, the best first
    n: int  # the fewest games of any strategy


def game_endings(
    tables: Tables,
    experiment: str,
    game: str,
    players: int,
    measure: Measure,
    strategy: str | None = None,
) -> Endings | None:
    """Over all the seats, for one strategy or for all."""
    here = {"experiment": experiment, "game": game, "players": players, "strategy": strategy}
    counts = tables.read(_TABLES[measure], **here)
    if counts.is_empty():
        return None
    pdf = pl.col("games") / pl.col("games").sum()
    whole = (
        counts.group_by("strategy", measure)
        .agg(pl.col("games").sum())
        .sort("strategy", measure)
        .with_columns(pdf=pdf.over("strategy"), cdf=pdf.cum_sum().over("strategy"))
    )
    ranked = (
        [strategy] if strategy else standings(tables, experiment, game, players).shown["strategy"]
    )
    parts = [whole.filter(strategy=each) for each in ranked[:CHARTED]]
    shown = pl.concat(part.filter(pl.col("cdf") - pl.col("pdf") < BULK) for part in parts)
    return Endings(
        whole,
        shown=titled(tables, shown),
        medians=[part.filter(pl.col("cdf") >= 0.5)[measure][0] for part in parts],
        n=min(whole.group_by("strategy").agg(pl.col("games").sum())["games"]),
    )
