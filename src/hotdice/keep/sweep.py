"""The best turn for any payoff on its final score.

    value(0 dice, p) = payoff(p)
    value(n dice, p) = Σ P(roll) max over keeps of value(n - kept, p + points kept)

Between plays of equal value, the one with the better mean score is taken.
"""

from typing import NamedTuple

import numpy as np

from hotdice.keep.table import Menu, Table
from hotdice.native.jit import Floats, inline, kernel
from hotdice.native.memory import item
from hotdice.native.workers import run_together

EQUAL = 1e-13


class Plan(NamedTuple):
    value: Floats  # by node
    mean: Floats  # by node: the final score, signed so that more is better
    reach: Floats  # by node: the chance of passing through it
    choice: Floats  # by cell: the option, in the form that a memo holds


def _new_plan(table: Table) -> Plan:
    return Plan(*np.empty((3, table.start + 1)), np.empty(table.cells))  # type: ignore[call-arg]


def plan_turn(table: Table, payoff: Floats) -> Plan:
    plan = _new_plan(table)
    _solve_all(table.menu, np.array([payoff], float), np.empty((1, len(payoff))), 0, 1, plan)
    return plan


def best_distributions(table: Table, payoffs: Floats, cores: int = 1) -> Floats:
    """For each row of payoffs by rank, the chance of each rank under best play."""
    # Many earlier scores leave the mover the same payoffs; a random sum tells rows apart.
    signature = payoffs @ np.random.default_rng(0).uniform(1, 2, payoffs.shape[1])
    _, examples, row = np.unique(signature, return_index=True, return_inverse=True)
    distinct = np.ascontiguousarray(payoffs[examples], float)
    pdfs, shares = np.empty_like(distinct), min(cores, len(distinct))
    run_together(
        lambda share: _solve_all(table.menu, distinct, pdfs, share, shares, _new_plan(table)),
        range(shares),
    )
    return pdfs[row]


@inline
def node_after(menu: Menu, node: int, option: int) -> int:
    column = item(menu.node_points, node) + item(menu.points, option) - menu.lowest
    return item(menu.node_at, item(menu.left, option) * menu.node_at.shape[1] + column)  # type: ignore[no-any-return]


@kernel
def _solve_all(
    menu: Menu, payoffs: Floats, pdfs: Floats, share: int, shares: int, plan: Plan
) -> None:
    ranks, nodes = payoffs.shape[1], len(menu.node_dice)
    for row in range(share, len(payoffs), shares):
        for node in range(nodes):
            plan.reach[node] = node == nodes - 1
            if node < ranks:
                plan.value[node] = payoffs[row, node]
                plan.mean[node] = menu.sign * menu.node_points[node]
            else:
                _solve_node(menu, node, plan)
        for node in range(nodes - 1, ranks - 1, -1):
            dice = menu.node_dice[node]
            for roll in range(menu.first_roll[dice - 1], menu.first_roll[dice]):
                option = int(plan.choice[menu.first_cell[node] + roll])
                plan.reach[node_after(menu, node, option)] += plan.reach[node] * menu.chance[roll]
        for rank in range(ranks):
            pdfs[row, rank] = plan.reach[rank]


@inline
def _solve_node(menu: Menu, node: int, plan: Plan) -> None:
    dice, value, mean = menu.node_dice[node], 0.0, 0.0
    for roll in range(menu.first_roll[dice - 1], menu.first_roll[dice]):
        chosen, best, best_mean = 0, -1.0, 0.0
        for option in range(item(menu.first_option, roll), item(menu.first_option, roll + 1)):
            after = node_after(menu, node, option)
            gain = item(plan.value, after) - best
            if gain >= -EQUAL and (gain > EQUAL or item(plan.mean, after) > best_mean + 1e-10):
                chosen, best, best_mean = option, item(plan.value, after), item(plan.mean, after)
        plan.choice[menu.first_cell[node] + roll] = chosen
        value += menu.chance[roll] * best
        mean += menu.chance[roll] * best_mean
    plan.value[node], plan.mean[node] = value, mean
