"""Findings as rows of the result tables, before the store gives them types and provenance."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

Row = dict[str, Any]
Findings = dict[str, list[Row]]  # by table name
Numbers = Mapping[str, Any]
Loss = Callable[[str, Numbers], float]  # of a named strategy with these parameters


class Heuristic(NamedTuple):
    """A rule of thumb: a built-in strategy, its parameters, and its play in plain words."""

    name: str
    parameters: Numbers
    numbers: int  # how many there are to remember
    words: str


def ratio(value: object) -> str | None:
    """ "p/q" for an exact value, and nothing for a float."""
    return str(value) if isinstance(value, Fraction | int) else None


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
