"""Strategies as users write them."""

import logging
import re
from fractions import Fraction

import pytest
from pytest import approx

from hotdice import HotdiceError, Turn, strategy
from hotdice.errors import InexactError
from tests.support import assert_games_fit, assert_turns_fit, engine_for, games_in, run_of, seated

press, keep = strategy(family="press-your-luck"), strategy(family="keep-and-reroll")
LIMITS = {True: 12, False: 8}


@pytest.fixture(scope="module")
def pig():
    return engine_for("pig", target=30)


def line_of(function, offset):
    """Where a line of a strategy lies, counted from its decorator."""
    return f"test_binding.py, line {function.function.__code__.co_firstlineno + offset}"


@press
def plain(turn):
    return turn.points >= (12 if turn.best_rival > turn.score else 8)


def behind(position):
    return position.best_rival > position.score


@press
def with_a_helper(turn):
    return turn.points >= (12 if behind(turn) else 8)


@press
def with_another_strategy(turn):
    return with_a_helper(turn)


@press
def with_parameters(turn, limits=(8, 12), scale=1.0, mode="on", careful=True):
    return careful and mode == "on" and turn.points >= scale * limits[int(behind(turn))]


@press
def with_a_dict(turn):
    return turn.points >= LIMITS[behind(turn)]


@press
def with_fractions(turn):
    return Fraction(turn.points, 4) >= 2 + behind(turn)


@press
def with_big_integers(turn):
    return turn.points * 10**18 >= (12 if behind(turn) else 8) * 10**18


@press
def with_big_integers_in_long_turns(turn):
    return 2**turn.rolls > 0 and turn.points >= (12 if behind(turn) else 8)


@pytest.mark.parametrize(
    ("written", "compiles"),
    [
        (with_a_helper, True),
        (with_another_strategy, True),
        (with_parameters, True),
        (with_a_dict, True),
        (with_fractions, False),
        (with_big_integers, False),
        (with_big_integers_in_long_turns, True),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_any_plain_python_plays_as_written(pig, written, compiles, caplog):
    caplog.set_level(logging.INFO, "hotdice")
    expected = pig.evaluate_game(seated(pig, plain, "bank-at")).win
    run = run_of(pig, written, "bank-at")
    assert pig.evaluate_game(run.policies).win == approx(expected, abs=1e-12)
    assert_games_fit(pig.simulate(run), expected)
    assert ("runs as plain Python" not in caplog.text) == compiles


def test_compiling_changes_no_game(pig):
    twins = [strategy("press-your-luck", name="twin")(s.function) for s in (plain, with_fractions)]
    compiled, interpreted = (pig.simulate(run_of(pig, twin, twin)) for twin in twins)
    assert compiled == interpreted


def recursive(turn, depth):
    return recursive(turn, depth - 1) if depth else turn.dice


def reads(function):
    (policy,) = seated(engine_for("pig"), press(function))
    return policy.reads


def test_only_the_fields_that_are_read_count():
    def by_position(turn, /, limit=3):
        return any(turn.dice > n for n in range(limit))

    assert reads(by_position) == {"dice"}
    assert reads(with_another_strategy.function) == {"points", "score", "best_rival"}


def test_when_unsure_every_field_counts():
    def indexed(turn, /, unused=0):
        return turn[2] > 3

    def renamed(turn):
        same = turn
        return same.rolls > 3

    def copied(turn):
        return turn._replace(dice=1).rolls > 3

    def shadowing(turn):
        behind = tuple
        return behind(turn)[2] > 3

    def recursing(turn):
        return recursive(turn, 2) > 1

    for function in (indexed, renamed, copied, shadowing, recursing):
        assert reads(function) == set(Turn._fields)


def test_a_random_strategy_is_seeded_and_only_simulated(pig):
    @press
    def flip(turn, rng):
        return rng.random() < 0.5

    run = run_of(pig, flip, n=5000)
    tally = pig.simulate(run)
    assert tally == pig.simulate(run_of(pig, flip, n=5000))
    # Each roll is survived with chance 5/6, and then followed by another with chance 1/2.
    assert_turns_fit(tally, {0: 2 / 7} | dict.fromkeys(range(2, 999), 0))
    with pytest.raises(InexactError, match="Simulate it"):
        pig.evaluate_turn(*run.policies)


def test_memory_lasts_one_game_and_is_not_shared(pig):
    @strategy(family="press-your-luck", endgame="own")
    def once_bold(turn, memory):
        memory["asked"] = memory.get("asked", 0) + 1
        return memory["asked"] > 1

    for steps in games_in(pig.replay(run_of(pig, once_bold, once_bold), 0, 20)):
        for seat in (1, 2):
            moves = [step.action for step in steps if step.seat == seat and step.action != "bust"]
            assert moves == (["roll"] + ["bank"] * len(moves))[: len(moves)]


@press
def divides(turn):
    gap = turn.score - 11
    return turn.points >= 5 + 1 // gap


@press
def forgets(turn):
    if turn.points < 9:
        return False
    return "bank"


@strategy(family="press-your-luck", rate=lambda turn: float("nan"))
def unrated(turn):
    return True


@keep
def keeps_nothing(hand):
    return [face for face in hand.roll if face == 3]


@keep
def keeps_a_stranger(hand):
    return [7]


@keep
def overreaches(hand):
    return [hand.roll[1]]


@pytest.mark.parametrize("ask", ["evaluate", "simulate"])
@pytest.mark.parametrize(
    ("game", "faulty", "line", "words"),
    [
        ("pig", divides, 3, r"raised ZeroDivisionError.* at Turn\(.*score=11"),
        ("pig", forgets, 4, r"illegal move 'bank' at Turn\(points=.*return True"),
        ("greed", unrated, 0, r"illegal move nan at Turn\(.*must return a number"),
        ("threes", keeps_nothing, 2, r"illegal move \[\] at Hand\(roll="),
        ("threes", keeps_a_stranger, 2, r"illegal move \[7\] at Hand\(roll="),
        ("threes", overreaches, 2, r"raised IndexError.* at Hand\(roll=\(\d,\)"),
    ],
)
def test_a_fault_names_the_strategy_its_line_the_state_and_the_move(ask, game, faulty, line, words):
    engine = engine_for(game) if game == "threes" else engine_for(game, target=20)
    run = run_of(engine, "optimal-points", faulty, n=200_000)
    place = re.escape(f"strategy {faulty.name} ({line_of(faulty, line)})")
    with pytest.raises(HotdiceError, match=f"{place}.*{words}"):
        engine.simulate(run, cores=2) if ask == "simulate" else engine.evaluate_game(run.policies)


@pytest.mark.parametrize(
    ("endgame", "banks_the_target", "banks_when_beaten"),
    [("own", False, True), ("sure", False, False), ("race", True, False)],
)
def test_what_each_endgame_overrules(endgame, banks_the_target, banks_when_beaten):
    @strategy(family="press-your-luck", endgame=endgame)
    def contrary(turn):
        return turn.last_turn or turn.score + turn.points >= turn.target + 10

    engine = engine_for("pig", target=10, ending="last-turn")
    reaching, chasing = set(), set()
    for steps in games_in(engine.replay(run_of(engine, contrary, contrary), 0, 300)):
        first, *reply = [step for step in steps if step.action == "bank"]
        reaching.add(first.score < 20)
        chasing.update(step.score < first.score for step in reply)
    assert reaching == {banks_the_target}
    assert (True in chasing) == banks_when_beaten
