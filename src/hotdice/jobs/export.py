"""The tables that the browser's advisor and practice game load."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from hotdice.engine.rows import Findings
from hotdice.files import replacing
from hotdice.jobs.task import Task
from hotdice.web import export_game


def run(task: Task) -> Findings:
    with TemporaryDirectory() as folder:
        export_game(task.engine, task.job.settings["players"], Path(folder))
        with replacing(task.archive) as temporary, ZipFile(temporary, "w") as archive:
            for path in sorted(Path(folder).rglob("*")):
                archive.write(path, path.relative_to(folder))
    return {}
