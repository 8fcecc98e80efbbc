"""What the study holds."""

from hotdice.errors import BuildError
from hotdice.files.hashing import short_hash
from hotdice.model.rows import Findings
from hotdice.study.catalog import catalog
from hotdice.study.contents import Contents
from hotdice.study.folder import Study
from hotdice.study.jobs.task import Task


def run(task: Task) -> Findings:
    given = task.job.settings
    rows = catalog(*Contents(Study(task.study), given["mode"], tuple(given["only"])).shown)
    if short_hash(rows) != given["rows"]:
        raise BuildError("the study was edited during the build. Run the build again.")
    return rows
