"""Large tables of numbers, which machine code reads from memory."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from hotdice.strategies.compiling.assembly import UnsupportedError
from hotdice.strategies.compiling.numbers import BOOL, FLOAT, INT, kind_of, literal

SMALL = 64  # numbers, up to which a tuple or a list is written out in the code
MAX_NUMBERS = 10**7
# Narrower types overflow and round in their own ways.
_NUMPY_KINDS = {"bool": BOOL, "int64": INT, "float64": FLOAT}


@dataclass(frozen=True)
class NumberTable:
    source: int  # the id of the user's table
    shape: tuple[int, ...]
    kind: str
    from_numpy: bool
    numbers: Any = field(compare=False)


class Table(tuple[Any, ...]):
    """A layout, and where this table or row starts among its numbers."""


def table_of(value: Any) -> Table | None:
    """None unless it is an array, or large and rectangular with numbers of one type."""
    if type(value) is np.ndarray:
        kind, numbers = _NUMPY_KINDS.get(value.dtype.name), value
        if not kind or not value.ndim or not 0 < value.size <= MAX_NUMBERS:
            raise UnsupportedError(f"an array of {value.dtype} with shape {value.shape}")
    else:
        level = [value]
        for _ in range(8):
            if {*map(type, level)} <= {tuple, list} and len({*map(len, level)}) == 1:
                level = list(chain.from_iterable(level))
        if len(level) <= SMALL or {*map(type, level)} not in ({bool}, {int}, {float}):
            return None
        kind, numbers = kind_of(max(level, key=abs)), np.array(value)
    if kind == INT:
        kind_of(max(int(numbers.max()), -int(numbers.min())))
    return Table(
        (NumberTable(id(value), numbers.shape, kind, numbers is value, numbers), literal(0))
    )
