"""The result tables as Polars frames."""

from collections.abc import Callable

import polars as pl

from hotdice.model.rows import Row


class Tables:
    """Each table is loaded once."""

    def __init__(self, load: Callable[[str], pl.DataFrame]) -> None:
        self._load = load
        self._whole: dict[str, pl.DataFrame] = {}
        self._parts: dict[tuple[str, ...], dict[tuple[object, ...], pl.DataFrame]] = {}

    def read(self, table: str, /, **keys: object) -> pl.DataFrame:
        """The rows that have these values. A value of None stands for any."""
        if table not in self._whole:
            self._whole[table] = self._load(table)
        whole = self._whole[table]
        given = {column: value for column, value in keys.items() if value is not None}
        if not given:
            return whole
        # Pages ask for one game or strategy after another, so one split serves many questions.
        if (split := (table, *given)) not in self._parts:
            self._parts[split] = whole.partition_by(*given, as_dict=True)
        part = self._parts[split].get(tuple(given.values()))
        return whole.clear() if part is None else part

    def row(self, table: str, /, **keys: object) -> Row | None:
        """The first such row, if there is one."""
        return first(self.read(table, **keys))


def first(frame: pl.DataFrame) -> Row | None:
    return frame.row(0, named=True) if frame.height else None
