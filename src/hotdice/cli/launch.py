"""`hotdice build`: Snakemake, run in this process on the study's Snakefile."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path
from snakemake import cli

from hotdice.cli.narrator import Narrator
from hotdice.engines.native.workers import available_cores
from hotdice.errors import BuildError, HotdiceError
from hotdice.files.names import slug
from hotdice.paths import HOME, cache_folder
from hotdice.study.folder import Study
from hotdice.study.jobs.forking import fork_server
from hotdice.study.store.layout import layout_for
from hotdice.study.workflow.failure import explained, raising_failures

# With any of these options Snakemake builds nothing, and speaks for itself.
_QUESTIONS = """dryrun dag rulegraph filegraph d3dag summary detailed_summary report reporter lint
    list_rules list_target_rules list_changes list_input_changes list_params_changes list_untracked
    print_compilation unlock touch cleanup_metadata delete_all_output delete_temp_output"""


@raising_failures()
def launch(
    study: str | None,
    mode: str,
    only: Sequence[str],
    cores: int | None,
    slurm: bool,
    extra: Sequence[str],
) -> list[Path]:
    """The front page, or the page of each id in `only`. None, if `extra` stopped short of them."""
    arguments = _arguments(cores, slurm)
    asked = _parsed(extra)[1] if extra else None
    folder = Path(getattr(asked, "directory", None) or ".").absolute()
    found = ((not study and Study.at(folder)) or Study.find(study)).folder.absolute()
    # Settings go by the environment, since Snakemake reads --config values as Python or YAML.
    os.environ.update(HOTDICE_STUDY=str(found), HOTDICE_MODE=mode, HOTDICE_ONLY=json.dumps(only))
    _spare_a_read_only_home()
    parser, settings = _parsed([f"--snakefile={_snakefile(found)}", *arguments, *extra])
    if not any(word.startswith("--max-jobs-per") for word in extra):
        # Snakemake's default limit starts an endless chain of timers for each job that finishes.
        settings.max_jobs_per_timespan = None
    try:
        if any(getattr(settings, option) for option in _QUESTIONS.split()):
            if not cli.args_to_api(settings, parser):
                raise BuildError("Snakemake stopped, for the reason above.")
            return []
        with (
            _alone_in(folder),
            nullcontext() if slurm else fork_server(HOME / "scripts/run_job.py"),
        ):
            Narrator(settings.verbose).follow(lambda: cli.args_to_api(settings, parser))
    except OSError as error:
        raise explained(error) from None
    if settings.targets or settings.until or settings.omit_from:
        return []
    return [(folder / page).resolve() for page in _pages_asked_for() if (folder / page).exists()]


def _pages_asked_for() -> list[Path]:
    """The Snakefile leaves here the settings that it used, which a configuration may change."""
    layout = layout_for(os.environ["HOTDICE_MODE"] == "quick")
    if not (only := json.loads(os.environ["HOTDICE_ONLY"])):
        return [layout.front_page]
    names = [f"{kind}-{slug(each)}.html" for each in only for kind in ("game", "experiment")]
    return [layout.part.site / name for name in names]


def _snakefile(study: Path) -> Path:
    """A Snakefile that does not include hotdice's rules is about something else."""
    own = study / "Snakefile"
    return own if own.is_file() and b"hotdice.RULES" in own.read_bytes() else HOME / "Snakefile"


def _arguments(cores: int | None, slurm: bool) -> list[str]:
    if cores is not None and cores < 1:
        raise HotdiceError(f"--cores must be 1 or more, not {cores}.")
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise HotdiceError("--slurm needs `pip install snakemake-executor-plugin-slurm`.")
    if slurm and not shutil.which("sbatch"):
        raise HotdiceError("--slurm needs Slurm's sbatch on PATH. Run it on a login node.")
    profiles = [HOME / "profiles" / name for name in ("default", "slurm")[: 1 + slurm]]
    arguments = [f"--profile={profile}" for profile in profiles]
    return arguments + ([f"--cores={cores or available_cores()}"] if cores or not slurm else [])


def _parsed(arguments: Sequence[str]) -> Any:
    try:
        with redirect_stderr(StringIO()) as said:  # its profiles, or pages of usage
            return cli.parse_args(list(arguments))
    except SystemExit as stop:
        if not stop.code:
            raise
        problem = said.getvalue().strip().rpartition("error: ")[2]
        raise HotdiceError(f"Snakemake refused what follows `--`: {problem}") from None


def _spare_a_read_only_home() -> None:
    """Snakemake keeps a cache of its own in the user's cache folder."""
    try:
        (own := user_cache_path("snakemake")).mkdir(parents=True, exist_ok=True)
        writable = os.access(own, os.W_OK)
    except OSError:
        writable = False
    if not writable:
        os.environ["HOTDICE_CACHE"] = os.environ["XDG_CACHE_HOME"] = str(cache_folder())


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Waits for another build, and clears the lock that Snakemake leaves when it is killed."""
    state = folder / ".snakemake"
    lock, running = FileLock(state / "hotdice.lock"), state / "hotdice.running"
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Another build is using this folder. Waiting for it to end.", file=sys.stderr)
        lock.acquire()
    if running.exists():
        shutil.rmtree(state / "locks", ignore_errors=True)
    running.touch()
    try:
        yield
    finally:
        running.unlink(missing_ok=True)
        lock.release()
