"""One shard of the simulations of one listed strategy, at each of its settings."""

import logging
from collections import defaultdict
from dataclasses import asdict
from functools import cache
from logging.handlers import BufferingHandler

from hotdice.dice import spell
from hotdice.engine.blocks import Run
from hotdice.engine.rows import Findings, Row
from hotdice.jobs.sampling import planned_run, play, share
from hotdice.jobs.task import Task, lineups

SAMPLED_GAMES = 2
SAMPLED_ROLLS = 300


def run(task: Task) -> Findings:
    notes, logger = BufferingHandler(10**6), logging.getLogger("hotdice")
    logger.addHandler(notes)
    logger.setLevel(logging.INFO)
    found: Findings = defaultdict(list)
    planned = cache(lambda labels: planned_run(task, labels))
    played = cache(lambda labels: play(task, planned(labels)).outcomes.items())
    first_shard = task.job.settings["shard"][0] == 0
    for strategy in task.job.strategies:
        for players, opponent in task.job.opponents.items():
            key = {"strategy": strategy, "players": int(players), "opponent": opponent or None}
            for seat, labels in lineups(strategy, opponent, int(players)):
                if opponent:
                    found["match_counts"] += [
                        key
                        | {
                            "seat": seat + 1,
                            "share": share(winners, seat),
                            "finished": winners > 0,
                            "games": games,
                        }
                        for winners, games in played(labels)
                    ]
                else:
                    found["turn_counts"] += [
                        {"strategy": strategy, "score": score, "games": games}
                        for score, games in played(labels)
                    ]
                if first_shard and seat == 0:
                    found["samples"] += [key | row for row in _sample(task, planned(labels))]
    if first_shard:
        found["notes"] = [{"note": note} for note in {r.getMessage() for r in notes.buffer}]
    return found


def _sample(task: Task, run: Run) -> list[Row]:
    rows = []
    for index, step in enumerate(task.engine.replay(run, 0, SAMPLED_GAMES)[:SAMPLED_ROLLS], 1):
        row = asdict(step) | {"step": index, "roll": spell(step.roll), "keep": spell(step.keep)}
        row["number"] = row.pop("game")
        rows.append(row)
    return rows
