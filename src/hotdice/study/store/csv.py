"""CSV in which an apostrophe marks the text that a spreadsheet would take for something else."""

from collections.abc import Callable

import polars as pl
import polars.selectors as cs

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_MONTH = (
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?"
)
# What becomes a number, date or time differs by program and country, so this takes in all text
# that is made of their parts: 3-3-3, 1/3, 1,2, 1e5, 007, 50%, $5, (5), 1:30 pm, Mar 3.
_NUMBER_PART = rf"[\d\s.,:/%()+\-−'’\p{{Sc}}]|\d[etz]|\d\s*[ap]m?|{_MONTH}"
_CONSTANT = r"(?i)^\s*(true|false|#n/a|#\S+[!?])\s*$"


def safe_csv(frame: pl.DataFrame) -> str:
    """For programs: only text that would run as a formula is marked."""
    return _marked(frame, lambda text: text.str.contains(_FORMULA))


def spreadsheet_csv(frame: pl.DataFrame) -> str:
    """All text stays text. Removing one leading apostrophe gives it back as it was."""
    return _marked(frame, _is_misread)


def _is_misread(text: pl.Expr) -> pl.Expr:
    numeric = text.str.contains(r"\d") & text.str.contains(rf"(?i)^({_NUMBER_PART})+$")
    special = text.str.contains(_FORMULA) | text.str.contains(_CONSTANT)
    return numeric | special | text.str.starts_with("'")


def _marked(frame: pl.DataFrame, needs_mark: Callable[[pl.Expr], pl.Expr]) -> str:
    nested = [name for name, kind in frame.schema.items() if kind.is_nested()]
    flat = frame.with_columns(pl.Series(name, map(str, frame[name].to_list())) for name in nested)
    columns = flat.select((cs.string(include_categorical=True) | cs.enum()).cast(pl.String))
    # The patterns are slow to set up, so they run once, over all the different texts.
    texts = pl.concat([pl.Series(frame.columns, dtype=pl.String), *columns]).unique()
    misread = texts.filter(texts.to_frame("text").select(needs_mark(pl.col("text"))).to_series())
    if misread.is_empty():
        return flat.write_csv()
    marks = {text: f"'{text}" for text in misread}
    marked = flat.with_columns(column.replace(marks) for column in columns)
    return marked.rename(marks, strict=False).write_csv()
