"""Every legal keep of one roll, with its value under best play from then on."""

from hotdice.engine.results import Play, Position
from hotdice.errors import HotdiceError
from hotdice.keep import points, win
from hotdice.keep.rounds import board_of, boards
from hotdice.keep.sweep import Plan
from hotdice.keep.table import Table
from hotdice.model.dice import Faces, splits


def advise(table: Table, position: Position) -> list[Play]:
    """Best first. Keeping every die is called banking."""
    if position.hot:
        raise HotdiceError("--hot: this game has no hot faces. Leave it out.")
    if len(position.roll) == table.rules.dice and position.turn:
        raise HotdiceError("--turn: all the dice were rolled, so none is kept yet. Leave it out.")
    scores = position.scores or ()
    players = position.players or len(scores) + 1
    # For points, the default of 0 stands for any dice kept: it only shifts the values.
    if (position.turn or players > 1) and table.node(len(position.roll), position.turn) is None:
        raise HotdiceError(
            f"--turn: the {table.rules.dice - len(position.roll)} dice already kept cannot be "
            f"worth {position.turn}. Give their total value."
        )
    plan = _plan(table, position, scores, players) if players > 1 or scores else None
    means, sign = points.best_keeps(table)[0], table.menu.sign

    def ranked(kept: Faces, left: Faces) -> tuple[tuple[object, ...], Play]:
        total = position.turn + table.value_of(kept)
        if plan:
            node = table.node(len(left), total)
            value = float(plan.value[node])
            merit = (-round(value, 13), -round(float(plan.mean[node]), 10))
        else:
            value = float(total + means[len(left)])
            merit = (-sign * value, 0.0)
        play = Play(kept, "roll" if left else "bank", value, table.value_of(kept))
        return (*merit, len(left), kept), play

    ways = [ranked(kept, left) for kept, left in splits(position.roll) if kept]
    return [play for _, play in sorted(ways, key=lambda way: way[0])]


def _plan(table: Table, position: Position, scores: tuple[int, ...], players: int) -> Plan:
    if len(scores) >= players:
        raise HotdiceError(
            f"--scores lists the earlier seats, so {len(scores)} of them need --players "
            f"{len(scores) + 1} or more."
        )
    for score in scores:
        if score not in table.scores:
            raise HotdiceError(
                f"--scores: no turn can score {score}. Scores run from {min(table.scores)} to "
                f"{max(table.scores)}."
            )
    win.size(table, players)
    levels = boards(len(table.scores), players)[0]
    board = board_of(levels, [table.scores.index(score) for score in scores])
    return win.plan(table, players, len(scores), board)
