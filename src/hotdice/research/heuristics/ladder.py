"""A game's rules of thumb: searched with a quick estimate, and then costed exactly."""

from collections.abc import Callable
from typing import NamedTuple

from hotdice.engine import Engine
from hotdice.evaluator.race import is_quick
from hotdice.players.policy import Policy
from hotdice.research.contest import Contest
from hotdice.research.heuristics import keep, press
from hotdice.research.heuristics.rule import Heuristic, Parameters
from hotdice.rules import PressRules
from hotdice.solver.transitions import Table
from hotdice.strategies.binding import bind
from hotdice.strategies.roster import Entry, built_in_entry
from hotdice.surveys.press_turn import mean_turn

MOST_KEEP_STEPS = 500_000
RARE = 1e-7  # The search leaves out positions less likely than this. The final costs do not.
GAIN = 1e-9


class Rung(NamedTuple):
    rule: Heuristic
    policy: Policy
    value: float
    cost: float


def has_rules(engine: Engine, to_win: bool) -> bool:
    """Whether the built-in shapes fit the game, and can be costed exactly in reasonable time."""
    if isinstance(table := engine.table, Table):
        fits = isinstance(engine.game.rules, PressRules)
        return fits and (not to_win or (is_quick(table, 2) and not table.race.rounds))
    return table.additive and (not to_win or table.cells * len(table.scores) <= MOST_KEEP_STEPS)


def ladder(engine: Engine, to_win: bool) -> list[Rung]:
    """A larger rule is listed only if it earns its numbers."""
    table, players = engine.table, 1 + to_win

    def policy(name: str, parameters: Parameters) -> Policy:
        entry = Entry(built_in_entry(engine.game.rules.family, name).strategy, parameters)
        return bind(engine, entry, players, quietly=True)

    contest = Contest(engine, players, policy("optimal-win", {}) if to_win else None)
    best = sum(engine.solve_win(2).win) / 2 if to_win else engine.solve_points().mean
    estimate = contest.duel.estimator() if to_win else _shortfall(contest, best)

    def loss(name: str, parameters: Parameters) -> float:
        return estimate(policy(name, parameters))

    if isinstance(table, Table):
        found = press.rules(table, to_win, loss)
    else:
        found = keep.rules(table, to_win, loss)
    rungs: list[Rung] = []
    for rule in found:
        value = contest.scout(played := policy(rule.name, rule.parameters), n=0)
        if not rungs or abs(best - value) < rungs[-1].cost - GAIN:
            rungs.append(Rung(rule, played, value, abs(best - value)))
    return rungs


def _shortfall(contest: Contest, best: float) -> Callable[[Policy], float]:
    """As a share of the best mean."""
    table, scale = contest.engine.table, contest.sign / max(abs(best), 1e-9)
    if isinstance(table, Table):
        return lambda policy: scale * (best - mean_turn(table.alone, policy, RARE))
    return lambda policy: scale * (best - contest.survey.mean_turn(policy))
