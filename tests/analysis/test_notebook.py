"""`open_results`, on results that the first release built."""

import altair as alt
import pytest
import vl_convert
from pytest import approx

from hotdice import HotdiceError, open_results

MEASURES = ["mean", "sd", "bust", "turns", "first_seat", "skill"]
RANKING = ["rank", "strategy", "name", "value", "exact", "simulated", "low", "high", "n"]
COLUMNS = {
    ("comparison",): ["game", "setting", *MEASURES, "skill_low", "skill_high", "method"],
    ("odds", "dash"): [
        *(
            "dice",
            "outcomes",
            "scoring",
            "chance",
            "chance_fraction",
            "mean",
            "mean_fraction",
            "bust",
        )
    ],
    ("banking_limits", "dash"): ["dice", "bust", "bank_from", "single", "checked_to"],
    ("seats", "league", "dash"): ["strategy", "seat", "exact", "simulated", "low", "high", "n"],
    ("losses", "league", "dash", "watchful:base=4", 2): ["position", "visits", "loss"],
    ("league", "league", "dash"): [*RANKING, "loss_to_best_response"],
    ("pairings", "league", "dash"): [
        *("strategy", "rival", "share", "going_first", "going_second", "n", "low", "high")
    ],
    ("grid", "grid", "dash", "steady"): [*RANKING, "gap", "param_dice", "param_limit"],
    ("sweep", "fewer-dice", "low"): [*RANKING, "gap", "setting"],
    ("claims",): ["source", "title", "claim", "published", "ours", "verdict", "reason"],
}


@pytest.fixture(scope="module")
def results(kitchen_study):
    return open_results(kitchen_study / "results")


def call(results, method, *arguments):
    return getattr(results, method)(*arguments)


@pytest.mark.parametrize("question", COLUMNS, ids=lambda question: question[0])
def test_the_promised_columns(results, question):
    frame = call(results, *question)
    assert frame.height
    assert frame.columns == COLUMNS[question]


def test_best_play_at_each_setting_of_a_sweep(results):
    (row,) = results.comparison("fewer-dice").to_dicts()
    assert (row["setting"], row["mean"], row["sd"]) == (2, approx(39 / 16), None)
    assert results.comparison()["method"].to_list() == ["solved", "solved", "simulated", "solved"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (("comparison_chart",), "Debt"),
        (("comparison_chart", "baseline", "skill"), "against the coin"),
        (("ranking_chart", "league", "dash", 2), "moody"),
        (("distribution_chart", "grid", "dash", "steady:limit=3,dice=0"), "simulated"),
        (("league_chart", "league", "dash"), "1. watchful"),
        (("grid_chart", "grid", "dash", "steady"), "limit"),
        (("sweep_chart", "fewer-dice", "low", 2), "under:limit=1"),
    ],
)
def test_a_chart_is_valid_altair_and_draws(results, question, words):
    chart = call(results, *question).properties(width=400, title="Mine")
    assert isinstance(chart, alt.TopLevelMixin)
    assert words in vl_convert.vegalite_to_svg(chart.to_dict(validate=True))


def test_a_heat_maps_cells_are_centred_on_the_values_tried(results):
    encoding = results.grid_chart("grid", "dash", "steady").to_dict()["encoding"]
    assert (encoding["y"]["axis"]["values"], encoding["y"]["scale"]["domain"]) == (
        [3, 5, 7],
        [2, 8],
    )


@pytest.mark.parametrize(
    ("question", "hint"),
    [
        (("comparison", "gird"), "experiment: .*Did you mean 'grid'"),
        (("comparison_chart", "fewer-dice", "skill"), "measure: .*first_seat, mean, turns"),
        (("odds", "dahs"), "game: .*Did you mean 'dash'"),
        (("banking_limits", "low"), "press-your-luck games that have pages"),
        (("seats", "grid", "dash"), "players: .*Choose from: 1"),
        (("seats", "grid", "dash", 1), "no seats"),
        (("losses", "league", "dash", "moody", 2), "not worked out"),
        (("losses", "grid", "dash", "steady"), "strategy: .*steady:limit=3"),
        (("league", "grid", "dash"), "no league results for 'grid'. Choose from: league"),
        (("pairings", "league", "low"), "game: .*Choose from: dash"),
        (("grid", "grid", "dash", "stedy"), "name: .*Did you mean 'steady'"),
        (("grid_chart", "grid", "dash", "choosy"), "no grid to draw"),
        (("sweep", "grid", "dash"), "sweeps no rule"),
        (("sweep", "fewer-dice", "low[dice=2]"), "game: .*Choose from: low"),
        (("sweep_chart", "fewer-dice", "low", 3), "players: .*Choose from: 1, 2"),
    ],
)
def test_a_wrong_question_gets_a_hint(results, question, hint):
    with pytest.raises(HotdiceError, match=hint):
        call(results, *question)
