"""One turn: the solver, the advisor, the evaluator and the simulator, against the oracle."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from hotdice.engines.race.turn import points
from hotdice.errors import HotdiceError, TooLargeError
from hotdice.model.results import Question
from hotdice.research.advice import advise
from tests.oracle import games, press, scorer
from tests.support import COIN, assert_turns_fit, engine_for, run_of, seated

PLAYERS = {
    "never-bank": press.NEVER_BANK,
    **{f"bank-at:points={n}": press.bank_at(n) for n in (1, 7, 23)},
    **{f"bank-after:rolls={n}": press.bank_after(n) for n in (1, 3, 30)},
}


def short_turns(**limits):
    """The oracle crawls where a turn can last very long."""

    def is_short(rules):
        marathons, _ = press.turn_endings(rules, 0, lambda points, rolls: rolls >= 10)
        return sum(marathons.values()) < 0.05

    return games.press_games(max_dice=3, max_sides=4, **limits).filter(is_short)


def bankable(rules):
    """The engine, unless it refuses because no turn is long enough to bank."""
    try:
        return engine_for(rules)
    except HotdiceError:
        least = max(rules.min_bank, rules.opening)
        assert not press.turn_endings(rules, least, lambda points, rolls: True)[0]
        assume(False)


@given(short_turns())
def test_the_best_mean(rules):
    engine = bankable(rules)
    solution = engine.solve_points()
    assert solution.mean == approx(press.best_mean(rules), abs=solution.error + 10 * press.SETTLED)
    assert solution.error < 1e-9
    if solution.fraction is not None:
        converged = points.long_run(engine.table)
        unit = engine.table.race.unit
        assert abs(converged.mean * unit - solution.mean) <= converged.error * unit


@pytest.mark.slow
@given(short_turns())
def test_optimal_points_earns_the_best_mean_in_the_long_run(rules):
    engine = bankable(rules)
    (policy,) = seated(engine, "optimal-points")
    reach, turns, total = 1.0, 0.0, 0.0
    for busts in range(engine.table.race.streak):
        turn = engine.evaluate_turn(policy, busts)
        assert_turns_fit(engine.simulate(run_of(engine, "optimal-points", busts=busts)), turn.pdf)
        turns, total = turns + reach, total + reach * turn.mean
        reach *= sum(chance for score, chance in turn.pdf.items() if score <= 0)
    assert total / turns == approx(engine.solve_points().mean, abs=1e-9)


@given(short_turns(), st.sampled_from(list(PLAYERS)), st.integers(0, 2))
def test_the_distribution_of_a_fixed_player(rules, name, busts):
    engine = bankable(rules)
    busts %= engine.table.race.streak
    turn = engine.evaluate_turn(*seated(engine, name), busts)
    expected = press.turn_distribution(rules, PLAYERS[name], busts)
    apart = sum(abs(turn.pdf.get(s, 0) - expected.get(s, 0)) for s in {*turn.pdf, *expected})
    dropped_by_the_oracle, rounding = abs(1 - sum(expected.values())), 1e-14
    assert apart <= turn.error + dropped_by_the_oracle + rounding
    assert turn.error < 1e-12
    assert_turns_fit(engine.simulate(run_of(engine, name, busts=busts)), expected)


@given(short_turns(), st.data())
def test_advice(rules, data):
    rules = rules.model_copy(update={"bust_streak": None})
    engine = bankable(rules)
    dice, hot = data.draw(st.sampled_from(sorted(scorer.outcomes(rules), key=str)))
    turn = data.draw(st.integers(0, 12)) * engine.table.race.unit
    for roll in list(scorer.roll_chances(rules.face_weights, dice))[::3]:
        expected = {}
        for (option, action), value in press.play_values(rules, roll, turn, hot).items():
            expected[option.keep, action] = max(value, expected.get((option.keep, action), value))
        plays = advise(engine, Question(roll, turn, tuple(hot)))
        assert {(play.keep, play.action): play.value for play in plays} == approx(
            expected, abs=1e-8
        )
        values = [play.value for play in plays]
        assert values == approx(sorted(values, reverse=True), abs=1e-11)


def test_the_long_run_mean_where_nearly_every_turn_busts():
    engine = engine_for("pig", **COIN, weights=[9999, 1], bust_streak={"busts": 3, "penalty": 9})
    solution = engine.solve_points()
    assert solution.error < 1e-10
    assert solution.mean == approx(press.best_mean(engine.game.rules), abs=1e-10)


def test_between_equal_plays_banking_comes_first():
    plays = advise(engine_for("pig"), Question((2,), turn=18))
    assert [(play.action, play.value) for play in plays] == [("bank", 20), ("roll", approx(20))]


def test_advice_far_past_any_likely_turn():
    bank, roll = advise(engine_for("pig"), Question((6,), turn=99_994))
    assert (bank.value, roll.value) == (100_000, approx(5 / 6 * 100_004))


@pytest.mark.slow
def test_a_turn_too_long_to_follow_is_refused_but_can_be_simulated():
    engine = engine_for("pig", **COIN, weights=[1, 10**7])
    with pytest.raises(TooLargeError, match="Make busts likelier"):
        engine.solve_points()
    assert engine.simulate(run_of(engine, "bank-at:points=5", n=10)).outcomes == {5: 10}
