"""Keeping a results folder true to the plan, whatever happened to it since the last build."""

import re
import shutil
from pathlib import Path
from zipfile import is_zipfile

from hotdice.files import PARTIAL, restore_folder
from hotdice.store.layout import Layout
from hotdice.workflow.manifest import Manifest

_JOB_NAME = re.compile(r"[a-z]+\.[a-z0-9-]+\.[0-9a-f]{12}")


def inspect_results(layout: Layout, manifest: Manifest) -> None:
    """Refuse results of an unknown format, then drop what is damaged or out of date."""
    stamps = {step: layout.stamp(name) for step, name in manifest.stamps.items()}
    # What has not been touched since the database was loaded was sound then.
    loaded = stamps["database"].stat().st_mtime_ns if stamps["database"].exists() else 0

    def touched(path: Path) -> bool:
        return path.stat().st_ctime_ns > loaded

    suspects = [path for path in layout.root.glob("tables/*/*.parquet") if touched(path)]
    damaged = _damaged_tables(suspects) if suspects else []
    damaged += [path for path in layout.archive("*").parent.glob("*.zip") if not is_zipfile(path)]
    sound = layout.database.exists() and (not touched(layout.database) or _opens(layout))
    for path in damaged:
        path.unlink()
    for folder in (layout.site, layout.pages):
        restore_folder(folder)
    for pattern in ("*", "tables/*/*", "work/*", "work/*/*"):
        for leftover in layout.root.glob(f"{pattern}{PARTIAL}*"):
            shutil.rmtree(leftover, ignore_errors=True) if leftover.is_dir() else leftover.unlink()
    present = {
        "database": sound,
        "site": layout.front_page.exists(),
    }
    current = {stamp for step, stamp in stamps.items() if present[step]}
    needed = [path for paths in manifest.table_files(layout).values() for path in paths]
    needed += map(layout.archive, manifest.exports.values())
    if not sound or not all(path.exists() for path in needed):
        current.clear()  # Snakemake makes a missing file only if something later is missing too.
    for stamp in set(layout.stamp("*").parent.glob("*")) - current:
        stamp.unlink()


def _damaged_tables(paths: list[Path]) -> list[Path]:
    from hotdice.store.parquet import read_stamp  # Polars is slow to load, and seldom needed.

    return [path for path in paths if not read_stamp(path) and _JOB_NAME.fullmatch(path.stem)]


def _opens(layout: Layout) -> bool:
    from hotdice.store.reading import DamagedError, Database

    try:
        with Database(layout.root).opened():
            return True
    except DamagedError:
        return False


def remove_stale_results(layout: Layout, manifest: Manifest) -> None:
    """Only files that are named as jobs are; anything else is the user's."""
    for pattern in ("tables/*/*.parquet", "logs/*.log", "work/jobs/*", "work/play/*"):
        for path in layout.root.glob(pattern):
            if _JOB_NAME.fullmatch(path.stem) and path.stem not in manifest.tables:
                path.unlink()
