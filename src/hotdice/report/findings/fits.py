"""Published tables of scores, tested against exact distributions.

A printed share stands for a range of counts. Each test takes the count in that range that is
nearest to the expected one, so rounding alone never tells against a strategy.
"""

from math import sqrt

import polars as pl

from hotdice.model.rows import Findings, Row
from hotdice.study.store.frames import Tables
from hotdice.study.store.reading import Queries

LEAST_EXPECTED = 10  # neighbouring scores are pooled until this many are expected

_EXCESS = pl.col("expected").clip("least", "most") - pl.col("expected")


def residuals(tables: Tables, source: str, experiment: str, strategy: str) -> pl.DataFrame:
    """A published table's counts against a strategy's. A pool goes by its lowest score."""
    pools = _pooled(_cells(tables, source, experiment, strategy))
    return pools.select("score", "observed", "expected", "z")


def largest_residual(residuals: pl.DataFrame) -> float:
    return float(max(residuals["z"].abs()))


def fit_tables(db: Queries) -> Findings:
    published = db.tables.read("published_pdf").select("source", "game").unique()
    candidates = published.join(db.tables.read("turns"), "game")
    keys, rows = ("source", "experiment", "game", "strategy"), []
    for row in candidates.select(*keys, "mean", "sd").sort(keys).to_dicts():
        cells = _cells(db.tables, row["source"], row["experiment"], row["strategy"])
        fit = _fit(cells, row.pop("mean"), row.pop("sd"))
        rows.append(row | fit)
    return {"fits": rows}


def _cells(tables: Tables, source: str, experiment: str, strategy: str) -> pl.DataFrame:
    """By score: the count as printed, the least and most that it can be, and the expected one."""
    theirs = tables.read("published_pdf", source=source).with_columns(
        least=pl.coalesce("count_from", "games"), most=pl.coalesce("count_to", "games")
    )
    ours = tables.read("turn_pdf", experiment=experiment, game=theirs["game"][0], strategy=strategy)
    size = theirs["n"][0] or sum(theirs["games"])
    unlisted = max(0, size - sum(theirs["least"]))
    return (
        theirs.join(ours, "score", how="full", coalesce=True)
        .sort("score")
        .select(
            "score",
            observed=pl.col("games").fill_null(0),
            least=pl.col("least").fill_null(0).cast(pl.Float64),
            most=pl.col("most").fill_null(unlisted).cast(pl.Float64),
            expected=pl.col("chance").fill_null(0) * size,
        )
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
    from scipy.special import chdtrc  # Slow to import, and few studies have a published table.

    z = _pooled(cells)["z"]
    statistic, freedom = float(z.pow(2).sum()), len(z) - 1
    # Pooling would hide a score that the table has and the strategy cannot make.
    possible = cells.filter(pl.col("expected") == 0, pl.col("least") > 0).is_empty()
    p_value = chdtrc(freedom, statistic) if freedom else 1.0
    excess = cells.select((_EXCESS * (pl.col("score") - mean)).sum()).item()
    return {
        "chi_square": statistic,
        "freedom": freedom,
        "p_value": p_value if possible else 0.0,
        "mean_z": excess / (sd * sqrt(float(cells["expected"].sum()))) if sd else None,
    }
