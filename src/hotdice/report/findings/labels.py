"""Columns that name a chart's lines."""

import polars as pl

_NOUN = pl.when(pl.col("dice") == 1).then(pl.lit("die")).otherwise(pl.lit("dice"))
DICE = pl.format("{} {}", "dice", _NOUN)
# With the state's label, where it has one.
PLACE = pl.when(pl.col("state") != "").then("state").otherwise(DICE)
