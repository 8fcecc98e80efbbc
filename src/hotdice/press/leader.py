"""Play for groups too large to solve: treat the leading rival as the only one."""

import numpy as np

from hotdice.engine.jit import Floats, Ints
from hotdice.engine.policy import Policy
from hotdice.press import view as at
from hotdice.press import win
from hotdice.press.race import Race, final_payoff
from hotdice.press.sweep import plan_turn
from hotdice.press.table import Table


def policy(table: Table, handicap: int) -> Policy:
    race, solution, terms = Race(table, 2), win.solved(table, 2), table.terms

    def plan_for(view: Ints, width: int) -> Floats:
        score, rival = (int(view[field]) // terms.unit for field in (at.SCORE, at.BEST_RIVAL))
        width = win.rounded_width(width)
        if not view[at.LAST_TURN]:
            feared = int(np.clip(rival + handicap // terms.unit, 0, terms.target - 1))
            return win.position_plan(table, (score, feared), width)
        assert solution.last
        # Those still to come are taken to be level with the mover.
        t = np.arange(max(rival - score + race.overshoot()[0], width) + table.largest_roll)
        unbeaten = (1 - solution.last.final_share(np.array(0), 1, t)) ** view[at.TO_COME]
        bank = np.where(t >= view[at.FLOOR], final_payoff(t + score - rival, 1) * unbeaten, -np.inf)
        return plan_turn(table, bank, np.zeros(len(table.states)))

    reads = frozenset({"score", "best_rival", "last_turn", "to_come"})
    return Policy("duel-the-leader", reads, plan=plan_for)
