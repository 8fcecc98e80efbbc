"""Rows that strict JSON can hold."""

from decimal import Decimal
from math import isfinite

import polars as pl


def plain_rows(frame: pl.DataFrame) -> list[object]:
    """Decimals become floats, and infinities and NaN become None."""
    return [_plain(row) for row in frame.iter_rows(named=True)]


def _plain(value: object) -> object:
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list():
            return [_plain(each) for each in value]
        case float() | Decimal():
            return float(value) if isfinite(value) else None
    return value
