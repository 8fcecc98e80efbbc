"""A game's recorded play, graded for points."""

from dataclasses import asdict

from hotdice.engines.survey import GRADING_NEEDS
from hotdice.errors import BuildError, HotdiceError
from hotdice.files.hashing import source_hash
from hotdice.model.rows import Findings
from hotdice.research.records.anonymity import anonymised
from hotdice.research.records.grading import grade
from hotdice.study.jobs.task import Task
from hotdice.study.records import is_simulated, record_files

_LISTS = ("problems", "notes", "findings", "means", "strategies", "scores", "faces", "streaks")


def run(task: Task) -> Findings:
    if not task.game_kind.has_lesson:
        raise HotdiceError(
            f"a build cannot grade the records of {task.job.game_id}. {GRADING_NEEDS} "
            "Move this game's files out of records/."
        )
    by_game = record_files(task.study / "records", task.job.settings["games"])
    paths = by_game.get(task.job.game_id, [])
    if source_hash(paths) != task.job.settings["records"]:
        raise BuildError("a record was edited during the build. Run the build again.")
    named = task.job.settings["show_names"]
    # With its folder, since `records/` and `records/GAME/` may each have a file of one name.
    files = {f"{path.parent.name}/{path.name}": path for path in paths}
    grades = grade(task.engine, files, "points", task.job.settings["name"])
    found = asdict(grades if named else anonymised(grades))
    lists = {name: found[name] for name in ("players", *_LISTS)}
    lists["mistakes"] = [
        {"player": player["player"], **each}
        for player in found["players"]
        for each in player.pop("worst")
    ]
    simulated = sum(map(is_simulated, paths))
    return {"records": [{"files": len(paths), "simulated": simulated, "named": named}]} | {
        f"record_{name}": [{"place": place, **row} for place, row in enumerate(rows, 1)]
        for name, rows in lists.items()
    }
