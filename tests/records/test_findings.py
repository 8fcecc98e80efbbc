"""The tests of a class's play, against SciPy and against play whose nature is known."""

from dataclasses import asdict
from random import Random

import pytest
from pytest import approx
from scipy import stats

import hotdice
from hotdice.research.records import statistics
from hotdice.research.records.anonymity import anonymised
from hotdice.research.records.findings import Judge
from hotdice.research.records.results import Throw
from tests.records.playing import ARTICLE, play, save
from tests.support import FALSE_ALARM, engine_for


def totals(scores):
    return "player,points\n" + "".join(f"P{n % 5},{score}\n" for n, score in enumerate(scores))


def answers(grades):
    return {finding.topic: finding for finding in grades.findings}


def test_the_test_of_a_mean_is_the_binomials_for_a_coin():
    found = statistics.judge_mean("points", [10] * 14 + [0] * 16, [(0, 0.7), (10, 0.3)])
    assert found.exact and found.p_value == approx(2 * stats.binom.sf(13, 30, 0.3))
    assert [found.low, found.high] == approx(stats.binom.ppf([0.025, 0.975], 30, 0.3) / 3)


def test_a_very_large_class_is_tested_by_the_normal_approximation():
    found = statistics.judge_mean("points", [1] * 300_900 + [0] * 299_100, [(0, 0.5), (1, 0.5)])
    assert not found.exact
    assert found.p_value == approx(stats.binomtest(300_900, 600_000).pvalue, rel=0.01)


@pytest.mark.parametrize("strategy", ["optimal-points", "bank-after:rolls=1", "bank-at:points=25"])
def test_totals_show_which_strategy_was_played_and_no_more(graded, strategy):
    pdf = hotdice.evaluate("greed", strategy).pdf
    grades = graded(totals(Random(0).choices(list(pdf), list(pdf.values()), k=3000)))
    assert grades.strategies[0].strategy == strategy
    assert (grades.means[0].p_value > FALSE_ALARM) == (strategy == "optimal-points")
    assert grades.means[0].expected == approx(23.967370764)
    assert all((p.decisions, p.cost, p.luck) == (0, None, None) for p in grades.players)
    assert grades.faces == grades.streaks == []
    for column in "seen", "best", "nearest":
        assert sum(getattr(each, column) for each in grades.scores) == approx(1)


def test_the_articles_experiment_of_never_banking_is_set_against_its_exact_means(graded):
    grades = graded("player,points,rolls,lost\nA,0,4,28\nA,0,2,4\nB,0,7,50\n")
    assert {test.measure: (test.mean, test.expected) for test in grades.means[1:]} == {
        "rolls": approx((13 / 3, 4.389474), abs=1e-6),
        "lost": approx((82 / 3, 28.484211), abs=1e-6),
    }


def test_loaded_dice_are_noticed_and_fair_ones_have_no_memory(tmp_path):
    def grades_with(**changes):
        engine, rng = engine_for("greed", **changes), Random(0)
        rows = [row for n in range(100) for row in play(engine, 2, rng, str(n), 20).rows]
        return hotdice.grade("greed", save(tmp_path / "a.csv", rows))

    fair, loaded = grades_with(), grades_with(weights=[1, 1, 1, 1, 1, 2])
    counts = [face.seen for face in fair.faces]
    assert answers(fair)["dice"].p_value == approx(stats.chisquare(counts).pvalue)
    assert answers(fair)["streaks"].p_value > FALSE_ALARM
    assert answers(loaded)["dice"].p_value < FALSE_ALARM
    assert "6 came up" in answers(loaded)["dice"].answer


@pytest.mark.parametrize(
    ("last", "belief"), [("5,,", "a bust were due"), ("1,1,bank", "luck continued")]
)
def test_streaks_that_always_end_alike_are_noticed(graded, last, belief):
    turn = f"A,1556,55,roll\nA,13,1,roll\nA,{last}\n"
    assert belief in answers(graded("player,roll,keep,then\n" + 60 * turn))["streaks"].answer


def test_a_streak_is_not_blamed_for_the_few_dice_that_it_leaves():
    throws = [Throw((5,), 2 / 3, n % 3 > 0) for n in range(300)]
    assert statistics.judge_busts(throws) == approx(1)
    assert statistics.judge_busts(throws[:9]) is None


def test_a_sound_class_raises_a_false_alarm_at_most_one_time_in_twenty():
    """Four checks at 5% each would flag about 370 of these classes."""
    judge, rng = Judge(checks=4, dropped=0), Random(0)
    flagged = sum(any(judge.flags(rng.random()) for _ in range(4)) for _ in range(2000))
    assert stats.binomtest(flagged, 2000, 0.05).pvalue > FALSE_ALARM


def test_a_mildly_odd_result_among_several_checks_is_not_called_surprising(graded):
    turns = {face: f"A,{face},{face},bank\n" for face in range(2, 7)} | {1: "A,1,,\n"}
    rows = "".join(turn * (34 if face == 6 else 17) for face, turn in turns.items())
    dice = answers(graded(f"player,roll,keep,then\n{rows}", "pig"))["dice"]
    assert 0.05 / 3 < dice.p_value < 0.05
    assert dice.surprising is False and "there are 3 checks" in dice.answer


@pytest.mark.parametrize(("slips", "verdict"), [(0, True), (1, True), (30, None)])
def test_a_verdict_that_dropped_turns_could_explain_is_withheld(graded, slips, verdict):
    found = answers(graded(totals([10, 0, 12, 0, 3, 8, 0] * 15 + ["?"] * slips)))["points"]
    assert found.surprising is verdict
    assert ("surprisingly low" in found.answer) == bool(verdict)
    assert ("30 turns left out could change it" in found.answer) == (verdict is None)


def test_a_high_mean_in_threes_is_called_worse(graded):
    grades = graded(totals([14, 9, 17, 12, 8, 15, 11] * 5), "threes")
    assert grades.lower_is_better and grades.players[0].mean == approx(86 / 7)
    assert "lower is better" in (answer := answers(grades)["points"].answer)
    assert "surprisingly high" in answer and "worse than best play" in answer


@pytest.mark.parametrize(("rolls", "is_nearest"), [(5, True), (3, False)])
def test_the_nearest_strategy_takes_as_many_rolls_as_the_class(graded, rolls, is_nearest):
    pdf = hotdice.evaluate("threes", "keep-best").pdf
    scores = Random(0).choices(list(pdf), list(pdf.values()), k=2000)
    rows = "".join(f"P{n % 5},{score},{rolls}\n" for n, score in enumerate(scores))
    nearest = graded(f"player,points,rolls\n{rows}", "threes").strategies[0]
    assert (nearest.strategy == "keep-best") == is_nearest


def test_a_sheet_of_another_game_gets_no_verdict(graded):
    text = "Threes: record of turns\n" + totals([6, 3, 9, 4, 8, 5, 2] * 5)
    wrong, right = graded(text, "greed"), graded(text, "threes")
    assert wrong.findings == [] and "this is “Threes”" in wrong.problems[0].message
    assert right.findings and right.problems == []


def test_published_grades_have_no_names_files_or_cells(tmp_path):
    text = ARTICLE.replace("A,", "Quentin,").replace("B,", "Yolanda,") + "Quentin,ask Yolanda,,\n"
    (tmp_path / "Xavier.csv").write_text(text)
    grades = hotdice.grade("greed", tmp_path / "Xavier.csv")
    hidden = anonymised(grades)
    for name in "Quentin", "Yolanda", "Xavier":
        assert name in str(asdict(grades)) and name not in str(asdict(hidden))
    assert [(p.player, p.points) for p in hidden.players] == [("Player 1", 71), ("Player 2", 49)]
