"""A job with the means to do it."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from time import monotonic

from hotdice.engine.policy import Policy
from hotdice.engines import Engine
from hotdice.experiments.job import Job
from hotdice.strategies.binding import bind
from hotdice.strategies.roster import Roster

_QUIET_SECONDS = 15


@dataclass
class Task:
    job: Job
    roster: Roster
    cores: int
    archive: Path  # for a job that writes files and not rows
    _policies: dict[object, Policy] = field(default_factory=dict)
    _last_report: float = field(default_factory=monotonic)

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.job.game)

    def seated(self, labels: Sequence[str]) -> list[Policy]:
        """A policy for each seat. They are kept, so that each is compiled and tabulated once."""
        policies = []
        for seat, label in enumerate(labels):
            entry = self.roster.entry(self.job.game.rules.family, label)
            key = label, len(labels), seat * entry.strategy.simulated_only
            if key not in self._policies:
                self._policies[key] = bind(self.engine, entry, len(labels))
            policies.append(self._policies[key])
        return policies

    def audit(self) -> None:
        for policy in self._policies.values():
            policy.audit()

    def progress(self, done: float) -> None:
        if monotonic() - self._last_report > _QUIET_SECONDS:
            self._last_report = monotonic()
            print(f"{self.job.kind} {self.job.topic}: {done:.0%}", file=sys.stderr, flush=True)


def lineups(strategy: str, opponent: str, players: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The strategy in each seat in turn, with the opponent in all the others."""
    for seat in range(players):
        yield seat, tuple(strategy if other == seat else opponent for other in range(players))
