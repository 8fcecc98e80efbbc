"""Columns that name a chart's lines."""

import polars as pl

_NOUN = pl.when(pl.col("dice") == 1).then(pl.lit("die")).otherwise(pl.lit("dice"))
DICE = pl.format("{} {}", "dice", _NOUN)
