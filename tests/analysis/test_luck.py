"""A coin: heads scores 10 and tails busts."""

import pytest
from pytest import approx
from scipy.stats import nbinom

from hotdice.report.findings import luck
from hotdice.strategies.roster import built_in_entry

ROLLS = range(1, 60)


@pytest.fixture
def coin(written):
    return written(
        streaks=[{"roll": n, "dice": 1, "chance": 2 ** (1 - n), "bust": 2**-n} for n in ROLLS],
        bust_points=[{"points": 10 * (n - 1), "chance": 2**-n} for n in ROLLS],
        convergence=[{"n": n, "points": 9} for n in (200, 9)],
        streak_counts=[
            {"roll": 1, "dice": 1, "rolls": 100, "busts": 40},
            {"roll": 2, "dice": 1, "rolls": 60, "busts": 30},
        ],
    )


def test_never_banking(coin):
    turn = luck.never_banking(coin, "g")
    assert (turn.mean_rolls, turn.mean_points) == approx((2, 10))
    assert (turn.likeliest_roll, turn.median_points) == (1, 0)
    assert (turn.rolls.height, turn.points.height) == (8, 6)  # 2⁻⁸ < 0.5% and 2⁻⁶ < 2%


def test_the_band_of_a_running_mean(coin):
    # The heads have a variance of 2, so the points have one of 200.
    assert luck.convergence(coin, "g").rows() == [approx((200, 9, 10 - 1.96, 10 + 1.96))]


def test_a_classs_ranges_are_the_negative_binomials(coin):
    heads = nbinom.ppf([0.025, 0.975], 30, 0.5) / 30
    assert luck.class_rolls(coin, "g", 30) == approx(heads + 1)
    assert luck.class_points(coin, "g", 30) == approx(10 * heads)


def test_a_coins_risk_is_the_same_after_any_streak(coin):
    risk = luck.streak_risk(coin, "g")
    assert (risk.rates.height, risk.least, risk.most, risk.varies) == (10, 0.5, 0.5, False)
    by_dice = luck.streak_risk_by_dice(coin, "g")
    assert by_dice["exact"].to_list() == [0.5] * 10
    assert by_dice.row(0)[:5] == (0, "1 die", 0.5, 0.4, 100)
    assert by_dice["bust_rate"].count() == 1  # The others have too few rolls.


def test_some_numbers_of_dice_are_never_rolled(written, coin):
    tables = written(streaks=[{"dice": dice} for dice in (4, 1, 2)])
    assert (luck.dice_never_rolled(tables, "g"), luck.dice_never_rolled(coin, "g")) == ([3], [])


def test_with_several_dice_the_streak_seems_to_matter(kitchen):
    risk = luck.streak_risk(kitchen, "dash")
    assert risk.varies
    assert risk.rates.row(0) == approx((0, 13 / 64))


def test_beliefs_are_costed_in_an_experiment_that_has_them_all(written):
    means = {"calm:at=1": 8, "calm:at=2": 10, "hot": 7, "other": 99}
    turns = [{"strategy": strategy, "mean": mean} for strategy, mean in means.items()]
    tables = written(turns=[*turns, {"experiment": "a", "strategy": "hot", "mean": 1}])
    costs = luck.belief_costs(tables, "g", "calm", ["hot"])
    assert costs.means["cost"].to_list() == [0, 2, 3]
    assert (costs.most, costs.share, costs.by_half) == (3, 0.3, True)
    assert luck.belief_costs(tables, "g", "calm", ["hot", "cold"]) is None


def test_believers_go_by_half_unless_they_are_told_otherwise(written):
    for name in ("hot-hand", "gamblers-fallacy"):
        assert built_in_entry("press-your-luck", name).strategy.defaults["belief"] == 0.5
    turns = [{"strategy": "calm", "mean": 2}, {"strategy": "hot:belief=2", "mean": 1}]
    assert not luck.belief_costs(written(turns=turns), "g", "calm", ["hot"]).by_half
