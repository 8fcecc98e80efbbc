"""How many games a job simulates."""

from collections.abc import Sequence
from math import ceil

from hotdice.engines.simulation import Run
from hotdice.errors import HotdiceError
from hotdice.model.intervals import Z95
from hotdice.study.jobs.task import Task

PILOT = 20_000
MAX_GAMES = 10**13


def planned_run(task: Task, labels: Sequence[str]) -> Run:
    settings, policies = task.job.settings, task.seated(labels)
    n = settings["n"]
    if not n:
        spread = 0.5  # the most that a share of wins can have
        if len(labels) == 1:  # A stream of its own keeps the size independent of the results.
            pilot = Run(f"pilot of {task.job.game_id}", policies, PILOT, settings["seed"])
            spread = 1.05 * task.engine.simulate(pilot).estimate()[1] * PILOT**0.5
        if (size := Z95 * spread / settings["precision"]) > MAX_GAMES**0.5:
            raise HotdiceError(
                f"experiment {task.job.experiment}: precision: that needs over {MAX_GAMES:.0e} "
                "games. Ask for less."
            )
        n = max(1000, ceil(size**2))
    return Run(task.job.game_id, policies, n, settings["seed"])
