"""A game's record sheets as empty workbooks, for a class to type its play into."""

from datetime import datetime
from pathlib import Path

from xlsxwriter import Workbook

from hotdice.model.rows import Row
from hotdice.report.findings.record_sheets import sheet_columns

GROUPS = 12
HEADER_ROW = 1  # under the title
NUMBERS = ("points", "rolls", "lost")  # The rest are text, or 3-5-5 would become a date.
WIDE = ("player", "roll", "keep", "name", "same as")
SAME_PUPIL = "List here any two names that are one pupil, such as Jo and Joanna."


def write_workbooks(game: Row, site: Path) -> None:
    for kind in "rolls", "turns":
        title, columns = f"{game['name']}: record of {kind}", sheet_columns(game["rules"], kind)
        with Workbook(site / f"record-{game['slug']}-{kind}.xlsx", {"in_memory": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})  # so that builds are alike
            _add_notes(book, title, columns)
            for group in range(1, GROUPS + 1):
                _add_table(book, f"Group {group}", title, list(columns))
            _add_table(book, "Same pupil", SAME_PUPIL, ["name", "same as"])


def _add_notes(book: Workbook, title: str, columns: dict[str, str]) -> None:
    """No row of these is a header, so they are not read as play."""
    sheet, bold = book.add_worksheet("Notes"), book.add_format({"bold": True})
    sheet.write_string(0, 0, title, bold)
    sheet.write_string(1, 0, "Give each group a tab, and type its rows in the order played.")
    for row, (column, note) in enumerate(columns.items(), 3):
        sheet.write_string(row, 0, column, bold)
        sheet.write_string(row, 1, note)
    sheet.fit_to_pages(1, 0)


def _add_table(book: Workbook, name: str, title: str, columns: list[str]) -> None:
    sheet = book.add_worksheet(name)
    text, heading = book.add_format({"num_format": "@"}), book.add_format({"bold": 1, "bottom": 1})
    sheet.write_string(0, 0, title)
    for place, column in enumerate(columns):
        width = 24 if column in WIDE else 10
        sheet.set_column(place, place, width, None if column in NUMBERS else text)
        sheet.write_string(HEADER_ROW, place, column, heading)
    sheet.freeze_panes(HEADER_ROW + 1, 0)
    sheet.fit_to_pages(1, 0)
