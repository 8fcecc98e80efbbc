"""Strategies that see the dice, against plain recursion over the turn graph."""

from functools import cache

import pytest
from pytest import approx

import hotdice
from hotdice import HotdiceError, strategy
from hotdice.engines.choosing import choose_engine
from hotdice.paths import HOME
from hotdice.rules import load_game
from tests.model.test_contract import assert_referee_agrees
from tests.support import assert_games_fit, assert_turns_fit, engine_for, run_of

LIMIT = 9


def choosing(choose, rate=None):
    @strategy("press-your-luck", name="choosy", choose=choose, rate=rate, endgame="own")
    def play(turn):
        return turn.points >= LIMIT

    return play


def no_lone_one(choice):
    return [move for move in choice.moves if "one" not in move.combos]


def fewest_early(choice):
    return choice.moves[-1 if choice.points < 4 else 0]


def fewest_at_first(choice):
    return choice.moves[-1 if choice.rolls == 1 else 0].keep


def fewest_when_behind(choice):
    return choice.moves[-1 if choice.score < choice.best_rival else 0]


def plain_mean(engine, choose):
    graph = engine.model.turn

    def chosen(roll, points, rolls):
        options = engine.options(roll)
        answer = choose(hotdice.Choice(graph.faces[roll], options, points, rolls=rolls))
        if isinstance(answer, list):
            return options.index(answer[0]) if answer else 0
        return next(n for n, each in enumerate(options) if answer in (each, each.keep))

    @cache
    def rolling(state, points, rolls):
        mean = 0
        for roll in graph.rolls(state):
            if moves := graph.moves(roll):
                move = moves[chosen(roll, points, rolls)]
                total = points + move.points
                banks = not graph.rolls(move.state) or (move.may_stop and total >= LIMIT)
                worth = total if banks else rolling(move.state, total, rolls + 1)
                mean += graph.chance(state, roll) * worth
        return mean

    return rolling(0, 0, 1)


@pytest.mark.parametrize("choose", [no_lone_one, fewest_early, fewest_at_first])
def test_a_lone_turn_is_exact_and_simulated_alike(choose):
    engine = engine_for("greed")
    run = run_of(engine, choosing(choose))
    turn = engine.evaluate_turn(*run.policies)
    assert turn.mean == approx(plain_mean(engine, choose), abs=1e-10)
    assert abs(turn.mean - hotdice.evaluate("greed", f"bank-at:points={LIMIT}").mean) > 0.01
    assert_turns_fit(engine.simulate(run), turn.pdf)


@pytest.mark.slow
@pytest.mark.parametrize("choose", [no_lone_one, fewest_early, fewest_when_behind])
def test_whole_games_are_exact_and_simulated_alike(choose):
    engine = engine_for("greed", dice=3, target=20)
    run = run_of(engine, choosing(choose), "bank-at:points=8", n=200_000)
    assert_games_fit(engine.simulate(run), engine.evaluate_game(run.policies).win)
    assert_referee_agrees(engine, run, games=20)


@pytest.mark.slow
def test_rate_picks_from_the_list_just_as_choose_would():
    def by_the_scores(turn):
        return turn.dice if turn.score < turn.best_rival else turn.points

    def directly(choice):
        behind = choice.score < choice.best_rival
        listed = choice.moves[0], choice.moves[-1]
        return max(listed, key=lambda move: move.dice if behind else move.points)

    engine = engine_for("greed", dice=3, target=20)
    listing = choosing(lambda choice: [choice.moves[0], choice.moves[-1]], by_the_scores)
    one, other = (run_of(engine, s, "chase").policies for s in (listing, choosing(directly)))
    assert engine.evaluate_game(one).win == approx(engine.evaluate_game(other).win, abs=1e-12)


def test_with_piggybacking():
    engine = engine_for("greed", dice=3, target=12, piggyback=True)
    run = run_of(engine, choosing(no_lone_one), "piggyback", n=200_000)
    assert_games_fit(engine.simulate(run), engine.evaluate_game(run.policies).win)
    with pytest.raises(HotdiceError, match="chooses by more than the roll"):
        engine.evaluate_game(run_of(engine, choosing(fewest_early), "piggyback").policies)


def test_in_a_game_in_python():
    def pay_for_a_one(choice):
        return [move for move in choice.moves if (move.state == 1) == (choice.roll == (1,))]

    toll = choose_engine(load_game(HOME / "tests/python_games/games/toll.py"))
    # A first 1 is too little to bank. After paying, only a 4 is enough, and it makes 3.
    turn = toll.evaluate_turn(*run_of(toll, choosing(pay_for_a_one)).policies)
    assert turn.mean == approx((2 + 4 + 3 / 3) / 3)


@pytest.mark.slow
def test_moves_name_their_combos():
    engine = engine_for("ten-thousand")
    graph = engine.model.turn
    options = engine.options(graph.find_roll(0, (1, 2, 2, 2, 2, 6)))
    assert [(each.keep, each.points, sorted(each.combos), each.dice) for each in options[:3]] == [
        ((1, 2, 2, 2, 2), 500, ["one", "triple", "triple"], 1),
        ((2, 2, 2, 2), 400, ["triple", "triple"], 2),
        ((1, 2, 2, 2), 300, ["one", "triple"], 2),
    ]
    straight = engine.options(graph.find_roll(0, (1, 2, 3, 4, 5, 6)))[0]
    assert (straight.combos, straight.must_roll) == (("straight",), True)


@pytest.mark.slow
def test_a_random_choice_is_made_afresh_each_time():
    steps = [s for n in range(1, 40) for s in hotdice.replay("hog", "at-random", number=n)]
    assert len({step.name for step in steps}) > 10


@pytest.mark.parametrize("answer", [None, True, (6,), "one", [1.5]])
def test_an_illegal_choice_names_its_line(answer):
    with pytest.raises(HotdiceError, match=r"test_choosing.py, line.*one of choice.moves"):
        hotdice.evaluate("greed-two-dice", choosing(lambda choice: answer))


def test_too_many_questions_are_refused_with_the_way_out():
    with pytest.raises(HotdiceError, match="`rate` pick one"):
        hotdice.evaluate("greed", choosing(fewest_when_behind), "bank-at")


@pytest.mark.parametrize(("name", "noted"), [("ones", True), ("one", False), ("full-house", False)])
def test_a_misspelt_combo_is_pointed_out(name, noted, caplog):
    def leave_it(choice):
        return [move for move in choice.moves if name not in move.combos]

    caplog.set_level("INFO", "hotdice")
    hotdice.evaluate("greed-two-dice", choosing(leave_it))
    assert ("Did you mean 'one'?" in caplog.text) == noted
