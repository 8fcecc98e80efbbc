"""Monte Carlo on a listed game: a random walk through its arrays.

A steady player's choices are in the listing already. Any other player is asked at each choice.
"""

from threading import Lock
from typing import Any

import numpy as np

from hotdice.engines import simulation
from hotdice.engines.general.listing import Graph, Listing
from hotdice.engines.general.solving import FIRST_STATES
from hotdice.engines.general.steps import NO_MOVE, End, Roll, Start
from hotdice.engines.native.chance import NEXT_ROLL, draw, turn_counter
from hotdice.engines.native.jit import inline, kernel
from hotdice.engines.policy import Policy
from hotdice.engines.seat import Seat, ask, asking
from hotdice.engines.simulation import NOTHING, ROLLS_ON, TAKES_OVER
from hotdice.model.arrays import Ints

GAME, STATE, BRANCH = range(3)  # the fields of a seat's view


class Walk:
    """The listing that a run's threads share. It grows when a game reaches its frontier."""

    def __init__(self, listing: Listing, start: int) -> None:
        self.listing, self.start = listing, start
        self._lock = Lock()
        self._grow(FIRST_STATES)

    def grow_past(self, expanded: int) -> None:
        with self._lock:
            if self.listing.expanded == expanded:  # Otherwise another thread has done it.
                self._grow(2 * expanded)

    def _grow(self, states: int) -> None:
        listing = self.listing
        listing.expand(states)
        starts_turn = np.array([isinstance(step, Start) for step in listing.steps])
        results = np.zeros(len(listing.steps), np.int64)
        for state, position in listing.finished.items():
            starts_turn[state], results[state] = False, self._result(position)
        on_frontier = np.zeros(len(listing.steps), bool)
        on_frontier[listing.frontier] = True
        self.arrays = listing.expanded, listing.graph(), starts_turn, results, on_frontier

    def _result(self, position: Any) -> int:
        """A lone turn's score, or else the winners, with a bit for each seat."""
        match = self.listing.model.match
        if len(self.listing.players) == 1:
            return match.score(position.position, 0)
        return sum(1 << seat for seat, share in enumerate(match.shares(position) or ()) if share)


class GeneralSeat(Seat):
    def __init__(self, listing: Listing, policy: Policy, view: Ints, seat: int) -> None:
        super().__init__(policy, view, GAME)
        self.listing, self.player = listing, listing.players[seat]
        self._offer("decide", self._decide)

    def _decide(self, _argument: int) -> float:
        assert self.player
        listing = self.listing
        state, branch = self.view[[STATE, BRANCH]].tolist()
        position = listing.positions[listing.position_of[state]]
        options = listing.branches(state)[branch].options
        picked = self.player.pick(position, listing.steps[state], branch, options)
        return float(options.index(picked))


class GeneralSimulator(simulation.Simulator):
    def __init__(self, walk: Walk, run: simulation.Run, turn_limit: int) -> None:
        super().__init__(walk.listing.model, run)
        self.walk = walk
        self.view = np.zeros(3, np.int64)
        self.seats = [
            GeneralSeat(walk.listing, policy, self.view, seat)
            for seat, policy in enumerate(run.policies)
        ]
        self.records = np.array([seat.record for seat in self.seats])
        self.limit = len(run.policies) * (run.turn_limit or turn_limit)

    def _play_block(self, block: int, games: int, trace_from: int, trace: Ints) -> int:
        """A block that reaches the frontier is played again, with the same dice, on more states."""
        while True:
            expanded, self.graph, self.starts_turn, results, on_frontier = self.walk.arrays
            rows = super()._play_block(block, games, trace_from, trace)
            if not on_frontier[self.outcomes[:games]].any():
                self.outcomes[:games] = results[self.outcomes[:games]]
                return rows
            self.walk.grow_past(expanded)

    def play(self, keys: Any, games: int, trace_from: int, trace: Ints) -> int:
        walk = self.graph, self.starts_turn, self.walk.start, self.limit
        found = self.outcomes[:games], self.lengths[:games], trace_from, trace
        with asking(self.seats):
            return _play(*walk, self.records, self.view, keys, *found)

    def trace(self, first: int, games: int) -> Ints:
        """The kernel notes every step of a walk. Here the steps become a row for each roll."""
        listing, match, rows = self.walk.listing, self.walk.listing.model.match, list[list[int]]()
        for game, turn, state, branch, index, following, *_ in super().trace(first, games).tolist():
            position, step = listing.positions[listing.position_of[state]], listing.steps[state]
            option, seat = listing.branches(state)[branch].options[index], match.mover(position)
            score = match.score(position, seat)
            if isinstance(step, Roll):
                roll = self.turn.rolls(step.state)[branch]
                move = NOTHING if option.move == NO_MOVE else option.move
                kind = option.step.outcome.kind if isinstance(option.step, End) else ROLLS_ON
                rows.append([game, turn, seat, roll, move, option.points, kind, score])
            elif isinstance(step, Start) and isinstance(option.step, Roll) and option.step.points:
                points = option.step.points
                rows.append([game, turn, seat, NOTHING, NOTHING, points, TAKES_OVER, score])
            if isinstance(after := listing.steps[following], Start):
                ended = after.position if len(self.seats) > 1 else after.position.position
                rows[-1][-1] = match.score(ended, seat)
        return np.array(rows, np.int64).reshape(-1, simulation.TRACE_COLUMNS)


@kernel
def _play(
    graph: Graph,
    starts_turn: Any,
    start: int,
    limit: int,
    seats: Any,
    view: Ints,
    keys: Any,
    last_states: Ints,
    lengths: Ints,
    trace_from: int,
    trace: Ints,
) -> int:
    traced = 0
    for game in range(len(last_states)):
        state, turns, counter = start, 0, turn_counter(keys[0], game)
        while graph.first_branch[state] < graph.first_branch[state + 1]:
            if starts_turn[state] and turns == limit:
                break
            turns += starts_turn[state]
            branch = _draw_branch(graph, state, counter)
            counter += NEXT_ROLL
            first_option, index = graph.first_option[branch], 0
            view[GAME], view[STATE], view[BRANCH] = game, state, branch - graph.first_branch[state]
            if graph.first_option[branch + 1] > first_option + 1:
                index = int(ask(seats[graph.mover[state]].decide, 0))
            following: Any = np.int64(graph.successor[first_option + index])
            if game >= trace_from:
                row = (game, turns - 1, state, view[BRANCH], index, following, 0, 0)
                traced = simulation.record(trace, traced, row)
            state = following
        last_states[game], lengths[game] = state, turns
    return traced


@inline
def _draw_branch(graph: Graph, state: int, counter: Any) -> int:
    left = (draw(counter) >> np.uint64(11)) * 2.0**-53
    last: int = graph.first_branch[state + 1] - 1
    for branch in range(graph.first_branch[state], last):
        left -= graph.chance[branch]
        if left < 0:
            return branch
    return last
