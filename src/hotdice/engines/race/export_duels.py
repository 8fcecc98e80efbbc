"""What each position of a race for two is worth to the player who has just moved.

Positions that differ only in that player's score make a row. `stakes.js` builds the same keys.
"""

from collections import defaultdict
from typing import Any

import numpy as np

from hotdice.engines.race.advisor.accuracy import floor_errors
from hotdice.engines.race.solver import equilibrium, piggyback
from hotdice.engines.race.table import RaceTable
from hotdice.engines.worth import EXACT_WITHIN, label_of
from hotdice.files.browser_data import rounded
from hotdice.model.arrays import Floats
from hotdice.model.race import BUSTS, OUT, SCORE, TURNS_LEFT, UNLIMITED

MAX_NUMBERS = 4_000_000  # With more, the browser gives advice only for points.


def duel_tables(table: RaceTable) -> tuple[dict[str, Any], dict[str, object]] | None:
    best = piggyback.solved(table, 2) if table.race.piggyback else equilibrium.solved(table, 2)
    at, offers = best.positions, best.offers if isinstance(best, piggyback.Solved) else None
    if len(at) + (offers.offered.size // 2 if offers else 0) > MAX_NUMBERS:
        return None
    payoffs = best.shares[-1] if isinstance(best, piggyback.Solved) else best.payoffs
    errors = np.zeros(len(at)) if offers else floor_errors(table, 2)
    boards = at.scoreboards(live := np.flatnonzero(at.keys >= 0))
    relative = (boards[:, TURNS_LEFT, 0] != UNLIMITED) & at.frame.by_deficit
    rival = boards[:, SCORE, 0] * ~relative
    own = boards[:, SCORE, 1] - boards[:, SCORE, 0] * relative
    keys, found = np.c_[boards[:, BUSTS:].reshape(len(live), -1), rival], defaultdict(list)
    for index in np.flatnonzero((boards[:, TURNS_LEFT] != OUT).all(axis=1)).tolist():
        found[keys[index].tobytes()].append(index)
    rows: dict[str, object] = {}
    for members in map(np.array, found.values()):
        members = members[np.argsort(own[members])]
        scores = np.arange(own[members[0]], own[members[-1]] + 1)
        positions = live[members[np.searchsorted(own[members], scores)]]  # A gap cannot arise.
        row = {"first": int(scores[0]), "worth": rounded(payoffs[positions].tolist())}
        if doubts := _doubts(errors[positions]):
            row["doubt"] = doubts
        if offers:
            row["low"] = offers.low[positions].clip(max=1 << 30).tolist()
            row["offers"] = [
                offers.offered[0, offers.first[x] : offers.first[x + 1], :, -1].round(10).tolist()
                for x in positions
            ]
        rows[",".join(map(str, keys[members[0]].tolist()))] = row
    bounds = {name: getattr(at.frame, name) for name in ("lowest", "lead", "highest")}
    return bounds | {"byDeficit": at.frame.by_deficit, "accuracy": label_of(best.summary)}, rows


def _doubts(errors: Floats) -> list[float]:
    """The floor's errors, rounded up to two digits, as far as the last one that matters."""
    return [
        float(f"{1.05 * error:.2g}") if error > EXACT_WITHIN else 0
        for error in errors[: np.flatnonzero(errors > EXACT_WITHIN).max(initial=-1) + 1]
    ]
