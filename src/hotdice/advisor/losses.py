"""What near-best play was measured to give up. `benchmarks/near_best.py` writes the record."""

import csv
from functools import cache

from hotdice.paths import NEAR_BEST_LOSSES


@cache
def measured_loss() -> float:
    """The most, over all the groups that could be solved, as a share of the win."""
    with NEAR_BEST_LOSSES.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["strategy"] == "near-best"]
    return max(float(row["loss"]) for row in rows)
