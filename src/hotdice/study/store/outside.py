"""Recording the files that a user's query reads besides the results. See `files/reads.py`."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob
from pathlib import Path

import duckdb

from hotdice.files.watching import current_watcher


@contextmanager
def noting_files(connection: duckdb.DuckDBPyConnection, texts: Iterable[str]) -> Iterator[None]:
    """DuckDB logs the files that it opens, but not the patterns that it matched to find them.

    So each of the query's `texts` counts as a pattern too. If a file is opened that none of them
    leads to, the query has put its path together, and might find other files next time.
    """
    if not (watcher := current_watcher()):
        yield
        return
    with connection.cursor() as log:
        log.execute("CALL truncate_duckdb_logs(); CALL enable_logging('FileSystem')")
        try:
            yield
        finally:
            log.execute("CALL disable_logging()")
        rows = log.sql("SELECT DISTINCT message FROM duckdb_logs WHERE message LIKE '%\"OPEN\"%'")
        opened = {Path(json.loads(message)["path"]).resolve() for (message,) in rows.fetchall()}
    named = set()
    for text in texts:
        if "://" in text and text.endswith((".csv", ".parquet", ".json")):
            watcher.note("unwatched", "an address that a query read")
        elif set(text) & set("./"):
            pattern = Path(text).expanduser() if text.startswith("~/") else text
            watcher.note_path("matches", pattern)
            named |= {Path(name).resolve() for name in glob(str(pattern), recursive=True)}  # noqa: PTH207
    for path in opened:
        watcher.note_path("contents", path)
        if path not in named:
            watcher.note("unwatched", "a query that works out the path of a file")
