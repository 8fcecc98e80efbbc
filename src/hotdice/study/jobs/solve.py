"""Best play for points."""

from hotdice.model.rows import Findings, ratio
from hotdice.study.jobs.task import Task


def run(task: Task) -> Findings:
    best = task.engine.solve_points()
    task.engine.prepare_lone_turns()
    return {
        "solutions": [{"mean": best.mean, "fraction": ratio(best.fraction), "error": best.error}]
    }
