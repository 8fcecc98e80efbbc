"""How a policy is asked in a pot, by the evaluator and the simulator alike."""

from typing import Any

from hotdice.model.arrays import Ints
from hotdice.players.policy import Policy
from hotdice.players.seat import Seat, context_strides
from hotdice.players.views import Hand
from hotdice.solver.finite import FiniteTable

FIELDS = ("node", "roll_number", "rolls", "to_beat", "tied", "to_come", "board", "game")
NODE, ROLL, ROLLS, TO_BEAT, TIED, TO_COME, BOARD, GAME = range(len(FIELDS))
NOBODY = -1  # as the rank to beat
_RIVALS = frozenset(FIELDS[TO_BEAT:GAME])


def blank_hand(table: FiniteTable, players: int, rank: int, tied: bool, to_come: int) -> Hand:
    to_beat = None if rank == NOBODY else table.scores[rank]
    goal: Any = "highest" if table.nodes.sign > 0 else "lowest"
    return Hand((), (), 0, 1, to_beat, tied, to_come, players, goal, table.die)


def _hand(table: FiniteTable, blank: Hand, roll: int, points: int, rolls: int) -> Hand:
    return Hand._make((table.faces[roll], table.values[roll], points, rolls, *blank[4:]))


def chosen_move(
    table: FiniteTable, policy: Policy, blank: Hand, roll: int, points: int, rolls: int
) -> int:
    assert policy.decide
    hand = _hand(table, blank, roll, points, rolls)
    kept: Any = policy.decide(hand)
    try:
        return table.move_for[roll][tuple(sorted(kept))]
    except (KeyError, TypeError):
        assert policy.blame
        raise policy.blame(hand, kept, "return a list of one or more faces of hand.roll") from None


class Player(Seat):
    def __init__(
        self, table: FiniteTable, policy: Policy, view: Ints, players: int, thread: int
    ) -> None:
        super().__init__(policy, view, GAME)
        self.table, self.players = table, players
        self._offer("decide", self._decide)
        if policy.plan:
            self._offer("prepare", self._prepare)
        if not policy.state:
            self.record["counts_rolls"] = "rolls" in policy.reads
            self.record["learns"] = players == 1 or not policy.reads & _RIVALS
            self._remember(table.cells, 1 << 16, context_strides(FIELDS, policy.reads), thread)

    def _decide(self, _parameters: int) -> float:
        node, roll, rolls, rank, tied, to_come = self.view[:BOARD].tolist()
        blank = blank_hand(self.table, self.players, rank, bool(tied), to_come)
        points = int(self.table.nodes.node_points[node])
        return chosen_move(self.table, self.policy, blank, roll, points, rolls)

    def _prepare(self, slot: int) -> float:
        assert self.policy.plan
        self.memo[slot] = self.policy.plan(self.view, 0)
        return 0.0
