"""The solvers' play, as policies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import BUSTS
from hotdice.players.policy import Policy
from hotdice.players.pot_seat import BOARD, PLAYERS, TO_COME
from hotdice.players.views import Hand
from hotdice.solver import finite_points, piggyback, points, pot
from hotdice.solver.finite import FiniteTable
from hotdice.solver.groups import DuelTheLeader, NearBest
from hotdice.solver.planner import Optimal, Planner
from hotdice.solver.transitions import Table

# Policies share their planners, and so the turns that those have worked out.
_optimal = lru_cache(maxsize=2)(Optimal)
_near_best = lru_cache(maxsize=1)(NearBest)


def for_points(table: Table | FiniteTable) -> Policy:
    if isinstance(table, FiniteTable) and not table.additive:
        return Policy(
            "optimal-points", frozenset(), plan=lambda *_: finite_points.plan(table).choice
        )
    if isinstance(table, FiniteTable):
        counts = finite_points.best_keeps(table)[1]

        def decide(hand: Hand) -> Sequence[Any]:
            return hand.roll[: counts[tuple(hand.roll)]]

        return Policy("optimal-points", frozenset({"roll"}), decide)

    def plan(scoreboard: Ints, width: int) -> Floats:
        return points.plan(table, int(scoreboard[BUSTS, 0]), 0, width)

    return Policy("optimal-points", frozenset({"busts"}), plan=plan)


def to_win(table: Table | FiniteTable, players: int) -> Policy:
    if isinstance(table, Table):
        if table.race.piggyback:
            return _with_offers(table, piggyback.solved(table, players))
        best = _optimal(table, players)
        return replace(_planned("optimal-win", best, "position"), positions=best.solution.positions)
    pot.solved(table, players)

    def plan(view: Ints, _width: int) -> Floats:
        playing, to_come, board = view[[PLAYERS, TO_COME, BOARD]].tolist()
        return pot.plan(table, playing, playing - 1 - to_come, board).choice

    return Policy("optimal-win", frozenset({"board", "to_come", "players"}), plan=plan)


def _with_offers(table: Table, solution: piggyback.Solved) -> Policy:
    plan_at = lru_cache(maxsize=8)(lambda position, rows: solution.plan(table, position, rows)[1])

    def plan(scoreboard: Ints, width: int) -> Floats:
        position = int(solution.positions.nearest(scoreboard[None])[0])
        return plan_at(position, -(-width // 64) * 64)

    return Policy("optimal-win", frozenset({"position"}), plan=plan, positions=solution.positions)


def near_best(table: Table) -> Policy:
    return _planned("near-best", _near_best(table), "crowd")


def duel_the_leader(table: Table, handicap: int) -> Policy:
    reads = "score", "best_rival", "busts", "least", "last_turn", "to_come"
    return _planned("duel-the-leader", DuelTheLeader(table, handicap), *reads)


def _planned(label: str, planner: Planner, *reads: str) -> Policy:
    return Policy(label, frozenset(reads), plan=planner.plan, planner=planner)
