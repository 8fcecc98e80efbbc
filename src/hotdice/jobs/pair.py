"""A pairing of a round robin that has no exact answer, simulated in both seatings."""

from itertools import permutations

from hotdice.engine.rows import Findings
from hotdice.jobs.sampling import planned_run, play, share
from hotdice.jobs.task import Task


def run(task: Task) -> Findings:
    return {
        "league_counts": [
            {"first": first, "second": second, "games": games}
            | {"first_share": share(winners, 0), "second_share": share(winners, 1)}
            for first, second in permutations(task.job.strategies)
            for winners, games in play(task, planned_run(task, [first, second])).outcomes.items()
        ]
    }
