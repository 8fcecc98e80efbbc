"""Snakemake's log, retold as a line for each step."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple, NoReturn

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from hotdice.workflow.failure import last_line

QUIET_SECONDS = 20
MOST_SHOWN = 4
TITLES = {
    "load_database": "load the database, and compare the methods",
    "render_site": "render the site",
}


class Step(NamedTuple):
    title: str
    log: Path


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

    @contextmanager
    def listening(self) -> Iterator[None]:
        over, usual = Event(), signal.getsignal(signal.SIGINT)
        if usual is signal.default_int_handler:
            signal.signal(signal.SIGINT, self._interrupt)
        logger.addFilter(self)
        Thread(target=self._break_silences, args=[over], daemon=True).start()
        try:
            yield
        finally:
            over.set()
            logger.removeFilter(self)
            signal.signal(signal.SIGINT, usual)

    def _interrupt(self, *_: object) -> NoReturn:
        """Snakemake swallows Ctrl-C, and reports the steps that it stopped as failures."""
        self.interrupted = True
        raise KeyboardInterrupt

    def filter(self, record: logging.LogRecord) -> bool:
        fields: dict[str, Any] = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO if "stats" in fields:
                self.total = fields["stats"]["total"] - fields["stats"].get("all", 0)
            case LogEvent.JOB_INFO if fields["log"]:
                self._start(fields["jobid"], fields["rule_name"], Path(fields["log"][0]))
            case LogEvent.JOB_FINISHED:
                self.running.pop(fields["job_id"], None)
            case LogEvent.JOB_ERROR:
                self._fail(fields["jobid"])
            case LogEvent.SHELLCMD | LogEvent.DEBUG_DAG:
                return True  # Snakemake shows these only on request.
            case _ if record.levelno >= logging.ERROR:
                self.errors.append(record.getMessage())
            case _ if record.levelno == logging.WARNING and record.msg not in self._warnings:
                self._warnings.append(record.msg)
                return True
        return self.verbose

    def _start(self, job: int, rule: str, log: Path) -> None:
        self.started += 1
        self.running[job] = step = Step(TITLES.get(rule) or " ".join(log.name.split(".")[:2]), log)
        self._say(f"[{self.started:{len(str(self.total))}}/{self.total}] {step.title}")

    def _fail(self, job: int) -> None:
        if (step := self.running.pop(job, None)) and not self.interrupted:
            self.failed.append(step)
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
