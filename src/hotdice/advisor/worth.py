"""What banking and rolling are worth in the position that a question describes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hotdice.advisor.losses import measured_loss
from hotdice.engine import Engine
from hotdice.errors import HotdiceError
from hotdice.model.arrays import Ints
from hotdice.model.race import BUSTS, OPENED, SCORE, TURNS_LEFT, Race, position_of
from hotdice.model.results import Question
from hotdice.players.race_view import new_scoreboard
from hotdice.solver import finite_points, points, pot
from hotdice.solver.batch import rolling_values
from hotdice.solver.boards import board_of, boards
from hotdice.solver.finite import FiniteTable
from hotdice.solver.groups import NearBest
from hotdice.solver.planner import Optimal
from hotdice.solver.sweep import MUST_ROLL, rare_points
from hotdice.solver.transitions import Table

MAX_UNITS = 100_000  # of a score or a turn
MAX_PLAYERS = 5  # with near-best advice
QUICK_STEPS = 5e10  # Four or more get exact advice only from a solve of no more steps than this.


@dataclass(frozen=True)
class Worth:
    position: Any  # the match's
    value: Callable[[int, int, str], float]  # of an action, with these turn points in this state
    horizon: int = 0  # the turn points up to which a player might choose to bank
    sign: int = 1  # -1 where less is better
    tie_break: Callable[[int, int], float] = lambda _points, _state: 0.0
    loss: float | None = None  # where the play is near-best: the most that it was seen to give up

    def merit(self, points: int, state: int, action: str) -> tuple[float, float]:
        """Sorts the best first, and takes values that differ by rounding for equal."""
        value = float(f"{self.value(points, state, action):.12e}")
        return -self.sign * value, -round(self.tie_break(points, state), 10)


def in_units(points: int, unit: int, what: str) -> int:
    if points % unit:
        raise HotdiceError(
            f"{what}: {points} cannot arise, since every score in this game is "
            f"a multiple of {unit}."
        )
    return points // unit


def worth_in(
    engine: Engine, question: Question, state: int, start: int, whole_turn: bool = False
) -> Worth:
    """For one roll from these turn points, or for all that is likely to follow."""
    for busts in question.busts:
        engine.check_busts(busts)
    table = engine.table
    if isinstance(table, FiniteTable):
        return _in_pot(table, question, state, start)
    scoreboard = _scoreboard(table.race, question)
    width = table.largest_roll + 1
    if whole_turn:
        width += rare_points(table, 1e-5, enough=2048)
    position, unit = position_of(0, scoreboard), table.race.unit
    if scoreboard.shape[1] == 1:
        plan = points.plan(table, int(scoreboard[BUSTS, 0]), start, start + width)
        banks, rolled = np.arange(start, start + width) * unit, plan[:, :, MUST_ROLL] * unit
        loss = None
    else:
        planner = _planner(engine, table, scoreboard)
        turn = planner.turn(scoreboard).later(start, width + table.largest_roll)
        banks, rolled = turn.banks(width)[0], rolling_values(table, turn, width)[0]
        loss = measured_loss() if isinstance(planner, NearBest) else None

    def value(t: int, state: int, action: str) -> float:
        return float(banks[t - start] if action == "bank" else rolled[t - start, state])

    return Worth(position, value, start + width, loss=loss)


def _planner(engine: Engine, table: Table, scoreboard: Ints) -> Optimal | NearBest:
    players = scoreboard.shape[1]
    exact = players == 2 or players > MAX_PLAYERS
    if not exact and not engine.unsolvable_reason(players):
        exact = players == 3 or engine.win_steps(players) <= QUICK_STEPS
    planner = Optimal(table, players) if exact else NearBest(table)
    if scoreboard[SCORE].min() < (lowest := planner.solution.positions.frame.lowest):
        raise HotdiceError(
            f"--scores: the solution goes down to {lowest * table.race.unit:,}, since play seldom "
            "falls so far. For lower scores, give the rules a floor."
        )
    return planner


def _scoreboard(race: Race, question: Question) -> Ints:
    """With one column in a lone turn."""
    given = (0,) * (question.players or 1) if question.scores is None else question.scores
    if question.scores is not None and (
        len(given) < 2 or len(given) != (question.players or len(given))
    ):
        raise HotdiceError(
            f"--scores needs one score for each of {question.players or 'two or more'} players, "
            "the roller's first, as in --scores 40,55."
        )
    scoreboard = new_scoreboard(race if len(given) > 1 else race.alone(), len(given))
    for name, values in ("--busts", question.busts), ("--opened", question.opened):
        if len(values) > len(given):
            raise HotdiceError(f"{name} has {len(values)} values, for {len(given)} of --scores.")
    least = max(-MAX_UNITS, race.floor) * race.unit
    if not all(least <= score <= MAX_UNITS * race.unit for score in given):
        raise HotdiceError(f"--scores must be from {least:,} to {MAX_UNITS * race.unit:,}.")
    scoreboard[SCORE] = [in_units(score, race.unit, "--scores") for score in given]
    scoreboard[BUSTS, : len(question.busts)] = question.busts
    scoreboard[OPENED, : len(question.opened)] |= np.array(question.opened, bool)
    scoreboard[OPENED] |= scoreboard[SCORE] > 0
    if len(reached := np.flatnonzero(scoreboard[SCORE] >= race.target)):
        if reached[0] == 0 or not race.last_turn_ending:
            raise HotdiceError(
                f"--scores: a player on {given[reached[0]]} has reached the target, so the roller "
                "has no more turns. List the roller's score first."
            )
        scoreboard[TURNS_LEFT] = np.arange(len(given)) < reached[0]
    return scoreboard


def _in_pot(table: FiniteTable, question: Question, state: int, start: int) -> Worth:
    if state == 0 and start:
        raise HotdiceError("--turn: all the dice were rolled, so none is kept yet. Leave it out.")
    scores = question.scores or ()
    players = question.players or len(scores) + 1
    # For points, the default of 0 stands for any dice kept: it only shifts the values.
    if (start or players > 1) and table.node(state, start) is None:
        raise HotdiceError(
            f"--turn: the {table.dice - table.dice_in[state]} dice already kept cannot be "
            f"worth {start}. Give their total value."
        )
    position = table.model.match.start(players)._replace(scores=scores)
    if players == 1 and not scores:
        means = finite_points.best_keeps(table)[0]
        return Worth(
            position, lambda t, s, _: float(t + means[table.dice_in[s]]), sign=table.nodes.sign
        )
    plan = pot.plan(table, players, len(scores), _board(table, scores, players))
    return Worth(
        position,
        value=lambda t, s, _: float(plan.value[table.node(s, t)]),
        tie_break=lambda t, s: float(plan.mean[table.node(s, t)]),
    )


def _board(table: FiniteTable, scores: tuple[int, ...], players: int) -> int:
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
    pot.size(table, players)
    levels = boards(len(table.scores), players)[0]
    return board_of(levels, [table.scores.index(score) for score in scores])
