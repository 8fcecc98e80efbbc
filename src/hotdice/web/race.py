"""A race's tables: its turn graph, where each bust leads, and what each end of a turn pays."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hotdice.advisor.losses import measured_loss
from hotdice.advisor.worth import MAX_PLAYERS, MAX_UNITS
from hotdice.model.race import OPENED, ROWS, UNLIMITED
from hotdice.model.turn import owners
from hotdice.solver import groups, points
from hotdice.solver.grouping import Groups, layout_of
from hotdice.solver.positions import standings_in
from hotdice.solver.sweep import MUST_ROLL, plan_turn, reach_from_start
from hotdice.solver.transitions import Table
from hotdice.web.scripts import letters, rounded, write_script, write_shards

WINDOW = 128  # turn points that share one sweep
TOLERANCE = 1e-10  # of a value in points, relative to the most at stake


def export(table: Table, solved: Sequence[int], folder: Path) -> dict[str, object]:
    """Write the large tables, and return the small ones."""
    race, layout = table.race, layout_of(table)
    shards = {"rolls": write_shards(folder, "rolls", _moves(table))}
    by_state = {
        name: getattr(layout, name).tolist() for name in ("forced", "total", "bust", "kind")
    }
    turn = by_state | {"cells": layout.cells, "escape": layout.escape.tolist()}
    write_script(
        folder, "points", turn | {"pruned": _groups(layout.pruned), "margin": _margin(table)}
    )
    if 2 in solved:
        shards["payoffs"] = _write_duels(table, folder)
    players = range(2, MAX_PLAYERS + 1) if 2 in solved else ()
    return {
        "players": list(players),
        "losses": dict.fromkeys(players[1:], measured_loss()),
        "shards": shards,
        "states": [[state.dice, state.hot] for state in table.states],
        "unit": race.unit,
        "target": race.target,
        "shownTarget": race.shown_target,
        "lastTurnEnding": race.last_turn_ending,
        "minBank": race.min_bank,
        "opening": race.opening,
        "penalties": table.penalties.tolist(),
        "falls": table.has_penalties,
        "afterBust": points.long_run(table).after_bust.tolist(),
        "largestRoll": table.largest_roll,
        "largestTurn": MAX_UNITS,
        "window": WINDOW,
        "meanTurn": max(1, round(points.long_run(table).mean)),
    }


def _moves(table: Table) -> dict[str, object]:
    """By roll and the hot faces that show in it: the others make no difference to its moves."""
    turn = table.turn
    rolls = {}
    for roll, (faces, state) in enumerate(zip(turn.faces, owners(turn.first_roll), strict=True)):
        showing = [face for face in turn.states[state].hot if face in faces]
        rolls[f"{letters(faces)}/{letters(showing)}"] = roll
    return {
        key: [[letters(m.keep), m.points, m.state, int(m.may_stop)] for m in turn.moves(roll)]
        for key, roll in rolls.items()
    }


def _groups(given: Groups) -> dict[str, object]:
    return {
        "uses": np.diff(given.first_use).tolist(),
        "group": given.group.tolist(),
        "times": list(map(int, given.times)),
        "rolls": np.diff(given.first_roll).tolist(),
        "weight": list(map(int, given.weight)),
        "moves": np.diff(given.first_move).tolist(),
        "step": given.step.tolist(),
    }


def _margin(table: Table) -> int:
    """How far past a window the sweep must begin, to agree with the solver within it.

    The first window needs the most, since play grows more careful as the turn's points rise.
    """
    width, least = WINDOW + table.largest_roll, table.race.min_bank
    margin = 16
    for busts, after_bust in enumerate(points.long_run(table).after_bust):
        solved = points.plan(table, busts, 0, width)[:, :, MUST_ROLL]
        while True:
            turn = np.arange(max(width, least) + margin + table.largest_roll, dtype=float)
            bank = np.where(turn >= least, turn, -np.inf)
            swept = plan_turn(table, bank, after_bust - table.rolls.penalty)[:width, :, MUST_ROLL]
            if abs(swept - solved).max() <= TOLERANCE * width:
                break
            margin += margin // 2
    return margin


def _write_duels(table: Table, folder: Path) -> list[str]:
    """By the rival's standing: what it is worth to end a turn on each standing of one's own."""
    planner = groups.NearBest(table)
    at, payoffs = planner.solution.positions, planner.solution.payoffs
    standings = standings_in(at.frame)
    count, number = len(standings), {tuple(each): n for n, each in enumerate(standings.tolist())}
    pairs = np.full((count, count, len(ROWS), 2), UNLIMITED)
    pairs[..., 0], pairs[..., 1] = standings[:, None], standings[None]
    positions = at.find(pairs.reshape(-1, len(ROWS), 2)).reshape(count, count)
    busted = at.scoreboards(at.after_bust[positions[:, 0]].ravel())[:, :, 1].tolist()
    shared = {
        "merged": _groups(layout_of(table).merged),
        "reach": [float(f"{chance:.2g}") for chance in reach_from_start(table, True)],
        "standings": standings[:, : OPENED + 1].tolist(),
        "afterBust": np.reshape([number[tuple(each)] for each in busted], (count, -1)).tolist(),
        "catch": [rounded(by_deficit) for by_deficit in planner.duels.catch.tolist()],
        "levels": groups.LEVELS,
    }
    write_script(folder, "win", shared)
    rows = {str(rival): rounded(payoffs[row].tolist()) for rival, row in enumerate(positions)}
    return write_shards(folder, "payoffs", rows)
