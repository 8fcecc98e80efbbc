"""CSV that a spreadsheet cannot mistake for formulas."""

import polars as pl
import polars.selectors as cs


def safe_csv(frame: pl.DataFrame) -> str:
    """Text that starts as a formula would gets an apostrophe in front."""
    nested = [name for name, kind in frame.schema.items() if kind.is_nested()]
    flat = frame.with_columns(pl.Series(name, map(str, frame[name].to_list())) for name in nested)
    text = (cs.string(include_categorical=True) | cs.enum()).cast(pl.String)
    guarded = flat.with_columns(text.str.replace(r"^(\s*[=+\-@]|[\t\r])", "'$1"))
    return guarded.rename(
        lambda name: f"'{name}" if name.startswith((*"=+-@",)) else name
    ).write_csv()
