"""What there is to say about a keep-and-reroll game and its best play, as table rows."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from hotdice.evaluator.finite_turn import evaluate_turn
from hotdice.model.dice import spell
from hotdice.players.policy import Policy
from hotdice.players.pot_seat import NOBODY, blank_hand, chosen_move
from hotdice.solver.finite import FiniteTable
from hotdice.solver.finite_points import best_keeps
from hotdice.solver.finite_sweep import plan_turn
from hotdice.store.rows import Findings, Row, ratio

MAX_TARGET_ROWS = 50_000


def describe_game(table: FiniteTable) -> Findings:
    means, counts = best_keeps(table)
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


def describe_turn(table: FiniteTable, policy: Policy) -> Findings:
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


def mean_turn(table: FiniteTable, policy: Policy) -> float:
    return evaluate_turn(table, policy).mean


def _losses(table: FiniteTable, policy: Policy) -> tuple[list[Row], float]:
    nodes, blank = table.nodes, blank_hand(table, 1, NOBODY, False, 0)
    means, counts = best_keeps(table)
    mean = [float(each) for each in means]
    visits, lost = np.zeros((2, len(table.faces)))
    waiting: list[Any] = [Counter() for _ in means]
    waiting[-1][0, 1] = 1.0
    move_for = cache(lambda roll, kept, rolls: chosen_move(table, policy, blank, roll, kept, rolls))
    for dice in range(table.dice, 0, -1):
        for (kept, rolls), mass in waiting[dice].items():
            for roll in table.rolls_of(dice):
                move = move_for(roll, kept if "points" in policy.reads else 0, rolls)
                left = table.dice_in[nodes.next_state[move]]
                share, faces = mass * nodes.chance[roll], table.faces[roll]
                best = table.value_of(faces[: counts[faces]]) + mean[dice - counts[faces]]
                visits[roll] += share
                lost[roll] += share * nodes.sign * (best - nodes.points[move] - mean[left])
                waiting[left][kept + int(nodes.points[move]), rolls + 1] += share
    rows = [
        {"position": f"on rolling {spell(table.faces[r])}", "visits": visits[r], "loss": lost[r]}
        for r in np.flatnonzero(lost > 1e-12)
    ]
    return rows, float(visits.sum())


def _target_keeps(table: FiniteTable) -> Iterator[Row]:
    """The keep that best makes the dice in hand total `room` or better, in fractions."""
    sides, sign, means = table.sides, table.nodes.sign, best_keeps(table)[0]

    @cache
    def chance(dice: int, room: int) -> Fraction:
        if not dice:
            return Fraction(sign * room <= 0)
        total = sum(int(table.turn.weight[r]) * best(r, room)[0] for r in table.rolls_of(dice))
        return Fraction(total, sides**dice)

    def best(roll: int, room: int) -> tuple[Fraction, Fraction, int]:
        faces = table.faces[roll]
        kept = [(table.value_of(faces[:n]), len(faces) - n, n) for n in range(1, len(faces) + 1)]
        return max((chance(left, room - v), sign * (v + means[left]), n) for v, left, n in kept)

    for roll, faces in sorted(enumerate(table.faces), key=lambda entry: len(entry[1])):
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
