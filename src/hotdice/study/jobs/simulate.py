"""One shard of the simulations of some of an experiment's strategies, and of their league."""

import logging
from collections import Counter, defaultdict
from dataclasses import asdict
from itertools import permutations
from logging.handlers import BufferingHandler

from hotdice.engines.simulation import Run
from hotdice.model.results import share
from hotdice.model.rows import Findings, Row
from hotdice.research.contest import lineups
from hotdice.study.jobs.sampling import planned_run
from hotdice.study.jobs.task import Task

SAMPLED_GAMES = 2
SAMPLED_ROLLS = 300

Seating = tuple[str, ...]


def run(task: Task) -> Findings:
    notes, logger = BufferingHandler(10**6), logging.getLogger("hotdice")
    logger.addHandler(notes)
    logger.setLevel(logging.INFO)
    seats = [
        ({"strategy": strategy, "players": players, "opponent": opponent or None}, seat, labels)
        for strategy in task.job.strategies
        for players, opponent in task.opponents.items()
        for seat, labels in lineups(strategy, opponent, players)
    ]
    pairs = list(permutations(task.job.strategies, 2)) if task.job.settings["league"] else []
    pairs = [pair for pair in pairs if not task.is_exact(pair)]
    seatings = dict.fromkeys([*(labels for *_, labels in seats), *pairs])
    runs = {labels: planned_run(task, labels) for labels in seatings}
    outcomes, first_shard = _played(task, runs), task.job.settings["shard"][0] == 0

    found: Findings = defaultdict(list)
    for key, seat, labels in seats:
        for outcome, games in outcomes[labels].items():
            if key["opponent"]:
                won = {"seat": seat + 1, "share": share(outcome, seat), "finished": outcome > 0}
                found["match_counts"].append(key | won | {"games": games})
            else:
                counted = {"strategy": key["strategy"], "score": outcome, "games": games}
                found["turn_counts"].append(counted)
        if first_shard and seat == 0:
            found["samples"] += [key | row for row in _sample(task, runs[labels])]
    found["league_counts"] = [
        {"first": first, "second": second, "games": games}
        | {"first_share": share(winners, 0), "second_share": share(winners, 1)}
        for first, second in pairs
        for winners, games in outcomes[first, second].items()
    ]
    if first_shard:
        found["notes"] = [{"note": note} for note in {r.getMessage() for r in notes.buffer}]
    return found


def _played(task: Task, runs: dict[Seating, Run]) -> dict[Seating, Counter[int]]:
    outcomes: dict[Seating, Counter[int]] = {}
    index, shards = task.job.settings["shard"]

    def progress(done: float) -> None:
        task.progress((len(outcomes) + done) / len(runs))

    for labels, planned in runs.items():
        tally = task.engine.simulate(planned, task.cores, (index, shards), progress)
        outcomes[labels] = tally.outcomes
    return outcomes


def _sample(task: Task, run: Run) -> list[Row]:
    rows, spell = [], task.engine.model.turn.names.spell
    for index, step in enumerate(task.engine.replay(run, 0, SAMPLED_GAMES)[:SAMPLED_ROLLS], 1):
        row = asdict(step) | {"step": index, "roll": spell(step.roll), "keep": spell(step.keep)}
        row["number"] = row.pop("game")
        rows.append(row)
    return rows
