"""A pot's tables: legal keeps, and what each final score is worth."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hotdice.solver import pot as solver
from hotdice.solver.boards import boards
from hotdice.solver.finite import FiniteTable
from hotdice.solver.finite_points import best_keeps
from hotdice.web.scripts import letters, rounded, write_script, write_shards

MAX_PLAYERS = 5


def export(table: FiniteTable, solved: Sequence[int], folder: Path) -> dict[str, object]:
    """Write the large tables, and return the small ones."""
    nodes, players = table.nodes, sorted({n for n in solved if n <= MAX_PLAYERS})
    shards = {"rolls": write_shards(folder, "rolls", _options(table))}
    for count in players:
        name = f"payoffs-{count}"
        shards[name] = write_shards(folder, name, _payoffs(table, count))
    if players:
        by_dice = [_rolls(table, dice) for dice in range(1, table.dice + 1)]
        write_script(folder, "win", {"menu": [[], *by_dice]})
    return {
        "players": players,
        "shards": shards,
        "sign": nodes.sign,
        "means": [float(mean) for mean in best_keeps(table)[0]],
        "totals": [
            nodes.node_points[table.dice_in[nodes.node_state] == left].tolist()
            for left in range(table.dice + 1)
        ],
    }


def _options(table: FiniteTable) -> dict[str, object]:
    worth = table.nodes.points.tolist()
    return {
        letters(sorted(roll)): [[letters(kept), worth[move]] for kept, move in keeps.items()]
        for roll, keeps in zip(table.faces, table.move_for, strict=True)
    }


def _rolls(table: FiniteTable, dice: int) -> list[object]:
    """Each roll's chance, and its keeps as dice left and points. Rolls that play alike are one."""
    nodes = table.nodes
    chances: dict[tuple[tuple[int, int], ...], float] = defaultdict(float)
    for roll in table.rolls_of(dice):
        options = slice(nodes.first_move[roll], nodes.first_move[roll + 1])
        moves = zip(
            table.dice_in[nodes.next_state[options]].tolist(),
            nodes.points[options].tolist(),
            strict=True,
        )
        chances[tuple(sorted(set(moves)))] += float(nodes.chance[roll])
    return [[chance, moves] for moves, chance in chances.items()]


def _payoffs(table: FiniteTable, players: int) -> dict[str, object]:
    """By seat and the earlier scores, best first: the chance to win with each final score."""
    levels, scores = boards(len(table.scores), players)[0], np.array(table.scores)
    entries: dict[str, object] = {}
    for seat, payoffs in enumerate(solver.solved(table, players).payoffs):
        distinct, which = np.unique(payoffs, axis=0, return_inverse=True)
        rows = [rounded(row) for row in distinct.tolist()]
        for board, row in zip(scores[levels[seat].ranks].tolist(), which.ravel(), strict=True):
            entries[f"{seat}/{','.join(map(str, board))}"] = rows[row]
    return entries
