"""Rewrite the end of docs/tables.md after a change to the tables' schema."""

from hotdice.paths import HOME
from hotdice.study.store.schema import reference

HEADING = "## Reference\n\n"

if __name__ == "__main__":
    page = HOME / "docs" / "tables.md"
    introduction = page.read_text(encoding="utf-8").partition(HEADING)[0]
    page.write_text(introduction + HEADING + reference(), encoding="utf-8")
