"""The exact outcome of one turn under any policy, by pushing probability forward."""

from typing import Any, NamedTuple

import numpy as np

from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import Race
from hotdice.model.results import Distribution
from hotdice.native.jit import inline, kernel
from hotdice.native.memory import item, set_item
from hotdice.players.policy import Policy
from hotdice.players.race_seat import banks, choose, seat_players, would_bank
from hotdice.players.race_view import HOLD, ROLLS, STOP, begin_turn, new_scoreboard, new_view
from hotdice.players.seat import asking, recall
from hotdice.solver.sweep import rare_points, refuse_long_turns
from hotdice.solver.transitions import Table, Transitions

CAP_CHANCE = 1e-15
_DECIDING = 2


class Course(NamedTuple):
    """Where a turn goes. Turn points are in units."""

    banked: Floats  # by turn points
    rolled: Floats  # by turn points and state: the chance of rolling from there
    busted: Floats  # by state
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
        busted=np.zeros(states),
        waiting=np.zeros((3, cap, states)),
        negligible=negligible,
        best=best,
        kept=np.zeros_like(best),
    )


def transitions_for(table: Table, policy: Policy) -> Transitions:
    policy.refuse_if_inexact()
    return table.merged if policy.rate or policy.plan else table.greedy


@inline
def follow(transitions: Transitions, seat: Any, view: Ints, unit: int, course: Course) -> int:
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
                if mass and would_bank(transitions, seat, memo, view, unit, t, state):
                    course.banked[t] += mass
                else:
                    course.waiting[later, t, state] += mass
                if layered and course.waiting[later, t, state]:
                    low, moving = min(low, t), True
                mass, course.waiting[now, t, state] = course.waiting[now, t, state], 0.0
                if mass >= course.negligible:
                    course.rolled[t, state] += mass
                    reached = _roll(
                        transitions, seat, memo, view, unit, course, t, state, mass, later
                    )
                    top = max(top, reached)
            t += 1
        rolls += 1
    return top + 1


@inline
def _roll(
    transitions: Transitions,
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
    top, mass = 0, mass / transitions.total[state]
    course.busted[state] += mass * transitions.bust[state]
    for roll in range(transitions.first_roll[state], transitions.first_roll[state + 1]):
        move = choose(transitions, seat, memo, view, unit, t, roll)
        points, after = t + item(transitions.points, move), item(transitions.next_state, move)
        if points < cap:
            layer = _DECIDING if item(transitions.may_stop, move) else later
            cell, share = (
                (layer * cap + points) * states + after,
                mass * item(transitions.weight, roll),
            )
            set_item(course.waiting, cell, item(course.waiting, cell) + share)
            top = max(top, points)
            if len(course.best):
                banked = banks(transitions, seat, memo, view, unit, points, move)
                course.kept[t, state] += share * (points if banked else course.best[points, after])
    return top


@kernel
def _follow_lone(
    transitions: Transitions, race: Race, seats: Any, view: Ints, scoreboard: Ints, course: Course
) -> None:
    begin_turn(view, race, seats[0].endgame, scoreboard, 0)
    follow(transitions, seats[0], view, race.unit, course)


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
    transitions, cap = transitions_for(table, policy), lone_cap(table, negligible)
    course, race = new_course(table, cap, negligible, best), table.race.alone()
    view, scoreboard = new_view(race, 1), new_scoreboard(race, 1, busts)
    players, seats = seat_players(table, [policy], view, scoreboard, cap)
    with asking(players):
        _follow_lone(transitions, race, seats, view, scoreboard, course)
    return course


def evaluate_turn(table: Table, policy: Policy, busts: int = 0) -> Distribution:
    return distribution(table, lone_course(table, policy, busts), busts)


def distribution(table: Table, course: Course, busts: int = 0) -> Distribution:
    """The change in game score, penalties included."""
    race = table.race
    pdf = {int(t) * race.unit: float(course.banked[t]) for t in np.flatnonzero(course.banked)}
    streak_penalty = race.streak_penalty if busts == race.streak - 1 else 0
    for state in np.flatnonzero(busted := course.busted):
        score = -int(table.rolls.penalty[state] + streak_penalty) * race.unit
        pdf[score] = pdf.get(score, 0.0) + float(busted[state])
    return Distribution(dict(sorted(pdf.items())), max(CAP_CHANCE, abs(1 - sum(pdf.values()))))
