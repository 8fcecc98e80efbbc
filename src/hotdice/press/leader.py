"""Play for groups too large to solve: treat the leading rival as the only one."""

from functools import lru_cache

import numpy as np

from hotdice.native.jit import Floats, Ints
from hotdice.players.policy import Policy
from hotdice.press import view as at
from hotdice.press import win
from hotdice.press.race import Race, final_payoff
from hotdice.press.sweep import plan_turn
from hotdice.press.table import Table


def policy(table: Table, handicap: int) -> Policy:
    terms = table.terms
    win.solved(table, 2)

    def plan_for(view: Ints, width: int) -> Floats:
        score, rival = (int(view[field]) // terms.unit for field in (at.SCORE, at.BEST_RIVAL))
        width = win.rounded_width(width)
        if view[at.LAST_TURN]:
            return _last_plan(
                table, rival - score, int(view[at.TO_COME]), int(view[at.FLOOR]), width
            )
        feared = min(max(rival + handicap // terms.unit, 0), terms.target - 1)
        return win.position_plan(table, (score, feared), width)

    reads = frozenset({"score", "best_rival", "last_turn", "to_come"})
    return Policy("duel-the-leader", reads, plan=plan_for)


@lru_cache(maxsize=2048)
def _last_plan(table: Table, deficit: int, to_come: int, floor: int, width: int) -> Floats:
    """Those still to come are taken to be level with the mover."""
    last = win.solved(table, 2).last
    assert last
    t = np.arange(max(deficit + Race(table, 2).overshoot()[0], width) + table.largest_roll)
    unbeaten = (1 - last.final_share(np.array(0), 1, t)) ** to_come
    bank = np.where(t >= floor, final_payoff(t - deficit, 1) * unbeaten, -np.inf)
    return plan_turn(table, bank, np.zeros(len(table.states)))[:width].copy()
