"""How a policy is asked in a race, by the evaluator and the simulator alike."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hotdice.model.arrays import Floats, Ints
from hotdice.native.jit import inline
from hotdice.native.memory import call, item, read_float, seldom, write_float
from hotdice.players import race_view as at
from hotdice.players.policy import Policy
from hotdice.players.race_view import CAN_BANK, DICE, ENDGAMES, FIELDS, HOT, POINTS, STATE, as_turn
from hotdice.players.seat import Seat, ask, context_strides
from hotdice.solver.sweep import BANKS
from hotdice.solver.transitions import Table, Transitions

# A memo has a cell for each value of these; anything else that a policy reads is its context.
WITHIN_TURN = frozenset({"points", "dice", "hot", "can_bank"})
_SCORES = frozenset({"score", "best_rival", "last_turn", "to_come"})


def varying_context(table: Table, policy: Policy, players: int) -> frozenset[str]:
    constant = {"target", "players"} | (_SCORES if players == 1 else set())
    return policy.reads - WITHIN_TURN - constant - ({"busts"} if table.race.streak == 1 else set())


class Player(Seat):
    """`width` is the turn points, in units, up to which answers are remembered.

    `thread` is that of a simulation, or None in exact evaluation.
    """

    def __init__(
        self,
        table: Table,
        policy: Policy,
        view: Ints,
        scoreboard: Ints,
        width: int,
        thread: int | None,
    ) -> None:
        super().__init__(policy, view, at.GAME)
        self.scoreboard = scoreboard
        self.unit, self.width, exact = table.race.unit, width, thread is None
        context = varying_context(table, policy, int(view[at.PLAYERS]))
        self.record["endgame"] = ENDGAMES[policy.endgame]
        self.record["counts_rolls"] = "rolls" in context
        self.record["learns"] = context <= {"rolls", "busts"} and not policy.state
        # Tabulating is quicker than compiling, if there is one context and there are few states.
        compiled = policy.compile() if context or len(table.states) > 16 else None
        if compiled:
            self.record["compiled_decide"], self.record["compiled_rate"], parameters = compiled
            self._point("parameters", parameters)
        self._offer("decide", lambda _: self._answer(BANKS))
        if policy.rate or policy.plan:
            self._offer("rate", lambda _: self._answer(self.view[CAN_BANK]))
        if policy.plan:
            self._offer("prepare", self._prepare)
        # A simulated turn seldom meets its context again, so there a compiled call is quicker.
        if not policy.state and not (compiled and context and not exact):
            slots = 1 << 8 if exact else 1 << 16
            self.record["width"] = width
            self._remember(
                width * len(table.states) * 3, slots, context_strides(FIELDS, context), thread
            )

    def _answer(self, column: int) -> float:
        if self.policy.plan:
            t = self.view[POINTS] // self.unit
            return float(self._plan(t + 1)[t, self.view[STATE], column])
        function = self.policy.decide if column == BANKS else self.policy.rate
        assert function
        return float(function(as_turn(self.view)))

    def _prepare(self, slot: int) -> float:
        self.memo[slot] = self._plan(self.width)[: self.width].ravel()
        return 0.0

    def _plan(self, width: int) -> Floats:
        assert self.policy.plan
        seats = np.arange(self.view[at.MOVER] - self.view[at.PLAYERS], self.view[at.MOVER])
        return self.policy.plan(self.scoreboard[:, seats], width)

    def draw_from(self, entries: Ints, fill: Callable[[int], float]) -> None:
        self._point("drawn", entries)
        self._offer("fill", fill)


def seat_players(
    table: Table,
    policies: Sequence[Policy],
    view: Ints,
    scoreboard: Ints,
    width: int,
    thread: int | None = None,
) -> tuple[list[Player], Any]:
    """A player for each seat, shared where the policy is, and their records for a kernel."""
    setting = view, scoreboard, width, thread
    players = {policy: Player(table, policy, *setting) for policy in dict.fromkeys(policies)}
    seats = [players[policy] for policy in policies]
    return seats, np.array([seat.record for seat in seats])


@inline
def compiled_answer(seat: Any, view: Ints, decides: bool) -> float:
    """NaN where only Python can tell."""
    function = seat.compiled_decide if decides else seat.compiled_rate
    answer: float = call(function, (np.int64(view.ctypes.data), seat.parameters))
    return answer


@inline
def _consult(
    transitions: Transitions,
    seat: Any,
    memo: int,
    view: Ints,
    unit: int,
    t: int,
    state: int,
    column: int,
) -> float:
    cell = (t * len(transitions.dice) + state) * 3 + column
    if t < seat.width:
        known: float = read_float(memo, cell)
        if known == known:
            return known
    view[POINTS], view[STATE], view[CAN_BANK] = t * unit, state, column > 0
    view[DICE], view[HOT] = item(transitions.dice, state), item(transitions.hot, state)
    answer = compiled_answer(seat, view, column == BANKS) if seat.parameters else np.nan
    if seldom(answer != answer):
        answer = ask(seat.decide if column == BANKS else seat.rate, 0)
    if t < seat.width:
        write_float(memo, cell, answer)
    return answer


@inline
def choose(
    transitions: Transitions, seat: Any, memo: int, view: Ints, unit: int, t: int, roll: int
) -> int:
    """The move that the policy keeps: a certain win, or else the one that it rates highest."""
    first: int = item(transitions.first_move, roll)
    end = item(transitions.first_move, roll + 1)
    chosen, best = first, -np.inf
    if seat.rate and end > first + 1:
        for move in range(first, end):
            points = t + item(transitions.points, move)
            can_bank = item(transitions.may_stop, move) & (points >= view[at.LEAST])
            if can_bank and points >= view[at.WON]:
                return move
            state = item(transitions.next_state, move)
            rating = _consult(transitions, seat, memo, view, unit, points, state, can_bank)
            chosen += (move - chosen) * (rating > best)  # A branch here would be a guess.
            best = max(best, rating)
    return chosen


@inline
def banks(
    transitions: Transitions, seat: Any, memo: int, view: Ints, unit: int, t: int, move: int
) -> bool:
    """Whether the policy banks `t` points, which it has just reached by `move`."""
    if not item(transitions.may_stop, move):
        return False
    return would_bank(transitions, seat, memo, view, unit, t, item(transitions.next_state, move))


@inline
def would_bank(
    transitions: Transitions, seat: Any, memo: int, view: Ints, unit: int, t: int, state: int
) -> bool:
    """The same after any keep without `must_roll`."""
    if t < view[at.HOLD]:
        return False
    return t >= view[at.STOP] or _consult(transitions, seat, memo, view, unit, t, state, BANKS) != 0
