"""The positions that an experiment lists."""

from dataclasses import asdict

from hotdice.engine.results import Position
from hotdice.errors import HotdiceError
from hotdice.jobs.task import Task
from hotdice.model.dice import parse_faces, spell
from hotdice.store.rows import Findings


def run(task: Task) -> Findings:
    rows = []
    for place, given in enumerate(task.job.settings["positions"], 1):
        scores, hot = tuple(given["scores"] or ()), tuple(given["hot"])
        try:
            roll = parse_faces(given["roll"], task.job.game.rules.sides)
            position = Position(**given | {"roll": roll, "hot": hot, "scores": scores or None})
            plays = task.engine.advise(position)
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
