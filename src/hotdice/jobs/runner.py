"""Running one job and writing its tables."""

from importlib import import_module
from pathlib import Path

from hotdice.experiments.job import Job
from hotdice.jobs.task import Task
from hotdice.store.layout import Layout
from hotdice.store.parquet import typed_frame, write_table
from hotdice.strategies.roster import Roster


def run_job(name: str, study: Path, layout: Layout, cores: int) -> None:
    job = Job.read(layout.spec(name))
    roster = Roster([study / "strategies"] if job.experiment else [])
    job.require_sources(roster)
    task = Task(job, roster, cores, layout.archive(name))
    findings = import_module(f"hotdice.jobs.{job.kind}").run(task)
    task.audit()
    shared = {
        "game": job.game_id,
        "experiment": job.experiment,
        "players": job.settings.get("players"),
    }
    rule_hash = job.game.rules.digest if job.rules else None
    for table in job.tables:
        frame = typed_frame(table, findings.get(table, []), shared)
        write_table(
            layout.table(table, name),
            frame,
            {"rule_hash": rule_hash, "seed": job.settings.get("seed")},
        )
