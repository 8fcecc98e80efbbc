"""The exact outcome of one finite turn under any policy, in whole-number weights."""

from collections import Counter
from fractions import Fraction

import numpy as np

from hotdice.model.arrays import Floats
from hotdice.model.results import Distribution
from hotdice.players.policy import Policy
from hotdice.players.pot_seat import NOBODY, blank_hand, chosen_move
from hotdice.players.views import Hand
from hotdice.solver import pot as solver
from hotdice.solver.boards import boards
from hotdice.solver.finite import FiniteTable


def exact_pdf(table: FiniteTable, policy: Policy, blank: Hand) -> dict[int, Fraction]:
    policy.refuse_if_inexact()
    sides, dice = table.sides, table.dice
    reads_points, reads_rolls = "points" in policy.reads, "rolls" in policy.reads
    weights, nodes = table.turn.weight.tolist(), table.nodes
    outcomes = list(
        zip(nodes.points.tolist(), table.dice_in[nodes.next_state].tolist(), strict=True)
    )  # by move
    moves: dict[tuple[int, int, int], Counter[tuple[int, int]]] = {}

    # At most dice + … + 1 dice are ever rolled, so every chance is a whole part of this.
    whole = sides ** (dice * (dice + 1) // 2)
    waiting = [Counter[tuple[int, int]]() for _ in range(dice + 1)]  # by dice: (points, rolls)
    waiting[dice][0, 1] = whole
    for left in range(dice, 0, -1):
        for (points, rolls), mass in waiting[left].items():
            key = left, points * reads_points, rolls
            if key not in moves:
                moves[key] = Counter()
                for roll in table.rolls_of(left):
                    move = chosen_move(table, policy, blank, roll, points, rolls)
                    moves[key][outcomes[move]] += weights[roll]
            part = mass // sides**left
            for (kept, rest), weight in moves[key].items():
                waiting[rest][points + kept, rolls + reads_rolls if rest else 0] += part * weight
    return {score: Fraction(mass, whole) for (score, _), mass in sorted(waiting[0].items())}


def evaluate_turn(table: FiniteTable, policy: Policy) -> Distribution:
    pdf = exact_pdf(table, policy, blank_hand(table, 1, NOBODY, False, 0))
    mean = sum((score * chance for score, chance in pdf.items()), Fraction(0))
    return Distribution({score: float(chance) for score, chance in pdf.items()}, 0.0, mean)


def seat_pdfs(table: FiniteTable, policy: Policy, players: int, seat: int) -> Floats:
    """The chance of each rank, for each board that the seat may see."""
    if policy.plan:
        return solver.solved(table, players).pdfs[seat]
    seen = boards(len(table.scores), players)[0][seat].ranks
    best = seen[:, 0] if seat else np.array([NOBODY])
    tied = best == seen[:, 1] if seat > 1 else np.zeros(len(best), bool)
    keys = 2 * best * ("to_beat" in policy.reads) + tied * ("tied" in policy.reads)
    _, examples, row = np.unique(keys, return_index=True, return_inverse=True)
    pdfs = []
    for board in examples:
        blank = blank_hand(table, players, int(best[board]), bool(tied[board]), players - 1 - seat)
        seen_by_it = tuple(getattr(blank, field) for field in sorted(policy.reads))
        if seen_by_it not in policy.memos:
            pdf = exact_pdf(table, policy, blank)
            policy.memos[seen_by_it] = [float(pdf.get(score, 0)) for score in table.scores]
        pdfs.append(policy.memos[seen_by_it])
    return np.array(pdfs)[row]
