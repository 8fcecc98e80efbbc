"""Finding the tables in a sheet. Each has a header, perhaps with titles above it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hotdice.errors import HotdiceError
from hotdice.research.records.headers import PADS, Header, cell_at, header_in, is_score
from hotdice.research.records.sheets import Sheet
from hotdice.research.records.vocabulary import ACTIONS, WORDS, quoted, say, tidied

MOST_TITLES = 3  # between two tables


class Line(NamedTuple):
    number: int  # as a spreadsheet numbers its rows
    cells: list[str]


@dataclass
class Table:
    sheet: Sheet
    head: Line
    header: Header
    titles: list[str]
    lines: list[Line] = field(default_factory=list)

    def column(self, name: str) -> list[str]:
        place = self.header.places.get(name)
        return [cell_at(line.cells, place) for line in self.lines]

    def says(self, words: str) -> bool:
        return any(words in text.lower() for text in (*self.titles, *self.head.cells))


def filled_lines(sheet: Sheet) -> list[Line]:
    lines = (Line(number, [*map(tidied, row)]) for number, row in enumerate(sheet.rows, 1))
    return [line for line in lines if any(line.cells)]


def tables_in(sheet: Sheet) -> list[Table]:
    lines, tables, table = filled_lines(sheet), list[Table](), None
    for at, line in enumerate(lines):
        if table and (halves := _run_together(table, line)):
            table.lines.append(halves[0])
            line = halves[1]
        above = table.header if table and not _is_title(table, lines[at - 1]) else None
        header = header_in(line.cells, [each.cells for each in lines[at + 1 : at + 3]], above)
        if header:
            _refuse_faulty(sheet, line, header, is_first=not table)
            titles = _take_titles(table) if table else [c for e in lines[:at] for c in e.cells if c]
            table = Table(sheet, line, header, titles)
            tables.append(table)
        elif table:
            table.lines.append(line)
    return _joined(tables)


def _refuse_faulty(sheet: Sheet, line: Line, header: Header, is_first: bool) -> None:
    where = {"source": sheet.source, "row": line.number}
    if header.doubled:
        name = quoted(header.doubled) if header.kind in PADS else header.doubled
        raise HotdiceError(say("doubled_column", **where, name=name))
    before = line.cells[: min(header.places.values(), default=0)]
    if not is_first and any(map(is_score, before)):
        raise HotdiceError(say("header_in_play", **where))


def _run_together(table: Table, line: Line) -> tuple[Line, Line] | None:
    """Copied cells end with no line break, so a second paste starts in the first one's last row."""
    head, cells = table.head.cells, line.cells
    last = len(head) - 1
    if len(cells) > len(head) and cells[last + 1 :] == head[1:] and cells[last].endswith(head[0]):
        own = [*cells[:last], cells[last].removesuffix(head[0])]
        return Line(line.number, own), Line(line.number, head)
    return None


def _is_title(table: Table, line: Line) -> bool:
    """Whether it is one cell of words, in no column that holds play."""
    if len(line.cells) - line.cells.count("") != 1:
        return False
    place, text = next(each for each in enumerate(line.cells) if each[1])
    play = [at for name, at in table.header.places.items() if name not in ("player", "round")]
    return not (place in play or is_score(text) or text in WORDS["ditto"])


def _take_titles(table: Table) -> list[str]:
    """Remove the next table's titles from the end of this one."""
    titles, names = list[str](), table.column("player")
    while table.lines and len(titles) < MOST_TITLES and _is_title(table, table.lines[-1]):
        if (text := "".join(table.lines[-1].cells)) in names[: len(table.lines) - 1]:
            break
        titles.insert(0, text)
        table.lines.pop()
    if table.lines and table.titles:  # As in `_run_together`, with a title in place of the header.
        cells, title = table.lines[-1].cells, table.titles[0]
        last = max((at for at, cell in enumerate(cells) if cell), default=0)
        if cells[last].endswith(title) and not is_score(title):
            cells[last] = cells[last].removesuffix(title)
            titles.insert(0, title)
    return titles


def _joined(tables: list[Table]) -> list[Table]:
    """A header that comes again, with no title and no new player, is only the top of a new page."""
    joined, known = list[Table](), set[str]()
    for table in tables:
        names = {name.lower() for name in table.column("player")} - WORDS["ditto"]
        last = joined[-1] if joined else None
        if last and last.lines and not table.titles and last.head.cells == table.head.cells:
            then = cell_at(last.lines[-1].cells, last.header.places.get("then"))
            if names <= known or ACTIONS.get(then.lower()) == "roll":
                last.lines += table.lines
                known |= names
                continue
        joined.append(table)
        known = names
    return joined
