"""PDF and CDF tables, and what follows from them."""

import numpy as np
import polars as pl
from scipy.signal import fftconvolve

from hotdice.store.reading import Queries


def distribution(
    db: Queries, experiment: str, game: str, strategy: str | None = None
) -> pl.DataFrame:
    """Exact and simulated side by side, for one strategy or for all. What is unknown is null."""
    here = """WHERE experiment = $experiment AND game = $game
              AND strategy = coalesce($strategy, strategy)"""
    both = db.sql(
        f"""SELECT strategy, score, chance, games FROM (FROM turn_pdf {here})
            FULL JOIN (FROM turn_counts {here}) USING (strategy, score) ORDER BY ALL""",
        experiment=experiment,
        game=game,
        strategy=strategy,
    )
    chance, games = pl.col("chance"), pl.col("games")
    return both.select(
        "strategy",
        "score",
        pdf=pl.when(chance.is_not_null().any()).then(chance.fill_null(0)).over("strategy"),
        simulated_pdf=(games.fill_null(0) / games.sum()).over("strategy"),
    ).select(
        "strategy",
        "score",
        "pdf",
        pl.col("pdf").cum_sum().over("strategy").alias("cdf"),
        "simulated_pdf",
        pl.col("simulated_pdf").cum_sum().over("strategy").alias("simulated_cdf"),
    )


def bulk(frame: pl.DataFrame, share: float = 0.9999, rows: int = 150) -> pl.DataFrame:
    """A distribution without the far end of its tail."""
    reached = pl.coalesce([name for name in ("cdf", "simulated_cdf") if name in frame.columns])
    return frame.filter(reached.shift(1, fill_value=0) < share).head(rows)


def class_range(values: pl.Series, chances: pl.Series, turns: int) -> tuple[float, float]:
    """Where the mean of this many turns falls 19 times in 20, by exact convolution."""
    whole = values.to_numpy()
    step = int(np.gcd.reduce(whole - whole.min())) or 1
    power = np.bincount((whole - whole.min()) // step, chances.to_numpy())
    total, left = np.ones(1), turns
    while left:
        total = fftconvolve(total, power) if left & 1 else total
        left >>= 1
        power = fftconvolve(power, power) if left else power
    low, high = (
        np.searchsorted(np.cumsum(total.clip(0)), [0.025, 0.975]) * step / turns + whole.min()
    )
    return float(low), float(high)
