"""A keep-and-reroll game's tables: legal keeps, and what each final score is worth."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hotdice.keep import points, win
from hotdice.keep.rounds import boards
from hotdice.keep.table import Table
from hotdice.web.scripts import letters, rounded, write_script, write_shards

PLAYERS = (2, 3, 4, 5)


def export(table: Table, players: Sequence[int], folder: Path) -> dict[str, object]:
    """Write the large tables, and return the small ones."""
    menu = table.menu
    shards = {"rolls": write_shards(folder, "rolls", _options(table))}
    for count in players:
        name = f"payoffs-{count}"
        shards[name] = write_shards(folder, name, _payoffs(table, count))
    if players:
        by_dice = [_rolls(table, dice) for dice in range(1, table.rules.dice + 1)]
        write_script(folder, "win", {"menu": [[], *by_dice]})
    return {
        "shards": shards,
        "sign": menu.sign,
        "means": [float(mean) for mean in points.best_keeps(table)[0]],
        "totals": [
            menu.node_points[menu.node_dice == left].tolist()
            for left in range(table.rules.dice + 1)
        ],
    }


def _options(table: Table) -> dict[str, object]:
    worth = table.menu.points.tolist()
    return {
        letters(sorted(roll)): [[letters(kept), worth[option]] for kept, option in keeps.items()]
        for roll, keeps in zip(table.faces, table.options, strict=True)
    }


def _rolls(table: Table, dice: int) -> list[object]:
    """Each roll's chance, and its keeps as dice left and points. Rolls that play alike are one."""
    menu = table.menu
    chances: dict[tuple[tuple[int, int], ...], float] = defaultdict(float)
    for roll in table.rolls_of(dice):
        options = slice(menu.first_option[roll], menu.first_option[roll + 1])
        moves = zip(menu.left[options].tolist(), menu.points[options].tolist(), strict=True)
        chances[tuple(sorted(set(moves)))] += float(menu.chance[roll])
    return [[chance, moves] for moves, chance in chances.items()]


def _payoffs(table: Table, players: int) -> dict[str, object]:
    """By seat and the earlier scores, best first: the chance to win with each final score."""
    levels, scores = boards(len(table.scores), players)[0], np.array(table.scores)
    entries: dict[str, object] = {}
    for seat, payoffs in enumerate(win.solved(table, players).payoffs):
        distinct, which = np.unique(payoffs, axis=0, return_inverse=True)
        rows = [rounded(row) for row in distinct.tolist()]
        for board, row in zip(scores[levels[seat].ranks].tolist(), which.ravel(), strict=True):
            entries[f"{seat}/{','.join(map(str, board))}"] = rows[row]
    return entries
