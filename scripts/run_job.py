"""Run one job, which comes as JSON on standard input, and write its outputs."""

import gc
import json
import signal
import sys
from argparse import ArgumentParser
from pathlib import Path

from hotdice.jobs import forking
from hotdice.workflow.startup import collect_seldom


def prepare() -> None:
    import hotdice.jobs.runner  # noqa: F401

    gc.freeze()  # or the collector would copy every page of memory in each fork


def main() -> None:
    from hotdice.files.writing import remove_partials
    from hotdice.jobs.runner import run_job
    from hotdice.study.job import Job
    from hotdice.workflow.failure import exiting
    from hotdice.workflow.soundness import result_key

    gc.set_threshold(5_000)
    parser = ArgumentParser(description=__doc__)
    for name in ("solved", "outputs"):
        parser.add_argument(f"--{name}", type=Path, nargs="*", default=[])
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--code", required=True, help="a hash of hotdice's code")
    parser.add_argument("--cores", type=int, default=1)
    given, told = parser.parse_args(), sys.stdin.read().strip()
    job, key = Job(**json.loads(told)), result_key(told, given.code)
    with exiting():
        for path in given.outputs:
            remove_partials(path)
        run_job(job, given.study, given.solved, given.outputs, key, given.cores)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job at once, without a word.
    collect_seldom()
    if sys.argv[1:2] == ["--serve"]:
        forking.serve(int(sys.argv[2]), prepare, main)
    else:
        forking.hand_over()
        main()
