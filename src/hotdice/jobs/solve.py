"""Best play for points."""

from hotdice.jobs.task import Task
from hotdice.store.rows import Findings, ratio


def run(task: Task) -> Findings:
    best = task.engine.solve_points()
    task.engine.prepare_lone_turns()
    return {
        "solutions": [{"mean": best.mean, "fraction": ratio(best.fraction), "error": best.error}]
    }
