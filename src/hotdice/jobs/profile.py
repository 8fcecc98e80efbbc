"""What a game feels like to play, from whole simulated games, and what never banking shows."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from hotdice.jobs.task import Task
from hotdice.model.arrays import Floats
from hotdice.model.intervals import mean_interval, share_interval
from hotdice.model.results import BLOCK
from hotdice.research.profile import SEED, measures, seated, trace
from hotdice.rules import PressRules
from hotdice.simulator.blocks import Run
from hotdice.solver.groups import unsuitable_reason
from hotdice.solver.transitions import Table
from hotdice.store.rows import Findings, Row
from hotdice.surveys.groups import seat_shares

COUNTS = ("turns", "lead changes")  # The other measures are shares of games.


def run(task: Task) -> Findings:
    best = "optimal-points" if task.unsolvable_reason(2) else "optimal-win"
    n, table, limit = task.job.settings["n"], task.engine.table, task.engine.turn_limit()
    found: Findings = {}
    if isinstance(task.job.game.rules, PressRules):
        found = _never_banking(task, min(BLOCK, 3 * n))
    if isinstance(table, Table) and best == "optimal-win" and not unsuitable_reason(table):
        found["group_seats"] = list(_group_seats(task, table))
    found["profiles"] = [
        {"strategy": best, "measure": name, "unfinished": unfinished, "turn_limit": limit}
        | _estimate(name, values)
        for name, (values, unfinished) in measures(task.engine, best, n).items()
    ]
    return found


def _group_seats(task: Task, table: Table) -> Iterator[Row]:
    given = task.job.settings
    for players in given["groups"]:
        seats = task.seated(["near-best"] * players)
        run = Run(task.job.game_id, seats, given["group_n"], SEED, draws_turns=True)
        yield from seat_shares(table, run, partial(task.engine.simulate, cores=task.cores))


def _estimate(measure: str, values: Floats) -> Row:
    if not (n := len(values)):
        return {"n": 0}
    mean, stderr = values.mean(), values.std(ddof=min(1, n - 1)) / n**0.5
    low, high = mean_interval(mean, stderr) if measure in COUNTS else share_interval(mean, n)
    return {"n": n, "mean": mean, "stderr": stderr, "low": low, "high": high}


def _never_banking(task: Task, n: int) -> Findings:
    rolls = trace(
        task.engine, Run(task.job.game_id, seated(task.engine, ["never-bank"]), n, SEED), n
    )
    dice = pl.Series([len(faces) for faces in task.engine.model.turn.faces]).gather(rolls["roll"])
    counts = (
        rolls.with_columns(dice=dice, roll=pl.int_range(1, pl.len() + 1).over("game"))
        .group_by("roll", "dice")
        .agg(rolls=pl.len(), busts=(pl.col("move") < 0).sum())
    )
    so_far = pl.int_range(1, n + 1)
    running = (
        rolls.group_by("game", maintain_order=True)
        .agg(rolls=pl.len(), points=pl.col("points").last())
        .select(pl.col("rolls", "points").cum_sum() / so_far, n=so_far)
        .filter(pl.col("n").is_in(np.geomspace(1, n, 160).round().astype(int).tolist()))
    )
    return {"streak_counts": counts.to_dicts(), "convergence": running.to_dicts()}
