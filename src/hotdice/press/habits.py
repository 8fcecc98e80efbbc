"""A policy's turn distribution in every position of a race, each distinct context worked once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hotdice.engine.cache import cached
from hotdice.engine.jit import Floats, Ints, inline, kernel
from hotdice.engine.policy import Policy
from hotdice.engine.seat import asking, context_key, context_strides
from hotdice.errors import TooLargeError
from hotdice.press import view as at
from hotdice.press.player import seat_players, varying_context
from hotdice.press.race import Race, refuse_penalties
from hotdice.press.sweep import rare_points
from hotdice.press.table import Menu, Terms
from hotdice.press.turns import Course, follow, menu_for, new_course

TAIL = 1e-13  # the chance of a turn too long to follow
MAX_ENTRIES = 200_000_000
MAX_POSITIONS = 20_000_000


@dataclass(frozen=True)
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


def habits(race: Race, policy: Policy) -> Habits:
    refuse_penalties(race.table)
    reach = turn_cap(race) if race.table.terms.last_turn_ending else 0
    positions = race.rival_count * max(race.target, reach)
    if positions > MAX_POSITIONS:
        raise TooLargeError(
            f"{race.players} players make {positions:,} positions, last turns counted; exact "
            f"evaluation takes up to {MAX_POSITIONS:,}. Lower the target, or simulate."
        )
    if "situation0" in policy.reads:  # the solver's own play, which the rules alone decide
        return cached(f"{race.table.digest}.habits.{race.players}", lambda: _habits(race, policy))
    return _habits(race, policy)


def _habits(race: Race, policy: Policy) -> Habits:
    table, terms, players = race.table, race.table.terms, race.players
    menu, cap, view = menu_for(table, policy), turn_cap(race), at.new_view(terms, players)
    view[at.ROLLS] = 1
    # Where the target ends the game, a solver's turn stops there, and so can its plan.
    stops = policy.plan and not terms.last_turn_ending
    width = min(cap, race.ceiling + terms.opening + table.largest_roll) if stops else cap
    seated, seats = seat_players(table, [policy], view, width, memo_slots=256)
    context = varying_context(table, policy, players)
    strides = context_strides(at.FIELDS, context | {"floor", "hold", "stop", "won"})
    stages = [(0, (race.target,) * players)]
    if terms.last_turn_ending:
        stages += [(k, (players - k, cap, *(race.target,) * k)) for k in range(1, players)]
    scores, rows, distinct = np.zeros(players, np.int64), {}, []
    for chasers, shape in stages:
        keys = np.empty(shape, np.int64)
        _context_keys(terms, seats, view, scores, chasers, cap, strides.ctypes.data, keys.ravel())
        _, examples, row = np.unique(keys, return_index=True, return_inverse=True)
        rows[chasers] = row.reshape(shape) + sum(map(len, distinct))
        distinct.append(examples)
    contexts = sum(map(len, distinct))
    # Past a target that wins at once, further points change nothing.
    kept = cap if terms.last_turn_ending else min(cap, race.target + 1)
    if contexts * kept > MAX_ENTRIES:
        raise TooLargeError(
            f"{policy.label} plays {contexts:,} different turns of up to {kept:,} steps; exact "
            f"evaluation takes {MAX_ENTRIES:,} in all. Lower the target, or simulate."
        )
    banks, span = np.zeros((contexts, kept)), np.zeros((contexts, 2), np.int64)
    course, first = new_course(table, cap), 0
    with asking(seated, at.SEAT):
        for (chasers, _), examples in zip(stages, distinct, strict=True):
            out = banks[first:], span[first:]
            _follow_all(menu, terms, seats, view, scores, chasers, examples, course, *out)
            first += len(examples)
    return Habits(banks, span, rows.pop(0).ravel(), rows)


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
    terms: Terms,
    seats: Any,
    view: Ints,
    scores: Ints,
    chasers: int,
    cap: int,
    strides: int,
    keys: Ints,
) -> None:
    for index in range(len(keys)):
        _begin(terms, seats, view, scores, chasers, cap, index)
        if view[at.HOLD] >= view[at.STOP] and not seats[0].rate:
            keys[index] = view[at.HOLD]  # The policy is never asked.
        else:
            keys[index] = context_key(strides, view)


@kernel
def _follow_all(
    menu: Menu,
    terms: Terms,
    seats: Any,
    view: Ints,
    scores: Ints,
    chasers: int,
    examples: Ints,
    course: Course,
    banks: Floats,
    span: Ints,
) -> None:
    for row, index in enumerate(examples):
        _begin(terms, seats, view, scores, chasers, len(course.banked), index)
        for t in range(follow(menu, seats[0], view, terms.unit, course)):
            if course.banked[t]:
                column = min(t, banks.shape[1] - 1)
                banks[row, column] += course.banked[t]
                span[row, 0], span[row, 1] = span[row, 0] or column, column + 1
                course.banked[t] = 0.0
