"""Findings as rows of the result tables, before the store gives them types and provenance."""

from fractions import Fraction
from typing import Any

Row = dict[str, Any]
Findings = dict[str, list[Row]]  # by table name


def ratio(value: object) -> str | None:
    """ "p/q" for an exact value, and nothing for a float."""
    return str(value) if isinstance(value, Fraction | int) else None
