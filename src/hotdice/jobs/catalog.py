"""What the study holds."""

from pathlib import Path

from hotdice.errors import BuildError
from hotdice.files.hashing import short_hash
from hotdice.store.rows import Findings
from hotdice.study.catalog import catalog
from hotdice.study.contents import Contents
from hotdice.study.folder import Study
from hotdice.study.job import Job


def run(job: Job, study: Path) -> Findings:
    found = Contents(Study(study), job.settings["mode"])
    rows = catalog(found.games, found.trials, found.publications)
    if short_hash(rows) != job.settings["rows"]:
        raise BuildError("the study was edited during the build. Run the build again.")
    return rows
