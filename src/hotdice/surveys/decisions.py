"""Best play for points in any turn: the choices that come up most, and what each play is worth."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from hotdice.advisor.advice import ranked_plays, worth_in
from hotdice.engine import Engine
from hotdice.evaluator.turn import lone_course
from hotdice.model.arrays import Floats, Ints
from hotdice.model.results import Question
from hotdice.players.optimal import for_points
from hotdice.solver import finite_points
from hotdice.solver.finite import FiniteTable
from hotdice.store.rows import Findings, Row
from hotdice.surveys import keep_turn, press_turn

MOST_DECISIONS = 200
MOST_PLACES, MOST_ROLLS = 2000, 20_000  # to look for them in
MOST_PLAYS = 40  # of one decision


def describe_game(engine: Engine) -> Findings:
    decisions = islice(_decisions(engine), MOST_DECISIONS)
    rows = [row | {"place": n} for n, plays in enumerate(decisions, 1) for row in plays]
    if isinstance(table := engine.table, FiniteTable):
        return {"decisions": rows, "targets": keep_turn.targets(table)}
    return {"decisions": rows, "thresholds": list(press_turn.thresholds(table.alone))}


def _places(engine: Engine) -> tuple[Ints, Ints, Floats]:
    """States, turn points, and how often best play rolls from there."""
    if isinstance(table := engine.table, FiniteTable):
        return table.nodes.node_state, table.nodes.node_points, finite_points.plan(table).reach
    rolled = lone_course(table, for_points(table), negligible=1e-9).rolled
    row, state = np.nonzero(rolled)
    return state, row + table.rolls.offset[state], rolled[row, state]


def _decisions(engine: Engine) -> Iterator[list[Row]]:
    """The commonest first."""
    turn, unit, (states, points, visits) = (
        engine.model.turn,
        engine.model.match.unit,
        _places(engine),
    )
    rolls = [
        (visits[place] * turn.chance(state, roll), state, int(points[place]), roll)
        for place in np.argsort(-visits, kind="stable")[:MOST_PLACES]
        if visits[place]
        for state in [int(states[place])]
        for roll in turn.rolls(state)
    ]
    worths = {}
    for chance, state, held, roll in sorted(rolls, key=lambda each: -round(each[0], 14))[
        :MOST_ROLLS
    ]:
        if (state, held) not in worths:
            worths[state, held] = worth_in(engine, Question(()), state, held)
        if len(plays := ranked_plays(worths[state, held], roll, held)) > 1:
            asked = {"state": turn.states[state].label, "turn": held * unit, "visits": chance}
            yield [
                asked
                | {"roll": turn.names.spell(turn.faces[roll]), "rank": rank, "name": play.name}
                | {"keep": turn.names.spell(play.keep), "action": play.action, "value": play.value}
                for rank, play in enumerate(plays[:MOST_PLAYS], 1)
            ]
