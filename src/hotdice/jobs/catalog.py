"""What the study holds."""

from pathlib import Path

from hotdice.engine.rows import Findings
from hotdice.errors import BuildError
from hotdice.experiments.catalog import catalog
from hotdice.experiments.contents import Contents
from hotdice.experiments.job import Job
from hotdice.files import short_hash
from hotdice.study import Study


def run(job: Job, study: Path) -> Findings:
    found = Contents(Study(study), job.settings["mode"])
    rows = catalog(found.games, found.trials, found.publications)
    if short_hash(rows) != job.settings["rows"]:
        raise BuildError("the study was edited during the build. Run the build again.")
    return rows
