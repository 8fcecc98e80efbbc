"""Positions of a race to the target, and the shares that its last turns lead to.

A *position* is the scores below the target in playing order, the mover's first, as one index. Its
*rivals* are all but the first. When the mover ends the turn on score y, the next position is
`rivals * target + y`. So one array, `after[seat, rivals, y]`, holds every payoff: the share, for
the player `seat` places after the mover, of ending on y, whether y is short of the target or not.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hotdice.errors import InexactError
from hotdice.native.jit import Floats, Ints
from hotdice.press.batch import CERTAIN, Turns, best_turns
from hotdice.press.sweep import rare_points
from hotdice.press.table import Table


def refuse_penalties(table: Table) -> None:
    if table.has_penalties:
        raise InexactError(
            "with penalties a score can fall without limit, so whole games have no exact answer "
            "here. Simulate them, with a strategy such as optimal-points."
        )


@dataclass(frozen=True)
class Race:
    table: Table
    players: int
    longest_lead: float = 256  # how far past the target two strategies' game is evaluated

    @property
    def target(self) -> int:
        return self.table.terms.target

    @property
    def rival_count(self) -> int:
        return int(self.target ** (self.players - 1))

    @property
    def forced_margin(self) -> int:
        """How far `must_roll` can carry a turn past a score that the player would bank."""
        if self.table.merged.may_bank.all():
            return 0
        return rare_points(self.table, 1e-10) + self.table.terms.opening

    def overshoot(self) -> tuple[int, float]:
        """How far past the target a turn is followed, and what stopping there can cost.

        At the ceiling the model banks. A player who may bank there gives up no more than the
        rivals' chance to catch up, so two small chances multiply.
        """
        if self.forced_margin:
            return self.forced_margin + 1, 1e-10
        if not self.table.terms.last_turn_ending:
            return 1, 0.0
        if self.players == 2:
            return rare_points(self.table, 1e-10) + 1, 1e-10
        return rare_points(self.table, 1e-4) + 1, self.players * 1e-8

    @property
    def ceiling(self) -> int:
        return self.target + self.overshoot()[0]

    def floor(self, score: Ints) -> Ints:
        return np.where(score == 0, self.table.terms.opening, self.table.terms.min_bank)

    def turns(self, positions: Ints, bust: Floats) -> Turns:
        score, rivals = np.divmod(positions, self.rival_count)
        return Turns(rivals, score, self.floor(score), bust)

    def after_bust(self, positions: Ints) -> Ints:
        score, rivals = np.divmod(positions, self.rival_count)
        following: Ints = rivals * self.target + score
        return following

    @cached_property
    def cycles(self) -> list[Ints]:
        """Positions that lead to each other by busts, as columns, from the highest total down.

        Banking raises the total, so each batch depends only on the batches before it.
        """
        rotations = [np.arange(self.target**self.players)]
        for _ in range(self.players - 1):
            rotations.append(self.after_bust(rotations[-1]))
        cycles = np.array(rotations)
        cycles = cycles[:, cycles.argmin(axis=0) == 0]
        totals = (cycles // self.rival_count).sum(axis=0)
        order = np.argsort(-totals, kind="stable")
        return np.split(cycles[:, order], np.flatnonzero(np.diff(totals[order])) + 1, axis=1)

    def place(self, after: Floats, positions: Ints, shares: Floats) -> None:
        """Enter positions' shares, by place after their mover, as payoffs of the turn before."""
        rivals, score = np.divmod(positions, self.target)
        after[:, rivals, score] = np.roll(shares, 1, axis=0)

    def shares(self, after: Floats, positions: Ints) -> Floats:
        rivals, score = np.divmod(positions, self.target)
        return np.roll(after[:, rivals, score], -1, axis=0)


@dataclass(frozen=True)
class LastTurns:
    """Best play once somebody has banked the target, by how far behind each chaser is."""

    final: Floats  # [yet to open, leaders - 1, deficit]: the last mover's share

    @classmethod
    def solve(cls, race: Race, cores: int) -> "LastTurns":
        size, terms = race.ceiling, race.table.terms
        unopened, row, deficit = np.indices((2, 2, size)).reshape(3, -1)
        lead = np.arange(-size, race.forced_margin + 2)
        steps = np.array([final_payoff(lead, leaders) for leaders in (1, 2)])
        floor = np.where(unopened, terms.opening, terms.min_bank)
        turns = Turns(row, size - deficit, floor, np.zeros(len(row)))
        return cls(best_turns(race.table, turns, [steps, CERTAIN], cores)[0].reshape(2, 2, size))

    def final_share(self, unopened: Ints, leaders: int, deficit: Ints) -> Floats:
        inside = np.clip(deficit, 0, self.final.shape[2] - 1)
        return np.where(deficit == inside, self.final[unopened, leaders - 1, inside], 0.0)

    def middle_payoffs(self, unopened: Ints, deficit: Ints, lead: Ints) -> tuple[Floats, Floats]:
        """Shares of the first of two chasers, and of the other, if the first ends `lead` ahead."""
        other = np.where(
            lead == 0,
            self.final_share(unopened, 2, deficit),
            self.final_share(unopened, 1, deficit + np.maximum(lead, 0)),
        )
        return (1 - other) * (np.sign(lead) + 1) / 2, other

    def endings(self, race: Race, cores: int) -> Floats:
        """`after` for the scores from the target up."""
        scores = np.indices((race.target,) * (race.players - 1)).reshape(race.players - 1, -1, 1)
        unopened = (scores == 0).astype(np.int64)
        deficits = np.arange(race.target, race.ceiling) - scores
        if race.players == 2:
            chasers = self.final_share(unopened, 1, deficits)
        else:
            size = race.ceiling
            keys = ((unopened[1] * size + deficits[1]) * 2 + unopened[0]) * size + deficits[0]
            distinct, where = np.unique(keys, return_inverse=True)
            chasers = self._middle_shares(race, distinct, cores)[:, where.reshape(keys.shape)]
        return np.concatenate([1 - chasers.sum(axis=0, keepdims=True), chasers])

    def _middle_shares(self, race: Race, keys: Ints, cores: int) -> Floats:
        size, terms = race.ceiling, race.table.terms
        row, unopened, deficit = np.unravel_index(keys, (2 * size, 2, size))
        last_unopened, last_deficit = np.indices((2, size)).reshape(2, -1, 1)
        lead = np.arange(-size, size - race.target)
        own, other = self.middle_payoffs(last_unopened, last_deficit, lead)
        floor = np.where(unopened, terms.opening, terms.min_bank)
        turns = Turns(row, size - deficit, floor, np.zeros(len(row)))
        # Falling short and busting are the same to the last chaser, so only differences ride.
        shares = best_turns(race.table, turns, [own, other - other[:, :1]], cores)
        shares[1] += other[row, 0]
        return shares


def final_payoff(lead: Ints, leaders: int) -> Floats:
    """The last mover's share on ending `lead` ahead of the leaders."""
    return np.where(lead == 0, 1 / (leaders + 1), lead > 0)
