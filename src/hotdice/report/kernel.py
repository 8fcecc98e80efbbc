"""An IPython extension for a page's Python cells: it shows frames and charts, and notes errors."""

import json
import linecache
import os
import sys
import traceback
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hotdice.errors import HotdiceError
from hotdice.files.watching import watching
from hotdice.report.cells import CELLS_READ, FAILURE, MADE, OWN_PAGES, RESULTS
from hotdice.study.store.layout import Layout

if TYPE_CHECKING:
    import polars as pl

    from hotdice.report.exhibits import Exhibits

ROWS_SHOWN = 200


def load_ipython_extension(shell: Any) -> None:
    document = json.loads(Path(os.environ["QUARTO_EXECUTE_INFO"]).read_text(encoding="utf-8"))
    printed = document["format"]["pandoc"]["to"] == "typst"
    page = _Page(shell, Path(document["document-path"]), printed)
    sys.path.append(os.environ[OWN_PAGES])
    sys.dont_write_bytecode = True
    # By name, so that a cell that uses neither library does not wait for them.
    shown = shell.display_formatter.mimebundle_formatter
    shown.for_type_by_name("altair.vegalite.v6.api", "TopLevelMixin", page.chart)
    shown.for_type_by_name("polars", "DataFrame", page.frame)
    shown.for_type_by_name("polars.dataframe.frame", "DataFrame", page.frame)
    shell.events.register("pre_run_cell", page.before_cell)
    shell.events.register("post_run_cell", page.after_cell)
    shell.user_expressions = partial(page.inline, shell.user_expressions)


class _Page:
    def __init__(self, shell: Any, path: Path, printed: bool) -> None:
        self.shell, self.path, self.printed = shell, path, printed
        self.failure = path.with_name(FAILURE)
        self.code = ""
        # The kernel runs one page, and then ends. Its project is a scratch folder.
        results = Layout(Path(os.environ[RESULTS]).parent)
        self._watching = watching(ignored=[path.parents[1], *results.written])
        self._watcher = self._watching.__enter__()

    @cached_property
    def exhibits(self) -> "Exhibits":
        from hotdice.report.exhibits import Exhibits

        return Exhibits(f"{self.path.stem}{MADE}", self.path.parent)

    def chart(self, chart: Any) -> dict[str, str]:
        from hotdice.report import text, vega

        try:
            spec = vega.spec_of(chart)
            if self.printed:
                return {"image/svg+xml": vega.as_svg(spec)}
        except Exception as error:  # IPython does not count this as the cell's own.
            self._note(error)
            raise
        title = spec.get("description") or spec.get("title")
        label = text.as_html(f"Chart: {title}" if isinstance(title, str) else "Chart")
        return {"text/html": self.exhibits.chart(spec, label)}

    def frame(self, frame: "pl.DataFrame") -> dict[str, str]:
        note = f"The first {ROWS_SHOWN} of {frame.height:,} rows." * (frame.height > ROWS_SHOWN)
        return {"text/html": self.exhibits.table_html(frame.head(ROWS_SHOWN), (), note, frame)}

    def before_cell(self, info: Any) -> None:
        self.code = info.raw_cell
        self.failure.unlink(missing_ok=True)  # The page was allowed to show that error.

    def after_cell(self, result: Any) -> None:
        self._save_reads()
        if error := result.error_before_exec or result.error_in_exec:
            self._note(error)

    def inline(self, evaluate: Callable[..., Any], expressions: dict[str, str]) -> Any:
        results = evaluate(expressions)
        self._save_reads()
        for key, result in results.items():
            if result["status"] == "error" and not self.failure.exists():
                problem = f"{result['ename']}: {result['evalue']}"
                self._write_failure(problem, [(expressions[key], 1)])
        return results

    def _save_reads(self) -> None:
        self._watcher.reads().save(self.path.with_name(f"{self.path.stem}{CELLS_READ}"))

    def _note(self, error: BaseException) -> None:
        places = [
            ("".join(linecache.getlines(frame.filename)), frame.lineno or 1)
            for frame in reversed(traceback.extract_tb(error.__traceback__))
            if self.shell.compile.format_code_name(frame.filename)
        ]
        places.append((self.code, self.code.strip().count("\n") + 1))
        kind = "" if isinstance(error, HotdiceError) else f"{type(error).__name__}: "
        self._write_failure(f"{kind}{error}", places)

    def _write_failure(self, problem: str, places: list[tuple[str, int]]) -> None:
        """Each place is a cell's code and a line of it, the innermost first."""
        self.failure.write_text(json.dumps({"problem": problem, "places": places}))
