"""The positions that an experiment lists."""

from dataclasses import asdict

from hotdice.advisor.advice import advise
from hotdice.errors import HotdiceError
from hotdice.jobs.task import Task
from hotdice.model.dice import parse_faces, spell
from hotdice.model.results import Question
from hotdice.store.rows import Findings


def run(task: Task) -> Findings:
    rows = []
    for place, given in enumerate(task.job.settings["positions"], 1):
        scores, hot = tuple(given["scores"] or ()), tuple(given["hot"])
        try:
            roll = parse_faces(given["roll"], task.job.game.rules.sides)
            read = {"roll": roll, "hot": hot, "scores": scores or None, "busts": (given["busts"],)}
            plays = advise(task.engine, Question(**given | read))
        except HotdiceError as error:
            raise HotdiceError(
                f"experiment {task.job.experiment}: position {place}: {error}"
            ) from None
        asked = given | {
            "roll": spell(roll),
            "hot": spell(hot),
            "scores": ",".join(map(str, scores)),
        }
        rows += [
            asked | asdict(play) | {"place": place, "rank": rank, "keep": spell(play.keep)}
            for rank, play in enumerate(plays, 1)
        ]
    return {"advice": rows}
