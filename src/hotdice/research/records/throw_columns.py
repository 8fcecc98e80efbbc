"""Finding the column of a file that lists the throws of a die."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hotdice.errors import HotdiceError
from hotdice.research.records.headers import cell_at
from hotdice.research.records.sheets import Sheet
from hotdice.research.records.tables import filled_lines
from hotdice.research.records.vocabulary import WORDS, heading, quoted, say

MOST_SIDES = 100
HEAD_CELLS = 5  # A column's heading is among its first few cells.
MOST_COLUMNS = 50
_WHOLE = re.compile(r"(\d{1,9})([.,]0+)?", re.A)
_PIPS = {pips: face for face, pips in enumerate("⚀⚁⚂⚃⚄⚅", 1)}


class Cell(NamedTuple):
    source: str
    row: int
    text: str


class Column(NamedTuple):
    name: str  # its heading, or else `column 1` and so on
    head: Cell | None
    cells: list[Cell]
    numbered: bool  # whether its faces are numbers


def face_number(text: str) -> int | None:
    return int(found[1]) if (found := _WHOLE.fullmatch(text)) else _PIPS.get(text)


def throw_columns(sheets: Sequence[Sheet], wanted: str | None) -> list[Column]:
    """The column of throws, once for each worksheet that has it."""
    source, by_name = sheets[0].source, defaultdict[str, list[Column]](list)
    for column in (
        each for sheet in sheets if not sheet.hidden for each in _columns(sheet, wanted)
    ):
        by_name[heading(column.name)].append(column)

    def listed(names: Sequence[str]) -> str:
        return " or ".join(quoted(by_name[name][0].name) for name in names)

    if wanted and by_name and heading(wanted) not in by_name:
        columns = listed(list(by_name))
        raise HotdiceError(
            say("no_such_column", source=source, name=quoted(wanted), columns=columns)
        )
    names = [name for name, columns in by_name.items() if _may_be_throws(columns[0])]
    if wanted:
        names = [name for name in by_name if name == heading(wanted)]
    elif len(by_name) > 1:
        names = [name for name in names if _varies(by_name[name][0])]
        names = [name for name in names if name in WORDS["throw"]] or names
    if len(names) != 1:
        cause = "which_column" if names else "no_throws"
        raise HotdiceError(say(cause, source=source, columns=listed(names)))
    return by_name[names[0]]


def _columns(sheet: Sheet, wanted: str | None) -> Iterator[Column]:
    lines = [e for e in filled_lines(sheet) if WORDS["summary"].isdisjoint(map(heading, e.cells))]
    for place in range(min(MOST_COLUMNS, max((len(line.cells) for line in lines), default=0))):
        cells = [Cell(sheet.source, e.number, cell_at(e.cells, place)) for e in lines]
        cells = [cell for cell in cells if cell.text]
        numbered = 2 * sum(face_number(cell.text) is not None for cell in cells) >= len(cells)
        start = _first_throw(cells, numbered, wanted)
        head = cells[start - 1] if start else None
        throws = [cell for cell in cells[start:] if not head or cell.text != head.text]
        if throws:
            yield Column(head.text if head else f"column {place + 1}", head, throws, numbered)


def _first_throw(cells: Sequence[Cell], numbered: bool, wanted: str | None) -> int:
    """Without a known heading, it is the first number, or the first name that comes again."""
    known = WORDS["throw"] | {heading(wanted or "throw")}
    for at, cell in enumerate(cells[:HEAD_CELLS]):
        if heading(cell.text) in known:
            return at + 1
    if numbered:
        return next((at for at, c in enumerate(cells) if face_number(c.text) is not None), 0)
    counts = Counter(cell.text.lower() for cell in cells)
    return next((at for at, c in enumerate(cells[:HEAD_CELLS]) if counts[c.text.lower()] > 1), 0)


def _may_be_throws(column: Column) -> bool:
    if heading(column.name) in WORDS["count"]:
        return False
    if column.numbered:
        faces = [face_number(cell.text) for cell in column.cells]
        return 2 * sum(face is not None and face <= MOST_SIDES for face in faces) > len(faces)
    distinct = len({cell.text.lower() for cell in column.cells})
    return distinct < len(column.cells) and distinct <= MOST_SIDES


def _varies(column: Column) -> bool:
    """A column that only counts the rows, or holds one value, is a label for the throws."""
    numbers = [face for cell in column.cells if (face := face_number(cell.text)) is not None]
    counts_rows = len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))
    return not counts_rows and len({cell.text.lower() for cell in column.cells}) > 1
