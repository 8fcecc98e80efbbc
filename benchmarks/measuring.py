"""Timing two programs in turn, and checking that they agree."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from math import hypot
from pathlib import Path
from typing import Any, NamedTuple

import psutil  # Snakemake needs it, so it is there.

REPEATS = 5
HERE = Path(__file__).parent


class MissingError(Exception):
    """An optional program is not installed."""


class MismatchError(Exception):
    """Two programs gave different answers."""


class Answer(NamedTuple):
    value: float
    error: float  # a standard error, or a bound
    seconds: float  # for each game, or for the whole of an exact job


class Line(NamedTuple):
    job: str
    ours: str
    theirs: str = ""
    result: str = ""
    goal: str = ""
    warm_up: str = ""


Job = Callable[[], Answer]


def timed(work: Callable[[], tuple[float, float]], games: int = 1) -> Job:
    def job() -> Answer:
        start = time.perf_counter()
        value, error = work()
        return Answer(value, error, (time.perf_counter() - start) / games)

    return job


def compare(
    title: str, ours: Job, rival: str, theirs: Job, goal: float | None, repeats: int = REPEATS
) -> Line:
    """The best of some runs of each, taken in turn. Ours is first run once more, to compile."""
    start = time.perf_counter()
    ours()
    first, runs = time.perf_counter() - start, []
    for _ in range(repeats):
        start = time.perf_counter()
        runs.append((ours(), time.perf_counter() - start, theirs()))
        check(runs[-1][0], runs[-1][2])
    own, whole = min((answer.seconds, seconds) for answer, seconds, _ in runs)
    other = min(answer.seconds for *_, answer in runs)
    ratio = other / own
    return Line(
        *(title, duration(own), f"{rival}: {duration(other)}", f"{ratio:,.2f}×"),
        "" if goal is None else verdict(f"{goal:g}×", ratio >= goal),
        f"{max(0, first - whole):.1f} s",
    )


def check(ours: Answer, theirs: Answer) -> None:
    if abs(ours.value - theirs.value) > 5 * hypot(ours.error, theirs.error):
        raise MismatchError(f"the answers differ: {ours} and {theirs}")


def verdict(goal: str, met: bool) -> str:
    return f"{goal}: {'met' if met else 'MISSED'}"


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def in_c(name: str, scratch: Path, games: int = 1) -> Job:
    """A program in c/. It times itself, leaving out its start and a simulator's tables."""
    if not (compiler := shutil.which(os.environ.get("CC", "cc"))):
        raise MissingError("there is no C compiler.")
    source, program = HERE / "c" / f"{name}.c", scratch / name
    subprocess.run([compiler, "-O3", "-march=native", "-o", program, source, "-lm"], check=True)

    def job() -> Answer:
        answer = Answer(**json.loads(subprocess.check_output([program, str(games)])))
        return answer._replace(seconds=answer.seconds / games)

    return job


def optional(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise MissingError(f"{module} is not installed; see benchmarks/README.md.") from None


class Finished(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the process and all its descendants together
    output: str


def command(*words: str, folder: Path, **environment: str) -> Finished:
    """Run hotdice as a user would."""
    log, peak, start = folder / "output.txt", 0, time.perf_counter()
    with log.open("w") as output:
        process = psutil.Popen(
            [sys.executable, "-m", "hotdice", *words],
            cwd=folder,
            env=os.environ | environment,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.02 if time.perf_counter() - start < 5 else 0.2)
    if process.returncode:
        sys.exit(f"hotdice {' '.join(words)} failed:\n{log.read_text()[-2000:]}")
    return Finished(time.perf_counter() - start, peak / 1e6, log.read_text())
