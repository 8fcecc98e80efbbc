"""Build results.duckdb from the Parquet files on standard input, then remove the unwanted ones."""

import sys
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path

from hotdice.analysis.checks import cross_check
from hotdice.analysis.claims import judge_claims
from hotdice.analysis.fits import fit_tables
from hotdice.files.writing import remove_partials
from hotdice.store.csv import safe_csv
from hotdice.store.layout import Layout
from hotdice.store.loading import build_database
from hotdice.store.reading import Database
from hotdice.workflow.cleaning import remove_stale, stale_tables
from hotdice.workflow.failure import exiting
from hotdice.workflow.soundness import database_checksum


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--summaries", type=Path, nargs="*", default=[])
    given, wanted = parser.parse_args(), [Path(name) for name in sys.stdin.read().split()]
    layout, files = Layout(given.results), defaultdict(list)
    for path in wanted:
        files[path.parent.name].append(path)
    stale = stale_tables(layout, wanted)
    remove_partials(layout.database)
    derivations = [cross_check, fit_tables, lambda db: judge_claims(db, given.study)]
    build_database(layout.database, files, derivations)
    remove_stale(layout, stale, wanted)
    with Database(layout.root).opened() as db:
        for path in given.summaries:
            path.write_text(safe_csv(db.sql(f"FROM {path.stem}")), encoding="utf-8")
    layout.loaded.write_text(database_checksum(layout))


if __name__ == "__main__":
    with exiting():
        main()
