"""From a file to grids of text: one for a CSV or TSV file, and one for each worksheet."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from hotdice.errors import HotdiceError
from hotdice.files.decoding import encoding_of, read_bytes
from hotdice.research.records.headers import named_header
from hotdice.research.records.vocabulary import (
    LIMITS,
    SEPARATORS,
    UNREADABLE_SUFFIXES,
    heading,
    say,
    tidied,
)

SAMPLE_LINES = 50
_FILLED_LINE = re.compile(r'^[\t;,| "]*[^\t;,| "\n]', re.MULTILINE)


class Sheet(NamedTuple):
    source: str  # the file, and the worksheet if it has several
    name: str  # of that worksheet, or else of the file
    rows: list[list[str]]
    hidden: bool = False
    guessed_encoding: str = ""  # Unicode is told for certain, and the older encodings are not.


def read_sheets(path: Path, source: str) -> list[Sheet]:
    """Messages call the file `source`."""
    if path.suffix.lower() in UNREADABLE_SUFFIXES:
        raise HotdiceError(say("unreadable_suffix", source=source, suffix=path.suffix.lower()))
    raw = read_bytes(path, source, LIMITS["bytes"])
    if not (encoding := encoding_of(raw)):
        return _worksheets(raw, source, path.name)
    rows = _delimited(raw.decode(encoding, errors="replace"), source)
    guessed = "" if encoding.lower().startswith(("utf", "ascii")) else encoding
    return [Sheet(source, path.name, rows, guessed_encoding=guessed)]


def _refuse_too_many(rows: int, source: str) -> None:
    if rows > LIMITS["rows"]:
        raise HotdiceError(say("too_many_rows", source=source, most=f"{LIMITS['rows']:,}"))


def _delimited(text: str, source: str) -> list[list[str]]:
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.lstrip("\ufeff")).removesuffix("\x1a")
    _refuse_too_many(len(_FILLED_LINE.findall(text)), source)
    lines = io.StringIO(text).readlines()
    separator = _separator(lines)
    lines = [_with_dittos(line, separator) if '"' in line else line for line in lines]
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise HotdiceError(say("open_quote", source=source, row=len(rows) + 1)) from None
    return rows


def _separator(lines: list[str]) -> str:
    """The one that makes a header, or else the one that most lines have.

    CSV libraries go by the count in each line, and are misled by titles and by dice like 3,5,5.
    """
    sample = [line for line in lines if line.strip()][:SAMPLE_LINES]

    def merit(separator: str) -> tuple[bool, int]:
        rows = ([tidied(cell).strip('"') for cell in line.split(separator)] for line in sample)
        has_header = any(named_header([*map(heading, row)]) for row in rows)
        return has_header, sum(separator in line for line in sample)

    return max(SEPARATORS, key=merit)


def _with_dittos(line: str, separator: str) -> str:
    """A spreadsheet copies a ditto mark as a bare `"`, which CSV takes for the start of a quote."""
    cells = line.removesuffix("\n").split(separator)
    if any('"' in cell and cell.strip() != '"' for cell in cells):
        return line
    return line.replace('"', "〃")


def _worksheets(raw: bytes, source: str, file_name: str) -> list[Sheet]:
    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(_with_errors_as_text(io.BytesIO(raw), source))
        for about in book.sheets_metadata:
            grid = book.get_sheet_by_name(about.name)
            if grid.total_height * grid.total_width > LIMITS["cells"]:
                raise HotdiceError(say("workbook_too_large", source=source))
            rows = [[*map(_as_text, row)] for row in grid.to_python(skip_empty_area=False)]
            hidden = about.visible != SheetVisibleEnum.Visible
            sheets.append(Sheet(f"{source}, sheet {about.name}", about.name, rows, hidden))
    except (CalamineError, BadZipFile) as error:
        cause = "workbook_too_large" if "limit exceeded" in str(error) else "bad_workbook"
        raise HotdiceError(say(cause, source=source)) from None
    _refuse_too_many(sum(any(row) for sheet in sheets for row in sheet.rows), source)
    return [sheets[0]._replace(source=source, name=file_name)] if len(sheets) == 1 else sheets


def _with_errors_as_text(file: io.BytesIO, source: str) -> io.BytesIO:
    """Calamine gives a cell such as #REF! as empty, and an empty name repeats the one above."""
    if is_zipfile(file):
        with ZipFile(file) as archive, ZipFile(file := io.BytesIO(), "w") as copy:
            if sum(part.file_size for part in archive.infolist()) > LIMITS["unpacked_bytes"]:
                raise HotdiceError(say("workbook_too_large", source=source))
            for name in archive.namelist():
                part = archive.read(name)
                if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                    part = part.replace(b' t="e"', b' t="str"')
                copy.writestr(name, part)
    file.seek(0)
    return file


def _as_text(cell: object) -> str:
    """A date comes out as 2005-03-05, which `cells` knows for one."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
