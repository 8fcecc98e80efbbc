# The rules' input functions. `study/kinds.py` in the package lists the tables of each kind of job.
#
# A job's parameters hold all that it is told, so its YAML files are `ancient` inputs: a new title
# or a comment reruns nothing. Snakemake does not see edits to imported code, so `code` is its hash.

import re
from functools import cache, partial

from snakemake.io import IOFile

from hotdice.errors import HotdiceError, suggestion
from hotdice.files.folders import files_under
from hotdice.files.hashing import source_hash
from hotdice.files.reads import Reads
from hotdice.engines.native.workers import available_cores
from hotdice.paths import HOME, RULES
from hotdice.report.prefetching import prefetch
from hotdice.report.quarto import check_quarto
from hotdice.study.store.layout import LOADING, RENDERING
from hotdice.study.kinds import KINDS
from hotdice.study.privacy import protect_records
from hotdice.study.workflow.dependencies import DATABASE_CODE, SITE_CODE, outputs_wanted_by

_CODE = _run.code
_layout = _run.summaries
_MANY_THREADS = 8  # Snakemake lowers this to the cores that it has.

# `script:` and `run:` fail when the environment's path has a space in it, so rules use the shell.
_SCRIPTS = str(HOME / "scripts")
_STUDY, _RESULTS = f"--study={_study.folder}", f"--results={_layout.root}"
# The mode is no parameter of a job, so that every build can use what a full one has solved.
_MODE = f"--mode={_mode}"
_RUN_JOB = (
    "exec <<< {params.job:q} > {log:q}; {PYTHON:q} -P {_SCRIPTS:q}/run_job.py {_STUDY:q} {_MODE}"
    " --code {params.code} --cores {threads} --log {log:q} --outputs {output:q}"
)
_RUN_ON_SOLVED = _RUN_JOB + " --solved {input.solved:q}"


def _find(rule, wildcards):
    name = KINDS[rule].job_name(wildcards)
    if name not in _jobs:
        raise HotdiceError(f"the study has no job {name}. {suggestion(name, _jobs)}")
    return _jobs[name]


def _job(rule):
    return lambda wildcards: _find(rule, wildcards).as_json()


def _outputs(rule):
    """Its Parquet files, and then its archive if it has one."""
    return KINDS[rule].outputs(_run.layout_of(rule), KINDS[rule].pattern)


def _log(rule):
    return _run.layout_of(rule).log(KINDS[rule].job_name(KINDS[rule].pattern))


def _without_braces(files):
    """Snakemake takes any brace for a wildcard. Such a file still counts, through its hash."""
    return [str(file) for file in files if "{" not in str(file)]


def _files(rule, role):
    return lambda wildcards: _without_braces(_find(rule, wildcards).files[role])


def _solved(rule):
    return lambda wildcards: [
        _run.outputs(_jobs[name])[-1] for name in _find(rule, wildcards).needs
    ]


def _win_threads(wildcards):
    given = _find("win", wildcards).settings
    if given["large"] and _mode == "full":
        return _MANY_THREADS
    if given["large"] and given["players"] == 2:
        # A job that asks for every core starts last, and holds up all the jobs that need it.
        return min(_MANY_THREADS, max(1, available_cores() // 2))
    return 1


def _simulate_threads(wildcards):
    given = _find("simulate", wildcards).settings
    return _MANY_THREADS if (given["n"] or 0) >= 20_000_000 * given["shard"][1] else 1


def _is_made_by_the_user(file):
    ours = str(RULES.parent)
    return any(r.is_producer(file) for r in workflow.rules if not r.snakefile.startswith(ours))


def _written_in(folder):
    files = files_under(_study.folder / folder)
    return [file for file in files if not _is_made_by_the_user(str(file))]


def _inputs_from(folder, step):
    """The files in a folder of the study, and the outputs of the user's rules that they need."""

    def inputs(_):
        read_before = Reads.load(_layout.reads(step)).files
        made = outputs_wanted_by(_study.folder / folder, read_before, _is_made_by_the_user)
        return _without_braces([*_written_in(folder), *([] if _only else made)])

    return inputs


def _hash_of(folder, code):
    """Times alone can miss an edit."""
    return lambda _: source_hash([*code, *_written_in(folder)])


def _record(file):
    return workflow.persistence.metadata(IOFile(str(file)))


def _check_before_the_first_job(users_handler, log):
    with exiting(sys.stderr):
        protect_records(_study.folder)
        if any(job.rule.name == RENDERING for job in workflow.dag.needrun_jobs()):
            check_quarto()
            prefetch()
    users_handler(log)


@cache
def _prepare():
    # Snakemake keeps one `onstart` handler, and by now has read any that the user wrote.
    workflow.onstart(partial(_check_before_the_first_job, workflow._onstart))
    stamps = _layout.loaded, _layout.rendered
    used = {file for stamp in stamps if _record(stamp) for file in _record(stamp).input}
    workflow.dag.forcefiles.update(map(str, _run.to_redo(used, _record)))


def _distrust(_):
    """Adds no input. Left alone, Snakemake would keep an output that is damaged, that it has no
    record of, or that was made from a file which only the user's Python knows of."""
    if workflow.is_main_process:
        with exiting(sys.stderr):
            _prepare()
    return []
