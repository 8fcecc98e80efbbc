"""Snakemake's log, retold as a line for each step."""

import logging
import shutil
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple, NoReturn

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from hotdice.errors import BuildError, HotdiceError
from hotdice.workflow.failure import GO_ON, last_line, read_log, reported

QUIET_SECONDS = 20
MOST_SHOWN = 4
LEAST_FREE_BYTES = 5_000_000
SILENT = ("all", "database", "page")  # rules that only name what others made
TITLES = {
    "load_database": "load the database, and compare the methods",
    "render_site": "render the site",
}


class Step(NamedTuple):
    title: str
    log: Path | None
    remark: str = ""  # Snakemake's, on a failure


class Narrator(logging.Filter):
    """Sees every record first, and lets through only the warnings, once each."""

    def __init__(self, verbose: bool = False) -> None:
        super().__init__()
        self.verbose = verbose
        self.total = self.started = 0
        self.running: dict[int, Step] = {}
        self.failed: list[Step] = []
        self.errors: list[str] = []  # Snakemake's own
        self.interrupted = False
        self._warnings: list[object] = []
        self._began = self._last_spoke = monotonic()

    def follow(self, snakemake: Callable[[], bool]) -> None:
        """Run Snakemake, and raise one error if it fails."""
        over, usual = Event(), signal.getsignal(signal.SIGINT)
        if usual is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        logger.addFilter(self)
        Thread(target=self._break_silences, args=[over], daemon=True).start()
        try:
            succeeded = snakemake()
        except KeyboardInterrupt:
            succeeded = False
        finally:
            over.set()
            logger.removeFilter(self)
            signal.signal(signal.SIGINT, usual)
        if self.interrupted or not succeeded:
            raise self._failure()

    def _failure(self) -> HotdiceError:
        if self.interrupted:
            return BuildError(f"the build was interrupted. {GO_ON}")
        for step in self.failed:
            if error := reported(step.log):
                return error
        if shutil.disk_usage(".").free < LEAST_FREE_BYTES:
            return BuildError(f"the disk is full. Free some space. {GO_ON}")
        for title, log, remark in self.failed:
            cause = f"{last_line(log)}. See {log}" if last_line(log) else remark.split("\n")[0]
            cause = cause or ("It may have been killed" if log else "Its output is above")
            return BuildError(f"the step '{title}' stopped. {cause.rstrip('.')}. {GO_ON}")
        if not self.errors:
            return BuildError(f"the build was stopped. {GO_ON}")
        lines = self.errors[0].strip().splitlines()
        return BuildError("\n".join(["Snakemake stopped:", *lines[-8:]]))

    def _interrupt(self, *_: object) -> NoReturn:
        """Snakemake swallows Ctrl-C, and reports the steps that it stopped as failures."""
        self.interrupted = True
        raise KeyboardInterrupt

    def filter(self, record: logging.LogRecord) -> bool:
        fields: dict[str, Any] = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO if "stats" in fields:
                self.total = fields["stats"]["total"] - sum(
                    fields["stats"].get(r, 0) for r in SILENT
                )
            case LogEvent.JOB_INFO if fields["rule_name"] not in SILENT:
                self._start(
                    fields["jobid"], fields["rule_name"], fields["wildcards"], fields["log"]
                )
            case LogEvent.JOB_FINISHED:
                self._finish(fields["job_id"])
            case LogEvent.JOB_ERROR:
                self._fail(fields["jobid"], fields["rule_msg"] or "")
            case LogEvent.SHELLCMD | LogEvent.DEBUG_DAG:
                return True  # Snakemake shows these only on request.
            case _ if record.levelno >= logging.ERROR:
                self.errors.append(record.getMessage())
            case _ if record.levelno == logging.WARNING and record.msg not in self._warnings:
                self._warnings.append(record.msg)
                return True
        return self.verbose

    def _start(self, job: int, rule: str, wildcards: dict[str, str], logs: list[str]) -> None:
        self.started += 1
        title = TITLES.get(rule) or " ".join([rule, *wildcards.values()])
        self.running[job] = step = Step(title, Path(logs[0]) if logs else None)
        self._say(f"[{self.started:{len(str(self.total))}}/{self.total}] {step.title}")

    def _finish(self, job: int) -> None:
        if step := self.running.pop(job, None):
            lines = read_log(step.log).splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if line.startswith("warning: "))

    def _fail(self, job: int, remark: str) -> None:
        if (step := self.running.pop(job, None)) and not self.interrupted:
            self.failed.append(step._replace(remark=remark))
            waiting = " Letting the running steps finish." if self.running else ""
            self._say(f"Failed: {step.title}.{waiting}")

    def _break_silences(self, over: Event) -> None:
        while not over.wait(1):
            if monotonic() - self._last_spoke > QUIET_SECONDS:
                steps = list(self.running.values())
                news = [last_line(step.log)[:100] or step.title for step in steps[:MOST_SHOWN]]
                news += [f"{len(steps) - MOST_SHOWN} more"] if len(steps) > MOST_SHOWN else []
                if news:
                    self._say(f"still running: {'; '.join(news)}")

    def _say(self, words: str) -> None:
        self._last_spoke = monotonic()
        minutes, seconds = divmod(int(self._last_spoke - self._began), 60)
        sys.stderr.write(f"{minutes:2}:{seconds:02} {words}\n")  # at once, as threads take turns
