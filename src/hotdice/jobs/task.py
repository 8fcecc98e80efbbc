"""A job with the means to do it."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from time import monotonic

from hotdice.engine import Engine
from hotdice.errors import HotdiceError
from hotdice.files.documents import read_document
from hotdice.native.cache import cached
from hotdice.players.policy import Policy
from hotdice.strategies.binding import bind
from hotdice.strategies.roster import Roster
from hotdice.study.job import Job
from hotdice.study.opponents import opponent_for
from hotdice.surveys.survey import Survey, survey

# A solve above this waits for --full. Most pages rest on that for two, so it is allowed more.
SLOW_STEPS, SLOW_STEPS_FOR_TWO = 5e10, 5e11
_QUIET_SECONDS = 15


@dataclass
class Task:
    job: Job
    roster: Roster
    cores: int = 1
    files: dict[str, bytes] = field(default_factory=dict)  # for a job that makes files, not rows
    _policies: dict[object, Policy] = field(default_factory=dict)
    _last_report: float = field(default_factory=monotonic)

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.job.game)

    @cached_property
    def survey(self) -> Survey:
        return survey(self.engine)

    def unsolvable_reason(self, players: int) -> str | None:
        """Why this build does not solve the game for so many. `win` stores it for the others."""

        def find() -> str | None:
            reason, may_wait = (
                self.engine.unsolvable_reason(players),
                self.job.settings.get("may_wait"),
            )
            slow = SLOW_STEPS_FOR_TWO if players == 2 else SLOW_STEPS
            if not reason and may_wait and self.engine.win_steps(players) > slow:
                return "this solve takes minutes, so only `hotdice build --full` runs it."
            return reason

        return cached(f"{self.job.game.rules.digest}.unsolvable_reason.{players}", find)

    @cached_property
    def opponents(self) -> dict[int, str]:
        """By count of players; nobody in a lone turn."""
        job, given = self.job, self.job.settings["opponent"]
        try:
            return {
                players: opponent_for(
                    job.game_id, job.strategies, given, players, self.unsolvable_reason
                )
                for players in job.settings["counts"]
            }
        except HotdiceError as error:
            for path in job.files.get("experiment", ()):
                raise read_document(Path(path)).refusal(str(error), "strategies") from None
            raise

    def is_exact(self, labels: Sequence[str]) -> bool:
        """Whether a build evaluates this seating, and does not only simulate it."""
        family, players = self.job.game.rules.family, len(labels)
        if any(self.roster.entry(family, label).strategy.simulated_only for label in labels):
            return False
        if players == 1:
            return True
        return not self.unsolvable_reason(players) and self.engine.evaluates_quickly(players)

    def seated(self, labels: Sequence[str]) -> list[Policy]:
        """A policy for each seat. They are kept, so that each is compiled and tabulated once."""
        policies = []
        for seat, label in enumerate(labels):
            entry = self.roster.entry(self.job.game.rules.family, label)
            # Only the solution to win depends on the number of players before play begins.
            players = len(labels) if label == "optimal-win" else len(labels) > 1
            key = label, players, seat * entry.strategy.simulated_only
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
            topic = " ".join(filter(None, [self.job.rule, self.job.experiment, self.job.game_id]))
            print(f"      {topic}: {done:.0%} done", file=sys.stderr, flush=True)


def lineups(strategy: str, opponent: str, players: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The strategy in each seat in turn, with the opponent in all the others."""
    for seat in range(players):
        yield seat, tuple(strategy if other == seat else opponent for other in range(players))
