from itertools import permutations

import polars as pl
import pytest
from scipy.stats import binom

from hotdice.analysis.distributions import class_range, distribution
from hotdice.analysis.leagues import league_ranking
from hotdice.analysis.rankings import ranking


def test_lowest_wins_and_overlapping_intervals_tie(written):
    ones = {"a": 5_000, "b": 5_050, "c": 6_000}
    tables = written(
        games=[{"rules": '{"goal": "lowest"}'}],
        solutions=[{"mean": 0.4}],
        entries=[{"strategy": name, "name": name} for name in ones],
        turn_counts=[
            {"strategy": name, "score": score, "games": games}
            for name, count in ones.items()
            for score, games in ((1, count), (0, 10_000 - count))
        ],
    )
    ranked = ranking(tables, "e", "g")
    assert ranked.select("strategy", "rank").rows() == [("a", 1), ("b", 1), ("c", 3)]
    best = ranked.row(0, named=True)
    assert (best["gap"], best["high"]) == pytest.approx((0.1, 0.5 + 1.96 * 0.005), abs=1e-6)


def test_an_exact_league_ties_only_equals(written):
    skill = {"a": 0.2, "twin": 0.2, "near": 0.1999}
    shares = {(a, b): 0.55 + skill[a] - skill[b] for a, b in permutations(skill, 2)}
    rows = [
        {"first": a, "second": b, "first_share": share, "second_share": 1 - share}
        for (a, b), share in shares.items()
    ]
    ranked = league_ranking(written(league=rows), "e", "g")
    assert ranked.select("strategy", "rank").rows() == [("a", 1), ("twin", 1), ("near", 3)]


def test_counts_past_32_bits_make_a_distribution(written):
    counts = [{"score": 0, "games": 3 * 10**10}, {"score": 5, "games": 10**10}]
    found = distribution(written(turn_counts=counts), "e", "g", "s")
    assert found["simulated_cdf"].to_list() == [0.75, 1.0]
    assert found["pdf"].to_list() == [None, None]


def test_a_classs_range_is_the_binomials():
    low, high = class_range(pl.Series([10, 60]), pl.Series([0.7, 0.3]), 30)
    assert [low, high] == pytest.approx(10 + 50 * binom.ppf([0.025, 0.975], 30, 0.3) / 30)
