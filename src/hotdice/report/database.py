"""The step that joins the jobs' tables in the database, and then clears up after earlier builds."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from hotdice.files.reads import Reads
from hotdice.files.watching import watching
from hotdice.files.writing import remove_partials
from hotdice.model.rows import Findings
from hotdice.report.findings.checks import cross_check
from hotdice.report.findings.claims import judge_claims
from hotdice.report.findings.fits import fit_tables
from hotdice.study.store.csv import safe_csv
from hotdice.study.store.layout import LOADING, Layout, layout_for
from hotdice.study.store.loading import build_database
from hotdice.study.store.reading import Database, Queries
from hotdice.study.workflow.cleaning import (
    outdated_grades,
    remove_stale,
    remove_summaries,
    stale_tables,
)
from hotdice.study.workflow.soundness import database_checksum


def load_database(
    study: Path,
    layout: Layout,
    tables: Sequence[Path],
    summaries: Sequence[Path],
    grade_keys: Collection[str],
    is_part: bool,
) -> None:
    """Each of the `summaries` is a CSV file to write, of the table that it is named after."""
    files, reads = defaultdict(list), Reads()
    for path in tables:
        files[path.parent.name].append(path)

    def claims(db: Queries) -> Findings:
        with watching(layout.written) as watcher:
            found = {} if is_part else judge_claims(db, study)
        reads.add(watcher.reads())
        return found

    stale = stale_tables(layout, tables)
    remove_partials(layout.database)
    build_database(layout.database, files, [cross_check, fit_tables, claims])
    remove_stale(layout, stale, tables)
    if not is_part:
        _clear_other_builds(layout, grade_keys)
    with Database(layout.root).opened() as db:
        for path in summaries:
            path.write_text(safe_csv(db.sql(f"FROM {path.stem}")), encoding="utf-8")
    reads.save(layout.reads(LOADING))
    layout.loaded.write_text(database_checksum(layout))


def _clear_other_builds(layout: Layout, grade_keys: Collection[str]) -> None:
    """Names that are taken out of a study must not stay in the results of a smaller build."""
    shutil.rmtree(layout.part.root, ignore_errors=True)
    quick = layout_for(quick=True)
    if layout != quick and (grades := outdated_grades(quick, grade_keys)):
        remove_summaries(quick)
        shutil.rmtree(quick.part.root, ignore_errors=True)
        remove_stale(quick, grades, wanted=())
