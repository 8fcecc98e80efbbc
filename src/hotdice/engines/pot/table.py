"""A pot's turn, unrolled for the kernels. Every roll has a move, and every move a later state.

Its points may be nothing or less. A *node* is a state with the points so far. The first nodes are
the final scores, best first, so their numbers are *ranks*. Then come those of hands that win at
once. The last node starts a turn. A *decision* is a node with one of its rolls.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import lcm
from typing import NamedTuple

import numpy as np

from hotdice.engines.hands import Hands, hands_of
from hotdice.errors import HotdiceError, TooLargeError
from hotdice.model.arrays import Floats, Ints
from hotdice.model.game import Model
from hotdice.model.pot import Pot
from hotdice.model.turn import TurnGraph, owners
from hotdice.rules import KeepRules, Rules
from hotdice.rules.compiling import compile_rules

MAX_DECISIONS = 2_000_000
MAX_SPAN = 50_000_000


class Nodes(NamedTuple):
    first_roll: Ints  # by state
    chance: Floats  # by roll
    first_move: Ints  # by roll
    points: Ints  # by move
    next_state: Ints  # by move
    node_state: Ints
    node_points: Ints
    first_decision: Ints  # by node: add a roll's number to get its decision
    node_at: Ints  # by state and points - lowest
    lowest: int
    ranks: int
    finals: int  # nodes in which the turn is over
    sign: int  # 1 where higher scores are better, else -1


@dataclass(frozen=True, eq=False)
class PotTable:
    model: Model[Pot]
    nodes: Nodes
    scores: list[int]  # by rank
    decisions: int
    hands: Hands
    additive: bool  # Any dice may be kept, and the score is the sum of their values.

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
    def successors(self) -> list[list[int]]:
        turn = self.turn
        ends = pairwise(turn.first_move[turn.first_roll].tolist())
        return [np.unique(turn.next_state[first:end]).tolist() for first, end in ends]

    @cached_property
    def longest(self) -> int:
        """The most rolls in a turn."""
        rolls = [0] * len(self.successors)
        for state, following in reversed(list(enumerate(self.successors))):
            rolls[state] = max((rolls[each] + 1 for each in following), default=0)
        return rolls[0]

    @cached_property
    def whole(self) -> int:
        """Every chance in a turn is a whole part of this."""
        whole = [1] * len(self.successors)
        for state, following in reversed(list(enumerate(self.successors))):
            whole[state] = lcm(*map(whole.__getitem__, following)) * (self.turn.total(state) or 1)
        return whole[0]

    @cached_property
    def dice_in(self) -> Ints:
        """By state."""
        return np.array([state.dice for state in self.turn.states])

    @cached_property
    def sides(self) -> int:
        """The total weight of one die's faces."""
        return int(self.turn.weight[self.rolls_of(1)].sum())

    def rolls_of(self, dice: int) -> range:
        """In an additive turn, those of any state with so many dice."""
        return self.turn.rolls(int(np.argmax(self.dice_in == dice)))

    def node(self, state: int, points: int) -> int | None:
        node_at, column = self.nodes.node_at, points - self.nodes.lowest
        inside = 0 <= column < node_at.shape[1]
        return found if inside and (found := int(node_at[state, column])) >= 0 else None


def tabulate_pot(rules: Rules) -> PotTable:
    model = compile_rules(rules)
    turn, sign = model.turn, model.match.sign
    totals = _totals(turn)
    nodes: dict[tuple[int, int], tuple[int, int]] = {}  # by state and points: its place in order
    for state, each in enumerate(totals):
        end = turn.states[state]
        for points in each.tolist():
            score = 0 if end.busts else points
            group = 2 + len(totals) - state if turn.rolls(state) else end.wins
            nodes[state, points] = group, -sign * score
    order = sorted(set(nodes.values()))
    number = {node: index for index, node in enumerate(order)}
    lowest = min(points for _, points in nodes)
    node_at = np.full((len(totals), max(points for _, points in nodes) - lowest + 1), -1)
    node_state, node_points = np.zeros(len(order), int), np.array([-sign * s for _, s in order])
    for (state, points), node in nodes.items():
        node_at[state, points - lowest], node_state[number[node]] = number[node], state
    sizes, state_of = np.diff(turn.first_roll)[node_state], owners(turn.first_roll)
    if not (ranks := sum(group == 0 for group, _ in order)):
        raise HotdiceError("events: every hand wins at once. Make the win rarer.")
    unrolled = Nodes(
        first_roll=turn.first_roll,
        chance=np.array([turn.chance(state, roll) for roll, state in enumerate(state_of.tolist())]),
        first_move=turn.first_move,
        points=turn.points,
        next_state=turn.next_state,
        node_state=node_state,
        node_points=node_points,
        first_decision=np.cumsum(sizes) - sizes - turn.first_roll[node_state],
        node_at=node_at,
        lowest=lowest,
        ranks=ranks,
        finals=int(np.count_nonzero(sizes == 0)),
        sign=sign,
    )
    scores = node_points[:ranks].tolist()
    additive = isinstance(rules, KeepRules) and not rules.qualifiers
    return PotTable(model, unrolled, scores, int(sizes.sum()), hands_of(model, rules), additive)


def _totals(turn: TurnGraph) -> list[Ints]:
    """By state: the points with which it can be reached."""
    arriving, decisions = (
        [[np.zeros(int(not state), np.int64)] for state in range(len(turn.states))],
        0,
    )
    totals = []
    for state, moves in enumerate(pairwise(turn.first_move[turn.first_roll].tolist())):
        totals.append(np.unique(np.concatenate(arriving[state])))
        if (decisions := decisions + len(totals[state]) * len(turn.rolls(state))) > MAX_DECISIONS:
            raise TooLargeError(
                f"a turn has at least {decisions:,} different decisions; the limit is "
                f"{MAX_DECISIONS:,}. Use fewer dice or sides, or values that lie closer together."
            )
        following, points = turn.next_state[slice(*moves)], turn.points[slice(*moves)]
        for each, gain in set(zip(following.tolist(), points.tolist(), strict=True)):
            arriving[each].append(totals[state] + gain)
    if len(totals) * (span := int(np.ptp(np.concatenate(totals)))) > MAX_SPAN:
        raise TooLargeError(
            f"a turn has {len(totals):,} states and points that range over {span:,}; the limit is "
            f"{MAX_SPAN:,} for the two multiplied. Use points that lie closer together."
        )
    return totals
