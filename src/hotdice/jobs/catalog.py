"""What the study holds. The plan has already worked out the rows."""

from hotdice.engine.rows import Findings
from hotdice.jobs.task import Task


def run(task: Task) -> Findings:
    return task.job.settings
