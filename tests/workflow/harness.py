"""The tiny study, and running hotdice on it as a user would."""

import logging
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import duckdb

from hotdice.cli import main
from hotdice.paths import HOME
from hotdice.report.quarto import VERSION

TINY = Path(__file__).with_name("tiny")
HOTDICE = [sys.executable, "-P", "-m", "hotdice"]
BUILD = [*HOTDICE, "build", "--cores", "1"]
SNAKEMAKE = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
UNTIL_LOADED = ["--", "--until", "load_database"]
SUMMARIES = ["load the database, and compare the methods", "render the site"]
ANSWER_VERSION = f'[ "$1" = --version ] && echo {VERSION} && exit'
EMPTY_PAGES = """mkdir -p _site
for page in *.qmd; do touch "_site/${page%qmd}html" "_site/${page%qmd}pdf" card.pdf; done
"""


def copy_study(source, parent):
    return Path(shutil.copytree(source, parent / "my study's {copy}"))


def run(command, folder, env=None, **options):
    """In a process group of its own, so that a test can kill a whole build and nothing else."""
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=1200,
        **options,
    )


def succeed(command, folder, env=None):
    finished = run(command, folder, env)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished


def cli(folder, *arguments):
    """Any command but `build`, in this process, which spares the imports."""
    with (
        chdir(folder),
        patch.object(sys, "argv", ["hotdice", *map(str, arguments)]),
        patch.object(logging.getLogger("hotdice"), "handlers", []),
        redirect_stdout(StringIO()) as out,
        redirect_stderr(StringIO()) as err,
    ):
        try:
            main()
        except SystemExit as stop:
            return subprocess.CompletedProcess(arguments, stop.code, out.getvalue(), err.getvalue())


def steps(finished):
    return re.findall(r"^ *\d+:\d\d \[ *\d+/\d+\] (.*)$", finished.stderr, re.MULTILINE)


def last_words(finished):
    """The one message that ends a failure."""
    assert "Traceback" not in finished.stderr
    _, *messages = re.split("^error: ", finished.stderr, flags=re.MULTILINE)
    assert len(messages) == 1, finished.stderr
    return messages[0]


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def tables(folder):
    """Every row, in its stored order; provenance is left out, as it names the jobs."""
    with duckdb.connect(folder / "results/results.duckdb", read_only=True) as database:
        names = {name for (name,) in database.sql("SHOW TABLES").fetchall()} - {"provenance"}
        return {name: database.sql(f"FROM {name}").fetchall() for name in sorted(names)}


def published(folder):
    """The bytes of the database and of the site."""
    results = folder / "results"
    paths = [results / "results.duckdb", *(results / "site").rglob("*")]
    return {path.relative_to(results): path.read_bytes() for path in paths if path.is_file()}


def would_run(folder, *arguments):
    """The logs' names of the jobs that a dry run lists."""
    said = succeed([*BUILD, "--", "-n", *arguments], folder).stdout
    found = re.findall(r"log: results/(?:quick/)?logs/(.*)\.log", said)
    return {*found, *(["load_database"] if "Loading the database" in said else [])}


def snapshot(folder):
    """Every file's time, but for Snakemake's own."""
    files = [path for path in folder.rglob("*") if ".snakemake" not in path.parts]
    return {path: path.stat().st_mtime_ns for path in files if path.is_file()}


def forget(folder, step):
    """Make the next build repeat a step, and those after it."""
    (
        folder / "results/work" / {"database": "database.loaded", "site": "site.rendered"}[step]
    ).unlink()


def stand_in_quarto(folder, first=""):
    """Settings for a Quarto that makes empty pages, where their content is beside the point."""
    program = folder / "stand-in quarto"
    program.write_text(f"#!/bin/sh\n{ANSWER_VERSION}\n{first}\n{EMPTY_PAGES}")
    program.chmod(0o755)
    return {"HOTDICE_QUARTO": str(program), "TMPDIR": str(folder.parent)}
