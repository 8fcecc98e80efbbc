"""The positions that an experiment lists."""

from hotdice.errors import HotdiceError
from hotdice.model.results import Question
from hotdice.model.rows import Findings
from hotdice.research.advice import advise
from hotdice.study.jobs.task import Task

PLAY_COLUMNS = ("name", "action", "points", "value")


def run(task: Task) -> Findings:
    rows, names = [], task.engine.model.turn.names
    for place, given in enumerate(task.job.settings["positions"], 1):
        scores, hot = tuple(given["scores"] or ()), tuple(given["hot"])
        try:
            roll = names.parse(given["roll"])
            read = {"roll": roll, "hot": hot, "scores": scores or None, "busts": (given["busts"],)}
            read["kept"] = given["kept"] and names.parse(given["kept"])
            plays = advise(task.engine, Question(**given | read))
            if plays.basis == "points":  # The table holds shares of the win for such positions.
                raise HotdiceError(task.engine.unsolvable_reason(given["players"] or len(scores)))
        except HotdiceError as error:
            raise HotdiceError(
                f"experiment {task.job.experiment}: position {place}: {error}"
            ) from None
        asked = given | {
            "roll": names.spell(roll),
            "hot": names.spell(hot),
            "scores": ",".join(map(str, scores)),
        }
        rows += [
            {column: getattr(play, column) for column in PLAY_COLUMNS}
            | asked
            | {"place": place, "rank": rank, "keep": names.spell(play.keep)}
            for rank, play in enumerate(plays, 1)
        ]
    return {"advice": rows}
