"""Rules of thumb: searched with a quick estimate, then costed exactly."""

from hotdice.jobs.task import Task
from hotdice.players.policy import Policy
from hotdice.store.rows import Findings, Numbers, Row
from hotdice.strategies.binding import bind
from hotdice.strategies.parameters import label
from hotdice.strategies.roster import Entry


def run(task: Task) -> Findings:
    aims = ["points"] if task.unsolvable_reason(2) else ["points", "win"]
    return {"thumbs": [row for aim in aims for row in search(task, aim)]}


def search(task: Task, aim: str) -> list[Row]:
    engine, survey, players = task.engine, task.survey, 2 if aim == "win" else 1
    if aim == "win" and not survey.worth_searching():
        return []
    duel = survey.duel()
    estimate = duel.estimator() if aim == "win" else survey.points_loss()

    def policy(name: str, numbers: Numbers) -> Policy:
        return bind(
            engine, Entry(task.roster.find(engine.game.rules.family, name), numbers), players
        )

    def exact(found: Policy) -> tuple[float, float]:
        if aim == "points":
            mean = survey.mean_turn(found)
            return mean, abs(engine.solve_points().mean - mean)
        best = policy("optimal-win", {})
        share = (duel.shares([found, best]).win[0] + duel.shares([best, found]).win[1]) / 2
        return share, sum(engine.solve_win(2).win) / 2 - share

    rows: list[Row] = []
    found = survey.search(aim == "win", lambda name, numbers: estimate(policy(name, numbers)))
    for size, (name, numbers, count, words) in enumerate(found, 1):
        value, cost = exact(policy(name, numbers))
        rule = {"strategy": label(name, numbers), "numbers": count, "words": words}
        # A larger rule is listed only if it earns its numbers.
        if not rows or cost < rows[-1]["cost"] - 1e-9:
            rows.append({"aim": aim, "size": size, "value": value, "cost": cost, **rule})
    return rows
