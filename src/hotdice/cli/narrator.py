"""Snakemake's log, retold as a line for each step, and its failure as one message."""

import logging
import shutil
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any, NoReturn

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from hotdice.errors import BuildError, HotdiceError
from hotdice.study.workflow.failure import GO_ON, reported

LEAST_FREE_BYTES = 5_000_000
SILENT = ("all", "database", "page")  # rules that only name what others made
TITLES = {
    "load_database": "load the database, and compare the methods",
    "render_site": "render the site",
}


class Narrator(logging.Filter):
    """Sees every record first, and passes on only the warnings, once each."""

    def __init__(self, verbose: bool = False) -> None:
        super().__init__()
        self.verbose, self.total, self.interrupted = verbose, 0, False
        self.titles: dict[int, str] = {}  # by job
        self.failures: list[HotdiceError] = []
        self.errors: list[str] = []  # Snakemake's own
        self._warnings: list[object] = []
        self._began = monotonic()

    def follow(self, snakemake: Callable[[], bool]) -> None:
        usual, succeeded = signal.getsignal(signal.SIGINT), False
        if usual is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        logger.addFilter(self)
        try:
            succeeded = snakemake()
        except BaseException:  # Ctrl-C can leave Snakemake in any state.
            if not self.interrupted:
                raise
        finally:
            logger.removeFilter(self)
            signal.signal(signal.SIGINT, signal.SIG_IGN if self.interrupted else usual)
        if self.interrupted:
            raise BuildError(f"the build was interrupted. {GO_ON}")
        if not succeeded:
            if shutil.disk_usage(".").free < LEAST_FREE_BYTES:
                raise BuildError(f"the disk is full. Free some space. {GO_ON}")
            said = "\n".join(self.errors[:1]).strip().splitlines()[-8:] or [GO_ON]
            raise next(iter(self.failures), BuildError("\n".join(["Snakemake stopped:", *said])))

    def _interrupt(self, *_: object) -> NoReturn:
        """Snakemake swallows Ctrl-C, and reports the steps that it stopped as failures."""
        self.interrupted = True
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second one would wreck the clearing up.
        raise KeyboardInterrupt

    def filter(self, record: logging.LogRecord) -> bool:
        fields: dict[str, Any] = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO if "stats" in fields:
                self.total = sum(
                    n for r, n in fields["stats"].items() if r not in (*SILENT, "total")
                )
            case LogEvent.JOB_INFO if (rule := fields["rule_name"]) not in SILENT:
                title = TITLES.get(rule) or " ".join([rule, *fields["wildcards"].values()])
                self.titles[fields["jobid"]] = title
                self._say(f"[{len(self.titles):{len(str(self.total))}}/{self.total}] {title}")
            case LogEvent.JOB_ERROR if not self.interrupted:
                self._fail(self.titles.get(fields["jobid"], fields["rule_name"]), fields)
            case LogEvent.SHELLCMD | LogEvent.DEBUG_DAG:
                return True  # Snakemake shows these only on request.
            case _ if record.levelno >= logging.ERROR:
                self.errors.append(record.getMessage())
            case _ if record.levelno == logging.WARNING and record.msg not in self._warnings:
                self._warnings.append(record.msg)
                # Snakemake's handler writes a line's end apart, and a step's line can come between.
                sys.stderr.write(f"{record.getMessage()}\n")
                return False
        return self.verbose

    def _fail(self, title: str, fields: dict[str, Any]) -> None:
        self._say(f"Failed: {title}.")
        logs, remark = fields["log"], (fields["rule_msg"] or "").partition("\n")[0]
        cause = remark.rstrip(".") or "If it gave no reason above, it may have been killed"
        see = f" See {', '.join(logs)}." if logs else ""
        failure = BuildError(f"the step '{title}' stopped. {cause}.{see} {GO_ON}")
        self.failures.append((logs and reported(Path(logs[0]))) or failure)

    def _say(self, words: str) -> None:
        minutes, seconds = divmod(int(monotonic() - self._began), 60)
        sys.stderr.write(f"{minutes:2}:{seconds:02} {words}\n")  # at once, as jobs write here too
