"""Strategies in order of merit. Those that the evidence cannot tell apart share a rank."""

import polars as pl

from hotdice.store.reading import Queries

Z95 = 1.96
EQUAL = 1e-8  # exact values nearer than this are a tie


def estimates(counts: pl.DataFrame, value: str, *keys: str) -> pl.DataFrame:
    """The mean of counted outcomes, and its variance."""
    games, x = pl.col("games").cast(pl.Float64), pl.col(value)
    n = games.sum()
    mean = (x * games).sum() / n
    variance = ((x - mean) ** 2 * games).sum() / n / (n - 1)
    return counts.group_by(keys).agg(simulated=mean, variance=variance, n=pl.col("games").sum())


def ranking(db: Queries, experiment: str, game: str, players: int = 1) -> pl.DataFrame:
    """`value` is the mean turn, or the share of wins over all seats: exact if it can be."""
    given = {"experiment": experiment, "game": game, "players": players}
    here = "WHERE experiment = $experiment AND game = $game"
    if players == 1:
        exact = db.sql(f"SELECT strategy, long_run AS exact FROM turns {here}", **given)
        seen = estimates(db.sql(f"FROM turn_counts {here}", **given), "score", "strategy")
        best, goal = db.sql(
            "SELECT mean, rules->>'goal' FROM solutions JOIN games USING (game) WHERE game = $game",
            **given,
        ).row(0)
    else:
        by_seat = seats(db, experiment, game, players)
        exact = by_seat.group_by("strategy").agg(pl.col("exact").mean())
        # When a strategy plays itself the seats share their games, so this interval is cautious.
        seen = by_seat.group_by("strategy").agg(
            pl.col("simulated").mean(), pl.col("variance").sum() / players**2, pl.col("n").min()
        )
        best, goal = 1 / players, "highest"
    sign = -1 if goal == "lowest" else 1
    names = db.sql(f"SELECT strategy, name FROM entries {here}", **given)
    joined = names.join(seen, "strategy").join(exact, "strategy", how="left")
    return _ranked(_with_interval(joined), sign).with_columns(gap=sign * (best - pl.col("value")))


def seats(db: Queries, experiment: str, game: str, players: int) -> pl.DataFrame:
    given = {"experiment": experiment, "game": game, "players": players}
    here = "WHERE experiment = $experiment AND game = $game AND players = $players"
    exact = db.sql(f"SELECT strategy, seat, share AS exact FROM matches {here}", **given)
    seen = estimates(db.sql(f"FROM match_counts {here}", **given), "share", "strategy", "seat")
    both = seen.join(exact, ["strategy", "seat"], how="left")
    return both.with_columns(margin=Z95 * pl.col("variance").sqrt()).sort("strategy", "seat")


def pairings(db: Queries, experiment: str, game: str) -> pl.DataFrame:
    """Each strategy's share against each other one, seats alternating."""
    given = {"experiment": experiment, "game": game}

    def both_ways(table: str, extra: str = "") -> pl.DataFrame:
        here = f"FROM {table} WHERE experiment = $experiment AND game = $game AND first <> second"
        return db.sql(
            f"""SELECT first AS strategy, second AS rival, 1 AS seat, first_share AS share {extra}
                {here} UNION ALL SELECT second, first, 2, second_share {extra} {here}""",
            **given,
        )

    seen = estimates(both_ways("league_counts", ", games"), "share", "strategy", "rival", "seat")
    seated = pl.concat([both_ways("league"), seen.rename({"simulated": "share"})], how="diagonal")
    return (
        seated.group_by("strategy", "rival")
        .agg(
            pl.col("share").mean(),
            going_first=pl.col("share").filter(pl.col("seat") == 1).first(),
            going_second=pl.col("share").filter(pl.col("seat") == 2).first(),
            variance=pl.col("variance").sum() / 4,
            n=pl.col("n").min(),
        )
        .sort("strategy", "rival")
    )


def league_ranking(db: Queries, experiment: str, game: str) -> pl.DataFrame:
    """By the mean share against all the others."""
    simulated = pl.col("n").is_not_null().any()
    means = (
        pairings(db, experiment, game)
        .group_by("strategy")
        .agg(
            exact=pl.when(~simulated).then(pl.col("share").mean()),
            simulated=pl.when(simulated).then(pl.col("share").mean()),
            variance=pl.col("variance").sum() / pl.len() ** 2,
            n=pl.col("n").min(),
        )
    )
    return _ranked(
        _with_interval(means.with_columns(name=pl.col("strategy").str.extract("^([^:]*)"))), 1
    )


def _with_interval(frame: pl.DataFrame) -> pl.DataFrame:
    margin = Z95 * pl.col("variance").sqrt()
    return frame.with_columns(
        value=pl.coalesce("exact", "simulated"),
        low=pl.col("simulated") - margin,
        high=pl.col("simulated") + margin,
    ).drop("variance")


def _ranked(frame: pl.DataFrame, sign: int) -> pl.DataFrame:
    """A rank is one more than the number of strategies that are clearly better."""
    doubt = (
        pl.when(pl.col("exact").is_null()).then(pl.col("high") - pl.col("value")).otherwise(EQUAL)
    )
    merit = sign * pl.col("value")
    worst, best = frame.select(worst=merit - doubt, best=merit + doubt)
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
