"""A press-your-luck game's tables: legal keeps, and what a browser needs to solve one turn."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hotdice.press import points, win
from hotdice.press.advise import MAX_TURN_UNITS
from hotdice.press.race import Race
from hotdice.press.scoring import face_mask, mask_faces
from hotdice.press.sweep import MUST_ROLL, plan_turn
from hotdice.press.table import Menu, Table, owners, scorer
from hotdice.web.scripts import letters, rounded, write_script, write_shards

PLAYERS = (2,)
WINDOW = 128  # turn points that share one sweep
TOLERANCE = 1e-10  # of a value in points, relative to the most at stake


def export(table: Table, players: Sequence[int], folder: Path) -> dict[str, object]:
    """Write the large tables, and return the small ones."""
    terms = table.terms
    shards = {"rolls": write_shards(folder, "rolls", _options(table))}
    write_script(folder, "points", {"menu": _menu(table.pruned), "margin": _margin(table)})
    if players:
        shards["banks"] = _write_race(table, folder)
    return {
        "shards": shards,
        "states": [[dice, mask_faces(hot)] for dice, hot in table.states],
        "unit": terms.unit,
        "target": terms.target,
        "shownTarget": terms.shown_target,
        "lastTurnEnding": terms.last_turn_ending,
        "minBank": terms.min_bank,
        "opening": terms.opening,
        "penalty": table.rolls.penalty.tolist(),
        "afterBust": points.long_run(table).after_bust.tolist(),
        "largestRoll": table.largest_roll,
        "largestTurn": MAX_TURN_UNITS,
        "window": WINDOW,
        "meanTurn": max(1, round(points.long_run(table).mean)),
    }


def _options(table: Table) -> dict[str, object]:
    """By roll and the hot faces that show in it: the others make no difference to its keeps."""
    states = {state: number for number, state in enumerate(table.states)}
    hot_by_roll = table.rolls.hot[owners(table.rolls.first_roll)].tolist()
    cases = {(r, hot & face_mask(r)) for r, hot in zip(table.faces, hot_by_roll, strict=True)}
    return {
        f"{letters(roll)}/{letters(mask_faces(hot))}": [
            [
                letters(option.keep),
                option.points // table.terms.unit,
                states[option.dice, option.hot],
                int(not option.must_roll),
            ]
            for option in scorer(table).options(roll, hot)
        ]
        for roll, hot in cases
    }


def _menu(menu: Menu) -> dict[str, object]:
    return {
        "rolls": np.diff(menu.first_roll).tolist(),
        "total": [int(weight) for weight in menu.total],
        "bust": [int(weight) for weight in menu.bust],
        "weight": [int(weight) for weight in menu.weight],
        "options": np.diff(menu.first_option).tolist(),
        "step": (2 * (menu.points * len(menu.total) + menu.next_state) + menu.may_bank).tolist(),
    }


def _margin(table: Table) -> int:
    """How far past a window the sweep must begin, to agree with the solver within it.

    The first window needs the most, since play grows more careful as the turn's points rise.
    """
    width, least = WINDOW + table.largest_roll, table.terms.min_bank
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


def _write_race(table: Table, folder: Path) -> list[str]:
    """What ending a turn on each score is worth, by the rival's score."""
    race, solved = Race(table, 2), win.solved(table, 2)
    chase = solved.last.final[:, 0].tolist() if solved.last else []
    shared = {
        "menu": _menu(table.merged),
        "ceiling": race.ceiling,
        "forcedMargin": race.forced_margin,
        "chase": [rounded(by_deficit) for by_deficit in chase],
    }
    write_script(folder, "win", shared)
    banks = {str(rival): rounded(row[: race.target]) for rival, row in enumerate(solved.after[0])}
    return write_shards(folder, "banks", banks)
