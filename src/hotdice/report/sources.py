"""A page as its author wrote it: front matter, Jinja tags and Python cells."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jinja2 import Environment, TemplateSyntaxError
from jinja2.ext import Extension

from hotdice.errors import HotdiceError
from hotdice.paths import HOME

REPORTS = HOME / "reports"
TEMPLATES = REPORTS / "templates"
# Quarto has its own uses for {{ and {#, so templates take angle brackets.
DELIMITERS = ("<%", "%>", "<<", ">>", "<#", "#>")
SUFFIXES = {"html": "html", "revealjs": "html", "dashboard": "html", "typst": "pdf", "pdf": "pdf"}

_CELL = re.compile(
    r"^(?P<indent>[ \t]*)(?P<fence>```+)[ \t]*\{python\b[^}\n]*\}[ \t]*\n"
    r"(?P<code>.*?)^[ \t]*(?P=fence)(?=[ \t]*$)"
    r"|(?<!`)`\{python\}[ \t](?P<inline>[^`\n]+)`",
    re.MULTILINE | re.DOTALL,
)
_FRONT_MATTER = re.compile(r"\A(\s*)^---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.M | re.S)
_SILENT_TAG = re.compile(r"<#.*?#>|<%.*?%>", re.DOTALL)


class Cell(NamedTuple):
    line: int  # of its first line of code
    code: str


def cells_in(text: str) -> Iterator[Cell]:
    for found in _CELL.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        if found["inline"]:
            yield Cell(line, found["inline"].strip())
        else:
            yield Cell(line + 1, re.sub(f"(?m)^{found['indent']}", "", found["code"]))


class CellsAsWritten(Extension):
    """Keeps Jinja out of Python cells, where << and >> are operators."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _CELL.sub(lambda cell: cell[0].replace("<", '<< "<"|safe >>'), source)


def front_matter(text: str) -> dict[str, Any]:
    """Raises YAML's errors, with lines that count from the top of the text."""
    found = _FRONT_MATTER.match(text)
    settings = yaml.safe_load("\n" * (found[1].count("\n") + 1) + found[2]) if found else None
    if not isinstance(settings, dict | None):
        raise yaml.YAMLError("it must be lines of `key: value`")
    return settings or {}


@dataclass(frozen=True)
class Source:
    path: Path

    @cached_property
    def text(self) -> str:
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise HotdiceError(f"{self.path}: this is not UTF-8 text. Save it as UTF-8.") from None

    @property
    def needs(self) -> set[str]:
        """A page that says `<# needs: id, id #>` is left out of a build without those games."""
        found = re.search(r"<# needs: (.*?) #>", self.text)
        return set(found[1].split(", ")) if found else set()

    @property
    def title(self) -> str:
        title = self.settings.get("title")
        return self.path.stem if title is None or "<<" in str(title) else str(title)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The front matter, as far as it is known before the template is filled."""
        text = _SILENT_TAG.sub(lambda tag: "\n" * tag[0].count("\n"), self.text)
        try:
            return front_matter(re.sub(r"<<.*?>>", "a<<", text))
        except (yaml.YAMLError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", error)
            raise self.refusal(
                mark.line + 1 if mark else 1,
                f"the front matter is not valid YAML: {problem}. "
                "Put a value in quotes if it has a colon or other signs in it.",
            ) from None

    @property
    def suffixes(self) -> list[str]:
        """Of the files that Quarto makes of it."""
        parent = self._parent()
        if parent and not self.settings:
            return parent.suffixes
        formats = self.settings.get("format") or "html"
        names = formats if isinstance(formats, dict | list) else [formats]
        if suffixes := sorted({SUFFIXES[name] for name in map(str, names) if name in SUFFIXES}):
            return suffixes
        line = self.text.count("\n", 0, max(0, self.text.find("format:"))) + 1
        raise self.refusal(line, "the format must be html, or typst for a PDF.")

    def check_syntax(self) -> None:
        try:
            Environment(*DELIMITERS, extensions=[CellsAsWritten]).parse(self.text)
        except TemplateSyntaxError as error:
            raise self.refusal(error.lineno, str(error.message)) from None
        for cell in cells_in(self.text):
            self._check_cell(cell)

    def refusal(self, line: int, problem: str) -> HotdiceError:
        return HotdiceError(f"{self.path}, line {line}: {problem}")

    def _check_cell(self, cell: Cell) -> None:
        # IPython's magics and shell lines are not Python, and a page may show an error on purpose.
        special = r"(?m)^\s*(\w+\s*=\s*)?[%!]|^#\|\s*(eval:\s*false|error:\s*true)"
        if not re.search(special, cell.code) and self.settings.get("execute") is None:
            try:
                ast.parse(cell.code)
            except SyntaxError as error:
                line = cell.line + (error.lineno or 1) - 1
                raise self.refusal(line, f"SyntaxError: {error.msg}") from None

    def _parent(self) -> "Source | None":
        found = re.search(r"<%[-+]?\s*extends\s+[\"'](.+?)[\"']", self.text)
        paths = [folder / found[1] for folder in (self.path.parent, TEMPLATES)] if found else []
        return next((Source(p) for p in paths if p.is_file() and p != self.path), None)
