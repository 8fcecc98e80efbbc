"""Run one job, which comes as JSON on standard input, and write its outputs."""

import gc
import json
import signal
import sys
from argparse import ArgumentParser
from pathlib import Path
from pkgutil import resolve_name

from hotdice.study.jobs import forking
from hotdice.study.workflow.startup import collect_seldom


def prepare() -> None:
    import hotdice.study.jobs.runner  # noqa: F401
    from hotdice.study.kinds import KINDS

    for kind in KINDS.values():
        resolve_name(kind.function)
    gc.freeze()  # or the collector would copy every page of memory in each fork


def main() -> None:
    from hotdice.files.writing import remove_partials
    from hotdice.study.job import Job
    from hotdice.study.jobs.runner import run_job
    from hotdice.study.jobs.task import Task
    from hotdice.study.store.layout import Layout
    from hotdice.study.workflow.failure import exiting
    from hotdice.study.workflow.soundness import result_key

    gc.set_threshold(5_000)
    parser = ArgumentParser(description=__doc__)
    for name in ("solved", "outputs"):
        parser.add_argument(f"--{name}", type=Path, nargs="*", default=[])
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--log", type=Path, required=True, help="named after the job")
    parser.add_argument("--mode", default="default")
    parser.add_argument("--code", required=True, help="a hash of hotdice's code")
    parser.add_argument("--cores", type=int, default=1)
    given, told = parser.parse_args(), sys.stdin.read().strip()
    job, key = Job(**json.loads(told)), result_key(told, given.code)
    with exiting():
        for path in given.outputs:
            remove_partials(path)
        task = Task(job, given.study, given.cores, full=given.mode == "full")
        reads = Layout(given.log.parents[1]).reads(given.log.stem)
        run_job(task, given.solved, given.outputs, reads, key)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job at once, without a word.
    collect_seldom()
    if sys.argv[1:2] == ["--serve"]:
        forking.serve(int(sys.argv[2]), prepare, main)
    else:
        forking.hand_over()
        main()
