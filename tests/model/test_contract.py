"""What every game must do, whatever its kind."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

import hotdice
from hotdice.advisor.advice import advise, outlook
from hotdice.model.referee import Referee
from hotdice.model.results import Question
from hotdice.model.turn import owners
from tests.support import engine_for, games_in, run_of

pytestmark = pytest.mark.parametrize("game", [game.id for game in hotdice.list_games()])
engine_of = cache(engine_for)


def test_the_turn_is_a_whole_graph(game):
    turn = engine_of(game).model.turn
    source = owners(turn.first_roll)[owners(turn.first_move)]
    assert {0, *turn.next_state[source != turn.next_state]} == set(range(len(turn.states)))
    assert (turn.weight > 0).all()
    for number, state in enumerate(turn.states):
        rolls = turn.rolls(number)
        assert len({turn.faces[roll] for roll in rolls}) == len(rolls)
        assert {len(turn.faces[roll]) for roll in rolls} <= {state.dice}
        assert turn.find_state(state.dice, state.hot) == number
    ends = np.diff(turn.first_roll)[turn.next_state] == 0
    assert turn.may_stop[ends].all()


@pytest.mark.parametrize("players", [2, 3])
def test_the_referee_agrees_with_the_simulator(game, players):
    engine = engine_of(game)
    run = run_of(engine, *["coin-flip", "optimal-points", "coin-flip"][:players], n=10)
    unit, winners = engine.model.match.unit, []
    for steps in games_in(engine.replay(run, 0, run.n)):
        referee = Referee(engine.model, players)
        movers = [*{step.turn: step.seat - 1 for step in steps}.values()]
        for step in steps:
            assert (referee.mover, referee.turns) == (step.seat - 1, step.turn - 1)
            if step.action == "bust":
                assert referee.moves(step.roll) == []
                referee.bust()
            else:
                assert referee.keep(step.roll, step.keep, step.action, step.points / unit)
                if step.action == "bank" and len(lots := referee.bank()) > 1:
                    drawn = tuple(movers[step.turn :][:players])
                    (referee.position,) = (each for each in lots if each.order == drawn)
        assert sum(referee.shares) == approx(1)
        winners.append(sum(1 << seat for seat, share in enumerate(referee.shares) if share))
    assert sorted(winners) == sorted(engine.simulate(run).outcomes.elements())


def test_the_advisor_lists_the_referees_plays_and_the_best_average_to_the_outlook(game):
    engine = engine_of(game)
    turn, referee, mean, busts = engine.model.turn, Referee(engine.model, 1), 0.0, 0.0
    for roll in turn.rolls(0):
        plays = advise(engine, Question(turn.faces[roll]))
        legal = {(m.keep, action) for m in turn.moves(roll) for action in referee.actions(m)}
        assert {(play.keep, play.action) for play in plays} == legal
        mean += turn.chance(0, roll) * (plays[0].value if plays else 0)
        busts += turn.chance(0, roll) * (not plays)
    worth = outlook(engine, Question(())).value
    if not getattr(engine.game.rules, "bust_streak", None):
        assert worth == approx(engine.solve_points().mean)
        assert worth == approx(mean + busts * turn.bust(0).points * engine.model.match.unit)
