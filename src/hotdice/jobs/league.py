"""A round robin, exactly."""

from itertools import product

from hotdice.engine.rows import Findings
from hotdice.jobs.task import Task


def run(task: Task) -> Findings:
    duel, rows = task.engine.part("duel").Duel(task.engine.table), []
    pairings = list(product(task.job.strategies, repeat=2))
    for done, (first, second) in enumerate(pairings, 1):
        win = duel.shares(task.seated([first, second])).win
        rows.append(
            {"first": first, "second": second, "first_share": win[0], "second_share": win[1]}
        )
        task.progress(done / len(pairings))
    return {"league": rows}
