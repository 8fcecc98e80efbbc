"""Best play to win."""

from dataclasses import asdict

from hotdice.jobs.task import Task
from hotdice.store.rows import Findings


def run(task: Task) -> Findings:
    engine, players = task.engine, task.job.settings["players"]
    if reason := task.obstacle(players):
        return {"unsolved": [{"reason": reason}]}
    best = asdict(engine.solve_win(players, task.cores, task.progress))
    shares = best.pop("win")
    found = {"wins": [best | {"seat": seat, "share": s} for seat, s in enumerate(shares, 1)]}
    duel = engine.part("duel")
    found |= duel.describe_length(engine.table, players)
    if task.job.settings["whole"]:
        found |= duel.describe_play(engine.table, players)
    return found
