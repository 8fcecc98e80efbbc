import pytest
from pytest import approx
from scipy.stats import binom

from hotdice.report.findings import lessons

BEST = {"experiment": "baseline", "strategy": "optimal-points"}


@pytest.mark.parametrize(("turns", "unfinished", "minutes"), [(5, 0, 10), (12, 1, None)])
def test_a_timetable_for_turns_of_two_minutes(written, turns, unfinished, minutes):
    profile = {"measure": "turns", "mean": turns, "unfinished": unfinished}
    found = lessons.timetable(written(turns=[BEST | {"rolls": 6}], profiles=[profile]), "g")
    assert (found.total, found.turns, found.trial_minutes) == (60, 10, 20)
    assert found.minutes_a_game == minutes
    assert found.rows == {"rules": 7, "rolls": 75, "turns": 13}  # 5, 60 and 10, and a quarter more


def test_the_mean_of_coin_tosses_has_the_binomial_range(written):
    tables = written(turn_pdf=[BEST | {"score": score, "chance": 0.5} for score in (0, 1)])
    found = lessons.averaging_turns(tables, "g")
    assert found.mean == 0.5
    for turns, low, high in found.ranges.rows():
        assert (low * turns, high * turns) == approx(binom.interval(0.95, turns, 0.5))


@pytest.mark.parametrize(("rolls", "asked"), [((1, 3), (2, (10, 1.4, 2.6))), ((1, 21), None)])
def test_rolls_are_counted_only_where_a_turn_is_short(written, rolls, asked):
    tables = written(
        streaks=[{"roll": roll, "bust": 0.5} for roll in rolls],
        bust_points=[{"points": 0, "chance": 1}],
    )
    found = lessons.counting_rolls(tables, "g")
    assert (found and (found.mean, approx(found.ranges.row(0)))) == asked
    assert lessons.counting_rolls(written(), "g") is None


def test_games_to_tell_a_share_from_a_half():
    # A poll of 384 has a margin of five points.
    assert [lessons.games_to_tell(share) for share in (0.55, 0.45, 0.501)] == [380, 380, None]
