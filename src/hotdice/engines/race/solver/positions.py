"""A race's positions, numbered, with the position to which each end of a turn leads.

The transitions are found by running the model's `end_turn`. The next mover is always taken to be
place 1, so a player who is out of a play-off is given turns that change nothing.

The positions are grouped into *stages*, which are solved in order, the end of the game first. A
bank always leads to a stage that is already solved. A plain bust can lead to the same stage, since
it hands the same scores on. Only a penalty, a wipe or a play-off can lead to an unsolved stage.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hotdice.engines.native.jit import inline, kernel, subroutine
from hotdice.engines.race.solver.frames import (
    Frame,
    first_keys,
    keys_of,
    pack,
    scoreboards_of,
    unpack,
)
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.batch import EXACT, Turns
from hotdice.errors import HotdiceError
from hotdice.model import race as rules
from hotdice.model.arrays import Bools, Floats, Ints
from hotdice.model.race import BUSTS, FIRST_STATE, OPENED, OUT, ROWS, SCORE, TURNS_LEFT, UNLIMITED
from hotdice.model.turn import BANK

LARGEST_STAGE = 8192  # positions. A larger stage with no cycle is solved in parts.
MAX_PLAY_OFFS = 2000
# Against a rival who is stuck short of an exact target, a bust is worth as much as any progress.
# It is planned for as this part less, so that the best policy gets on with the game.
DELAY = 1e-13
_LIMITED = -(1 << 40)  # The stages of limited turns are numbered from here.
_OVER = -(1 << 62)  # the stage of a finished game


@dataclass(frozen=True, eq=False)
class Positions:
    """The arrays are by position, apart from `successor`.

    Positions that differ only in how the mover stands share a *line* of `successor`. A bank of t
    leads to `successor[line, start + t]`, or to the nearest end of that line.
    """

    frame: Frame
    keys: Ints  # in order, so finished games come first
    line: Ints
    start: Ints
    least: Ints  # that may be banked
    successor: Any
    after_bust: Ints  # [position, kind]
    fall: Ints  # [position, kind]: what the bust costs
    stage: Ints
    first_state: Ints

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def stages(self) -> list[Ints]:
        order = np.argsort(self.stage, kind="stable")[np.count_nonzero(self.keys < 0) :]
        stages = []
        for stage in np.split(order, np.flatnonzero(np.diff(self.stage[order])) + 1):
            has_cycles = (self.stage[self.after_bust[stage, 0]] == self.stage[stage]).any()
            stages += np.array_split(stage, 1 if has_cycles else -(-len(stage) // LARGEST_STAGE))
        return stages

    @cached_property
    def falls_back(self) -> bool:
        """Whether a bust can lead to a stage that is solved later. One pass is then too few."""
        later = self.stage[self.after_bust] - self.stage[:, None]
        live = self.stage >= 0
        return bool((later[live, 0] > 0).any() or (later[live, 1:] >= 0).any())

    @cached_property
    def opening(self) -> int:
        first = np.array(self.frame.race.start(self.frame.players).scoreboard)
        return int(self.find(first[None])[0])

    def in_order(self, values: Floats) -> Iterator[tuple[int, Ints]]:
        """The stages in order. Those of a play-off are repeated until their `values` converge."""
        players, plays_on = self.frame.players, self.frame.race.has_play_offs
        stages = list(enumerate(self.stages))
        top = _LIMITED + (players + 1) * players
        circle = [each for each in stages if plays_on and self.stage[each[1][0]] < top]
        where = np.flatnonzero((self.stage < top) & plays_on)
        for _ in range(MAX_PLAY_OFFS * plays_on):
            before = values[..., where]
            yield from circle
            if (abs(values[..., where] - before) <= 1e-13 * before.clip(1)).all():
                break
        yield from stages[len(circle) :]

    def is_last_turn(self, stage: Ints) -> bool:
        """Whether turns are limited in this stage, as in a last turn or a game of rounds."""
        return bool(self.stage[stage[0]] < 0)

    def leading_to(self, marked: Bools) -> Bools:
        """By position: whether a bank or a bust can lead from it to a `marked` position."""
        backwards = marked[self.successor][:, ::-1]
        from_here_on = np.logical_or.accumulate(backwards, axis=1)[:, ::-1]
        by_bank: Bools = from_here_on[self.line, self.start.clip(0, backwards.shape[1] - 1)]
        return by_bank | marked[self.after_bust].any(axis=1)

    def find(self, scoreboards: Ints) -> Ints:
        """The positions of [number, row, place]."""
        return self._with_keys(keys_of(self.frame, scoreboards))

    def nearest(self, scoreboards: Ints) -> Ints:
        """As `find`, but a scoreboard that is not in the table gets the position before its key.

        A play-off can begin above the scores that the frame tells apart, and another frame can
        hold scoreboards that no game reaches. Both are too rare to change a share by more than
        the solver's error, but a policy must still make some legal play there.
        """
        found = np.searchsorted(self.keys, keys_of(self.frame, scoreboards), side="right") - 1
        first_unfinished = np.searchsorted(self.keys, 0)
        return found.clip(min=first_unfinished)

    def _with_keys(self, keys: Ints) -> Ints:
        found = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
        if (self.keys[found] != keys).any():
            raise HotdiceError("these scores cannot arise at this point of the game.")
        return found

    def scoreboards(self, positions: Ints) -> Ints:
        return scoreboards_of(self.frame, self.keys[positions])

    def final_shares(self) -> Floats:
        """[place, position], with 0 where the game goes on."""
        shares, players = np.zeros((self.frame.players, len(self))), self.frame.players
        for position, key in enumerate(self.keys[self.keys < 0].tolist()):
            shares[:, position] = rules.split_win(-key, players)
        return shares

    def turns(self, positions: Ints, worth: Floats, bust: Floats | None = None) -> Turns:
        """The turns of these positions. `worth` is each next position's value to the mover."""
        bust = worth[self.after_bust[positions]] if bust is None else bust
        where = self.line[positions], self.start[positions], self.least[positions]
        if self.frame.race.ends_exactly:
            bust = bust * (1 - DELAY)
        tolerance, first_state = np.full(len(positions), EXACT), self.first_state[positions]
        room = self.room(positions)
        return Turns(worth, self.successor, *where, bust, tolerance, first_state, room)

    def room(self, positions: Ints) -> Ints:
        """The most points that each of their turns may hold."""
        return rules.room(self.frame.race, self.frame.lowest) - self.start[positions]

    def after_bank(self, positions: Ints, points: Ints | int) -> Ints:
        column = (self.start[positions] + points).clip(0, self.successor.shape[1] - 1)
        found: Ints = self.successor[self.line[positions], column]
        return found

    def after_each_bank(self, scoreboard: Ints) -> Any:
        """By the points of a last turn, for as long as more of them matter."""
        lead = scoreboard[SCORE].max() - scoreboard[SCORE, 0]
        keys = np.empty(lead + self.frame.overshoot + 2, np.int64)
        _bank_each(self.frame, np.ascontiguousarray(scoreboard), _blank(self.frame), keys)
        return self._with_keys(keys).astype(np.int32)

    def at_floor(self) -> Any:
        """[position, kind]: whether the bust would fall lower than the frame goes."""
        going_on = self.stage >= 0
        return (self.fall > self.start[:, None]) & going_on[:, None]


def tabulate_positions(frame: Frame, table: RaceTable) -> Positions:
    """The frame's first positions, and all that can follow."""
    keys = fresh = first_keys(frame)
    lines = np.zeros(0, np.int64)
    while len(fresh := fresh[fresh >= 0]):
        line_keys, *_, after_bust, _ = _describe(frame, fresh, table)
        new_lines = np.setdiff1d(line_keys, lines)
        lines = np.union1d(lines, new_lines)
        fresh = np.setdiff1d(np.append(_banks(frame, new_lines), after_bust), keys)
        keys = np.sort(np.append(keys, fresh), kind="stable")
    line_keys, start, least, stage, first_state, after_bust, fall = _describe(frame, keys, table)
    successor = np.searchsorted(keys, _banks(frame, lines)).astype(np.int32)
    line, after_bust = np.searchsorted(lines, line_keys), np.searchsorted(keys, after_bust)
    return Positions(
        frame, keys, line, start, least, successor, after_bust, fall, stage, first_state
    )


def _describe(frame: Frame, keys: Ints, table: RaceTable) -> tuple[Ints, ...]:
    facts, busts = np.zeros((5, len(keys)), int), np.zeros((2, len(keys), len(table.effects)), int)
    _describe_all(frame, keys, table.effects, table.penalties, _blank(frame), facts, busts)
    return *facts, *busts


def _banks(frame: Frame, lines: Ints) -> Ints:
    following = np.empty((len(lines), frame.columns), np.int64)
    _bank_all(frame, lines, _blank(frame), _blank(frame), following)
    return following


def _blank(frame: Frame) -> Ints:
    return np.empty((len(ROWS), frame.players), np.int64)


@subroutine
def _next_key(frame: Frame, scoreboard: Ints, kind: int, points: int) -> int:
    if scoreboard[TURNS_LEFT, 0] != OUT:
        seats = -rules.end_turn(frame.race, scoreboard, 0, kind, points)
        if seats > 0:
            return -(seats >> 1 | (seats & 1) << frame.players - 1)  # Place 1 would have been next.
    return pack(frame, scoreboard, 1 % frame.players)


@kernel
def _describe_all(
    frame: Frame,
    keys: Ints,
    effects: Ints,
    penalties: Ints,
    scoreboard: Ints,
    facts: Ints,
    busts: Ints,
) -> None:
    for number, key in enumerate(keys):
        if key < 0:
            facts[3, number] = _OVER
            continue
        for kind, penalty in enumerate(penalties):
            unpack(frame, key, scoreboard)
            score = scoreboard[SCORE, 0]
            busts[0, number, kind] = _next_key(frame, scoreboard, effects[kind], -penalty)
            busts[1, number, kind] = score - scoreboard[SCORE, 0]
        unpack(frame, key, scoreboard)
        facts[1, number] = scoreboard[SCORE, 0] - frame.lowest
        facts[2, number] = rules.least_bank(frame.race, scoreboard, 0)
        facts[3, number] = _stage(frame, scoreboard)
        facts[4, number] = scoreboard[FIRST_STATE, 0]
        # After a bank, nothing is left of how the mover stood but the new score.
        scoreboard[SCORE, 0], scoreboard[BUSTS, 0], scoreboard[OPENED, 0] = frame.lowest, 0, 1
        facts[0, number] = pack(frame, scoreboard, 0)


@inline
def _stage(frame: Frame, scoreboard: Ints) -> int:
    """Limited turns are below 0, the fewest first. The rest go from the highest total down."""
    turns, passing, short, busts = 0, 0, 0, 0
    for place in range(frame.players):
        turns += max(0, scoreboard[TURNS_LEFT, place])
        passing += not turns
        short += frame.race.target - scoreboard[SCORE, place]
        busts += scoreboard[BUSTS, place]
    if scoreboard[TURNS_LEFT, 0] != UNLIMITED:
        return _LIMITED + turns * frame.players + passing
    return short * frame.players * frame.race.streak - busts


@kernel
def _bank_all(frame: Frame, lines: Ints, before: Ints, scoreboard: Ints, following: Ints) -> None:
    for line, key in enumerate(lines):
        unpack(frame, key, before)
        _bank_each(frame, before, scoreboard, following[line])


@kernel
def _bank_each(frame: Frame, before: Ints, scoreboard: Ints, following: Ints) -> None:
    for points in range(len(following)):
        for cell in np.ndindex(before.shape):
            scoreboard[cell] = before[cell]
        following[points] = _next_key(frame, scoreboard, BANK, points)
