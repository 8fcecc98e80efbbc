"""`hotdice build`, from Python."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile

from hotdice.store.layout import layout_for
from hotdice.workflow.failure import error_for

SITE_IS_AT, PAGE_IS_AT = "The site is at ", "The page is at "


def build(
    study: str | Path | None = None,
    *,
    quick: bool = False,
    full: bool = False,
    only: str | Sequence[str] = (),
    cores: int | None = None,
    slurm: bool = False,
    snakemake: Sequence[str] = (),
) -> Path:
    """Run the pipeline into `results/` in the working directory, and return the front page.

    With `only`, the ids of some experiments or games, it builds those and returns the last's page.
    """
    # In a process of its own, as Snakemake wants the signals and event loop that a notebook has.
    command = [sys.executable, "-P", "-m", "hotdice", "build"]
    command += [f"--{k}" for k, on in {"quick": quick, "full": full, "slurm": slurm}.items() if on]
    command += [] if cores is None else [f"--cores={cores}"]
    command += [f"--only={each}" for each in ([only] if isinstance(only, str) else only)]
    command += [str(Path(study).absolute())] if study else []
    command += ["--", *snakemake]
    failure = ""
    with (
        TemporaryFile("w+") as said,
        subprocess.Popen(
            command, stdout=said, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as process,
    ):
        for line in process.stderr or ():
            if failure or line.startswith("error: "):
                failure += line
            else:
                print(line, end="", file=sys.stderr, flush=True)
        process.wait()
        said.seek(0)
        answer, *pages = said.read().split(PAGE_IS_AT if only else SITE_IS_AT)
    print(answer, end="")  # what Snakemake was asked for, such as a dry run
    if process.returncode:
        message = failure.removeprefix("error: ").strip() or "the build stopped."
        raise error_for(message, process.returncode)
    return Path(pages[-1].removesuffix("\n")) if pages else layout_for(quick).front_page.resolve()
