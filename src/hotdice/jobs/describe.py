"""The findings on a solved game's own pages."""

from hotdice.jobs.task import Task
from hotdice.store.rows import Findings


def for_points(task: Task) -> Findings:
    return task.survey.describe_game()


def to_win(task: Task) -> Findings:
    players = task.job.settings["players"]
    return {} if task.unsolvable_reason(players) else task.survey.describe_play(players)
