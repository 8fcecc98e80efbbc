"""The rules of thumb that the search found. A build may have left the search out."""

import polars as pl

from hotdice.store.frames import Tables, first
from hotdice.store.rows import Row

PERFECT = 1e-9  # a smaller cost is only rounding


def heuristics(tables: Tables, game: str, aim: str) -> pl.DataFrame:
    """From the simplest rule to the most detailed."""
    found = tables.read("thumbs", game=game, aim=aim).sort("size")
    return found.select("numbers", "words", "value", "cost", "strategy")


def has_heuristics(tables: Tables) -> bool:
    return not tables.read("thumbs").is_empty()


def best_heuristic(tables: Tables, game: str, aim: str) -> Row | None:
    """Of equally good rules, the simplest."""
    found = heuristics(tables, game, aim).sort(pl.col("cost").round(9), maintain_order=True)
    return first(found.with_columns(perfect=pl.col("cost") < PERFECT))


def card_heuristics(tables: Tables, game: str) -> pl.DataFrame:
    """The simplest rule for points, and the most detailed."""
    found = heuristics(tables, game, "points").with_columns(perfect=pl.col("cost") < PERFECT)
    return found.filter(pl.row_index().is_in([0, max(0, found.height - 1)]))
