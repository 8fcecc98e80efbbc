"""What the Snakefile asks of the library."""

import hashlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from filelock import FileLock, Timeout

from hotdice import __version__
from hotdice.errors import HotdiceError, suggestion
from hotdice.experiments.job import KINDS, Job, code_hash
from hotdice.experiments.plan import Mode, Plan
from hotdice.files import replacing, source_hash
from hotdice.paths import HOME, PACKAGE
from hotdice.store.layout import Layout, layout_for
from hotdice.study import Study
from hotdice.workflow.failure import explained
from hotdice.workflow.housekeeping import inspect_results
from hotdice.workflow.manifest import Manifest

HEAVY_THREADS = 8  # Snakemake lowers this to the cores that it has.
HEAVY_GAMES = 20_000_000


@dataclass(frozen=True)
class Pipeline:
    study: Path
    layout: Layout
    manifest: Manifest
    lock: object = None  # held for as long as the process lives

    @classmethod
    def start(cls, study: object, mode: Mode, in_charge: bool) -> "Pipeline":
        """A cluster job reads the Snakefile again, but is not `in_charge` of the folder."""
        try:
            if mode not in get_args(Mode):
                raise HotdiceError(f"mode: '{mode}' is unknown. {suggestion(mode, get_args(Mode))}")
            found, layout = Study.find(str(study) if study else None), layout_for(mode == "quick")
            if not in_charge:
                return cls(found.folder, layout, Manifest.read(layout))
            plan, lock = Plan(found, mode), _locked(layout)
            manifest = _manifest(plan)
            inspect_results(layout, manifest)
            for name, job in plan.jobs.items():
                if not layout.spec(name).exists():
                    with replacing(layout.spec(name)) as temporary:
                        temporary.write_text(job.spec)
            manifest.write(layout)
        except (HotdiceError, OSError) as error:
            failure = explained(error)
            print(f"error: {failure}", file=sys.stderr)
            sys.exit(failure.exit_code)  # Snakemake would wrap any other exception in a traceback.
        return cls(found.folder, layout, manifest, lock)

    def outputs(self, kind: str) -> list[str]:
        job = f"{kind}.{{job}}"
        tables = [self.layout.table(table, job) for table in KINDS[kind].tables.split()]
        return [str(path) for path in tables or [self.layout.archive(job)]]

    def log(self, kind: str) -> str:
        return str(self.layout.log(f"{kind}.{{job}}"))

    def threads(self, kind: str) -> Callable[[Any], int]:
        return lambda named: HEAVY_THREADS if f"{kind}.{named.job}" in self.manifest.heavy else 1

    def stamp(self, step: str) -> str:
        return str(self.layout.stamp(self.manifest.stamps[step]))

    @property
    def table_files(self) -> list[str]:
        return [str(p) for paths in self.manifest.table_files(self.layout).values() for p in paths]

    @property
    def archives(self) -> list[str]:
        return [str(self.layout.archive(job)) for job in self.manifest.exports.values()]

    def announce(self, say: Callable[[str], None]) -> None:
        if self.lock and self.manifest.is_built(self.layout):
            say(f"The site is at {self.layout.front_page.resolve()}")


def _locked(layout: Layout) -> FileLock:
    layout.work.mkdir(parents=True, exist_ok=True)
    lock = FileLock(layout.work / "lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Another build is using {layout.root}. Waiting for it to end.", file=sys.stderr)
        lock.acquire()
    return lock


def _manifest(plan: Plan) -> Manifest:
    folder, jobs = plan.study.folder, plan.jobs
    loading = code_hash("store.loading", "analysis.checks", "analysis.claims")
    loaded = source_hash([folder / "published", PACKAGE / "store", HOME / "scripts"])
    database = _digest(*jobs, loading, loaded)
    sources = [PACKAGE / "analysis", PACKAGE / "report", PACKAGE / "web", HOME / "reports"]
    writing = __version__, code_hash("report.site"), source_hash([*sources, folder / "pages"])
    pages = _digest(database, plan.settings, writing)
    site = _digest(pages, code_hash("report.rendering"))
    return Manifest(
        tables={name: job.tables for name, job in jobs.items()},
        heavy=[name for name, job in jobs.items() if _is_heavy(plan, job)],
        exports={job.game_id: name for name, job in jobs.items() if job.kind == "export"},
        stamps={
            "database": f"database.{database}",
            "site": f"site.{site}",
        },
    )


def _is_heavy(plan: Plan, job: Job) -> bool:
    if job.kind == "win":
        return plan.engines[job.game_id].win_steps(job.settings["players"]) > 2e10
    return (
        "shard" in job.settings
        and (job.settings["n"] or 0) >= HEAVY_GAMES * job.settings["shard"][1]
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
