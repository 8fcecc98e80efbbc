"""Games in Python that need each thing that the interface can say."""

from pathlib import Path

import pytest
from pytest import approx

import hotdice
from hotdice.engines.choosing import choose_engine
from hotdice.engines.general.engine import GeneralEngine
from hotdice.rules import load_game, rules_in_words, with_rule
from tests.model import test_contract as contract
from tests.support import assert_games_fit, assert_turns_fit, large_ones_slow, run_of

STUDY = Path(__file__).parent
GAMES = sorted(path.stem for path in STUDY.glob("games/*.py"))


def engine_of(name, **changes):
    game = load_game(name, [STUDY / "games"])
    for key, value in changes.items():
        game = with_rule(game, key, value)
    return choose_engine(game)


@pytest.mark.parametrize("name", large_ones_slow(GAMES))
def test_the_fast_paths_equal_the_general_engine(name):
    smaller = {"bag": {"target": 2}, "unlike": {"target": 5}, "wager": {"rounds": 1}}
    engine = engine_of(name, **smaller.get(name, {}))
    expected = GeneralEngine(engine.game).solve_win(2).win
    assert engine.solve_win(2).win == approx(expected, abs=1e-8)


@pytest.mark.parametrize("name", GAMES)
def test_solving_evaluating_and_simulating_agree(name):
    engine = engine_of(name)
    alone = run_of(engine, "optimal-points")
    turn = engine.evaluate_turn(*alone.policies)
    assert turn.mean == approx(engine.solve_points().mean, abs=1e-9)
    assert_turns_fit(engine.simulate(alone), turn.pdf)
    best = run_of(engine, "optimal-win", "optimal-win")
    assert_games_fit(engine.simulate(best), engine.solve_win(2).win)
    mixed = run_of(engine, "optimal-points", "optimal-win")
    shares = engine.evaluate_game(mixed.policies)
    assert shares.win[0] <= engine.solve_win(2).win[0] + shares.error + 1e-9
    assert_games_fit(engine.simulate(mixed), shares.win)


@pytest.mark.parametrize("name", GAMES)
def test_the_contract(name):
    engine = engine_of(name)
    contract.assert_whole_graph(engine.model.turn)
    contract.assert_referee_agrees(
        engine, run_of(engine, "coin-flip", "optimal-points", "coin-flip")
    )
    contract.assert_advice_adds_up(engine)


def test_a_draw_is_not_put_back():
    turn = engine_of("bag").model.turn
    chances = {turn.names.spell(turn.faces[roll]): turn.chance(0, roll) for roll in turn.rolls(0)}
    assert chances == approx({"gem-gem": 3 / 15, "gem-skull": 9 / 15, "skull-skull": 3 / 15})


def test_unlike_and_loaded_dice():
    pdf = hotdice.evaluate("unlike", "bank-after:rolls=1", study=STUDY).pdf
    assert pdf == approx({0: 1 / 4} | dict.fromkeys([1, 2, 3, 4], 3 / 16))
    assert hotdice.advise("unlike", "red 4, T", players=2, study=STUDY).ending == "win"


def test_a_move_may_cost_points():
    """Pay on a 1 alone, which cannot be banked. Then only a 4 is enough."""
    assert hotdice.solve("toll", study=STUDY).mean == approx((2 + 4 + 3 / 3) / 3)


def test_kept_dice_can_be_rolled_again_and_the_hand_sets_the_score():
    plays = hotdice.advise("three-tries", "1", state="((3, 3), 2)", study=STUDY)
    values = {(play.keep, play.action): play.value for play in plays}
    assert values[(1, 3, 3), "bank"] == 7
    assert values[(3, 3), "roll"] == approx((7 + 8 + 10) / 3)
    assert values[(), "roll"] == approx((3 * 10 + 6 * 27 - 18) / 27)


def test_the_lowest_score_can_be_the_aim():
    plays = hotdice.advise("shut-the-box", "3", state="{1, 2, 3}", study=STUDY)
    assert {play.name for play in plays} == {"shut (3,)", "shut (1, 2)"}
    assert [play.value for play in plays] == sorted(play.value for play in plays)
    assert next(play for play in plays if play.name == "shut (1, 2)").value == approx(3 * 5 / 6)


def test_a_choice_comes_before_the_roll():
    outlook = hotdice.advise("hog")
    assert [play.name for play in outlook.plays[:2]] == ["5 dice", "6 dice"]
    assert outlook.value == approx(20 * (5 / 6) ** 5)


def test_a_strategy_sees_the_games_own_state():
    @hotdice.strategy("press-your-luck")
    def wary(turn):
        return turn.state == 1

    turn = hotdice.evaluate("bag", wary, study=STUDY)
    assert (turn.pdf[1], turn.pdf[3]) == approx((3 / 5, 1 / 5 * 3 / 5))


def test_a_strategy_picks_one_of_the_moves():
    @hotdice.strategy("keep-and-reroll")
    def stand(hand):
        return next(move for move in hand.moves if move.stops)

    assert hotdice.evaluate("three-tries", stand, study=STUDY).mean == approx(174 / 27)


def test_the_docstring_is_the_rules_and_the_match_follows():
    words = rules_in_words(engine_of("three-tries").game.rules)
    assert words[1] == "Three alike score 10, and any other hand its sum."
    assert words[-1].endswith("those players split the pot.")


def test_a_rule_file_can_extend_one(tmp_path):
    (tmp_path / "long.yaml").write_text("extends: great-rolled-ones\nhead_start: [3]\n")
    assert hotdice.solve(tmp_path / "long.yaml", 2).win[0] == approx(0.495505, abs=5e-7)


def test_advice_asks_for_the_state_when_the_dice_do_not_say():
    with pytest.raises(hotdice.HotdiceError, match="may be 'no shotguns'; 'one shotgun'"):
        hotdice.advise("zombie-dice-yellow", "brain,brain,blank", turn=2)
    best = hotdice.advise("zombie-dice-yellow", "Brain brain blank", turn=2, state="Two Shotguns")[
        0
    ]
    assert (best.keep, best.action, best.value) == (("brain", "brain"), "bank", 4)


COIN = '''from hotdice import Die, Move, game

@game(target=10, ending="first-to-target", **{keys})
class Coin:
    """Toss a coin."""

    start = 0

    def dice(self, state):
        return [Die("HT")]

    def moves(self, state, roll):
        return {moves}[state, roll[0]]

    def score(self, state):
        return 100 * (state == "won")
'''


def test_stopping_on_nothing_counts_for_a_streak_but_pays_no_bust_penalty(tmp_path):
    keys = {"bust_penalty": {1: 1}, "bust_streak": {"busts": 2, "penalty": 5}}
    game = tmp_path / "stops.py"
    moves = '{(0, "H"): [Move(3, 0, "stop")], (0, "T"): [Move(0, 0, "stop")]}'
    game.write_text(COIN.format(keys=keys, moves=moves))
    assert hotdice.evaluate(game, "bank-at").pdf == approx({0: 0.5, 3: 0.5})
    assert hotdice.evaluate(game, "bank-at", busts=1).pdf == approx({-5: 0.5, 3: 0.5})

    game = tmp_path / "busts.py"
    moves = '{(0, "H"): [Move(3, 0, "stop")], (0, "T"): []}'
    game.write_text(COIN.format(keys=keys, moves=moves))
    assert hotdice.evaluate(game, "bank-at", busts=1).pdf == approx({-6: 0.5, 3: 0.5})


def test_a_win_in_a_lone_turn_banks_the_points_held(tmp_path):
    first = '(0, "H"): [Move(3, 1, "roll")], (0, "T"): []'
    second = '(1, "H"): [Move(2, "won", "win")], (1, "T"): []'
    game = tmp_path / "wins.py"
    game.write_text(COIN.format(keys={}, moves=f"{{{first}, {second}}}"))
    assert hotdice.evaluate(game, "bank-at").pdf == approx({0: 0.75, 5: 0.25})
    assert hotdice.solve(game, 2).win[0] == approx(0.25 / (1 - 0.75**2))
