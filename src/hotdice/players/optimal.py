"""The solvers' play, as policies."""

from collections.abc import Sequence

from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import BUSTS
from hotdice.players.policy import Policy
from hotdice.players.pot_seat import BOARD, TO_COME
from hotdice.players.views import Hand
from hotdice.solver import finite_points, points, pot
from hotdice.solver.finite import FiniteTable
from hotdice.solver.groups import DuelTheLeader, NearBest
from hotdice.solver.planner import Optimal, Planner
from hotdice.solver.transitions import Table


def for_points(table: Table | FiniteTable) -> Policy:
    if isinstance(table, FiniteTable):
        counts = finite_points.best_keeps(table)[1]

        def decide(hand: Hand) -> Sequence[int]:
            return hand.roll[: counts[hand.roll]]

        return Policy("optimal-points", frozenset({"roll"}), decide)

    def plan(scoreboard: Ints, width: int) -> Floats:
        return points.plan(table, int(scoreboard[BUSTS, 0]), 0, width)

    return Policy("optimal-points", frozenset({"busts"}), plan=plan)


def to_win(table: Table | FiniteTable, players: int) -> Policy:
    if isinstance(table, Table):
        return _planned("optimal-win", Optimal(table, players), "position")
    pot.solved(table, players)

    def plan(view: Ints, _width: int) -> Floats:
        return pot.plan(table, players, players - 1 - int(view[TO_COME]), int(view[BOARD])).choice

    return Policy("optimal-win", frozenset({"board", "to_come"}), plan=plan)


def near_best(table: Table) -> Policy:
    return _planned("near-best", NearBest(table), "crowd")


def duel_the_leader(table: Table, handicap: int) -> Policy:
    reads = "score", "best_rival", "busts", "least", "last_turn", "to_come"
    return _planned("duel-the-leader", DuelTheLeader(table, handicap), *reads)


def _planned(label: str, planner: Planner, *reads: str) -> Policy:
    return Policy(label, frozenset(reads), plan=planner.plan, planner=planner)
