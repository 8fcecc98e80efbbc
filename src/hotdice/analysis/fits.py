"""Published tables of scores, tested against exact distributions.

A printed share stands for a range of counts. Each test takes the count in that range that is
nearest to the expected one, so rounding alone never tells against a strategy.
"""

from math import sqrt

import polars as pl
from scipy.stats import chi2

from hotdice.engine.rows import Findings, Row
from hotdice.store.reading import Queries

LEAST_EXPECTED = 10  # neighbouring scores are pooled until this many are expected

_EXCESS = pl.col("expected").clip("least", "most") - pl.col("expected")


def residuals(db: Queries, source: str, experiment: str, strategy: str) -> pl.DataFrame:
    """A published table's counts against a strategy's. A pool goes by its lowest score."""
    pools = _pooled(_cells(db, source, experiment, strategy))
    return pools.select("score", "observed", "expected", "z")


def fit_tables(db: Queries) -> Findings:
    candidates = db.sql("""
        SELECT DISTINCT source, experiment, game, strategy, mean, sd
        FROM published_pdf JOIN turns USING (game) ORDER BY ALL""")
    rows = []
    for row in candidates.to_dicts():
        cells = _cells(db, row["source"], row["experiment"], row["strategy"])
        fit = _fit(cells, row.pop("mean"), row.pop("sd"))
        rows.append(row | fit)
    return {"fits": rows}


def _cells(db: Queries, source: str, experiment: str, strategy: str) -> pl.DataFrame:
    """By score: the count as printed, the least and most that it can be, and the expected one."""
    return db.sql(
        """
        WITH theirs AS (SELECT game, score, games, n, coalesce(count_from, games) AS least,
                               coalesce(count_to, games) AS most
                        FROM published_pdf WHERE source = $source),
             ours AS (SELECT score, chance FROM turn_pdf WHERE experiment = $experiment
                      AND strategy = $strategy AND game IN (SELECT game FROM theirs)),
             sample AS (SELECT coalesce(max(n), sum(games)) AS size,
                               greatest(0, size - sum(least)) AS unlisted FROM theirs)
        SELECT score, coalesce(games, 0) AS observed, coalesce(least, 0)::DOUBLE AS least,
               coalesce(most, unlisted)::DOUBLE AS most, coalesce(chance, 0) * size AS expected
        FROM theirs FULL JOIN ours USING (score), sample ORDER BY score""",
        source=source,
        experiment=experiment,
        strategy=strategy,
    )


def _pooled(cells: pl.DataFrame) -> pl.DataFrame:
    """Pools are filled from the highest score down, and what is left over joins the last."""
    pools, full, held = [], 0, 0.0
    for expected in cells["expected"].reverse():
        pools.append(full)
        held += expected
        if held >= LEAST_EXPECTED:
            full, held = full + 1, 0.0
    pool = pl.Series("pool", pools[::-1]).clip(upper_bound=max(0, full - 1))
    return (
        cells.with_columns(pool)
        .group_by("pool", maintain_order=True)
        .agg(pl.col("score").min(), pl.exclude("score").sum())
        .with_columns(z=_EXCESS / pl.col("expected").sqrt())
    )


def _fit(cells: pl.DataFrame, mean: float, sd: float) -> Row:
    z = _pooled(cells)["z"]
    statistic, freedom = float(z.pow(2).sum()), len(z) - 1
    # Pooling would hide a score that the table has and the strategy cannot make.
    possible = cells.filter(pl.col("expected") == 0, pl.col("least") > 0).is_empty()
    p_value = chi2.sf(statistic, freedom) if freedom else 1.0
    excess = cells.select((_EXCESS * (pl.col("score") - mean)).sum()).item()
    return {
        "chi_square": statistic,
        "freedom": freedom,
        "p_value": p_value if possible else 0.0,
        "mean_z": excess / (sd * sqrt(float(cells["expected"].sum()))) if sd else None,
    }
