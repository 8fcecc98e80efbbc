"""Build results.duckdb from the Parquet files of the plan, then remove those of older plans."""

from hotdice.analysis.checks import cross_check
from hotdice.analysis.claims import judge_claims
from hotdice.analysis.fits import fit_tables
from hotdice.store.loading import build_database
from hotdice.workflow.housekeeping import remove_stale_results
from hotdice.workflow.manifest import Manifest
from hotdice.workflow.step import step

if __name__ == "__main__":
    with step(__doc__) as given:
        manifest = Manifest.read(given.layout)
        derivations = [cross_check, fit_tables, lambda db: judge_claims(db, given.study)]
        build_database(given.layout.database, manifest.table_files(given.layout), derivations)
        remove_stale_results(given.layout, manifest)
