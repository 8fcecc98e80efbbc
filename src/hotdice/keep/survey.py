"""What there is to say about a keep-and-reroll game and its best play, as table rows."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from hotdice.keep import points
from hotdice.keep.evaluate import evaluate_turn
from hotdice.keep.player import NOBODY, blank_hand, chosen_option
from hotdice.keep.sweep import plan_turn
from hotdice.keep.table import Table
from hotdice.model.dice import spell
from hotdice.players.policy import Policy
from hotdice.store.rows import Findings, Row, ratio

MAX_TARGET_ROWS = 50_000


def describe_game(table: Table) -> Findings:
    means, counts = points.best_keeps(table)
    ranks = np.arange(len(table.scores))
    small = len(table.faces) * len(ranks) <= MAX_TARGET_ROWS
    listed = ranks[:: -(-len(ranks) // 200)]
    return {
        "stages": [
            {"dice": dice, "mean": float(mean), "fraction": ratio(mean)}
            for dice, mean in enumerate(means)
            if dice
        ],
        "keeps": [
            {"dice": len(roll), "roll": spell(roll), "keep": spell(roll[:count]), "kept": count}
            for roll, count in counts.items()
        ],
        "targets": [
            {
                "target": table.scores[rank],
                "chance": plan_turn(table, 1.0 * (ranks <= rank)).value[-1],
            }
            for rank in listed
        ],
        "target_keeps": list(_target_keeps(table)) if small else [],
    }


def describe_turn(table: Table, policy: Policy) -> Findings:
    """A strategy's turn, and where it falls short of the best."""
    turn = evaluate_turn(table, policy)
    losses, rolls = _losses(table, policy)
    summary = {
        "mean": turn.mean,
        "sd": turn.sd,
        "fraction": ratio(turn.fraction),
        "error": 0.0,
        "rolls": rolls,
        "long_run": turn.mean,
    }
    pdf = [{"score": score, "chance": chance} for score, chance in turn.pdf.items()]
    return {"turns": [summary], "turn_pdf": pdf, "turn_losses": losses}


def mean_turn(table: Table, policy: Policy) -> float:
    return evaluate_turn(table, policy).mean


def _losses(table: Table, policy: Policy) -> tuple[list[Row], float]:
    menu, blank = table.menu, blank_hand(table, 1, NOBODY, False, 0)
    means, counts = points.best_keeps(table)
    mean = [float(each) for each in means]
    visits, lost = np.zeros((2, len(table.faces)))
    waiting: list[Any] = [Counter() for _ in means]
    waiting[-1][0, 1] = 1.0
    option_for = cache(
        lambda roll, kept, rolls: chosen_option(table, policy, blank, roll, kept, rolls)
    )
    for dice in range(table.rules.dice, 0, -1):
        for (kept, rolls), mass in waiting[dice].items():
            for roll in table.rolls_of(dice):
                option = option_for(roll, kept if "points" in policy.reads else 0, rolls)
                left, share, faces = menu.left[option], mass * menu.chance[roll], table.faces[roll]
                best = table.value_of(faces[: counts[faces]]) + mean[dice - counts[faces]]
                visits[roll] += share
                lost[roll] += share * menu.sign * (best - menu.points[option] - mean[left])
                waiting[left][kept + int(menu.points[option]), rolls + 1] += share
    rows = [
        {"position": f"on rolling {spell(table.faces[r])}", "visits": visits[r], "loss": lost[r]}
        for r in np.flatnonzero(lost > 1e-12)
    ]
    return rows, float(visits.sum())


def _target_keeps(table: Table) -> Iterator[Row]:
    """The keep that best makes the dice in hand total `room` or better, in fractions."""
    sides, sign, means = sum(table.rules.face_weights), table.menu.sign, points.best_keeps(table)[0]

    @cache
    def chance(dice: int, room: int) -> Fraction:
        if not dice:
            return Fraction(sign * room <= 0)
        total = sum(int(table.weights[r]) * best(r, room)[0] for r in table.rolls_of(dice))
        return Fraction(total, sides**dice)

    def best(roll: int, room: int) -> tuple[Fraction, Fraction, int]:
        faces = table.faces[roll]
        kept = [(table.value_of(faces[:n]), len(faces) - n, n) for n in range(1, len(faces) + 1)]
        return max((chance(left, room - v), sign * (v + means[left]), n) for v, left, n in kept)

    for roll, faces in enumerate(table.faces):
        low, high = min(table.die) * len(faces), max(table.die) * len(faces)
        for room in range(low, high + 1) if high - low <= 4 * len(table.scores) else []:
            made, _, count = best(roll, room)
            if made:
                yield {
                    "dice": len(faces),
                    "roll": spell(faces),
                    "room": room,
                    **{
                        "keep": spell(faces[:count]),
                        "chance": float(made),
                        "fraction": ratio(made),
                    },
                }
