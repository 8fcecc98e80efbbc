"""Simulated figures with their 95% intervals, a frame at a time."""

from collections.abc import Sequence

import polars as pl

from hotdice.model.intervals import mean_interval, mean_share_interval, share_interval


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


def with_mean_share_interval(groups: pl.DataFrame) -> pl.DataFrame:
    """Each row has lists of `shares` and of their `sizes`."""
    samples = groups.select("shares", "sizes").iter_rows()
    ends = [mean_share_interval(p, n) if any(n) else (None, None) for p, n in samples]
    return groups.hstack(_ends(ends)).drop("shares", "sizes")


def with_turn_interval(turns: pl.DataFrame) -> pl.DataFrame:
    """Where the sample has no spread, the exact one stands in for it, if that is known."""
    ends: list[tuple[float | None, float | None]] = []
    for mean, variance, sd, n in turns.select("simulated", "variance", "sd", "n").iter_rows():
        stderr = (variance or (sd or 0) ** 2 / n) ** 0.5
        ends.append((mean, mean) if sd == 0 else mean_interval(mean, stderr))
    return turns.hstack(_ends(ends))


def _ends(intervals: Sequence[tuple[float | None, float | None]]) -> pl.DataFrame:
    return pl.DataFrame(intervals, {"low": pl.Float64, "high": pl.Float64}, orient="row")
