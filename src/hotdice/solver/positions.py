"""A race's positions, numbered, with where each end of a turn leads.

Nothing here knows a rule: the table is found by running the model's `end_turn`. A position is seen
from its mover, so seats are *places*, counted from the mover's 0. Positions that can only end alike
share a *key*, a whole number; a finished game's key is minus its winners.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hotdice.model import race as rules
from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import BUSTS, OPENED, OVER, ROWS, SCORE, TURNS_LEFT, UNLIMITED, Race
from hotdice.native.jit import inline, kernel, share_with_kernels
from hotdice.solver.batch import EXACT, Turns

LARGEST_STAGE = 8192  # of those that may be split
share_with_kernels(rules.least_bank, rules.score_turn, rules.end_turn, rules.winners)


class Frame(NamedTuple):
    """Which scores are told apart."""

    race: Race
    players: int
    lowest: int  # Lower scores count as this one.
    overshoot: int  # Scores further than this past the target count as equal.
    by_deficit: bool  # In a last turn, only the distance to the lead is kept.

    @property
    def standings(self) -> int:
        """How many ways there are for one player to stand, short of the target."""
        unopened = (self.race.opening > self.race.min_bank) * (1 - self.lowest)
        return (self.race.target - self.lowest + unopened) * self.race.streak

    @property
    def columns(self) -> int:
        return self.race.target + self.overshoot + 1 - self.lowest

    @property
    def fits(self) -> bool:
        """Whether its keys fit in 64 bits."""
        return bool(_radix(self) ** self.players < 2**63)


@dataclass(frozen=True, eq=False)
class Positions:
    """Arrays are by position. One that ends its turn on a bank of t goes to
    `successor[row, start + t]`, or to the nearest entry of that row."""

    frame: Frame
    keys: Ints  # in order, so finished games come first
    row: Ints
    start: Ints
    least: Ints  # that may be banked
    successor: Any
    after_bust: Ints  # [position, kind]
    fall: Ints  # [position, kind]: what the bust costs
    stage: Ints  # Only a bust leads to the same stage, and only a penalty to a later one.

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
        """Whether one pass over the stages is not enough."""
        later = self.stage[self.after_bust] - self.stage[:, None]
        live = self.keys >= 0
        return bool((later[live, 0] > 0).any() or (later[live, 1:] >= 0).any())

    @cached_property
    def opening(self) -> int:
        first = np.array(self.frame.race.start(self.frame.players).scoreboard)
        return int(self.find(first[None])[0])

    def is_last_turn(self, stage: Ints) -> bool:
        return bool(self.stage[stage[0]] < 0)

    def find(self, scoreboards: Ints) -> Ints:
        """The positions of [number, row, place]."""
        return self._with_keys(keys_of(self.frame, scoreboards))

    def _with_keys(self, keys: Ints) -> Ints:
        found = np.searchsorted(self.keys, keys)
        assert (self.keys[found] == keys).all()
        return found

    def scoreboards(self, positions: Ints) -> Ints:
        return _scoreboards(self.frame, self.keys[positions])

    def final_shares(self) -> Floats:
        """[place, position], with 0 where the game goes on."""
        shares, players = np.zeros((self.frame.players, len(self))), self.frame.players
        for position, key in enumerate(self.keys[self.keys < 0].tolist()):
            shares[:, position] = rules.split_win(-key, players)
        return shares

    def turns(self, positions: Ints, worth: Floats, bust: Floats | None = None) -> Turns:
        """Their turns, for a mover to whom each next position is `worth` so much."""
        bust = worth[self.after_bust[positions]] if bust is None else bust
        where = self.row[positions], self.start[positions], self.least[positions]
        return Turns(worth, self.successor, *where, bust, np.full(len(positions), EXACT))

    def after_bank(self, positions: Ints, points: Ints | int) -> Ints:
        column = (self.start[positions] + points).clip(0, self.successor.shape[1] - 1)
        found: Ints = self.successor[self.row[positions], column]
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


def tabulate_positions(frame: Frame, penalties: Ints) -> Positions:
    """Every way to stand short of the target, and all that can follow."""
    keys = fresh = _short_of_target(frame)
    rows = np.zeros(0, np.int64)
    while len(fresh := fresh[fresh >= 0]):
        row_keys, *_, after_bust, _ = _describe(frame, fresh, penalties)
        new_rows = np.setdiff1d(row_keys, rows)
        rows = np.union1d(rows, new_rows)
        fresh = np.setdiff1d(np.append(_banks(frame, new_rows), after_bust), keys)
        keys = np.sort(np.append(keys, fresh), kind="stable")
    row_keys, start, least, stage, after_bust, fall = _describe(frame, keys, penalties)
    successor = np.searchsorted(keys, _banks(frame, rows)).astype(np.int32)
    row, after_bust = np.searchsorted(rows, row_keys), np.searchsorted(keys, after_bust)
    return Positions(frame, keys, row, start, least, successor, after_bust, fall, stage)


def keys_of(frame: Frame, scoreboards: Ints) -> Ints:
    keys = np.empty(len(scoreboards), np.int64)
    _pack_all(frame, np.ascontiguousarray(scoreboards), keys)
    return keys


def standings_in(frame: Frame) -> Ints:
    """Each column that a scoreboard can have, short of the target."""
    race = frame.race
    standings = [
        (score, busts, opened, UNLIMITED)
        for score in range(frame.lowest, race.target)
        for busts in range(race.streak)
        for opened in range(not (race.opening > race.min_bank and score <= 0), 2)
    ]
    return np.array(standings)


def _short_of_target(frame: Frame) -> Ints:
    keys = digits = np.sort(keys_of(frame._replace(players=1), standings_in(frame)[:, :, None]))
    for _ in range(frame.players - 1):
        keys = np.add.outer(keys * _radix(frame), digits).ravel()
    return keys


def _scoreboards(frame: Frame, keys: Ints) -> Ints:
    scoreboards = np.empty((len(keys), len(ROWS), frame.players), np.int64)
    _unpack_all(frame, keys, scoreboards)
    return scoreboards


def _describe(frame: Frame, keys: Ints, penalties: Ints) -> tuple[Ints, ...]:
    facts, busts = np.zeros((4, len(keys)), int), np.zeros((2, len(keys), len(penalties)), int)
    _describe_all(frame, keys, penalties, _blank(frame), facts, busts)
    return *facts, *busts


def _banks(frame: Frame, rows: Ints) -> Ints:
    following = np.empty((len(rows), frame.columns), np.int64)
    _bank_all(frame, rows, _blank(frame), _blank(frame), following)
    return following


def _blank(frame: Frame) -> Ints:
    return np.empty((len(ROWS), frame.players), np.int64)


@inline
def _bottom(frame: Frame) -> int:
    """The score of those who have had their last turn and are beaten."""
    return frame.lowest - frame.overshoot * frame.by_deficit - 1


def _radix(frame: Frame) -> int:
    """A key has a digit for each place: its turns left, whether it has opened, busts and score."""
    scores = frame.race.target + frame.overshoot * (1 + frame.by_deficit) + 2 - frame.lowest
    return 3 * 2 * frame.race.streak * scores


share_with_kernels(_radix)


@inline
def pack(frame: Frame, scoreboard: Ints, mover: int) -> int:
    race, players, bottom = frame.race, scoreboard.shape[1], _bottom(frame)
    lead, key = bottom, 0
    for seat in range(players):
        if scoreboard[TURNS_LEFT, seat] == 0:
            lead = max(lead, scoreboard[SCORE, seat])
    by_deficit = frame.by_deficit and lead > bottom
    capped = min(lead, race.target + frame.overshoot - 1)
    shift = capped - race.target if by_deficit else 0
    for place in range(players):
        seat = (mover + place) % players
        score, busts = scoreboard[SCORE, seat], scoreboard[BUSTS, seat] * (not by_deficit)
        opened, turns = scoreboard[OPENED, seat], scoreboard[TURNS_LEFT, seat]
        if turns == 0:
            score, busts, opened = capped - shift if score == lead else bottom, 0, 1
        else:
            score = max(score - shift, bottom + 1 if by_deficit else frame.lowest)
        digit = ((turns + 1) * 2 + opened) * race.streak + busts
        key = key * _radix(frame) + digit * (_radix(frame) // (6 * race.streak)) + score - bottom
    return key


@inline
def unpack(frame: Frame, key: int, scoreboard: Ints) -> None:
    streak = frame.race.streak
    for place in range(frame.players - 1, -1, -1):
        key, score = divmod(key, _radix(frame) // (6 * streak))
        key, scoreboard[BUSTS, place] = divmod(key, streak)
        key, scoreboard[OPENED, place] = divmod(key, 2)
        key, turns = divmod(key, 3)
        scoreboard[SCORE, place], scoreboard[TURNS_LEFT, place] = score + _bottom(frame), turns - 1


@inline
def _next_key(frame: Frame, scoreboard: Ints, banked: bool, points: int) -> int:
    mover = rules.end_turn(frame.race, scoreboard, 0, banked, points)
    if mover != OVER:
        return pack(frame, scoreboard, mover)
    seats = rules.winners(scoreboard)
    return -(seats >> 1 | (seats & 1) << frame.players - 1)  # Place 1 would have been next.


@kernel
def _pack_all(frame: Frame, scoreboards: Ints, keys: Ints) -> None:
    for number in range(len(keys)):
        keys[number] = pack(frame, scoreboards[number], 0)


@kernel
def _unpack_all(frame: Frame, keys: Ints, scoreboards: Ints) -> None:
    for number, key in enumerate(keys):
        unpack(frame, key, scoreboards[number])


@kernel
def _describe_all(
    frame: Frame, keys: Ints, penalties: Ints, scoreboard: Ints, facts: Ints, busts: Ints
) -> None:
    for number, key in enumerate(keys):
        if key < 0:
            facts[3, number] = -(1 << 62)
            continue
        for kind, penalty in enumerate(penalties):
            unpack(frame, key, scoreboard)
            score = scoreboard[SCORE, 0]
            busts[0, number, kind] = _next_key(frame, scoreboard, False, -penalty)
            busts[1, number, kind] = score - scoreboard[SCORE, 0]
        unpack(frame, key, scoreboard)
        facts[1, number] = scoreboard[SCORE, 0] - frame.lowest
        facts[2, number] = rules.least_bank(frame.race, scoreboard, 0)
        facts[3, number] = _stage(frame, scoreboard)
        # After a bank, nothing is left of how the mover stood but the new score.
        scoreboard[SCORE, 0], scoreboard[BUSTS, 0], scoreboard[OPENED, 0] = frame.lowest, 0, 1
        facts[0, number] = pack(frame, scoreboard, 0)


@inline
def _stage(frame: Frame, scoreboard: Ints) -> int:
    """Last turns are below 0. The rest go from the highest total score down."""
    turns, short, busts = 0, 0, 0
    for place in range(frame.players):
        turns += scoreboard[TURNS_LEFT, place]
        short += frame.race.target - scoreboard[SCORE, place]
        busts += scoreboard[BUSTS, place]
    return turns - frame.players if turns > 0 else short * frame.players * frame.race.streak - busts


@kernel
def _bank_all(frame: Frame, rows: Ints, before: Ints, scoreboard: Ints, following: Ints) -> None:
    for row, key in enumerate(rows):
        unpack(frame, key, before)
        _bank_each(frame, before, scoreboard, following[row])


@kernel
def _bank_each(frame: Frame, before: Ints, scoreboard: Ints, following: Ints) -> None:
    for points in range(len(following)):
        for cell in np.ndindex(before.shape):
            scoreboard[cell] = before[cell]
        following[points] = _next_key(frame, scoreboard, True, points)
