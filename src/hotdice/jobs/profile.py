"""What a game feels like to play, from whole simulated games, and what never banking shows."""

import numpy as np
import polars as pl

from hotdice.engine.blocks import BLOCK, Run
from hotdice.engine.rows import Findings
from hotdice.jobs.sampling import share
from hotdice.jobs.task import Task

SEED = 0
COMEBACK = 0.25  # of the target: a winner who was once this far behind has come back
BIG_TURN = 0.5  # of the target
TRACED_TURNS = 2_000_000


def run(task: Task) -> Findings:
    (best,), n, rules = task.job.strategies, task.job.settings["n"], task.job.game.rules
    measures = {"skill": _skill(task, best, n)}
    run = Run(task.job.game_id, task.seated([best, best]), n, SEED)
    tally = task.engine.simulate(run)
    measures["first seat"] = np.repeat(
        [share(w, 0) for w in tally.outcomes], [*tally.outcomes.values()]
    )
    measures["turns"] = np.repeat([*tally.lengths], [*tally.lengths.values()])
    found: Findings = {}
    if target := getattr(rules, "target", None):
        games = int(min(n, max(2, TRACED_TURNS / measures["turns"].mean())))
        measures |= _swings(_trace(task, run, games), target)
        found = _never_banking(task, min(BLOCK, 3 * n))
    found["profiles"] = [
        {"strategy": best, "measure": name, "n": len(values), "mean": values.mean()}
        | {"stderr": values.std(ddof=1) / len(values) ** 0.5}
        for name, values in measures.items()
    ]
    return found


def _trace(task: Task, run: Run, games: int) -> pl.DataFrame:
    simulator = task.engine.simulator(run)
    columns = ["game", "turn", "seat", "roll", "option", "points", "banked", "score"]
    rolls = pl.DataFrame(simulator.trace(0, games), columns, orient="row")
    return rolls.with_columns(pl.col("points", "score") * simulator.unit)


def _skill(task: Task, best: str, n: int) -> np.ndarray:
    """The best strategy's wins against one that flips a coin, seats alternating."""
    shares = []
    for seat, labels in enumerate(([best, "coin-flip"], ["coin-flip", best])):
        outcomes = task.engine.simulate(
            Run(task.job.game_id, task.seated(labels), n // 2, SEED)
        ).outcomes
        shares.append(
            np.repeat([share(winners, seat) for winners in outcomes], [*outcomes.values()])
        )
    return np.concatenate(shares)


def _swings(rolls: pl.DataFrame, target: int) -> dict[str, np.ndarray]:
    def score_of(seat: int) -> pl.Expr:
        return (
            pl.when(pl.col("seat") == seat).then("score").forward_fill().fill_null(0).over("game")
        )

    turns = rolls.group_by("game", "turn", maintain_order=True).last()
    lead, sign = pl.col("lead"), pl.col("lead").filter(pl.col("lead") != 0).sign()
    games = (
        turns.with_columns(lead=score_of(0) - score_of(1))
        .group_by("game", maintain_order=True)
        .agg(
            ((-lead * lead.last().sign()).max() >= COMEBACK * target).alias("comeback"),
            (sign.diff() != 0).sum().alias("lead changes"),
            ((pl.col("points") * pl.col("banked")).max() >= BIG_TURN * target).alias("big turn"),
            (pl.col("score").min() < 0).alias("below zero"),
        )
    )
    return {name: games[name].to_numpy().astype(float) for name in games.columns[1:]}


def _never_banking(task: Task, n: int) -> Findings:
    rolls = _trace(task, Run(task.job.game_id, task.seated(["never-bank"]), n, SEED), n)
    dice = pl.Series([len(faces) for faces in task.engine.table.faces]).gather(rolls["roll"])
    counts = (
        rolls.with_columns(dice=dice, roll=pl.int_range(1, pl.len() + 1).over("game"))
        .group_by("roll", "dice")
        .agg(rolls=pl.len(), busts=(pl.col("option") < 0).sum())
    )
    so_far = pl.int_range(1, n + 1)
    running = (
        rolls.group_by("game", maintain_order=True)
        .agg(rolls=pl.len(), points=pl.col("points").last())
        .select(pl.col("rolls", "points").cum_sum() / so_far, n=so_far)
        .filter(pl.col("n").is_in(np.geomspace(1, n, 160).round().astype(int).tolist()))
    )
    return {"streak_counts": counts.to_dicts(), "convergence": running.to_dicts()}
