"""The label of advice is true of its position."""

from dataclasses import replace

import pytest
from pytest import approx

from hotdice.engines.pot import solver as pot_solver
from hotdice.engines.race.solver import equilibrium
from hotdice.model.results import Question
from hotdice.research.advice import advise, outlook
from tests.advisor.positions import refuse_to_solve
from tests.support import COIN, engine_for


def test_near_the_solvers_floor_the_label_bounds_the_error():
    engine = engine_for("pig", target=8, bust_penalty={1: 1})
    floor = engine.solve_win(2).floor
    # The same game with every score raised, and a floor of its own that is 20 points deeper.
    raised = 20 - floor
    deeper = engine_for("pig", target=8 + raised, bust_penalty={1: 1}, floor=0)
    assert outlook(engine, Question((), scores=(0, 0))).loss is None
    for scores in (floor, floor + 2), (floor + 4, floor + 1), (floor + 1, floor + 6):
        found = outlook(engine, Question((), scores=scores))
        truth = outlook(deeper, Question((), scores=tuple(raised + each for each in scores)))
        assert found.basis == "approximate"
        assert 1e-6 < abs(found.value - truth.value) <= found.loss


@pytest.mark.parametrize(
    ("solver", "game", "rules", "question"),
    [
        (equilibrium, "pig", {"target": 6}, Question((2,), scores=(0, 1, 2))),
        (pot_solver, "threes", {"dice": 2}, Question((1, 2), players=3)),
    ],
)
def test_a_solve_that_did_not_converge_is_not_called_exact(
    solver, game, rules, question, monkeypatch
):
    engine = engine_for(game, **rules)
    assert advise(engine, question).loss is None
    solved = solver.solved(engine.table, 3)
    summary = replace(solved.summary, converged=False, gain_from_worst=0.01)
    monkeypatch.setattr(solver, "solved", lambda *_: replace(solved, summary=summary))
    found = outlook(engine, replace(question, roll=()))
    assert (found.basis, found.loss) == ("approximate", approx(0.02, abs=1e-6))
    assert advise(engine, question).loss is not None


def test_a_lead_past_a_groups_frame_is_not_called_exact():
    engine = engine_for("pig", **COIN, target=4, ending="last-turn")
    near, far = (Question((2,), turn=turn, scores=(0, 1, 2)) for turn in (2, 200))
    assert (advise(engine, near).basis, advise(engine, far).basis) == ("exact", "approximate")


def test_a_play_off_is_solved_on_its_own_for_the_final_mover(monkeypatch):
    engine = engine_for("pig", target=4, ending="last-turn", ties="play-on")
    playing_off = outlook(engine, Question((), scores=(4, 4), seat=1, play_off=True))
    refuse_to_solve(monkeypatch)
    advice = advise(engine, Question((2,), scores=(2, 4, 1, 0)))
    [tie] = [play for play in advice if play.action == "bank"]
    assert advice.loss is None
    assert tie.value == approx(1 - playing_off.value, abs=1e-8) != approx(0.5, abs=0.01)
