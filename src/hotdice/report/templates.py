"""Jinja, set up so that values stay text and errors name the line of the page."""

import traceback
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from jinja2 import (
    Environment,
    FileSystemLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
    meta,
    nodes,
)
from jinja2.runtime import Context
from jinja2.utils import missing

from hotdice.errors import HotdiceError, suggestion
from hotdice.report import text
from hotdice.study.page_sources import DELIMITERS, TEMPLATES, CellsAsWritten, Source

_MORE = "more names"


class _LazyContext(Context):
    """Asks for the names that are slow to import only when a page uses one."""

    def resolve_or_missing(self, key: str) -> Any:
        found = super().resolve_or_missing(key)
        if found is missing and _MORE in self.parent:
            return self.parent[_MORE]().get(key, missing)
        return found


class Templates:
    def __init__(self, own: Path) -> None:
        self._jinja = Environment(
            *DELIMITERS,
            loader=FileSystemLoader([own, TEMPLATES], encoding="utf-8-sig"),
            extensions=[CellsAsWritten],
            autoescape=True,
            finalize=text.as_markdown,
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
        )
        self._jinja.filters |= text.FILTERS
        self._jinja.context_class = _LazyContext

    def filled(
        self, source: Source, names: Mapping[str, Any], more: Callable[[], Mapping[str, Any]]
    ) -> str:
        try:
            filled = self._jinja.get_template(source.path.name).render({**names, _MORE: more})
        except TemplateSyntaxError as error:
            raise HotdiceError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        except TemplateNotFound as error:
            problem = f"there is no page {error.name} to build on."
            raise HotdiceError(f"{_place(error, source)}: {problem}") from None
        except OSError:
            raise
        except Exception as error:
            raise HotdiceError(f"{_place(error, source)}: {error}") from error
        return CellsAsWritten.restore(filled).lstrip()

    def check_names(self, source: Source, helpers: Collection[str]) -> None:
        """Its filters, its helpers and the pages that it builds on."""
        try:
            tree = self._jinja.parse(source.text, filename=str(source.path))
            unknown = meta.find_undeclared_variables(tree) - {*helpers, "super", "caller"}
            for name in filter(None, meta.find_referenced_templates(tree)):
                self._jinja.get_template(name)
        except TemplateSyntaxError as error:
            raise HotdiceError(f"{error.filename}, line {error.lineno}: {error.message}") from None
        except TemplateNotFound as error:
            problem = f"there is no page {error.name} to build on."
            raise source.refusal(source.line_of(str(error.name)), problem) from None
        for call in tree.find_all(nodes.Call):
            if (name := getattr(call.node, "name", "")) in unknown:
                problem = f"there is no helper '{name}'. {suggestion(name, helpers)}"
                raise source.refusal(call.lineno, problem)


def _place(error: Exception, source: Source) -> str:
    """The innermost line of the study's own pages, or failing that of a built-in template."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".qmd")]
    frames = [frame for frame in frames if Path(frame.filename).parent != TEMPLATES] or frames
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(source.path)
