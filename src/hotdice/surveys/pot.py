"""Whole games under the lens: the pot, the first seat's play, and where a strategy loses."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import permutations

import numpy as np

from hotdice.evaluator import pot as evaluate
from hotdice.evaluator.finite_turn import seat_pdfs
from hotdice.model.arrays import Floats
from hotdice.model.dice import spell
from hotdice.model.results import Shares
from hotdice.players.optimal import to_win
from hotdice.players.policy import Policy
from hotdice.solver import pot as solver
from hotdice.solver.finite import FiniteTable
from hotdice.solver.finite_points import best_keeps
from hotdice.solver.finite_sweep import best_distributions
from hotdice.store.rows import Findings, Row


def describe_length(table: FiniteTable, players: int) -> Findings:
    if not evaluate.is_quick(table, players):
        return {}
    pot = evaluate.seatings_of(table, [to_win(table, players)] * players)
    tie = pot.replay[0].sum()
    return {
        "pots": [{"seat": seat, "gain": g, "tie": tie} for seat, g in enumerate(pot.gains(), 1)],
        "lengths": [{"turns": players * n, "chance": p} for n, p in enumerate(pot.lengths(), 1)],
    }


def describe_play(table: FiniteTable, players: int) -> Findings:
    opening = zip(table.scores, solver.solved(table, players).pdfs[0][0], strict=True)
    return {
        "opening_pdf": [{"score": score, "chance": chance} for score, chance in opening],
        "deviations": list(_deviations(table, players)),
    }


def _deviations(table: FiniteTable, players: int) -> Iterator[Row]:
    """Where the first seat does better than by playing for points."""
    nodes, plan, counts = table.nodes, solver.plan(table, players, 0, 0), best_keeps(table)[1]
    for node in np.flatnonzero(plan.reach * table.dice_in[nodes.node_state]):
        state = int(nodes.node_state[node])
        dice, kept = int(table.dice_in[state]), int(nodes.node_points[node])
        for roll in table.rolls_of(dice):
            faces = table.faces[roll]
            chosen = table.turn.move(int(plan.choice[nodes.first_cell[node] + roll])).keep
            usual = faces[: counts[faces]]
            best, other = (
                plan.value[table.node(state + len(keep), kept + table.value_of(keep))]
                for keep in (chosen, usual)
            )
            if best > other + 1e-9:
                yield {
                    "points": kept,
                    "roll": spell(faces),
                    "for_points": spell(usual),
                    "to_win": spell(sorted(chosen, key=faces.index)),
                    "gain": best - other,
                    "visits": plan.reach[node] * nodes.chance[roll],
                }


class Duel:
    """Exact two-player results. Each policy's turns are worked out once."""

    def __init__(self, table: FiniteTable) -> None:
        self.table = table
        self.pot = cache(lambda policies: evaluate.seatings_of(table, policies))
        self.pdfs = cache(lambda policy, seat: seat_pdfs(table, policy, 2, seat))

    def shares(self, policies: Sequence[Policy]) -> Shares:
        # One chain covers every seating of the same players.
        order = sorted(range(len(policies)), key=lambda seat: policies[seat].label)
        pot = self.pot(tuple(policies[seat] for seat in order))
        seating = tuple(order.index(seat) for seat in range(len(order)))
        start = list(permutations(range(len(order)))).index(seating)
        rotated = np.roll(np.arange(len(pot.wins)), -start)
        return evaluate.Seatings(
            pot.replay[np.ix_(rotated, rotated)], pot.wins[rotated][:, seating]
        ).shares()

    def against_best_response(self, policy: Policy) -> float:
        """One minus the share of the rival that exploits it best, with seats alternating."""
        opens, answers = self.pdfs(policy, 0)[0], self.pdfs(policy, 1)
        same = np.eye(len(opens))
        better = np.tril(np.ones_like(same), -1)  # [the first score, the second]
        tie = 0.0  # After a tie the seats are drawn by lot, so it is worth the answer itself.
        for _ in range(1000):
            first = (answers * (better.T + tie * same)).sum(axis=1)[None]
            payoffs = np.concatenate([first, better + tie * same])
            values = (best_distributions(self.table, payoffs) * payoffs).sum(axis=1)
            tie, before = float(values[0] + opens @ values[1:]) / 2, tie
            if tie - before < 1e-14:
                break
        return 1 - tie

    def losses(self, policy: Policy) -> Iterator[Row]:
        """Against the optimum, seats alternating. They add up to the policy's shortfall."""
        visits, lost = self._shortfalls(policy)
        places = ["going first", *(f"going second against {score}" for score in self.table.scores)]
        for place in np.flatnonzero(lost > 1e-9):
            yield {"position": places[place], "visits": visits[place], "loss": lost[place]}

    def estimator(self) -> Callable[[Policy], float]:
        return lambda policy: float(self._shortfalls(policy)[1].sum())

    def _shortfalls(self, policy: Policy) -> tuple[Floats, Floats]:
        solved = solver.solved(self.table, 2)
        best, payoffs = np.concatenate(solved.pdfs), np.concatenate(solved.payoffs)
        made = np.concatenate([self.pdfs(policy, 0), self.pdfs(policy, 1)])
        tie = (made[0] @ np.diag(best[1:]) + best[0] @ np.diag(made[1:])) / 2
        visits = np.append(1, best[0]) / 2 / max(1 - tie, 1e-9)
        return visits, visits * ((best - made) * payoffs).sum(axis=1)
