from itertools import product

import pytest
from pytest import approx

import hotdice
from hotdice import HotdiceError, evaluate, strategy, tune
from hotdice.engines.search import search


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "small.yaml"
    path.write_text("{extends: greed-two-dice, target: 20}")
    return path


def share(game, one, other):
    return (evaluate(game, one, other).win[0] + evaluate(game, other, one).win[1]) / 2


@pytest.mark.parametrize(
    ("game", "points", "mean"), [("farkle", 250, 382.11), ("pig", 20, 8.14), ("greed", 18, 13.09)]
)
def test_one_number_is_found_past_any_local_peak(game, points, mean):
    found = tune(game, "bank-at")
    assert (found.strategy, found.value) == (f"bank-at:points={points}", approx(mean, abs=0.005))
    assert found.proven and not found.edges and found.n is None


def test_a_limit_is_never_below_the_least_bank():
    assert tune("zilch", "bank-at:points=0..400:50").strategy == "bank-at:points=300"


def test_lower_is_better_where_the_lowest_score_wins():
    found = tune("threes", "keep-value")
    means = [evaluate("threes", f"keep-value:value={value}").mean for value in range(7)]
    assert (found.strategy, found.value) == ("keep-value:value=1", approx(min(means)))


def test_against_an_opponent(small):
    found = tune(small, "bank-at:points=1..12", players=2, opponent="chase:base=5")
    shares = {n: share(small, f"bank-at:points={n}", "chase:base=5") for n in range(1, 13)}
    assert found.value == approx(max(shares.values()), abs=1e-9)
    assert (found.tried, found.opponent, found.proven) == (12, "chase:base=5", True)


def test_the_best_at_an_end_is_said_to_be():
    found = tune("pig", "bank-at", ranges={"points": "5..12"})
    assert (found.strategy, found.edges) == ("bank-at:points=12", ["points"])


def test_an_end_is_flagged_where_the_values_before_it_tie():
    @strategy("press-your-luck")
    def by_fives(turn, points: int = 1):
        return turn.points >= points // 5 * 5

    rising = tune("pig", by_fives, ranges={"points": "1..12"})
    assert (rising.strategy, rising.edges, rising.tried) == ("by-fives:points=10", ["points"], 12)
    assert tune("pig", by_fives, ranges={"points": "31..50"}).edges == ["points"]
    assert tune("pig", by_fives, ranges={"points": "1..40"}).edges == []


def test_a_range_that_is_flat_is_flagged_only_if_a_wider_one_does_better():
    @strategy("press-your-luck")
    def idle(turn, points: int = 20, spare: int = 3):
        return turn.points >= points

    assert tune("pig", idle, ranges={"points": "15..25", "spare": "1..5"}).edges == []
    # No turn of Pig holds 1 point, so these two limits play alike.
    assert tune("pig", "bank-at:points=1..2").edges == ["points"]


def test_a_natural_limit_is_no_edge():
    @strategy("press-your-luck")
    def capped(turn, points: int = 1):
        return turn.points >= min(points, 12)

    @strategy("press-your-luck")
    def listed(turn, place: int = 0):
        return turn.points >= (4, 8, 12)[place]

    @strategy("press-your-luck")
    def careless(turn, slips: int = 1):
        return turn.points >= 20 + 5 * slips

    assert tune("pig", capped, ranges={"points": "5..12"}).edges == []
    found = tune("pig", listed, ranges={"place": "0..2"})
    assert (found.strategy, found.edges, found.failed) == ("listed:place=2", [], 0)
    assert tune("pig", careless, ranges={"slips": "0..3"}).edges == []


def test_several_numbers_reach_best_play_and_are_not_called_proven():
    found = tune("greed-two-dice", "leave-combos:points=../..")
    assert found.value == approx(hotdice.solve("greed-two-dice").mean, rel=2e-3)
    assert found.value == approx(evaluate("greed-two-dice", found.strategy).mean)
    assert not found.proven


def test_a_strategy_that_reads_the_scores_is_reported_exactly(small):
    found = tune(small, "chase", players=2)
    assert found.value == approx(share(small, found.strategy, "optimal-win"), abs=1e-9)
    assert found.value > share(small, "chase", "optimal-win")
    assert found.opponent == "optimal-win"


def test_settings_that_raise_are_counted_and_passed_over(small):
    found = tune(small, "chase:base=5,pace=0..3", players=2)
    assert (found.tried, found.failed) == (4, 1)
    with pytest.raises(HotdiceError, match="ZeroDivisionError"):
        tune(small, "chase:pace=0", players=2, ranges={"base": "1|2"})


def test_a_random_strategy_is_reported_from_a_fresh_sample():
    found = tune("pig", "coin-flip:chance=0.1..0.5:0.1", n=4000, seed=3)
    assert found.value == hotdice.simulate("pig", found.strategy, n=4000, seed=3).mean
    assert found.low < found.value < found.high and found.n == 4000 and not found.proven


def test_truth_values_text_and_decimals():
    @strategy("press-your-luck")
    def mixed(turn, bold: bool = False, mood: str = "shy", scale: float = 0.5):
        return turn.points >= scale * (20 if bold else 1) * (2 if mood == "keen" else 1)

    found = tune("pig", mixed, ranges={"mood": "shy|keen", "scale": "0.1..0.6"})
    assert found.strategy.startswith("mixed:bold=true,mood=keen,scale=0.5")
    assert found.value == approx(hotdice.solve("pig").mean)
    assert not found.proven  # There are decimals between those tried.


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("never-bank", "no parameters"),
        ("bank-at:points=20", "nothing is left to tune"),
        ("bank-at:points=9..3", "must rise"),
        ("bank-at:points=0..1000000", "up to 5,000"),
        ("bank-at:points=1..x", "whole number"),
        ("bank-at:pionts=1..9", "Did you mean 'points'"),
    ],
)
def test_bad_ranges(asked, message):
    with pytest.raises(HotdiceError, match=message):
        tune("pig", asked)


def test_the_search_leaves_a_local_dip_in_a_large_box():
    def loss(point):
        return min(sum((n - 30) ** 2 for n in point), 50 + sum((n - 10) ** 2 for n in point))

    assert search(loss, [60, 60], (10, 10), generations=0) == (10, 10)
    assert search(loss, [60, 60], (10, 10), generations=25) == (30, 30)
    assert search(loss, [12, 12], (0, 0), 0) == min(product(range(12), repeat=2), key=loss)
