"""Build results.duckdb from the Parquet files on standard input, then remove the unwanted ones."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from hotdice.study.workflow.startup import collect_seldom, end_quietly_on_interrupt


def main() -> None:
    from hotdice.report.database import load_database
    from hotdice.study.store.layout import Layout
    from hotdice.study.workflow.failure import exiting

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--part", action="store_true", help="for `build --only`")
    parser.add_argument("--grades", nargs="*", default=[], help="the keys of the current ones")
    parser.add_argument("--summaries", type=Path, nargs="*", default=[])
    given = parser.parse_args()
    tables = [Path(name) for name in sys.stdin.read().split()]
    with exiting():
        layout = Layout(given.results)
        load_database(given.study, layout, tables, given.summaries, given.grades, given.part)


if __name__ == "__main__":
    end_quietly_on_interrupt()
    collect_seldom()
    main()
