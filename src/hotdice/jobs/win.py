"""Best play to win."""

from dataclasses import asdict

from hotdice.jobs.task import Task
from hotdice.store.rows import Findings


def run(task: Task) -> Findings:
    engine, players = task.engine, task.job.settings["players"]
    if reason := task.unsolvable_reason(players):
        return {"unsolved": [{"reason": reason}]}
    best = asdict(engine.solve_win(players, task.cores, task.progress))
    shares, floor = best.pop("win"), best.pop("floor")
    found = {"wins": [best | {"seat": seat, "share": s} for seat, s in enumerate(shares, 1)]}
    if floor is not None:
        found["floors"] = [{"floor": floor}]
    found |= task.survey.describe_length(players)
    if task.job.settings["whole"]:
        found |= task.survey.describe_play(players)
    return found
