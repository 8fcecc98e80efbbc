"""Rules of thumb: searched with a quick estimate, then costed exactly."""

from hotdice.jobs.task import Task
from hotdice.players.policy import Policy
from hotdice.store.rows import Findings, Numbers, Row
from hotdice.strategies.binding import bind
from hotdice.strategies.parameters import label
from hotdice.strategies.roster import Entry


def run(task: Task) -> Findings:
    aims = ["points"] if task.obstacle(2) else ["points", "win"]
    return {"thumbs": [row for aim in aims for row in search(task, aim)]}


def search(task: Task, aim: str) -> list[Row]:
    engine = task.engine
    thumb, table, players = engine.part("thumb"), engine.table, 2 if aim == "win" else 1
    if aim == "win" and not thumb.worth_searching(table):
        return []
    duel = engine.part("duel").Duel(table)
    estimate = duel.estimator() if aim == "win" else thumb.points_loss(table)

    def policy(name: str, numbers: Numbers) -> Policy:
        return bind(
            engine, Entry(task.roster.find(engine.game.rules.family, name), numbers), players
        )

    def exact(found: Policy) -> tuple[float, float]:
        if aim == "points":
            mean = engine.part("survey").mean_turn(table, found)
            return mean, abs(engine.solve_points().mean - mean)
        best = policy("optimal-win", {})
        share = (duel.shares([found, best]).win[0] + duel.shares([best, found]).win[1]) / 2
        return share, sum(engine.solve_win(2).win) / 2 - share

    rows: list[Row] = []
    found = thumb.search(table, aim == "win", lambda name, numbers: estimate(policy(name, numbers)))
    for size, (name, numbers, count, words) in enumerate(found, 1):
        value, cost = exact(policy(name, numbers))
        rule = {"strategy": label(name, numbers), "numbers": count, "words": words}
        # A larger rule is listed only if it earns its numbers.
        if not rows or cost < rows[-1]["cost"] - 1e-9:
            rows.append({"aim": aim, "size": size, "value": value, "cost": cost, **rule})
    return rows
