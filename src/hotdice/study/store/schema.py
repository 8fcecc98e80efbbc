"""The tables' names, columns and meanings, from `tables.yaml`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

FORMAT = 1
BASELINE = "baseline"  # the id of the experiment that every game with pages gets


class Column(NamedTuple):
    type: str  # text, int, float or bool
    meaning: str


class TableSchema(NamedTuple):
    about: str
    columns: dict[str, Column]


@cache
def tables() -> dict[str, TableSchema]:
    text = Path(__file__).with_name("tables.yaml").read_text(encoding="utf-8")
    file = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {
        name: TableSchema(
            table["about"],
            {
                column: Column(*(entry or file["shared"][column]).split(": ", 1))
                for column, entry in table["columns"].items()
            },
        )
        for name, table in file["tables"].items()
    }


def reference() -> str:
    """The schema as Markdown, for the docs and the site."""
    return "\n".join(
        f"### {name}\n\n{table.about}\n\n| column | type | meaning |\n|---|---|---|\n"
        + "".join(
            f"| `{c}` | {kind} | {meaning} |\n" for c, (kind, meaning) in table.columns.items()
        )
        for name, table in tables().items()
    )
