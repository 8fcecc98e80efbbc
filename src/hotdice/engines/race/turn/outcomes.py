"""The distributions of turns' ends. Between turns, nothing else about a policy matters."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from hotdice.engines.native.jit import kernel
from hotdice.model.arrays import Bools, Floats, Ints


class TurnDistributions(NamedTuple):
    """The distributions of many turns. Turns that are played alike share one *entry*.

    Turn i has the entry e = `entry[i]`. For t from `first[e]` up to `stop[e]`, its chance to bank
    t points is `chance[offset[e] + t]`.
    """

    entry: Ints
    offset: Ints
    first: Ints
    stop: Ints
    chance: Floats
    bust: Floats  # [entry, kind]

    @classmethod
    def blank(cls, turns: int, width: int, kinds: int) -> Self:
        """With room for each turn to be written in place."""
        entry, first, stop = np.arange(turns), np.zeros(turns, np.int64), np.zeros(turns, np.int64)
        return cls(
            entry, entry * width, first, stop, np.empty(turns * width), np.zeros((turns, kinds))
        )

    def of(self, turns: Ints) -> Self:
        return self._replace(entry=self.entry[turns])

    def only(self, is_wanted: Bools) -> "TurnDistributions":
        """A packed copy of some of the turns, which holds nothing of the others."""
        kept = self.entry[is_wanted]
        spans = self.offset[kept], self.first[kept], self.stop[kept]
        return TurnDistributions(
            np.arange(len(kept)), *spans, self.chance, self.bust[kept]
        ).packed()

    def addresses(self) -> list[int]:
        """Of its arrays, for a kernel that reads more distributions than it could be handed."""
        return [array.ctypes.data for array in self]

    def banks(self, turn: int) -> Floats:
        """By points, from 0."""
        entry = self.entry[turn]
        offset, first, stop = self.offset[entry], self.first[entry], self.stop[entry]
        return np.concatenate([np.zeros(first), self.chance[offset + first : offset + stop]])

    def means(self, payoff: Floats) -> Floats:
        """By entry: the mean of a payoff by points banked, with 0 for a bust."""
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
    for entry in range(len(means)):
        for t in range(given.first[entry], given.stop[entry]):
            means[entry] += given.chance[given.offset[entry] + t] * payoff[t]


@kernel
def _copy(given: TurnDistributions, offset: Ints, chance: Floats) -> None:
    for entry in range(len(offset)):
        for t in range(given.first[entry], given.stop[entry]):
            chance[offset[entry] + t] = given.chance[given.offset[entry] + t]


def joined(
    parts: Sequence[TurnDistributions], places: Sequence[Ints], turns: int
) -> TurnDistributions:
    """One set of so many turns, with each part at its `places`. Later parts replace earlier."""
    entries_before = np.cumsum([0, *(len(part.offset) for part in parts)])
    chances_before = np.cumsum([0, *(len(part.chance) for part in parts)])
    entry = np.zeros(turns, np.int64)
    for part, where, before in zip(parts, places, entries_before, strict=False):
        entry[where] = part.entry + before
    offsets = [part.offset + before for part, before in zip(parts, chances_before, strict=False)]
    rest = zip(*(part[2:] for part in parts), strict=True)
    return TurnDistributions(entry, np.concatenate(offsets), *map(np.concatenate, rest))
