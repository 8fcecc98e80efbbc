"""How often a game's combos come up, and how often best play for points takes them."""

from collections import defaultdict

import numpy as np

from hotdice.engines.race.evaluator.turn import lone_course
from hotdice.engines.race.players.optimal import for_points
from hotdice.engines.race.surveys.turn import option_values
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn import points
from hotdice.rules.scoring import Scorer, face_mask

RARE = 1e-12  # a position that is left out


def combo_use(table: RaceTable, scorer: Scorer) -> tuple[dict[str, float], dict[str, float]]:
    """By name: the shares of all rolls in which a combo is offered, and in which it is taken."""
    turn, rolled = table.turn, lone_course(table, for_points(table), negligible=RARE).rolled
    plan = points.plan(table, 0, 0, len(rolled) + table.largest_roll)
    offered, taken = defaultdict[str, float](float), defaultdict[str, float](float)
    for state, visits in enumerate((rolled / rolled.sum()).T):
        rows, hot = np.flatnonzero(visits), face_mask(turn.states[state].hot)
        for roll in turn.rolls(state) if len(rows) else ():
            faces, chances = turn.faces[roll], visits[rows] * turn.chance(state, roll)
            for name in scorer.offered(faces, hot):
                offered[name] += float(chances.sum())
            if len(moves := np.arange(turn.first_move[roll], turn.first_move[roll + 1])):
                values = option_values(table, plan, table.rolls, rows, moves).max(axis=0)
                made = np.bincount(values.round(9).argmax(axis=1), chances, len(moves))
                for used, chance in zip(scorer.options(faces, hot).values(), made, strict=True):
                    for name in set(used):
                        taken[name] += float(chance)
    return offered, taken
