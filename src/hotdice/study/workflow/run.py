"""One build, as the Snakemake rules see it: its jobs, their files, and what must be redone."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import ZipFile

from hotdice.files.hashing import source_hash
from hotdice.files.names import slug
from hotdice.files.reads import Reads
from hotdice.study.game_kinds import possible_kinds
from hotdice.study.job import WAITS_FOR_FULL, Job
from hotdice.study.pages import Coverage, list_pages, site_files
from hotdice.study.plan import Plan
from hotdice.study.store.layout import LOADING, RENDERING, Layout, layout_for
from hotdice.study.workflow.cleaning import outdated_grades, stale_tables
from hotdice.study.workflow.dependencies import JOB_CODE
from hotdice.study.workflow.soundness import database_is_sound, is_marked, result_key


@dataclass
class Run:
    plan: Plan

    @cached_property
    def code(self) -> str:
        return source_hash(JOB_CODE)

    @cached_property
    def results(self) -> Layout:
        """Where the jobs write."""
        return layout_for(self.plan.mode == "quick")

    @cached_property
    def summaries(self) -> Layout:
        """Where the catalog, the database and the site go."""
        return self.results.part if self.plan.only else self.results

    def layout_of(self, rule: str) -> Layout:
        return self.summaries if rule == "catalog" else self.results

    def outputs(self, job: Job) -> list[Path]:
        return job.kind.outputs(self.layout_of(job.rule), job.wildcards)

    @cached_property
    def tables(self) -> list[Path]:
        """The Parquet files that make up the database."""
        files = (file for job in self.plan.wanted for file in self.outputs(job))
        return [file for file in files if file.suffix == ".parquet"]

    @cached_property
    def exports(self) -> dict[str, str]:
        """The advisor's tables, by game."""
        games = (job.game_id for job in self.plan.wanted if job.rule == "export")
        return {game: str(self.results.archive(slug(game))) for game in games}

    @cached_property
    def pages(self) -> list[str]:
        """The names of the HTML and PDF files that the site may have."""
        return self._pages(surely=False)

    def _pages(self, surely: bool) -> list[str]:
        """Only the jobs find the kind of a game in Python, and whether its tables are too large."""
        shown = self.plan.shown
        graded = [job.game_id for job in self.plan.wanted if job.rule == "grade"]
        kinds = {
            game: possible_kinds(shown.games[game].rules)[-1 if surely else 0]
            for game in (*(game.id for game in shown.games_with_pages), *self.exports)
        }
        has_practice = any(kinds[game].has_practice for game in self.exports)
        coverage = Coverage(
            games={game.id: kinds[game.id] for game in shown.games_with_pages},
            built=shown.games,
            experiments=[trial.id for trial in shown.trials],
            recorded=graded,
            has_claims=self.plan.has_claims,
            has_advisor=has_practice if surely else bool(self.exports),
            has_practice=has_practice,
            is_part=bool(self.plan.only),
        )
        return site_files(list_pages(self.plan.study.folder, coverage))

    @cached_property
    def grade_keys(self) -> list[str]:
        return [self._key(job) for job in self.plan.wanted if job.rule == "grade"]

    def to_redo(self, used: Collection[str], is_recorded: Callable[[Path], bool]) -> Iterator[Path]:
        """The outputs that Snakemake would wrongly keep.

        `used` has the files that the last database and site were made from. `is_recorded` says
        whether Snakemake has a record of how a file was made.
        """
        for job in self._needed:
            files = self.outputs(job)
            was_made = any(str(file) in used or file.exists() for file in files)
            if was_made and not self._is_current(job, is_recorded):
                yield from files
        layout = self.summaries
        for step, stamp, made, is_whole in (
            (LOADING, layout.loaded, layout.database, self._is_database_current),
            (RENDERING, layout.rendered, layout.site, self._is_site_whole),
        ):
            if stamp.exists() or made.exists():
                is_stamped = stamp.exists() and is_recorded(stamp)
                if not (is_whole() and is_stamped and Reads.load(layout.reads(step)).are_current()):
                    yield stamp

    @cached_property
    def _needed(self) -> list[Job]:
        """The wanted jobs, and those whose solved games they read."""
        needed = {job.name: job for job in self.plan.wanted}
        waiting = list(needed.values())
        for job in waiting:
            for name in job.needs:
                if name not in needed:
                    needed[name] = self.plan.jobs[name]
                    waiting.append(needed[name])
        return waiting

    def _key(self, job: Job) -> str:
        return result_key(job.as_json(), self.code)

    def _is_current(self, job: Job, is_recorded: Callable[[Path], bool]) -> bool:
        """Snakemake compares a job's parameters only if it has a record of them."""
        files, key = self.outputs(job), self._key(job)
        for file in files:
            if not (is_marked(file) if is_recorded(file) else is_marked(file, key)):
                return False
        if self.plan.mode == "full" and job.settings.get("large") and _is_waiting(files[-1]):
            return False
        return Reads.load(self.layout_of(job.rule).reads(job.name)).are_current()

    def _is_database_current(self) -> bool:
        """Loading also clears up, so anything that is left to clear calls for it."""
        if not database_is_sound(self.summaries) or stale_tables(self.summaries, self.tables):
            return False
        is_whole_build = self.summaries == layout_for(quick=False)
        return not (is_whole_build and outdated_grades(layout_for(quick=True), self.grade_keys))

    def _is_site_whole(self) -> bool:
        return all((self.summaries.site / page).is_file() for page in self._pages(surely=True))


def _is_waiting(solved: Path) -> bool:
    """Whether the archive holds only the reason why a default build skipped the solve."""
    with ZipFile(solved) as archive:
        reasons = (name for name in archive.namelist() if "unsolvable_reason" in name)
        return any(WAITS_FOR_FULL.encode() in archive.read(name) for name in reasons)
