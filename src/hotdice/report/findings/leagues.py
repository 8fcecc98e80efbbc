"""Round robins: each strategy against each other one, with seats alternating."""

from typing import NamedTuple

import polars as pl

from hotdice.report.findings.contents import titled
from hotdice.report.findings.estimates import estimates, with_mean_share_interval
from hotdice.report.findings.rankings import by_merit
from hotdice.study.store.frames import Tables


class League(NamedTuple):
    table: pl.DataFrame  # the ranking, with `loss_to_best_response`
    pairings: pl.DataFrame
    leaders: list[str]  # the title of each strategy that ranks first
    n: int | None  # games in each simulated seating
    unfinished: int
    any_responses: bool


def league_experiments(tables: Tables, game: str | None = None) -> list[str]:
    played = (tables.read(table, game=game)["experiment"] for table in ("league", "league_counts"))
    return sorted(pl.concat(played).unique())


def meets_best_play_apart(tables: Tables, experiment: str, game: str) -> bool:
    """Whether best play to win is each strategy's opponent, though it is not in the league."""
    played = tables.read("match_counts", experiment=experiment, game=game, players=2)
    return "optimal-win" in played["opponent"] and "optimal-win" not in played["strategy"]


def _seatings(tables: Tables, experiment: str, game: str) -> pl.DataFrame:
    """Each strategy's share against each other one, from each seat. `n` is null if it is exact."""

    def both_ways(table: str, *extra: str) -> pl.DataFrame:
        played = tables.read(table, experiment=experiment, game=game)
        played = played.filter(pl.col("first") != pl.col("second"))
        return pl.concat(
            played.select(*extra, strategy=own, rival=other, seat=seat, share=f"{own}_share")
            for seat, own, other in ((1, "first", "second"), (2, "second", "first"))
        )

    seen = estimates(both_ways("league_counts", "games"), "share", "strategy", "rival", "seat")
    return pl.concat([both_ways("league"), seen.rename({"simulated": "share"})], how="diagonal")


def pairings(tables: Tables, experiment: str, game: str) -> pl.DataFrame:
    """Each strategy's share against each other one."""
    return with_mean_share_interval(
        _seatings(tables, experiment, game)
        .group_by("strategy", "rival")
        .agg(
            pl.col("share").mean(),
            going_first=pl.col("share").filter(pl.col("seat") == 1).first(),
            going_second=pl.col("share").filter(pl.col("seat") == 2).first(),
            n=pl.col("n").min(),
            shares="share",
            sizes="n",
        )
        .sort("strategy", "rival")
    )


def league_ranking(tables: Tables, experiment: str, game: str) -> pl.DataFrame:
    """By the mean share against all the others."""
    simulated = pl.col("n").is_not_null().any()
    means = with_mean_share_interval(
        _seatings(tables, experiment, game)
        .group_by("strategy")
        .agg(
            exact=pl.when(~simulated).then(pl.col("share").mean()),
            simulated=pl.when(simulated).then(pl.col("share").mean()),
            n=pl.col("n").min(),
            shares="share",
            sizes="n",
        )
    )
    named = means.with_columns(name=pl.col("strategy").str.extract("^([^:]*)"), known="exact")
    exploited = tables.read("responses", experiment=experiment, game=game).select(
        "strategy", loss_to_best_response=0.5 - pl.col("share")
    )
    return by_merit(named, 1).join(exploited, "strategy", how="left", maintain_order="left")


def league(tables: Tables, experiment: str, game: str) -> League:
    table = titled(tables, league_ranking(tables, experiment, game)).with_row_index("number", 1)
    counts = tables.read("league_counts", experiment=experiment, game=game)
    return League(
        table,
        pairings(tables, experiment, game),
        leaders=table.filter(rank=1)["title"].to_list(),
        n=max(table["n"].drop_nulls(), default=None),
        unfinished=int(counts.filter(first_share=0, second_share=0)["games"].sum()),
        any_responses=table["loss_to_best_response"].count() > 0,
    )
