# The rules' input functions.
#
# A job's parameters hold all that it is told, so its YAML files are `ancient` inputs: a new title
# or a comment reruns nothing. Snakemake does not see edits to imported code, so `code` is its hash.

import json
import re
from functools import cache

from snakemake.io import IOFile

from hotdice.native.workers import available_cores
from hotdice.errors import HotdiceError, suggestion
from hotdice.files.hashing import source_hash
from hotdice.files.names import slug
from hotdice.paths import HOME, RULES
from hotdice.workflow.dependencies import DATABASE_CODE, JOB_CODE, SITE_CODE, StudyFiles
from hotdice.workflow.soundness import database_is_sound, result_key, unsound_jobs

_CODE = source_hash(JOB_CODE)
_ADVISOR = {g.id: str(_layout.archive(slug(g.id))) for g in _plan.with_extra("advisor")}
_MANY_THREADS = 8  # Snakemake lowers this to the cores that it has.

# `script:` and `run:` fail when the environment's path has a space in it, so rules use the shell.
_SCRIPTS = str(HOME / "scripts")
_STUDY, _RESULTS = f"--study={_study.folder}", f"--results={_layout.root}"
_RUN_JOB = (
    "exec <<< {params.job:q} > {log:q}; {PYTHON:q} -P {_SCRIPTS:q}/run_job.py {_STUDY:q}"
    " --code {params.code} --cores {threads} --outputs {output:q}"
)


def _find(rule, wildcards):
    names = ("experiment", "game", "players", "strategy", "shard")
    name = ".".join([rule, *filter(None, map(wildcards.get, names))])
    if name not in _jobs:
        raise HotdiceError(f"the study has no job {name}. {suggestion(name, _jobs)}")
    return _jobs[name]


def _job(rule):
    return lambda wildcards: _find(rule, wildcards).as_json()


def _without_braces(files):
    """Snakemake takes any brace for a wildcard. Such a file still counts, through its hash."""
    return [file for file in files if "{" not in file]


def _files(rule, role):
    return lambda wildcards: _without_braces(_find(rule, wildcards).files[role])


def _solved(rule):
    return lambda w: [_layout.solved(w.game, players) for players in _find(rule, w).solved]


def _tables(job, names):
    return [_layout.table(table, job) for table in names.split()]


def _win_threads(wildcards):
    given = _find("win", wildcards).settings
    solved = _mode == "full" or given["players"] == 2
    return _MANY_THREADS if given["large"] and solved else 1


def _simulate_threads(wildcards):
    given = _find("simulate", wildcards).settings
    return _MANY_THREADS if (given["n"] or 0) >= 20_000_000 * given["shard"][1] else 1


def _outputs(job):
    return [str(file).format_map(job.wildcards) for file in getattr(rules, job.rule).output]


def _all_tables(_):
    return [file for job in _jobs.values() for file in _outputs(job) if file.endswith(".parquet")]


def _is_made_by_the_user(file):
    ours = str(RULES.parent)
    return any(r.is_producer(file) for r in workflow.rules if not r.snakefile.startswith(ours))


_published = StudyFiles(_study.folder / "published", _layout, _is_made_by_the_user)
_pages = StudyFiles(_study.folder / "pages", _layout, _is_made_by_the_user)


def _inputs_of(files):
    return lambda _: _without_braces(files.written() + files.made())


def _hash_of(files, code):
    """Times alone can miss an edit."""
    return lambda _: source_hash([*code, *map(Path, files.written())])


def _record(file):
    return workflow.persistence.metadata(IOFile(str(file)))


@cache
def _force_the_unsound():
    stamps = _layout.loaded, _layout.rendered
    used = {file for stamp in stamps if _record(stamp) for file in _record(stamp).input}
    outputs = {result_key(job.as_json(), _CODE): _outputs(job) for job in _jobs.values()}
    whole = database_is_sound(_layout), all((_layout.site / p).is_file() for p in _PAGES)
    workflow.dag.forcefiles.update(unsound_jobs(outputs, used, _record))
    for stamp, made, is_whole in zip(stamps, (_layout.database, _layout.site), whole):
        if (stamp.exists() or made.exists()) and not (
            is_whole and stamp.exists() and _record(stamp)
        ):
            workflow.dag.forcefiles.add(str(stamp))


def _distrust(_):
    """Adds no input. Left alone, Snakemake keeps an output that is damaged or that it has no record
    of, and does not miss one that a failed job took with it."""
    if workflow.is_main_process:
        with exiting(sys.stderr):
            _force_the_unsound()
    return []
