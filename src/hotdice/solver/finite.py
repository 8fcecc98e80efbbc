"""A turn that never busts and only moves on to later states, unrolled for the kernels.

Its points may be nothing or less. A *node* is a state with the points so far. The first nodes are
those of the last state: the final scores, best first, so their numbers are *ranks*. The last node
starts a turn. A *cell* is a node with one of its rolls: one decision.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hotdice.errors import TooLargeError
from hotdice.model.arrays import Floats, Ints
from hotdice.model.dice import Faces
from hotdice.model.game import Model
from hotdice.model.pot import Pot
from hotdice.model.turn import TurnGraph, owners

MAX_CELLS = 2_000_000


class Nodes(NamedTuple):
    first_roll: Ints  # by state
    chance: Floats  # by roll
    first_move: Ints  # by roll
    points: Ints  # by move
    next_state: Ints  # by move
    node_state: Ints
    node_points: Ints
    first_cell: Ints  # by node: add a roll's number to get its cell
    node_at: Ints  # by state and points - lowest
    lowest: int
    sign: int  # 1 where higher scores are better, else -1


@dataclass(frozen=True, eq=False)
class FiniteTable:
    model: Model[Pot]
    nodes: Nodes
    scores: list[int]  # by rank
    cells: int
    # What strategies are told of the dice.
    die: tuple[int, ...]  # values, face 1 first
    faces: list[Faces]  # by roll, best value first

    @property
    def digest(self) -> str:
        return self.model.digest

    @property
    def turn(self) -> TurnGraph:
        return self.model.turn

    @property
    def dice(self) -> int:
        return self.turn.states[0].dice

    @property
    def start(self) -> int:
        return len(self.nodes.node_state) - 1

    @cached_property
    def values(self) -> list[tuple[int, ...]]:
        """By roll, in the order of `faces`."""
        return [tuple(self.die[face - 1] for face in faces) for faces in self.faces]

    @cached_property
    def move_for(self) -> list[dict[Faces, int]]:
        """By roll and the dice kept."""
        turn, found = self.turn, [dict[Faces, int]() for _ in self.faces]
        by_move = zip(owners(turn.first_move).tolist(), turn.keep.tolist(), strict=True)
        for move, (roll, keep) in enumerate(by_move):
            found[roll][turn.keeps[keep]] = move
        return found

    @cached_property
    def dice_in(self) -> Ints:
        """By state."""
        return np.array([state.dice for state in self.turn.states])

    @cached_property
    def sides(self) -> int:
        """The total weight of one die's faces."""
        return int(self.turn.weight[self.rolls_of(1)].sum())

    def rolls_of(self, dice: int) -> range:
        return self.turn.rolls(self.dice - dice)

    def value_of(self, faces: Faces) -> int:
        return sum(self.die[face - 1] for face in faces)

    def node(self, state: int, points: int) -> int | None:
        node_at, column = self.nodes.node_at, points - self.nodes.lowest
        inside = 0 <= column < node_at.shape[1]
        return found if inside and (found := int(node_at[state, column])) >= 0 else None


def tabulate_finite(model: Model[Pot], die: tuple[int, ...]) -> FiniteTable:
    turn, sign = model.turn, model.match.sign
    found = _nodes(turn, sign)
    node_state, node_points = np.array(found).T.copy()
    sizes = np.diff(turn.first_roll)[node_state]
    lowest, state_of = int(node_points.min()), owners(turn.first_roll)
    node_at = np.full((len(turn.states), node_points.max() - lowest + 1), -1)
    node_at[node_state, node_points - lowest] = np.arange(len(found))
    nodes = Nodes(
        first_roll=turn.first_roll,
        chance=np.array([turn.chance(state, roll) for roll, state in enumerate(state_of.tolist())]),
        first_move=turn.first_move,
        points=turn.points,
        next_state=turn.next_state,
        node_state=node_state,
        node_points=node_points,
        first_cell=np.cumsum(sizes) - sizes - turn.first_roll[node_state],
        node_at=node_at,
        lowest=lowest,
        sign=sign,
    )
    faces = [tuple(sorted(roll, key=lambda face: -sign * die[face - 1])) for roll in turn.faces]
    return FiniteTable(model, nodes, node_points[sizes == 0].tolist(), int(sizes.sum()), die, faces)


def _nodes(turn: TurnGraph, sign: int) -> list[tuple[int, int]]:
    source = owners(turn.first_roll)[owners(turn.first_move)]
    totals, cells = [np.zeros(1, np.int64)], len(turn.rolls(0))
    for state in range(1, len(turn.states)):
        into = turn.next_state == state
        ways = set(zip(source[into].tolist(), turn.points[into].tolist(), strict=True))
        totals.append(np.unique(np.concatenate([totals[s] + points for s, points in ways])))
        cells += len(totals[state]) * len(turn.rolls(state))
    if cells > MAX_CELLS:
        raise TooLargeError(
            f"values: a turn has {cells:,} different decisions; the limit is {MAX_CELLS:,}. "
            "Use fewer dice or sides, or values that lie closer together."
        )
    nodes = [(state, points) for state, each in enumerate(totals) for points in each.tolist()]
    return sorted(nodes, key=lambda node: (-node[0], -sign * node[1]))
