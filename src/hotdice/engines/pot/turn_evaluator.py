"""The exact outcome of one finite turn under any policy, in whole-number weights."""

from collections import Counter, defaultdict
from fractions import Fraction

import numpy as np

from hotdice.engines.policy import Policy
from hotdice.engines.pot import solver
from hotdice.engines.pot.boards import boards
from hotdice.engines.pot.seat import NOBODY, blank_hand, chosen_move
from hotdice.engines.pot.table import PotTable
from hotdice.model.arrays import Floats
from hotdice.model.results import Distribution
from hotdice.model.views import Hand


def exact_ends(table: PotTable, policy: Policy, blank: Hand) -> list[Fraction]:
    """The chance of each final node."""
    return _follow(table, policy, blank)[0]


def _follow(table: PotTable, policy: Policy, blank: Hand) -> tuple[list[Fraction], float]:
    """Those chances, and the mean number of rolls."""
    policy.refuse_if_inexact()
    nodes, turn = table.nodes, table.turn
    reads_points, reads_rolls = "points" in policy.reads or policy.plan, "rolls" in policy.reads
    weights = turn.weight.tolist()
    outcomes = list(zip(nodes.points.tolist(), nodes.next_state.tolist(), strict=True))  # by move
    waiting = [Counter[tuple[int, int]]() for _ in turn.states]  # by state: (points, rolls)
    waiting[0][0, 1], ends = table.whole, [0] * nodes.finals
    rolled = 0
    for state, arrived in enumerate(waiting):
        moves: dict[tuple[int, int], Counter[tuple[int, int]]] = {}
        for (points, rolls), mass in arrived.items():
            if not turn.total(state):
                ends[nodes.node_at[state, points - nodes.lowest]] += mass
                continue
            if (key := (points if reads_points else 0, rolls)) not in moves:
                moves[key] = Counter()
                for roll in turn.rolls(state):
                    move = chosen_move(table, policy, blank, state, roll, points, rolls)
                    moves[key][outcomes[move]] += weights[roll]
            rolled += mass * bool(turn.states[state].dice)
            part = mass // turn.total(state)
            for (kept, following), weight in moves[key].items():
                waiting[following][points + kept, rolls + reads_rolls] += part * weight
    return [Fraction(mass, table.whole) for mass in ends], rolled / table.whole


def evaluate_turn(table: PotTable, policy: Policy) -> Distribution:
    return scores_and_rolls(table, policy)[0]


def scores_and_rolls(table: PotTable, policy: Policy) -> tuple[Distribution, float]:
    """Of a lone turn: the distribution of its score, and its mean number of rolls."""
    pdf: dict[int, Fraction] = defaultdict(Fraction)
    ends, rolls = _follow(table, policy, blank_hand(table, 1, NOBODY, False, 0))
    for score, chance in sorted(zip(table.nodes.node_points.tolist(), ends, strict=False)):
        if chance:
            pdf[score] += chance
    mean = sum((score * chance for score, chance in pdf.items()), Fraction(0))
    return Distribution({score: float(chance) for score, chance in pdf.items()}, 0.0, mean), rolls


def seat_pdfs(table: PotTable, policy: Policy, players: int, seat: int) -> Floats:
    """The chance of each rank, for each board that the seat may see. The rest wins at once."""
    if "board" in policy.reads:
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
            ends = exact_ends(table, policy, blank)
            policy.memos[seen_by_it] = [float(chance) for chance in ends[: len(table.scores)]]
        pdfs.append(policy.memos[seen_by_it])
    return np.array(pdfs)[row]
