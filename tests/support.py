"""Short ways to put a question to the engines."""

import os
from collections import Counter
from math import sqrt

import pytest
from scipy.stats import binomtest

from hotdice.engines.choosing import choose_engine
from hotdice.engines.simulation import Run
from hotdice.rules import Game, load_game, with_rule
from hotdice.strategies.binding import seat_policies
from hotdice.strategies.roster import Roster

ROSTER = Roster()
THOROUGH = os.environ.get("HYPOTHESIS_PROFILE") == "thorough"
# For one comparison. With some thousands of them, an honest run fails under once in 10,000.
FALSE_ALARM = 1e-8
COIN = {"sides": 2, "combos": {"heads": {"faces": [2], "points": 1}}}
# These are too slow for the checks in plain Python.
LARGE_GAMES = {"martian-dice", "ten-thousand", "wager", "zombie-dice"}
FOR_ONE_GAME = {"martian-dice-rule", "rule-of-28"}  # Each reads its game's own state.


def large_ones_slow(games):
    return [pytest.param(game, marks=[pytest.mark.slow] * (game in LARGE_GAMES)) for game in games]


def seeds(count):
    """A thorough run tries twice as many."""
    return range(count * (2 if THOROUGH else 1))


def mostly_slow(cases, quick=3):
    """The quick tests try the first few cases, and the slow tests try the rest."""
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [*cases[:quick], *(pytest.param(*row, marks=pytest.mark.slow) for row in rows[quick:])]


def engine_for(game, **changes):
    """`game` is a built-in game's id, or rules."""
    game = load_game(game) if isinstance(game, str) else Game("drawn", game, "drawn.yaml")
    for key, value in sorted(changes.items(), key=lambda change: change[0] != "combos"):
        game = with_rule(game, key, value)
    return choose_engine(game)


def seated(engine, *strategies):
    family = engine.game.rules.family
    return seat_policies(engine, [ROSTER.entry(family, each) for each in strategies])


def run_of(engine, *strategies, n=20_000, seed=0, **options):
    return Run(engine.game.id, seated(engine, *strategies), n, seed, **options)


def assert_turns_fit(tally, pdf):
    """Exact tests of the score's distribution at its quartiles and in its tail."""
    assert set(tally.outcomes) <= set(pdf)
    below, seen, checks = 0.0, 0, [0.25, 0.5, 0.75, 0.99]
    for score in sorted(pdf):
        below, seen = below + pdf[score], seen + tally.outcomes[score]
        if checks and below >= checks[0]:
            checks = [level for level in checks if level > below]
            assert binomtest(seen, tally.n, min(1, below)).pvalue > FALSE_ALARM


def assert_games_fit(tally, shares):
    """Bernstein's inequality, which holds for rare wins and for split ones."""
    for seat, share in enumerate(shares):
        variance, log_odds = max(0, share * (1 - share)), 19.2  # log(2 / FALSE_ALARM)
        allowed = sqrt(2 * variance * log_odds / tally.n) + log_odds / tally.n
        assert abs(tally.estimate(seat)[0] - share) <= allowed


def games_in(steps):
    games = {}
    for step in steps:
        games.setdefault(step.game, []).append(step)
    return list(games.values())


def lengths_of(games):
    return Counter(steps[-1].turn for steps in games)
