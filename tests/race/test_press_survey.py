from fractions import Fraction

import pytest

from hotdice import advise
from hotdice.engines.race.surveys import turn as survey
from tests.support import engine_for, seated


def described(game):
    engine = engine_for(game)
    return survey.describe_game(engine.table, engine.game.rules)


@pytest.fixture(scope="module")
def greed():
    return described("greed")


@pytest.mark.parametrize(
    ("game", "chances", "limits"),
    [
        ("greed", "1/3 13/18 17/18 1", [12, 37, 204, None]),
        ("greed-two-dice", "1/3 13/18", [2, 11]),
        ("greed-no-sevens", "1/3 2/3 8/9 53/54", [6, 12, 49, 381]),
        ("greed-no-tuples", "1/3 11/18 85/108 575/648", [5, 10, 22, 56]),
    ],
)
def test_odds_and_limits(game, chances, limits):
    found = described(game)
    assert [row["chance_fraction"] for row in found["odds"]] == chances.split()
    thresholds = sorted(found["thresholds"], key=lambda row: row["dice"])
    assert [row["bank_from"] for row in thresholds] == limits
    assert all(row["single"] for row in thresholds)


def test_mean_of_one_roll_and_the_choice_from_3555(greed):
    assert [row["mean_fraction"] for row in greed["odds"]] == ["1/2", "3", "77/12", "92/9"]
    once_more = [
        held * Fraction(row["chance_fraction"]) + Fraction(row["mean_fraction"])
        for held, row in zip((15, 10), greed["odds"], strict=False)
    ]
    assert once_more == [Fraction(11, 2), Fraction(92, 9)]


def test_never_banking(greed):
    rolls = sum(row["roll"] * row["bust"] for row in greed["streaks"])
    points = sum(row["points"] * row["chance"] for row in greed["bust_points"])
    assert (rolls, points) == pytest.approx((4.389474, 28.484211), abs=5e-7)


def test_three_rolls_with_two_dice_depend_on_the_keep():
    # Of 36 rolls, 14 can use both dice and 12 only one; 8 of the 14 could also use just one.
    two, one = Fraction(26, 36), Fraction(1, 3)
    after_two, after_one = (14 * two + 12 * one) / 36, one * two
    safest = (14 * after_two + 12 * after_one) / 36
    after_two = (6 * two + 20 * one) / 36
    riskiest = (6 * after_two + 8 * min(after_two, after_one) + 12 * after_one) / 36
    found = {
        row["keeping"]: Fraction(row["fraction"])
        for row in described("greed-two-dice")["survival"]
        if row["rolls"] == 3
    }
    assert (found["safest"], found["riskiest"]) == (safest, riskiest)


def test_listed_leaves_are_the_advisors_choice_and_others_are_not(greed):
    for row in greed["leaves"]:
        for turn in (row["points_from"], row["points_to"]):
            best = advise("greed", row["roll"], turn=turn)[0]
            assert (best.points, best.action) == (row["keep_points"], row["action"])
    for roll in {row["roll"] for row in greed["leaves"]}:
        last = max(row["points_to"] for row in greed["leaves"] if row["roll"] == roll)
        plays = advise("greed", roll, turn=last + 1)
        assert plays[0].points == max(play.points for play in plays)


@pytest.mark.parametrize(
    ("game", "strategy"),
    [("greed", "bank-at:points=18"), ("greed", "hot-hand"), ("farkle", "leave-combos:die=100")],
)
def test_a_turns_losses_add_up_to_its_shortfall(game, strategy):
    engine = engine_for(game)
    found = survey.describe_turn(engine.table, *seated(engine, strategy))
    shortfall = engine.solve_points().mean - found["turns"][0]["mean"]
    assert sum(row["loss"] for row in found["turn_losses"]) == pytest.approx(shortfall, abs=1e-6)


def test_long_run_mean_counts_the_streak():
    engine = engine_for("zilch")
    best = survey.mean_turn(engine.table, *seated(engine, "optimal-points"))
    assert best == pytest.approx(engine.solve_points().mean, abs=1e-8)
