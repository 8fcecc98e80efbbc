"""Strategies in order of merit. Those that the evidence cannot tell apart share a rank."""

from collections.abc import Sequence

import polars as pl

from hotdice.analysis.intervals import mean_interval, mean_share_interval, share_interval
from hotdice.store.reading import Queries

EQUAL = 1e-8  # exact values nearer than this are a tie


def estimates(counts: pl.DataFrame, value: str, *keys: str) -> pl.DataFrame:
    """The mean of counted outcomes, and its variance."""
    games, x = pl.col("games").cast(pl.Float64), pl.col(value)
    n = games.sum()
    mean = (x * games).sum() / n
    squares = pl.when(x.n_unique() > 1).then(((x - mean) ** 2 * games).sum()).otherwise(0)
    variance = squares / n / (n - 1).clip(lower_bound=1)
    return counts.group_by(keys).agg(simulated=mean, variance=variance, n=pl.col("games").sum())


def with_share_interval(frame: pl.DataFrame, share: str, n: str) -> pl.DataFrame:
    """Adds `low` and `high`, and as `margin` the distance to the further of them."""
    ends = _ends([share_interval(*row) for row in frame.select(share, n).iter_rows()])
    margin = pl.max_horizontal(pl.col("high") - pl.col(share), pl.col(share) - pl.col("low"))
    return frame.hstack(ends).with_columns(margin=margin)


def _with_mean_share_interval(groups: pl.DataFrame) -> pl.DataFrame:
    """Each row has lists of `shares` and of their `sizes`."""
    samples = groups.select("shares", "sizes").iter_rows()
    ends = [mean_share_interval(p, n) if any(n) else (None, None) for p, n in samples]
    return groups.hstack(_ends(ends)).drop("shares", "sizes")


def _ends(intervals: Sequence[tuple[float | None, float | None]]) -> pl.DataFrame:
    return pl.DataFrame(intervals, {"low": pl.Float64, "high": pl.Float64}, orient="row")


def ranking(db: Queries, experiment: str, game: str, players: int = 1) -> pl.DataFrame:
    """`value` is the mean turn, or the share of wins over all seats: exact if it can be."""
    given = {"experiment": experiment, "game": game, "players": players}
    here = "WHERE experiment = $experiment AND game = $game"
    if players == 1:
        exact = db.sql(f"SELECT strategy, long_run AS exact, sd FROM turns {here}", **given)
        seen = estimates(db.sql(f"FROM turn_counts {here}", **given), "score", "strategy")
        found = _with_turn_interval(seen.join(exact, "strategy", how="left"))
        best, goal = db.sql(
            "SELECT mean, rules->>'goal' FROM solutions JOIN games USING (game) WHERE game = $game",
            **given,
        ).row(0)
    else:
        # When a strategy plays itself the seats share their games, so this interval is cautious.
        found = _with_mean_share_interval(
            seats(db, experiment, game, players)
            .group_by("strategy")
            .agg(
                pl.col("exact", "simulated").mean(),
                pl.col("n").min(),
                shares="simulated",
                sizes="n",
            )
        )
        best, goal = 1 / players, "highest"
    sign = -1 if goal == "lowest" else 1
    names = db.sql(f"SELECT strategy, name FROM entries {here}", **given)
    ranked = _ranked(names.join(found, "strategy"), sign)
    return ranked.with_columns(gap=sign * (best - pl.col("value")))


def _with_turn_interval(turns: pl.DataFrame) -> pl.DataFrame:
    """Where the sample has no spread, the exact one stands in for it, if that is known."""
    ends: list[tuple[float | None, float | None]] = []
    for mean, variance, sd, n in turns.select("simulated", "variance", "sd", "n").iter_rows():
        stderr = (variance or (sd or 0) ** 2 / n) ** 0.5
        ends.append((mean, mean) if sd == 0 else mean_interval(mean, stderr))
    return turns.hstack(_ends(ends))


def seats(db: Queries, experiment: str, game: str, players: int) -> pl.DataFrame:
    given = {"experiment": experiment, "game": game, "players": players}
    here = "WHERE experiment = $experiment AND game = $game AND players = $players"
    exact = db.sql(f"SELECT strategy, seat, share AS exact FROM matches {here}", **given)
    seen = estimates(db.sql(f"FROM match_counts {here}", **given), "share", "strategy", "seat")
    both = seen.join(exact, ["strategy", "seat"], how="left")
    found = with_share_interval(both, "simulated", "n").sort("strategy", "seat")
    return found.select(pl.exclude("low", "high"), "low", "high")


def _seatings(db: Queries, experiment: str, game: str) -> pl.DataFrame:
    """Each strategy's share against each other one, from each seat. `n` is null if it is exact."""
    given = {"experiment": experiment, "game": game}

    def both_ways(table: str, extra: str = "") -> pl.DataFrame:
        here = f"FROM {table} WHERE experiment = $experiment AND game = $game AND first <> second"
        return db.sql(
            f"""SELECT first AS strategy, second AS rival, 1 AS seat, first_share AS share {extra}
                {here} UNION ALL SELECT second, first, 2, second_share {extra} {here}""",
            **given,
        )

    seen = estimates(both_ways("league_counts", ", games"), "share", "strategy", "rival", "seat")
    return pl.concat([both_ways("league"), seen.rename({"simulated": "share"})], how="diagonal")


def pairings(db: Queries, experiment: str, game: str) -> pl.DataFrame:
    """Each strategy's share against each other one, seats alternating."""
    return _with_mean_share_interval(
        _seatings(db, experiment, game)
        .group_by("strategy", "rival")
        .agg(
            pl.col("share").mean(),
            going_first=pl.col("share").filter(pl.col("seat") == 1).first(),
            going_second=pl.col("share").filter(pl.col("seat") == 2).first(),
            variance=pl.col("variance").sum() / 4,
            n=pl.col("n").min(),
            shares="share",
            sizes="n",
        )
        .sort("strategy", "rival")
    )


def league_ranking(db: Queries, experiment: str, game: str) -> pl.DataFrame:
    """By the mean share against all the others."""
    simulated = pl.col("n").is_not_null().any()
    means = _with_mean_share_interval(
        _seatings(db, experiment, game)
        .group_by("strategy")
        .agg(
            exact=pl.when(~simulated).then(pl.col("share").mean()),
            simulated=pl.when(simulated).then(pl.col("share").mean()),
            n=pl.col("n").min(),
            shares="share",
            sizes="n",
        )
    )
    return _ranked(means.with_columns(name=pl.col("strategy").str.extract("^([^:]*)")), 1)


def _ranked(frame: pl.DataFrame, sign: int) -> pl.DataFrame:
    """A rank is one more than the number of strategies that are clearly better."""
    frame = frame.with_columns(value=pl.coalesce("exact", "simulated"))
    value = pl.col("value")
    # A sample without an interval is given the widest of the others'.
    widest = ((pl.col("high") - pl.col("low")).max() / 2).fill_null(EQUAL)
    low, high = (
        sign * pl.coalesce(pl.col("exact") + side * EQUAL, end, value + side * widest)
        for side, end in ((-1, "low"), (1, "high"))
    )
    merit = sign * value
    worst, best = frame.select(
        worst=pl.min_horizontal(low, high), best=pl.max_horizontal(low, high)
    )
    ranks = pl.Series([1 + (worst > limit).sum() for limit in best], dtype=pl.Int64)
    columns = "rank", "strategy", "name", "value", "exact", "simulated", "low", "high", "n"
    return frame.with_columns(rank=ranks).sort(-merit.round(9), "strategy").select(columns)


def sweeps(
    db: Queries, experiment: str, game: str, players: int
) -> list[tuple[str, list[str], pl.DataFrame]]:
    """For each grid in which one or two numbers vary: its name, those parameters, its values."""
    values, found = ranking(db, experiment, game, players), []
    given = db.sql(
        """SELECT place, strategy, parameter, value, number
           FROM parameters JOIN entries USING (experiment, game, strategy)
           WHERE experiment = $experiment AND game = $game ORDER BY ALL""",
        experiment=experiment,
        game=game,
    )
    for grid in given.partition_by("place"):
        varying = grid.filter(pl.col("value").n_unique().over("parameter") > 1)
        axes = sorted(set(varying["parameter"]))
        if (
            len(axes) in (1, 2)
            and not varying["number"].has_nulls()
            and grid["strategy"].n_unique() > 2
        ):
            numbered = varying.with_columns(
                pl.col("parameter").replace(axes, ["x", "y"][: len(axes)])
            )
            wide = numbered.pivot("parameter", index="strategy", values="number")
            frame = values.join(wide, "strategy").sort("x")
            found.append((frame["name"][0], axes, frame))
    return found


def swept_values(db: Queries, experiment: str, base: str, players: int) -> pl.DataFrame:
    """The rankings of an experiment that sweeps a rule, with that rule's value as `setting`."""
    games = db.sql(
        """SELECT game, swept_value FROM experiment_games JOIN games USING (game)
           WHERE experiment = $experiment AND swept_from = $base ORDER BY swept_value""",
        experiment=experiment,
        base=base,
    )
    return pl.concat(
        ranking(db, experiment, game, players).with_columns(setting=value)
        for game, value in games.iter_rows()
    )
