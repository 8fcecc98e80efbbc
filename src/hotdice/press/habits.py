"""A policy's turn distribution in every position of a race, each distinct context worked once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hotdice.errors import TooLargeError, amount
from hotdice.native.cache import cached
from hotdice.native.jit import Floats, Ints, inline, kernel
from hotdice.players.policy import Policy
from hotdice.players.seat import asking, context_key, context_strides
from hotdice.press import view as at
from hotdice.press.player import compiled_answer, seat_players, varying_context
from hotdice.press.race import Race, refuse_penalties
from hotdice.press.sweep import rare_points
from hotdice.press.table import Menu, Terms
from hotdice.press.turns import Course, follow, menu_for, new_course

TAIL = 1e-13  # the chance of a turn too long to follow
RARE_LEAD = 3e-6
MAX_ENTRIES = 200_000_000
MAX_POSITIONS = 20_000_000
TURNS_A_CALL = 256  # Ctrl-C is heard only between calls of a kernel.


@dataclass(frozen=True, eq=False)
class Habits:
    """`banks[row, t]` is the chance to bank t points; the rest of the row's chance is a bust."""

    banks: Floats
    span: Ints  # [row]: the first t with any chance, and one past the last
    row: Ints  # by position
    # By the chasers left to move: the row for [leaders - 1, best score - target, their scores].
    last_rows: dict[int, Ints]


def turn_cap(race: Race) -> int:
    """Turn points are followed up to here."""
    terms, cap = race.table.terms, rare_points(race.table, TAIL) + 1
    return max(cap, terms.opening + race.table.largest_roll)


def lead_cap(race: Race) -> int:
    """Scores this far past the target count as equal: to make one and to catch it are both rare."""
    if not race.table.terms.last_turn_ending:
        return 1
    cap = rare_points(race.table, RARE_LEAD) + 1
    return int(min(cap, race.longest_lead)) if race.players == 2 else cap


def habits(race: Race, policy: Policy) -> Habits:
    refuse_penalties(race.table)
    positions = race.rival_count * max(race.target, lead_cap(race))
    if positions > MAX_POSITIONS:
        raise TooLargeError(
            f"{race.players} players make {amount(positions)} positions, last turns counted; "
            f"exact evaluation takes up to {MAX_POSITIONS:,}. Lower the target, or simulate."
        )
    if "situation0" in policy.reads:  # the solver's own play, which the rules alone decide
        name = f"{race.table.digest}.habits.{race.players}.{lead_cap(race)}"
        return cached(name, lambda: _habits(race, policy))
    return _habits(race, policy)


def _habits(race: Race, policy: Policy) -> Habits:
    follower, rows, examples = Follower(race, policy, 1e-15), {}, dict[int, Ints]()
    for chasers in range(race.players if race.table.terms.last_turn_ending else 1):
        keys = follower.keys(chasers)
        first = sum(map(len, examples.values()))
        _, example, row = np.unique(keys, return_index=True, return_inverse=True)
        # In the order of the scores, since the solver plans for neighbours together.
        examples[chasers], row = np.unique(example[row], return_inverse=True)
        rows[chasers] = first + row.reshape(keys.shape)
    return Habits(*follower.follow(examples), rows.pop(0).ravel(), rows)


class Follower:
    """Works out a policy's turns. They are numbered apart for each count of chasers left, as the
    arrays of `Habits` are laid out; 0 chasers means no last turn."""

    def __init__(self, race: Race, policy: Policy, negligible: float) -> None:
        self.race, self.policy, table = race, policy, race.table
        self.menu, cap = menu_for(table, policy), turn_cap(race)
        self.course = new_course(table, cap, negligible)
        view = at.new_view(table.terms, race.players)
        view[at.ROLLS] = 1
        # Where the target ends the game, a solver's turn stops there, and so can its plan.
        if policy.plan and not table.terms.last_turn_ending:
            cap = min(cap, race.ceiling + table.terms.opening + table.largest_roll)
        self.players, seats = seat_players(table, [policy], view, cap)
        self.setting = table.terms, seats, view, np.zeros(race.players, np.int64), lead_cap(race)

    def keys(self, chasers: int) -> Ints:
        """A number for each turn, equal where the policy cannot tell two turns apart."""
        race = self.race
        context = varying_context(race.table, self.policy, race.players)
        strides = context_strides(at.FIELDS, context | {"floor", "hold", "stop", "won"})
        leaders = (race.players - chasers, lead_cap(race)) if chasers else ()
        keys = np.empty((*leaders, *(race.target,) * (chasers or race.players)), np.int64)
        # How far a turn can go past the points at which it must stop.
        overrun = race.table.largest_roll if self.menu.may_bank.all() else at.NEVER
        _context_keys(self.menu, overrun, *self.setting, chasers, strides.ctypes.data, keys.ravel())
        return keys

    def follow(self, turns: dict[int, Ints]) -> tuple[Floats, Ints]:
        """`banks` and `span` of `Habits`, with a row for each of these turns."""
        count, width = sum(map(len, turns.values())), len(self.course.banked)
        if not self.race.table.terms.last_turn_ending:
            width = min(width, self.race.target + 1)  # Further points change nothing.
        if count * width > MAX_ENTRIES:
            raise TooLargeError(
                f"{self.policy.label} plays {count:,} different turns of up to {width:,} steps; "
                f"exact evaluation takes {MAX_ENTRIES:,} in all. Lower the target, or simulate."
            )
        banks, span, first = np.zeros((count, width)), np.zeros((count, 2), np.int64), 0
        with asking(self.players):
            for chasers, numbers in turns.items():
                for some in np.split(numbers, range(TURNS_A_CALL, len(numbers), TURNS_A_CALL)):
                    out = banks[first:], span[first:]
                    _follow_all(self.menu, *self.setting, chasers, some, self.course, *out)
                    first += len(some)
        return banks, span


@inline
def _begin(
    terms: Terms, seats: Any, view: Ints, scores: Ints, chasers: int, cap: int, index: int
) -> None:
    """Set up the turn that `index` stands for; `chasers` is 0 outside a last turn."""
    for seat in range((chasers or len(scores)) - 1, -1, -1):
        index, scores[seat] = divmod(index, terms.target)
    if chasers:
        other_leaders, lead = divmod(index, cap)
        for seat in range(chasers, len(scores)):
            scores[seat] = terms.target + lead if seat - chasers <= other_leaders else 1
    at.begin_turn(view, terms, seats[0].endgame, scores, 0, chasers - 1, scores[0] != 0)
    at.note_situation(view, scores, 0, chasers - 1)


@kernel
def _context_keys(
    menu: Menu,
    overrun: int,
    terms: Terms,
    seats: Any,
    view: Ints,
    scores: Ints,
    cap: int,
    chasers: int,
    strides: int,
    keys: Ints,
) -> None:
    for index in range(len(keys)):
        _begin(terms, seats, view, scores, chasers, cap, index)
        if view[at.HOLD] >= view[at.STOP] and not seats[0].rate:
            keys[index] = view[at.HOLD]  # The policy is never asked.
        elif seats[0].parameters and seats[0].keyed and not seats[0].counts_rolls:
            key = _answers_key(menu, seats[0], view, terms.unit, overrun)
            keys[index] = key or context_key(strides, view)
        else:
            keys[index] = context_key(strides, view)


@inline
def _answers_key(menu: Menu, seat: Any, view: Ints, unit: int, overrun: int) -> int:
    """A hash of all that a compiled policy would answer in this turn; 0 if it gives up on any.

    Asking costs a small part of following, and different scores often get the same answers.
    """
    key = 0
    for field in (at.FLOOR, at.HOLD, at.STOP, at.WON):
        key = _mixed(key, view[field])
    for t in range(1, min(seat.width, max(view[at.STOP], view[at.HOLD]) + overrun)):
        for state in range(len(menu.dice)):
            view[at.POINTS], view[at.DICE], view[at.HOT] = (
                t * unit,
                menu.dice[state],
                menu.hot[state],
            )
            for can_bank in range(overrun < at.NEVER and t >= view[at.FLOOR], 2):
                view[at.CAN_BANK] = can_bank
                rating = compiled_answer(seat, view, False) if seat.rate else 0.0
                if rating != rating:
                    return 0
                key = _mixed(key, np.float64(rating).view(np.int64))
            if view[at.HOLD] <= t < view[at.STOP]:
                decision = compiled_answer(seat, view, True)
                if decision != decision:
                    return 0
                key = _mixed(key, np.float64(decision).view(np.int64))
    return key


@inline
def _mixed(key: int, word: Any) -> int:
    key = (key ^ int(word)) * 0x2545F4914F6CDD1D
    return (key ^ (key >> 29)) + 1


@kernel
def _follow_all(
    menu: Menu,
    terms: Terms,
    seats: Any,
    view: Ints,
    scores: Ints,
    cap: int,
    chasers: int,
    examples: Ints,
    course: Course,
    banks: Floats,
    span: Ints,
) -> None:
    for row, index in enumerate(examples):
        _begin(terms, seats, view, scores, chasers, cap, index)
        for t in range(follow(menu, seats[0], view, terms.unit, course)):
            if course.banked[t]:
                column = min(t, banks.shape[1] - 1)
                banks[row, column] += course.banked[t]
                span[row, 0], span[row, 1] = span[row, 0] or column, column + 1
                course.banked[t] = 0.0
