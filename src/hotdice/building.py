"""`hotdice build`: Snakemake, run on the Snakefile that hotdice carries."""

import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from hotdice.engine.workers import available_cores
from hotdice.errors import BuildError, HotdiceError
from hotdice.paths import HOME
from hotdice.store.layout import layout_for
from hotdice.workflow.failure import REPORT_TO, reported


def build(
    study: str | Path | None = None,
    *,
    quick: bool = False,
    full: bool = False,
    cores: int | None = None,
    slurm: bool = False,
    snakemake: Sequence[str] = (),
) -> Path:
    """Run the pipeline into `results/` in the working directory, and return the front page."""
    if quick and full:
        raise HotdiceError("--quick and --full exclude each other. Choose one.")
    if cores is not None and cores < 1:
        raise HotdiceError(f"--cores must be 1 or more, not {cores}.")
    if slurm and not find_spec("snakemake_executor_plugin_slurm"):
        raise HotdiceError("--slurm needs `pip install snakemake-executor-plugin-slurm`.")
    layout = layout_for(quick)
    with TemporaryDirectory() as scratch:
        failure, mode = (
            Path(scratch, "failure"),
            "quick" if quick else "full" if full else "default",
        )
        command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
        command += ["--profile", str(HOME / "profiles" / "slurm")] if slurm else []
        command += ["--cores", str(cores or available_cores())] if cores or not slurm else []
        command += ["--workflow-profile", str(HOME / "profiles" / "default"), *snakemake]
        # Settings go by the environment, since Snakemake reads --config values as Python or YAML.
        given = {REPORT_TO: str(failure), "HOTDICE_STUDY": str(study or ""), "HOTDICE_MODE": mode}
        if subprocess.run(command, env=os.environ | given, check=False).returncode:
            raise reported(failure) or BuildError(
                f"the build stopped; see above, and {layout.root / 'logs'}. Finished work is kept, "
                "so running it again goes on from here."
            )
    return layout.front_page.resolve()
