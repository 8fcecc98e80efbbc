"""A swept game for two, as `hotdice balance` measures it."""

from dataclasses import asdict

from hotdice.model.rows import Findings
from hotdice.research.balancing import balance
from hotdice.study.jobs.task import Task


def run(task: Task) -> Findings:
    found = asdict(balance(task.engine, 2, task.job.settings["n"], seed=0, cores=task.cores))
    combos, win, start = (found.pop(key) for key in ("combos", "win", "head_start"))
    found["first_seat"] = win[0]
    if start:
        found |= {"head_start": start["points"], "for_seat": start["seat"], "fair": start["share"]}
    places = enumerate(combos, 1)
    return {"balances": [found], "combo_use": [combo | {"place": n} for n, combo in places]}
