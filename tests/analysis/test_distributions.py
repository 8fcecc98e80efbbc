import polars as pl
import pytest
from scipy.stats import binom

from hotdice.report.findings import distributions

BEST = {"experiment": "baseline", "strategy": "optimal-points"}


def best(written, pdf, **turn):
    rows = [BEST | {"score": score, "chance": chance} for score, chance in pdf.items()]
    return written(turn_pdf=rows, turns=[BEST | {"mean": 1, "long_run": 1} | turn])


def test_counts_past_32_bits_make_a_distribution(written):
    counts = [{"score": 0, "games": 3 * 10**10}, {"score": 5, "games": 10**10}]
    found = distributions.distribution(written(turn_counts=counts), "e", "g", "s")
    assert found["simulated_cdf"].to_list() == [0.75, 1.0]
    assert found["pdf"].to_list() == [None, None]


def test_a_score_table_leaves_out_the_far_tail(written):
    counts = [{"score": score, "games": games} for score, games in enumerate([90_000, 9_999, 1])]
    table = distributions.score_table(written(turn_counts=counts), "e", "g", "s")
    assert (table.whole.height, table.shown.height, table.n) == (3, 2, 100_000)
    assert distributions.bulk(table.whole, 0.5).height == 1
    assert distributions.up_to(pl.DataFrame({"chance": [0.25] * 4}), 0.6).height == 3


def test_where_most_turns_bust_the_median_is_of_the_rest(written):
    pig = best(written, {0: 0.625, 20: 0.125, 21: 0.125, 22: 0.125}, bust=0.625)
    turn = distributions.best_turn(pig, "g")
    assert (turn.median, turn.scoring_median, turn.fresh_mean) == (0, 21, None)
    assert turn.scoring["score"].to_list() == [20, 21, 22]
    safer = best(written, {0: 0.25, 20: 0.5, 21: 0.25}, bust=0.25, long_run=0.5)
    turn = distributions.best_turn(safer, "g")
    assert (turn.median, turn.scoring_median, turn.fresh_mean) == (20, None, 1)


def test_the_tail_of_a_coin(written):
    tail = distributions.best_tail(best(written, {n: 0.5 ** (n + 1) for n in range(60)}), "g")
    assert tail.chances.row(0) == pytest.approx((1, 0.5))
    assert (tail.one_in_a_thousand, tail.chances.height) == (9, 19)  # 2⁻⁹ and 2⁻¹⁹


def test_a_classs_range_is_the_binomials():
    low, high = distributions.class_range(pl.Series([10, 60]), pl.Series([0.7, 0.3]), 30)
    assert [low, high] == pytest.approx(10 + 50 * binom.ppf([0.025, 0.975], 30, 0.3) / 30)


def test_only_a_long_tail_is_cut(written):
    short = distributions.best_turn(best(written, {1: 0.4, 2: 0.3, 3: 0.299, 4: 0.001}), "g")
    assert (short.scoring.height, short.cut_at) == (4, None)
    long = distributions.best_turn(best(written, {n: 0.5**n for n in range(1, 60)}), "g")
    assert (long.scoring.height, long.cut_at) == (8, 8)  # 2⁻⁸ < 0.5%
