"""Exact results for one listed strategy, at each of its settings."""

from collections import defaultdict
from functools import cache

from hotdice.engine.rows import Findings
from hotdice.jobs.task import Task, lineups


def run(task: Task) -> Findings:
    found: Findings = defaultdict(list)
    for done, strategy in enumerate(task.job.strategies, 1):
        for players, opponent in task.job.opponents.items():
            part = (
                _matches(task, strategy, opponent, int(players))
                if opponent
                else _turn(task, strategy)
            )
            for table, rows in part.items():
                found[table] += [{"strategy": strategy, **row} for row in rows]
        task.progress(done / len(task.job.strategies))
    return found


def _turn(task: Task, strategy: str) -> Findings:
    found: Findings = task.engine.part("survey").describe_turn(
        task.engine.table, *task.seated([strategy])
    )
    return found


def _matches(task: Task, strategy: str, opponent: str, players: int) -> Findings:
    duel = task.engine.part("duel").Duel(task.engine.table)
    shares = cache(lambda labels: duel.shares(task.seated(labels)))
    found: Findings = {
        "matches": [
            {"players": players, "opponent": opponent, "seat": seat + 1}
            | {"share": shares(labels).win[seat], "error": shares(labels).error}
            for seat, labels in lineups(strategy, opponent, players)
        ]
    }
    if players == 2 and task.job.settings["responses"]:
        policy = task.seated([strategy, opponent])[0]
        found["responses"] = [{"share": duel.against_best_response(policy)}]
        found["match_losses"] = list(duel.losses(policy))
    return found
