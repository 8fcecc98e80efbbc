"""The pot solver's play, as policies."""

from collections.abc import Sequence
from typing import Any

from hotdice.engines.policy import Policy
from hotdice.engines.pot import best_mean, solver
from hotdice.engines.pot.seat import BOARD, PLAYERS, TO_COME
from hotdice.engines.pot.table import PotTable
from hotdice.model.arrays import Floats, Ints
from hotdice.model.views import Hand


def for_points(table: PotTable) -> Policy:
    if not table.additive:
        return Policy("optimal-points", frozenset(), plan=lambda *_: best_mean.plan(table).choice)
    counts = best_mean.best_keeps(table)[1]

    def decide(hand: Hand) -> Sequence[Any]:
        return hand.roll[: counts[tuple(hand.roll)]]

    return Policy("optimal-points", frozenset({"roll"}), decide)


def to_win(table: PotTable, players: int) -> Policy:
    solver.solved(table, players)

    def plan(view: Ints, _width: int) -> Floats:
        playing, to_come, board = view[[PLAYERS, TO_COME, BOARD]].tolist()
        return solver.plan(table, playing, playing - 1 - to_come, board).choice

    return Policy("optimal-win", frozenset({"board", "to_come", "players"}), plan=plan)
