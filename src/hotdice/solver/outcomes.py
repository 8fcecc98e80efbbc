"""How turns end under some way of playing them. Between turns, nothing else about them matters."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from hotdice.model.arrays import Floats, Ints
from hotdice.native.jit import kernel


class TurnDistributions(NamedTuple):
    """Turn i is row r = `row[i]`, since many may be played alike.

    It banks t points, from `first[r]` up to `stop[r]`, with the chance `chance[offset[r] + t]`.
    """

    row: Ints
    offset: Ints
    first: Ints
    stop: Ints
    chance: Floats
    bust: Floats  # [row, kind]

    @classmethod
    def blank(cls, turns: int, width: int, kinds: int) -> Self:
        """With room for each turn to be written in place."""
        row, first, stop = np.arange(turns), np.zeros(turns, np.int64), np.zeros(turns, np.int64)
        return cls(row, row * width, first, stop, np.empty(turns * width), np.zeros((turns, kinds)))

    def of(self, turns: Ints) -> Self:
        return self._replace(row=self.row[turns])

    def addresses(self) -> list[int]:
        """Of its arrays, for a kernel that reads more distributions than it could be handed."""
        return [array.ctypes.data for array in self]

    def banks(self, turn: int) -> Floats:
        """By points, from 0."""
        row = self.row[turn]
        offset, first, stop = self.offset[row], self.first[row], self.stop[row]
        return np.concatenate([np.zeros(first), self.chance[offset + first : offset + stop]])

    def means(self, payoff: Floats) -> Floats:
        """By row: the mean of a payoff by points banked, with 0 for a bust."""
        means = np.zeros(len(self.offset))
        _add_up(self, payoff.astype(float), means)
        return means

    def packed(self) -> "TurnDistributions":
        lengths = self.stop - self.first
        offset, chance = np.cumsum(lengths) - self.stop, np.empty(lengths.sum())
        _copy(self, offset, chance)
        return self._replace(offset=offset, chance=chance)


@kernel
def _add_up(given: TurnDistributions, payoff: Floats, means: Floats) -> None:
    for row in range(len(means)):
        for t in range(given.first[row], given.stop[row]):
            means[row] += given.chance[given.offset[row] + t] * payoff[t]


@kernel
def _copy(given: TurnDistributions, offset: Ints, chance: Floats) -> None:
    for row in range(len(offset)):
        for t in range(given.first[row], given.stop[row]):
            chance[offset[row] + t] = given.chance[given.offset[row] + t]


def joined(
    parts: Sequence[TurnDistributions], places: Sequence[Ints], turns: int
) -> TurnDistributions:
    """One set of so many turns, in which each part's stand at its `places`."""
    rows = np.cumsum([0, *(len(part.offset) for part in parts)])
    entries = np.cumsum([0, *(len(part.chance) for part in parts)])
    row = np.zeros(turns, np.int64)
    for part, where, before in zip(parts, places, rows, strict=False):
        row[where] = part.row + before
    offsets = [part.offset + before for part, before in zip(parts, entries, strict=False)]
    rest = zip(*(part[2:] for part in parts), strict=True)
    return TurnDistributions(row, np.concatenate(offsets), *map(np.concatenate, rest))
