"""A race's turn graph in the forms that the kernels read. Every move here scores something."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hotdice.errors import HotdiceError
from hotdice.model.arrays import Floats, Ints
from hotdice.model.game import Model
from hotdice.model.race import Race
from hotdice.model.turn import State, TurnGraph, owners

Edge = tuple[int, int, int]  # a move's points, next state and whether it may stop
Rolls = list[tuple[int, tuple[Edge, ...]]]  # each with its weight


class Transitions(NamedTuple):
    """Rolls by state and moves by roll, as in a `TurnGraph`."""

    first_roll: Ints
    weight: Floats  # whole numbers, so that a certain outcome sums to exactly 1
    first_move: Ints
    points: Ints
    next_state: Ints
    may_stop: Ints
    total: Floats  # by state: the weight of all rolls
    bust: Floats  # by state: the weight of the rolls without a move
    dice: Ints
    hot: Ints  # a bit for each face
    penalty: Ints


@dataclass(frozen=True, eq=False)
class Table:
    model: Model[Race]
    rolls: Transitions  # every distinct roll, busts too
    merged: Transitions  # rolls with the same moves as one, without the busts
    pruned: Transitions  # and without moves that only lose points: enough where more is better
    greedy: Transitions  # only the move with the most points

    @property
    def digest(self) -> str:
        return self.model.digest

    @property
    def race(self) -> Race:
        return self.model.match

    @property
    def turn(self) -> TurnGraph:
        return self.model.turn

    @property
    def states(self) -> list[State]:
        return self.model.turn.states

    @property
    def largest_roll(self) -> int:
        return int(self.greedy.points.max())

    @property
    def bust_chances(self) -> Floats:
        return self.rolls.bust / self.rolls.total

    @property
    def penalties(self) -> Ints:
        """One for each kind of bust, least first."""
        return np.unique(self.rolls.penalty[self.rolls.bust > 0])

    @property
    def bust_kind(self) -> Ints:
        """By state."""
        return np.searchsorted(self.penalties, self.rolls.penalty).clip(max=len(self.penalties) - 1)

    @property
    def has_penalties(self) -> bool:
        return bool(self.penalties.any() or self.race.streak_penalty)


def tabulate(model: Model[Race]) -> Table:
    turn = model.turn
    by_state = edges_by_state(turn)
    per_state = (
        np.array([sum(weight for weight, _ in rolls) for rolls in by_state], float),
        np.array([sum(w for w, edges in rolls if not edges) for rolls in by_state], float),
        np.array([state.dice for state in turn.states]),
        np.array([sum(1 << face for face in state.hot) for state in turn.states]),
        np.array([state.penalty for state in turn.states]),
    )

    def merged(select: Callable[[tuple[Edge, ...]], Iterable[Edge]]) -> Transitions:
        return Transitions(*_flatten([_merge(rolls, select) for rolls in by_state]), *per_state)

    moves = turn.first_move, turn.points, turn.next_state, turn.may_stop
    table = Table(
        model,
        rolls=Transitions(turn.first_roll, turn.weight.astype(float), *moves, *per_state),
        merged=merged(dict.fromkeys),
        pruned=merged(_undominated),
        greedy=merged(lambda edges: edges[:1]),
    )
    _refuse_endless(table.pruned)
    _refuse_unbankable(table)
    return table


def edges_by_state(given: TurnGraph | Transitions) -> list[Rolls]:
    edges = list(
        zip(given.points.tolist(), given.next_state.tolist(), given.may_stop.tolist(), strict=True)
    )
    by_roll = [tuple(edges[first:end]) for first, end in pairwise(given.first_move.tolist())]
    rolls = list(zip(map(int, given.weight.tolist()), by_roll, strict=True))
    return [rolls[first:end] for first, end in pairwise(given.first_roll.tolist())]


def _undominated(edges: tuple[Edge, ...]) -> Iterable[Edge]:
    freedom: dict[int, int] = {}
    for points, state, may_stop in edges:  # most points first
        if may_stop > freedom.get(state, -1):
            freedom[state] = may_stop
            yield points, state, may_stop


def _merge(rolls: Rolls, select: Callable[[tuple[Edge, ...]], Iterable[Edge]]) -> Rolls:
    weights: dict[tuple[Edge, ...], int] = {}
    for weight, edges in rolls:
        if chosen := tuple(select(edges)):
            weights[chosen] = weights.get(chosen, 0) + weight
    # Loops of equal length side by side are easier for the processor to predict.
    return sorted(((weight, edges) for edges, weight in weights.items()), key=lambda r: len(r[1]))


def _flatten(by_state: list[Rolls]) -> tuple[Ints, Floats, Ints, Ints, Ints, Ints]:
    rolls = [roll for state in by_state for roll in state]
    points, next_state, may_stop = np.array([s for _, edges in rolls for s in edges]).T.copy()
    return (
        np.cumsum([0, *map(len, by_state)]),
        np.array([weight for weight, _ in rolls], float),
        np.cumsum([0, *(len(edges) for _, edges in rolls)]),
        points,
        next_state,
        may_stop,
    )


def _refuse_endless(transitions: Transitions) -> None:
    """Shrink the safe states to those from which every roll can stay among them."""
    safe = transitions.bust == 0
    while safe.any():
        stays = np.logical_or.reduceat(safe[transitions.next_state], transitions.first_move[:-1])
        escapes = np.bincount(owners(transitions.first_roll), ~stays, len(safe)) > 0
        if not (safe & escapes).any():
            raise HotdiceError(
                "combos: a turn can go on for ever with no risk of a bust. "
                "Remove a combo, so that some roll scores nothing."
            )
        safe &= ~escapes


def _refuse_unbankable(table: Table) -> None:
    """Find the most that can be banked, by longest paths; a cycle makes it unbounded."""
    transitions = table.pruned
    source = owners(transitions.first_roll)[owners(transitions.first_move)]
    most = np.where(np.arange(len(table.states)) == 0, 0.0, -np.inf)
    for _ in range(2 * len(most) + 1):
        np.maximum.at(most, transitions.next_state, most[source] + transitions.points)
    before = most.copy()
    for _ in range(len(most)):
        np.maximum.at(most, transitions.next_state, most[source] + transitions.points)
    reached = np.where(most > before, np.inf, most)[source] + transitions.points
    bankable = reached[transitions.may_stop == 1].max(initial=0)
    if bankable < max(1, table.race.opening):
        cause = "min_bank or opening is more than a turn can make"
        raise HotdiceError(
            f"the game can never score: {cause if bankable else 'every keep has must_roll'}. "
            "Change it so that some turn can be banked."
        )
