"""The findings on a solved game's own pages."""

from hotdice.model.rows import Findings
from hotdice.research.decisions import describe_game
from hotdice.study.jobs.task import Task


def for_points(task: Task) -> Findings:
    return describe_game(task.engine)


def to_win(task: Task) -> Findings:
    players = task.job.settings["players"]
    return {} if task.unsolvable_reason(players) else task.engine.survey.describe_play(players)
