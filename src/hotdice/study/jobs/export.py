"""The tables that the browser's advisor and practice game load."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hotdice.model.rows import Findings
from hotdice.research.export import export_game
from hotdice.study.jobs.task import Task


def run(task: Task) -> Findings:
    solved = [
        players for players in task.job.settings["counts"] if not task.unsolvable_reason(players)
    ]
    with TemporaryDirectory() as folder:
        export_game(task.engine, solved, Path(folder))
        task.files.update({path.name: path.read_bytes() for path in Path(folder).iterdir()})
    return {}
