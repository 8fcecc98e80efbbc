from collections import Counter
from dataclasses import replace

import pytest
from pytest import approx

from hotdice.engines.simulation import BLOCK
from hotdice.model.results import Tally
from tests.support import engine_for, games_in, lengths_of, run_of

SEATINGS = [
    ("greed", {}, ["optimal-points"]),
    ("greed", {}, ["bank-after:rolls=4"]),
    ("pig", {"min_bank": 9, "bust_penalty": {1: 3}}, ["bank-at:points=5"]),
    ("zilch", {"target": 1500, "opening": 500}, ["optimal-points", "bank-at:points=400"]),
    ("farkle", {"target": 3000}, ["optimal-points", "leave-combos:points=300/300/400/900,die=60"]),
    ("pig", {"target": 20}, ["optimal-win", "bank-at", "chase:base=9"]),
    ("pig", {"target": 40, "min_bank": 9}, ["optimal-points", "bank-after:rolls=6"]),
    ("greed", {"target": 30}, ["bank-at", "optimal-points", "never-bank"]),
    ("threes", {}, ["keep-by-roll"]),
    ("threes", {"dice": 3}, ["optimal-win", "keep-by-roll", "optimal-points"]),
]


@pytest.mark.parametrize(("game", "changes", "strategies"), SEATINGS)
def test_cores_and_shards_change_nothing(game, changes, strategies):
    engine = engine_for(game, **changes)
    run = run_of(engine, *strategies, n=2 * BLOCK + 17)
    whole = engine.simulate(run)
    assert whole.n == run.n
    assert engine.simulate(run, cores=2) == whole
    for shards in (2, 5):
        merged = Tally(len(strategies))
        for shard in reversed(range(shards)):
            merged.add(engine.simulate(run, shard=(shard, shards)))
        assert merged == whole


def test_a_random_strategy_is_the_same_in_any_shard():
    engine = engine_for("pig")
    run = run_of(engine, "coin-flip:chance=0.9", n=BLOCK + 50)
    merged = engine.simulate(run, shard=(1, 2))
    merged.add(engine.simulate(run, shard=(0, 2)))
    assert merged == engine.simulate(run, cores=2)


def test_the_stream_depends_on_the_seed_the_names_and_the_block():
    engine = engine_for("pig")
    run = run_of(engine, "bank-at", n=2 * BLOCK)
    runs = [run, replace(run, seed=1), replace(run, game="hog")]
    runs.append(run_of(engine, "bank-at:points=20", n=run.n))
    tallies = [engine.simulate(each, shard=(block, 2)) for each in runs for block in (0, 1)]
    assert len({frozenset(tally.outcomes.items()) for tally in tallies}) == len(tallies)


@pytest.mark.parametrize(
    ("game", "changes", "strategies"),
    [*SEATINGS, ("pig", {"target": 10}, ["coin-flip"] * 2), ("threes", {}, ["coin-flip"])],
)
def test_replay_shows_the_games_that_were_counted(game, changes, strategies):
    """A replay plays each turn roll by roll, so this also checks the turns played ahead."""
    engine = engine_for(game, **changes)
    run = run_of(engine, *strategies, n=BLOCK + 1500 if "coin-flip" not in strategies else 1500)
    first = run.n - 1500
    counted = engine.simulate(run, shard=(first // BLOCK, 2))
    games = games_in(engine.replay(run, first, 1500))
    assert [steps[0].game for steps in games] == list(range(first + 1, run.n + 1))
    assert Counter(outcome(engine, steps, len(strategies)) for steps in games) == counted.outcomes
    assert len(strategies) == 1 or lengths_of(games) == counted.lengths
    assert engine.replay(replace(run, n=run.n - 1), run.n - 2) == games[-2]


def outcome(engine, steps, players):
    scores = {step.seat: step.score for step in steps}
    if players == 1:
        return scores[1]
    best = min if getattr(engine.game.rules, "goal", "") == "lowest" else max
    return sum(1 << seat - 1 for seat in scores if scores[seat] == best(scores.values()))


def test_counts_past_32_bits():
    engine = engine_for("threes")
    run = run_of(engine, "keep-all", n=10**10 + 1)
    blocks = -(-run.n // BLOCK)
    last = engine.simulate(run, shard=(blocks - 1, blocks))
    assert last.n == run.n % BLOCK
    assert engine.replay(run, run.n - 1)[0].game == run.n
    total = Tally(2, Counter({1: 3 * 2**62}))
    total.add(Tally(2, Counter({1: 3 * 2**62, 2: 2**63})))
    assert total.n == 2**65
    assert total.estimate(0) == (0.75, approx((3 / 16 / 2**65) ** 0.5, rel=1e-12, abs=0))


def test_a_split_win_counts_in_part_and_an_unfinished_game_not_at_all():
    tally = Tally(3, Counter({0b001: 1, 0b011: 2, 0b111: 3, 0: 4}))
    assert [tally.estimate(seat)[0] for seat in range(3)] == [0.3, 0.2, 0.1]


def test_progress_rises_to_one():
    engine, told = engine_for("threes"), []
    engine.simulate(run_of(engine, "keep-all", n=4 * BLOCK), cores=2, progress=told.append)
    assert told == [0.25, 0.5, 0.75, 1]
