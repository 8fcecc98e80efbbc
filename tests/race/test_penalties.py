"""Whole games in which scores can fall."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

import hotdice
from hotdice.engines.race.evaluator.game import evaluate_in, first_frame
from hotdice.engines.race.solver import chain, equilibrium, limits
from hotdice.engines.race.solver.iteration import Iteration
from hotdice.engines.race.solver.positions import Positions, tabulate_positions
from hotdice.engines.race.surveys.duel import RaceDuel
from hotdice.errors import HotdiceError, InexactError
from hotdice.rules import PressRules, rules_in_words
from tests.oracle import games, press
from tests.race.test_game import ORACLE_ERROR, PLAYERS, fewer, oracle_cap, oracle_shares, tables
from tests.support import assert_games_fit, engine_for, run_of, seated

PENALTY = {"target": 20, "bust_penalty": {2: 3}}
STREAK = {"target": 20, "bust_streak": {"busts": 2, "penalty": 4}}
NO_FLOOR_SHARE = 0.525221066
SLOW_SHARE = 0.618376006  # by plain value iteration, with scores down to -200


def with_floor(players):
    def floored(rules, steps):
        return PressRules.model_validate(rules.model_dump() | {"floor": -steps})

    return st.builds(floored, games.races(players, penalties=True), st.integers(0, 3))


@pytest.mark.parametrize(
    ("changes", "first"),
    [
        ({"target": 20}, 0.538825940),
        (PENALTY | {"floor": -9}, 0.525777379),
        (PENALTY, NO_FLOOR_SHARE),
        (PENALTY | {"floor": 0, "opening": 7}, 0.531105041),
        (STREAK | {"floor": -8}, 0.532713261),
    ],
)
def test_the_reference_shares(changes, first):
    engine = engine_for("greed-two-dice", **changes)
    solution = engine.solve_win(2)
    assert solution.converged and solution.error < 1e-9
    assert solution.win[0] == approx(first, abs=5e-10 + solution.error)
    assert (solution.floor is None) == ("floor" in changes or "bust_penalty" not in changes)
    run = run_of(engine, "optimal-win", "optimal-win", n=200_000)
    assert_games_fit(engine.simulate(run), solution.win)


def test_a_lone_turn_ignores_the_floor():
    engine = engine_for("greed-two-dice", **PENALTY, floor=0)
    assert engine.solve_points().mean == approx(2.429986378, abs=5e-10)
    assert min(engine.simulate(run_of(engine, "never-bank", n=100)).outcomes) == -3


@pytest.mark.parametrize("lowest", [-9, -20, -40])
def test_the_error_covers_a_floor_that_is_too_shallow(lowest):
    table = engine_for("greed-two-dice", **PENALTY).table
    frame = limits.frame_of(table, 2, lowest, limits.overshoot(table, 2)[0])
    found = Iteration(table, tabulate_positions(frame, table), 1e-10, 1).run()
    effect = abs(found.chain.values[0, found.positions.opening] - NO_FLOOR_SHARE)
    assert 1e-8 < effect < found.floor_error < 2 ** (lowest / 4)


def slow_engine():
    """A turn gains little on average, so debts run deep and are paid off slowly."""
    combos = {
        name: {"faces": [face], "points": face % 4 or 1} for face, name in enumerate("abc", 2)
    }
    file = {"name": "Slow", "family": "press-your-luck", "dice": 1, "sides": 4, "combos": combos}
    file |= {"target": 5, "ending": "first-to-target", "bust_penalty": {1: 3}}
    return engine_for(PressRules.model_validate(file))


def test_deep_debts_are_solved_in_few_passes(monkeypatch):
    valued = []

    def counted(links, order, *rest, real=chain._pass):
        valued.append(len(order))
        return real(links, order, *rest)

    monkeypatch.setattr(chain, "_pass", counted)
    solution = equilibrium.solve_afresh(slow_engine().table, 2, cores=1).summary
    assert solution.converged and solution.error < 1e-9
    assert solution.win[0] == approx(SLOW_SHARE, abs=solution.error)
    assert 0 < sum(valued) < 3e7  # positions, which take about a second


@pytest.mark.slow
def test_a_floor_that_is_too_shallow_is_deepened_only_as_far_as_it_must_be(monkeypatch):
    table = engine_for("greed-two-dice", **PENALTY).table
    usual = equilibrium.solve_afresh(table, 2, cores=1).summary
    monkeypatch.setattr(limits, "lowest_score", lambda *_: usual.floor * 3 // 4)
    deepened = equilibrium.solve_afresh(table, 2, cores=1).summary
    assert deepened.error < 1e-9
    assert deepened.win[0] == approx(NO_FLOOR_SHARE, abs=5e-10 + deepened.error)
    assert 1.05 * usual.floor < deepened.floor < usual.floor * 3 // 4


def test_the_evaluators_error_covers_its_floor():
    engine = engine_for("greed-two-dice", **PENALTY)
    policies = seated(engine, "bank-at:points=9", "chase:base=6")
    whole = engine.evaluate_game(policies)
    shallow = first_frame(engine.table, 2)._replace(lowest=-12, bottom=-12)
    cut = evaluate_in(engine.table, shallow, policies)
    assert whole.error < 1e-7 and 1e-5 < abs(cut.win[0] - whole.win[0]) < cut.error


def test_a_pass_that_skips_settled_turns_changes_no_value(monkeypatch):
    table, leading_to, parts = engine_for("two-dice-pig", target=40).table, Positions.leading_to, []

    def noted(positions, marked):
        parts.append(leading_to(positions, marked))
        return parts[-1]

    monkeypatch.setattr(Positions, "leading_to", noted)
    skipping = equilibrium.solve_afresh(table, 2, cores=1)
    assert parts and not parts[-1].all()
    monkeypatch.setattr(Positions, "leading_to", lambda _, marked: marked | True)
    assert skipping.shares == approx(equilibrium.solve_afresh(table, 2, cores=1).shares, abs=1e-10)


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 4)
@given(with_floor(2))
def test_two_perfect_players(rules):
    engine = engine_for(rules)
    assume(engine.table.has_penalties)
    solution = engine.solve_win(2)
    cap = oracle_cap(engine, 2)
    expected = oracle_shares(rules, [press.OPTIMAL] * 2, cap=cap)
    assert solution.converged and solution.error < 1e-8
    assert solution.win == approx(expected, abs=solution.error + ORACLE_ERROR)
    assert_games_fit(engine.simulate(run_of(engine, "optimal-win", "optimal-win")), expected)


@pytest.mark.slow
@fewer
@given(with_floor(2), tables(2))
def test_fixed_players(rules, names):
    assume(set(names) != {"never-bank"})
    engine = engine_for(rules)
    run = run_of(engine, *names, n=5000)
    shares = engine.evaluate_game(run.policies)
    expected = oracle_shares(rules, [PLAYERS[name] for name in names])
    assert shares.win == approx(expected, abs=shares.error + ORACLE_ERROR)
    assert shares.error < 1e-7
    assert_games_fit(engine.simulate(run), expected)


@pytest.mark.slow
def test_three_players_with_both_penalties():
    changes = STREAK | PENALTY | {"target": 6, "floor": -2}
    engine = engine_for("greed-two-dice", **changes)
    solution, run = engine.solve_win(3), run_of(engine, *["optimal-win"] * 3, n=200_000)
    played = evaluate_in(engine.table, first_frame(engine.table, 3), run.policies)
    assert played.win == approx(solution.win, abs=solution.error + played.error)
    assert solution.error < 1e-6
    assert_games_fit(engine.simulate(run), solution.win)


def test_nobody_exploits_the_optimum_and_the_losses_add_up():
    engine = engine_for("greed-two-dice", **STREAK, floor=-8, ending="first-to-target")
    duel, (weak, best) = RaceDuel(engine.table), seated(engine, "bank-at:points=9", "optimal-win")
    assert duel.against_best_response(best) == approx(0.5, abs=1e-7)
    share = (duel.shares([weak, best]).win[0] + duel.shares([best, weak]).win[1]) / 2
    assert duel.against_best_response(weak) < share
    assert sum(row["loss"] for row in duel.losses(weak)) == approx(0.5 - share, abs=1e-7)


def test_scores_that_fall_without_limit_need_a_floor():
    changes = {"target": 5, "bust_penalty": {1: 60}}
    with pytest.raises(InexactError, match="Add a floor"):
        engine_for("pig", **changes).solve_win(2)
    assert engine_for("pig", **changes, floor=-10).solve_win(2).error < 1e-8


def test_a_streak_and_having_opened_change_the_advice(tmp_path):
    game = tmp_path / "debt.yaml"
    game.write_text(
        "extends: greed-two-dice\ntarget: 20\nopening: 7\nfloor: -8\n"
        "bust_streak: {busts: 2, penalty: 4}\n"
    )

    def chance(**position):
        return hotdice.advise(game, scores=[-4, 0], **position).value

    assert chance(busts=1) < chance() < chance(busts=[0, 1])
    assert chance(opened=[False, True]) < chance() < chance(opened=[True])
    with pytest.raises(HotdiceError, match="must be from -8 to"):
        hotdice.advise(game, "1,2", scores=[-9, 0])


def test_advice_is_refused_below_the_solvers_floor(tmp_path):
    game = tmp_path / "debt.yaml"
    game.write_text("extends: greed-two-dice\ntarget: 20\nbust_penalty: {2: 3}\n")
    floor = hotdice.solve(game, 2).floor
    assert hotdice.advise(game, "1,1", scores=[floor, 0])
    with pytest.raises(HotdiceError, match=f"goes down to {floor}"):
        hotdice.advise(game, "1,1", scores=[floor - 1, 0])


@pytest.mark.parametrize(
    ("floor", "words"),
    [(None, "can fall below zero"), (0, "cannot fall below zero"), (-9, "cannot fall below −9")],
)
def test_the_floor_in_words(floor, words):
    rules = engine_for("greed-two-dice", **PENALTY, floor=floor).game.rules
    assert f"Your score {words}." in rules_in_words(rules)
