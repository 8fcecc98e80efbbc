"""What the Snakefile asks of the library: each job's inputs, outputs and parameters.

Nothing here writes to the disk.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, get_args

from snakemake.io import IOFile

from hotdice.errors import HotdiceError, suggestion
from hotdice.experiments.contents import Mode
from hotdice.experiments.job import Job
from hotdice.experiments.plan import Plan
from hotdice.files import source_hash
from hotdice.mentions import files_named_in, files_under, names_in
from hotdice.names import slug
from hotdice.paths import HOME, PACKAGE, RULES
from hotdice.report.contents import site_files
from hotdice.store.layout import layout_for
from hotdice.study import Study
from hotdice.workflow.failure import exiting
from hotdice.workflow.soundness import database_is_sound, is_sound, result_key
from hotdice.yamlfile import whole_number

HEAVY_THREADS = 8  # Snakemake lowers this to the cores that it has.
HEAVY_GAMES = 20_000_000

# Snakemake does not see edits to imported code, so each rule has a hash of it as a parameter.
_AFTER_THE_JOBS = ("analysis", "report", "cli", "workflow", "bundled", "__pycache__")
JOB_CODE = [path for path in sorted(PACKAGE.iterdir()) if path.name not in _AFTER_THE_JOBS]
JOB_CODE += [PACKAGE / "analysis" / "intervals.py", HOME / "scripts" / "run_job.py"]
DATABASE_CODE = [*JOB_CODE, PACKAGE / "analysis"]
SITE_CODE = [*DATABASE_CODE, PACKAGE / "report", HOME / "reports"]


class Pipeline:
    latest: ClassVar["Pipeline | None"] = None  # for `hotdice build`, which runs Snakemake

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        mode = config.get("mode", os.environ.get("HOTDICE_MODE") or "default")
        if mode not in get_args(Mode):
            raise HotdiceError(
                f"mode: '{mode}' is unknown. {suggestion(str(mode), get_args(Mode))}"
            )
        named = str(config.get("study", os.environ.get("HOTDICE_STUDY", "")))
        beside = Path(workflow.basedir) if Study.is_one(Path(workflow.basedir)) else None
        found = Study.find(named or (None if Study.is_one(Path()) else beside))
        study = Study(Path(_spelled(found.folder.resolve())))
        self.workflow, self.study, self.layout = workflow, study.folder, layout_for(mode == "quick")
        self.plan = Plan(study, mode, _max_games(config))
        self.jobs, self.pages = self.plan.jobs, self._pages()
        self.code = source_hash(JOB_CODE)
        self.has_database = not workflow.is_main_process or database_is_sound(self.layout)
        self._roots, self._inspected = [Path(), self.study, self.study / "pages"], False
        Pipeline.latest = self

    def _pages(self) -> list[str]:
        plan = self.plan
        claims = [claim for each in plan.publications.values() for claim in each.claims]
        return site_files(
            self.study,
            {game.id: game.rules.family for game in plan.with_extra("pages")},
            [trial.id for trial in plan.trials],
            claims=any(set(claim.games) <= set(plan.games) for claim in claims),
            advisor=bool(plan.with_extra("advisor")),
        )

    # Jobs

    def _job(self, rule: str, wildcards: Any) -> Job:
        names = ("experiment", "game", "players", "strategy", "shard")
        name = ".".join([rule, *filter(None, map(wildcards.get, names))])
        if name not in self.jobs:
            raise HotdiceError(f"the study has no job {name}. {suggestion(name, self.jobs)}")
        return self.jobs[name]

    def files(self, rule: str, role: str) -> Callable[[Any], list[str]]:
        """A job's `rules`, `experiment` or `strategies`."""
        return lambda wildcards: _inputs(self._job(rule, wildcards).files.get(role, ()))

    def paths(self, rule: str) -> Callable[[Any], str]:
        """The same files, by role, for the job itself."""

        def paths(wildcards: Any) -> str:
            files = self._job(rule, wildcards).files
            return json.dumps({role: list(map(_spelled, each)) for role, each in files.items()})

        return paths

    def solved(self, rule: str) -> Callable[[Any], list[str]]:
        def files(wildcards: Any) -> list[str]:
            solved = self._job(rule, wildcards).solved
            return [str(self.layout.solved(slug(game), players)) for game, players in solved]

        return files

    def job(self, rule: str) -> Callable[[Any], str]:
        return lambda wildcards: self._job(rule, wildcards).as_json()

    def threads(self, rule: str) -> Callable[[Any], int]:
        def threads(wildcards: Any) -> int:
            given = self._job(rule, wildcards).settings
            if rule == "win":
                return HEAVY_THREADS if self.plan.mode == "full" and given["players"] > 2 else 1
            return HEAVY_THREADS if (given["n"] or 0) >= HEAVY_GAMES * given["shard"][1] else 1

        return threads

    def tables(self, job: str, names: str) -> list[str]:
        return [str(self.layout.table(table, job)) for table in names.split()]

    @cached_property
    def _outputs(self) -> dict[str, list[str]]:
        """By job."""
        return {
            name: [
                str(p).format_map(job.wildcards) for p in self.workflow.get_rule(job.rule).output
            ]
            for name, job in self.jobs.items()
        }

    # The database and the site

    def all_tables(self, _wildcards: Any) -> list[str]:
        return [
            file for files in self._outputs.values() for file in files if file.endswith(".parquet")
        ]

    def advisor_tables(self) -> dict[str, str]:
        games = self.plan.with_extra("advisor")
        return {game.id: str(self.layout.archive(slug(game.id))) for game in games}

    def study_files(self, part: str) -> Callable[[Any], list[str]]:
        """The files of `published` or `pages`, and those that they name."""
        return lambda _: _inputs([*self._read_by(part), *self._made_for(part)])

    def digest(self, part: str, code: list[Path]) -> Callable[[Any], str]:
        """Of the code, and of those files: their times can miss an edit."""
        return lambda _: source_hash([*code, *self._read_by(part)])

    def _texts(self, part: str) -> list[Path]:
        kinds = (".qmd", ".py", ".yaml", ".yml")
        return [file for file in files_under(self.study / part) if file.suffix.lower() in kinds]

    def _read_by(self, part: str) -> list[Path]:
        named = files_named_in(self._texts(part), self._roots)
        found = {Path(_spelled(file)) for file in (*files_under(self.study / part), *named)}
        return sorted(
            file for file in found - {*self._made_for(part)} if not self.layout.holds(file)
        )

    def _made_for(self, part: str) -> list[Path]:
        """The outputs of the user's rules that are named there. They may not exist yet."""
        own = [rule for rule in self.workflow.rules if Path(rule.snakefile).parent != RULES.parent]
        names = names_in(self._texts(part)) if own else ()
        named = {_spelled(root / name) for name in names for root in self._roots}
        return sorted(Path(name) for name in named if any(r.is_producer(name) for r in own))

    def distrust(self, _wildcards: Any) -> list[str]:
        """An input function that adds no input, but has unsound outputs made again.

        Snakemake alone would keep a damaged file, and one of which it has lost its record.
        """
        if self.workflow.is_main_process and not self._inspected:
            self._inspected = True
            with exiting(status_line=False):
                self.workflow.dag.forcefiles.update(self._unsound())
        return []

    def _unsound(self) -> Iterator[str]:
        def record(file: object) -> Any:
            return self.workflow.persistence.metadata(IOFile(str(file)))

        loaded, rendered = self.layout.loaded, self.layout.rendered
        used = {
            file for stamp in (loaded, rendered) if record(stamp) for file in record(stamp).input
        }
        for name, files in self._outputs.items():
            key = result_key(self.jobs[name].as_json(), self.code)
            if any(file in used or Path(file).exists() for file in files) and not all(
                is_sound(Path(file), None if record(file) else key) for file in files
            ):
                yield from files
        has_site = all((self.layout.site / page).is_file() for page in self.pages)
        for stamp, target, whole in [
            (loaded, self.layout.database, self.has_database),
            (rendered, self.layout.site, has_site),
        ]:
            if (stamp.exists() or target.exists()) and not (
                whole and stamp.exists() and record(stamp)
            ):
                yield str(stamp)


def _spelled(path: Path) -> str:
    """One spelling for each file, as Snakemake takes another for a new input."""
    relative = os.path.relpath(path)
    return os.path.abspath(path) if relative.startswith("..") else relative  # noqa: PTH100


def _inputs(paths: Iterable[Path]) -> list[str]:
    """Snakemake takes any brace for a wildcard. Such a file still counts, through its hash."""
    return [name for name in map(_spelled, paths) if "{" not in name]


def _max_games(config: dict[str, Any]) -> int | None:
    if "max_games" not in config:
        return None
    try:
        return max(2, whole_number(config["max_games"]))
    except ValueError as error:
        raise HotdiceError(f"max_games: {error}") from None
