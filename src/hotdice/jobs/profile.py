"""What a game feels like to play, from whole simulated games, and what never banking shows."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from hotdice.analysis.intervals import mean_interval, share_interval
from hotdice.jobs.sampling import share
from hotdice.jobs.task import Task
from hotdice.model.arrays import Floats
from hotdice.model.results import BLOCK, Tally
from hotdice.simulator.blocks import Run
from hotdice.solver.transitions import Table
from hotdice.store.rows import Findings, Row
from hotdice.surveys.groups import seat_shares

SEED = 0
COMEBACK = 0.25  # of the target: a winner who was once this far behind has come back
BIG_TURN = 0.5  # of the target
SLOW_TURNS = 2_000_000  # the most that are traced, or played against the coin
COUNTS = ("turns", "lead changes")  # The other measures are shares of games.


class Sample(NamedTuple):
    values: Floats  # one for each game
    unfinished: int  # games that were stopped at the turn limit


def run(task: Task) -> Findings:
    best = "optimal-points" if task.unsolvable_reason(2) else "optimal-win"
    n, rules = task.job.settings["n"], task.job.game.rules
    run, limit = Run(task.job.game_id, task.seated([best, best]), n, SEED), task.engine.turn_limit()
    tally = task.engine.simulate(run)
    # A last turn may pass the limit. With it cut off, every game is cut at the same length.
    turns = np.repeat([*tally.lengths], [*tally.lengths.values()]).clip(max=2 * limit)
    games = int(min(n, max(2, SLOW_TURNS / turns.mean())))
    measures = {
        "skill": _skill(task, best, games),
        "first seat": _wins(tally, 0),
        "turns": Sample(turns, tally.outcomes[0]),
    }
    found: Findings = {}
    if target := getattr(rules, "target", None):
        measures |= _swings(_trace(task, run, games), target)
        found = _never_banking(task, min(BLOCK, 3 * n))
        found["group_seats"] = [] if task.unsolvable_reason(2) else list(_group_seats(task))
    found["profiles"] = [
        {"strategy": best, "measure": name, "unfinished": unfinished, "turn_limit": limit}
        | _estimate(name, values)
        for name, (values, unfinished) in measures.items()
    ]
    return found


def _group_seats(task: Task) -> Iterator[Row]:
    table, given = task.engine.table, task.job.settings
    assert isinstance(table, Table)
    for players in given["groups"]:
        run = Run(task.job.game_id, task.seated(["near-best"] * players), given["group_n"], SEED)
        yield from seat_shares(table, run, partial(task.engine.simulate, cores=task.cores))


def _estimate(measure: str, values: Floats) -> Row:
    if not (n := len(values)):
        return {"n": 0}
    mean, stderr = values.mean(), values.std(ddof=min(1, n - 1)) / n**0.5
    low, high = mean_interval(mean, stderr) if measure in COUNTS else share_interval(mean, n)
    return {"n": n, "mean": mean, "stderr": stderr, "low": low, "high": high}


def _trace(task: Task, run: Run, games: int) -> pl.DataFrame:
    simulator = task.engine.simulator(run)
    simulator.rolled = False
    columns = ["game", "turn", "seat", "roll", "move", "points", "banked", "score"]
    rolls = pl.DataFrame(simulator.trace(0, games), columns, orient="row")
    return rolls.with_columns(pl.col("points", "score") * simulator.unit)


def _wins(tally: Tally, seat: int) -> Sample:
    shares = [share(winners, seat) for winners in tally.outcomes]
    return Sample(np.repeat(shares, [*tally.outcomes.values()]), tally.outcomes[0])


def _skill(task: Task, best: str, n: int) -> Sample:
    """The best strategy's wins against one that flips a coin, seats alternating."""
    first, second = (
        _wins(task.engine.simulate(Run(task.job.game_id, task.seated(labels), n // 2, SEED)), seat)
        for seat, labels in enumerate(([best, "coin-flip"], ["coin-flip", best]))
    )
    values = np.concatenate([first.values, second.values])
    return Sample(values, first.unfinished + second.unfinished)


def _swings(rolls: pl.DataFrame, target: int) -> dict[str, Sample]:
    def score_of(seat: int) -> pl.Expr:
        return (
            pl.when(pl.col("seat") == seat).then("score").forward_fill().fill_null(0).over("game")
        )

    turns = rolls.group_by("game", "turn", maintain_order=True).last()
    lead, sign = pl.col("lead"), pl.col("lead").filter(pl.col("lead") != 0).sign()
    finished = pl.col("score").max() >= target
    comeback = (-lead * lead.last().sign()).max() >= COMEBACK * target
    games = (
        turns.with_columns(lead=score_of(0) - score_of(1))
        .group_by("game", maintain_order=True)
        .agg(
            finished.alias("finished"),
            pl.when(finished).then(comeback).alias("comeback"),  # It takes a winner.
            (sign.diff() != 0).sum().alias("lead changes"),
            ((pl.col("points") * pl.col("banked")).max() >= BIG_TURN * target).alias("big turn"),
            (pl.col("score").min() < 0).alias("below zero"),
        )
    )
    unfinished = games.filter(finished=False).height
    return {
        name: Sample(games[name].drop_nulls().to_numpy().astype(float), unfinished)
        for name in games.columns[2:]
    }


def _never_banking(task: Task, n: int) -> Findings:
    rolls = _trace(task, Run(task.job.game_id, task.seated(["never-bank"]), n, SEED), n)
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
