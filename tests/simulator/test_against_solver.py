"""In random games of several turns, the simulator finds the shares that are known exactly.

HYPOTHESIS_PROFILE=thorough searches far more games, with larger samples.
"""

import os
from contextlib import suppress
from itertools import product
from random import Random

import pytest

import hotdice
from hotdice import HotdiceError, strategy
from hotdice.engines.choosing import choose_engine
from hotdice.engines.race.evaluator.game import first_frame
from hotdice.rules import load_game
from tests.oracle import mixtures
from tests.support import assert_games_fit, engine_for, run_of, seated

THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"
SEEDS = range(8 if THOROUGH else 1)
GAMES = 400_000 if THOROUGH else 100_000
MOST_POSITIONS, MOST_STEPS = (20_000, 1e7) if THOROUGH else (10_000, 2e6)

# The ending, the rule for ties, and whether there are penalties.
RACES = list(product(mixtures.ENDINGS, mixtures.RACE_TIES, [False, True]))
if not THOROUGH:  # A game of rounds has the most kinds of last turn, so it keeps all its cases.
    RACES = [race for index, race in enumerate(RACES) if race[0] == "rounds" or index % 5 == 1]


@strategy("press-your-luck", rate=lambda turn: turn.dice + turn.points / 2)
def rater(turn):
    return turn.points >= 2


@strategy("press-your-luck", choose=lambda choice: choice.moves[-1])
def chooser(turn):
    return turn.points + turn.rolls >= 3


def python_engine(rng, keys, folder):
    path = folder / f"mixture-{rng.getrandbits(32)}.py"
    path.write_text(mixtures.python_mixture(rng, keys))
    return choose_engine(load_game(path))


def is_small(engine, players):
    rules = engine.game.rules
    if rules.piggyback and rules.ties == "play-on" and engine.table.falls:
        return False  # Even the smallest of these take minutes to evaluate.
    positions = first_frame(engine.table, players, not engine.table.race.is_open_ended).size
    steps = engine.win_steps(players) * (1 + 20 * engine.table.race.piggyback)
    return positions <= MOST_POSITIONS and steps <= MOST_STEPS


def ends_soon(engine, seats):
    """Long games are slow to simulate, and one that is stopped has no winner to compare."""
    return not engine.simulate(run_of(engine, *seats, n=300, turn_limit=40)).outcomes[0]


def assert_simulation_is_unbiased(engine, seats):
    """Between perfect players, and with the given strategies."""
    players = len(seats)
    best = run_of(engine, *["optimal-win"] * players, n=GAMES)
    assert_games_fit(engine.simulate(best), engine.solve_win(players).win)
    shares = engine.evaluate_game(seated(engine, *seats)).win
    assert_games_fit(engine.simulate(run_of(engine, *seats, n=GAMES)), shares)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("ending", "ties", "penalties"), RACES)
@pytest.mark.parametrize("language", ["YAML", "Python"])
def test_races(language, ending, ties, penalties, seed, tmp_path):
    rng = Random(f"{language} {ending} {ties} {penalties} {seed}")
    for _ in range(100):
        players = rng.choice([2, 2, 3])
        keys = mixtures.race_keys(rng, players, ending, ties, penalties)
        with suppress(HotdiceError):  # Some random rules are rightly refused.
            if language == "Python":
                engine = python_engine(rng, keys, tmp_path)
            else:
                engine = engine_for(mixtures.long_mixture(rng, keys))
            rivals = ["optimal-points", "bank-at:points=2", rater]
            rivals += [] if engine.game.rules.piggyback else [chooser]
            seats = rng.sample(["optimal-win", *rng.sample(rivals, players - 1)], players)
            if is_small(engine, players) and ends_soon(engine, seats):
                break
    else:
        pytest.fail("No small game could be drawn.")
    assert_simulation_is_unbiased(engine, seats)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ties", mixtures.POT_TIES)
def test_pots_in_python(ties, seed, tmp_path):
    rng = Random(f"{ties} {seed}")
    for _ in range(100):
        seats = rng.sample(["optimal-win", "optimal-points", "optimal-win"], rng.choice([2, 3]))
        with suppress(HotdiceError):  # Some random rules are rightly refused.
            engine = python_engine(rng, {"goal": "highest", "ties": ties}, tmp_path)
            if ends_soon(engine, seats):
                break
    else:
        pytest.fail("No playable game could be drawn.")
    assert_simulation_is_unbiased(engine, seats)


def test_the_first_seat_may_bank_a_tie_that_it_would_win(tmp_path):
    path = tmp_path / "two-rounds.yaml"
    path.write_text("{extends: greed-two-dice, ending: rounds, rounds: 2, ties: earlier}")
    found = hotdice.simulate(path, "optimal-win", "optimal-win", n=1_000_000)
    assert hotdice.solve(path, 2).win[0] == pytest.approx(0.459059, abs=5e-7)
    assert found.win[0] == pytest.approx(0.459059, abs=4 * found.stderr[0])


@pytest.mark.parametrize("keys", [{"ties": "earlier"}, {"bust_penalty": {1: 2}}], ids=str)
def test_a_last_round_in_python_counts_on_the_rivals_bust(keys, tmp_path):
    """A 1 scores a point, and a 2 or a 3 is a bust."""
    scores = [(1, 0, "choose")]
    keys = keys | {"ending": "rounds", "rounds": 2}
    source = mixtures.PYTHON_GAME.format(dice=[1], moves=[[scores, [], []]], scores=[0], keys=keys)
    (tmp_path / "points.py").write_text(source)
    engine = choose_engine(load_game(tmp_path / "points.py"))
    assert_simulation_is_unbiased(engine, ["optimal-points", "optimal-win"])
