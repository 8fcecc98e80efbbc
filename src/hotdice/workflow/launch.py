"""`hotdice build`: Snakemake, run in this process on the Snakefile that hotdice carries."""

import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from importlib.util import find_spec
from io import StringIO
from pathlib import Path
from typing import Any

from snakemake import cli

from hotdice.engine.workers import available_cores
from hotdice.errors import BuildError, HotdiceError
from hotdice.paths import HOME
from hotdice.store.layout import Layout, layout_for
from hotdice.workflow.failure import GO_ON, explained, last_line, reported
from hotdice.workflow.manifest import Manifest
from hotdice.workflow.narrator import Narrator

LEAST_FREE_BYTES = 5_000_000


def launch(
    study: str | None, mode: str, cores: int | None, slurm: bool, extra: Sequence[str]
) -> Path | None:
    """The front page; None if `extra` stopped Snakemake short of it."""
    # Settings go by the environment, since Snakemake reads --config values as Python or YAML.
    os.environ.update(HOTDICE_STUDY=study or "", HOTDICE_MODE=mode)
    parser, settings = _parsed([*_arguments(cores, slurm), *extra])
    layout, narrator = layout_for(mode == "quick"), Narrator(settings.verbose)
    try:
        with narrator.listening():
            succeeded = cli.args_to_api(settings, parser)
    except OSError as error:
        raise explained(error) from None
    except KeyboardInterrupt:
        succeeded = False
    if narrator.interrupted or not succeeded:
        raise _failure(narrator, layout)
    if settings.dryrun:
        print(f"A dry run: {narrator.total} steps would run.", file=sys.stderr)
    return layout.front_page.resolve() if Manifest.read(layout).is_built(layout) else None


def _arguments(cores: int | None, slurm: bool) -> list[str]:
    if cores is not None and cores < 1:
        raise HotdiceError(f"--cores must be 1 or more, not {cores}.")
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise HotdiceError("--slurm needs `pip install snakemake-executor-plugin-slurm`.")
    if slurm and not shutil.which("sbatch"):
        raise HotdiceError("--slurm needs Slurm's sbatch on PATH. Run it on a login node.")
    arguments = [f"--snakefile={HOME / 'Snakefile'}"]
    arguments += [f"--profile={HOME / 'profiles' / 'slurm'}"] if slurm else []
    arguments += [f"--cores={cores or available_cores()}"] if cores or not slurm else []
    return [*arguments, f"--workflow-profile={HOME / 'profiles' / 'default'}"]


def _parsed(arguments: list[str]) -> Any:
    try:
        with redirect_stderr(StringIO()) as said:  # its profiles, or pages of usage
            return cli.parse_args(arguments)
    except SystemExit as stop:
        if not stop.code:
            raise
        problem = said.getvalue().strip().rpartition("error: ")[2]
        raise HotdiceError(f"Snakemake refused what follows `--`: {problem}") from None


def _failure(narrator: Narrator, layout: Layout) -> HotdiceError:
    if narrator.interrupted:
        return BuildError(f"the build was interrupted. {GO_ON}")
    for step in narrator.failed:
        if error := reported(step.log):
            return error
    if shutil.disk_usage(layout.root if layout.root.exists() else ".").free < LEAST_FREE_BYTES:
        return BuildError(f"the disk that holds {layout.root} is full. Free some space. {GO_ON}")
    if narrator.failed:
        title, log = narrator.failed[0]
        ending = last_line(log) or "It may have been killed for its memory or time"
        return BuildError(f"the step '{title}' stopped. {ending.rstrip('.')}. See {log}. {GO_ON}")
    if not narrator.errors:
        return BuildError(f"the build was stopped. {GO_ON}")
    lines = narrator.errors[0].strip().splitlines()
    return BuildError("\n".join(["Snakemake stopped:", *lines[-4:]]))
