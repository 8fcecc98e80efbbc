"""The exact outcome of one turn under any policy, by pushing probability forward."""

from typing import Any, NamedTuple

import numpy as np

from hotdice.engine.results import Distribution
from hotdice.native.jit import Floats, Ints, inline, kernel
from hotdice.native.memory import item, set_item
from hotdice.players.policy import Policy
from hotdice.players.seat import asking, recall
from hotdice.press.player import banks, choose, seat_players, would_bank
from hotdice.press.sweep import rare_points, refuse_long_turns
from hotdice.press.table import Menu, Table, Terms
from hotdice.press.view import BUSTS, HOLD, NOT_LAST, ROLLS, STOP, begin_turn, new_view

CAP_CHANCE = 1e-15
_DECIDING = 2


class Course(NamedTuple):
    """Where a turn goes. Turn points are in units."""

    banked: Floats  # by turn points
    rolled: Floats  # by turn points and state: the chance of rolling from there
    waiting: Floats  # scratch: about to roll, on even and on odd rolls; and about to decide
    negligible: float  # a position less likely than this is not followed
    best: Floats  # by turn points and state: the value under best play, if losses are wanted
    kept: Floats  # the same shape: chance times the value, under best play, of the moves made


def new_course(table: Table, cap: int, negligible: float, best: Floats | None = None) -> Course:
    refuse_long_turns(table, cap)
    states = len(table.states)
    best = np.zeros((0, states)) if best is None else np.ascontiguousarray(best)
    return Course(
        banked=np.zeros(cap),
        rolled=np.zeros((cap, states)),
        waiting=np.zeros((3, cap, states)),
        negligible=negligible,
        best=best,
        kept=np.zeros_like(best),
    )


def menu_for(table: Table, policy: Policy) -> Menu:
    policy.refuse_if_inexact()
    return table.merged if policy.rate or policy.plan else table.greedy


@inline
def follow(menu: Menu, seat: Any, view: Ints, unit: int, course: Course) -> int:
    """Add one turn to `course`, and return a bound on the turn points that it reached.

    Positions are taken in order of points. Where the number of rolls matters they are taken a
    roll at a time instead, which costs many times more.
    """
    unasked = view[HOLD] >= view[STOP] and not seat.rate
    layered = seat.counts_rolls != 0 and not unasked
    cap, states = course.rolled.shape
    course.waiting[0, 0, 0] = 1.0
    rolls, low, top, moving = 0, 0, 0, True
    while moving:
        now, later = rolls & 1, (rolls + layered) & 1
        view[ROLLS] = rolls + 1
        memo = recall(seat, view)
        t, low, moving = low, cap, False
        while t <= top:
            for state in range(states):
                mass, course.waiting[_DECIDING, t, state] = course.waiting[_DECIDING, t, state], 0.0
                if mass and would_bank(menu, seat, memo, view, unit, t, state):
                    course.banked[t] += mass
                else:
                    course.waiting[later, t, state] += mass
                if layered and course.waiting[later, t, state]:
                    low, moving = min(low, t), True
                mass, course.waiting[now, t, state] = course.waiting[now, t, state], 0.0
                if mass >= course.negligible:
                    course.rolled[t, state] += mass
                    reached = _roll(menu, seat, memo, view, unit, course, t, state, mass, later)
                    top = max(top, reached)
            t += 1
        rolls += 1
    return top + 1


@inline
def _roll(
    menu: Menu,
    seat: Any,
    memo: int,
    view: Ints,
    unit: int,
    course: Course,
    t: int,
    state: int,
    mass: float,
    later: int,
) -> int:
    """Share out a position's chance among its rolls, and return the most points reached."""
    cap, states = course.rolled.shape
    top, mass = 0, mass / menu.total[state]
    for roll in range(menu.first_roll[state], menu.first_roll[state + 1]):
        option = choose(menu, seat, memo, view, unit, t, roll)
        points, after = t + item(menu.points, option), item(menu.next_state, option)
        if points < cap:
            layer = _DECIDING if item(menu.may_bank, option) else later
            cell, share = (layer * cap + points) * states + after, mass * item(menu.weight, roll)
            set_item(course.waiting, cell, item(course.waiting, cell) + share)
            top = max(top, points)
            if len(course.best):
                banked = banks(menu, seat, memo, view, unit, points, option)
                course.kept[t, state] += share * (points if banked else course.best[points, after])
    return top


@kernel
def _follow_lone(
    menu: Menu, terms: Terms, seats: Any, view: Ints, scores: Ints, course: Course
) -> None:
    begin_turn(view, terms, seats[0].endgame, scores, 0, NOT_LAST, True)
    follow(menu, seats[0], view, terms.unit, course)


def lone_cap(table: Table, negligible: float = 0) -> int:
    return rare_points(table, max(CAP_CHANCE, negligible)) + 1


def lone_course(
    table: Table,
    policy: Policy,
    busts: int = 0,
    best: Floats | None = None,
    negligible: float = 1e-18,
) -> Course:
    """One turn with no opponents."""
    menu, cap = menu_for(table, policy), lone_cap(table, negligible)
    course, view = new_course(table, cap, negligible, best), new_view(table.terms, 1)
    view[BUSTS] = busts
    players, seats = seat_players(table, [policy], view, cap)
    with asking(players):
        _follow_lone(menu, table.terms, seats, view, np.zeros(1, np.int64), course)
    return course


def bust_chances(table: Table) -> Floats:
    return table.rolls.bust / table.rolls.total


def distribution(table: Table, course: Course, busts: int = 0) -> Distribution:
    """The change in game score, penalties included."""
    terms = table.terms
    pdf = {int(t) * terms.unit: float(course.banked[t]) for t in np.flatnonzero(course.banked)}
    streak_penalty = terms.streak_penalty if busts == terms.streak - 1 else 0
    busted = course.rolled.sum(axis=0) * bust_chances(table)
    for state in np.flatnonzero(busted):
        score = -int(table.rolls.penalty[state] + streak_penalty) * terms.unit
        pdf[score] = pdf.get(score, 0.0) + float(busted[state])
    return Distribution(dict(sorted(pdf.items())), max(CAP_CHANCE, abs(1 - sum(pdf.values()))))
