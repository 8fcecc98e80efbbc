"""Run one job of the plan, and write its Parquet files."""

from hotdice.jobs.runner import run_job
from hotdice.workflow.step import step

if __name__ == "__main__":
    with step(__doc__) as given:
        run_job(given.job, given.study, given.layout, given.cores)
