from functools import cache

import numpy as np
import pytest
from pydantic import ValidationError

from hotdice import evaluate
from hotdice.files.documents import read_model
from hotdice.paths import BUILT_IN_STUDY
from hotdice.report.findings.fits import LEAST_EXPECTED, fit_tables, residuals
from hotdice.study.catalog import published_counts
from hotdice.study.files import Publication, PublishedTable

exact = cache(evaluate)
THREES, GREED = ("threes", "optimal-points"), ("greed", "bank-at:points=20")


def printed(turn, n, style, seed=0, listed=lambda score, share: True):
    chances = np.array([*turn.pdf.values()])
    counts = np.random.default_rng(seed).multinomial(n, chances / chances.sum())
    shares = {
        score: format(count / n, style) for score, count in zip(turn.pdf, counts, strict=True)
    }
    pdf = {score: share for score, share in shares.items() if listed(score, float(share))}
    return PublishedTable(game="g", n=n, pdf=pdf)


def against(database, turn, *tables):
    return database(
        published_pdf=[
            row | {"source": str(number), "game": "g"}
            for number, table in enumerate(tables)
            for row in published_counts(table)
        ],
        turn_pdf=[{"score": score, "chance": chance} for score, chance in turn.pdf.items()],
        turns=[{"mean": turn.mean, "sd": turn.sd}],
    )


@pytest.mark.parametrize(
    ("strategy", "chi_square", "mean"),
    [("optimal-points", 1384, 6.2540), ("memory-aid", 5326, 6.2888), ("reroll-ones", 129, None)],
)
def test_the_threes_articles_table_against_its_readings(database, strategy, chi_square, mean):
    table = read_model(BUILT_IN_STUDY / "published" / "threes.yaml", Publication).table
    turn = exact("threes", strategy)
    (fit,) = fit_tables(against(database, turn, table))["fits"]
    assert (round(fit["chi_square"]), fit["freedom"]) == (chi_square, 23)
    assert mean in (None, round(turn.mean, 4))
    assert strategy != "optimal-points" or round(fit["mean_z"]) == 10


@pytest.mark.parametrize("play", [THREES, GREED])
def test_true_samples_fit_at_any_size_and_rounding(database, play):
    turn = exact(*play)
    tables = [
        printed(turn, n, style, seed, listed)
        for seed, n in enumerate([5, 100, 10**4, 10**6, 10**10])
        for style in (".2f", ".4f", ".1e", ".10f")
        for listed in (lambda *_: True, lambda _, share: share > 0, lambda score, _: score < 12)
    ]
    fits = fit_tables(against(database, turn, *tables))["fits"]
    assert min(fit["p_value"] for fit in fits) > 1e-4
    assert max(abs(fit["mean_z"]) for fit in fits) < 4


def test_a_small_sample_is_rejected_as_often_as_p_says(database):
    turn = exact(*THREES)
    tables = [printed(turn, 100, ".2f", seed) for seed in range(100)]
    db = against(database, turn, *tables)
    assert 8 <= sum(fit["p_value"] < 0.2 for fit in fit_tables(db)["fits"]) <= 32  # 3 sigma
    pools = residuals(db.tables, "0", "e", "s")
    assert pools["expected"].min() >= LEAST_EXPECTED
    assert (pools["observed"].sum(), pools["expected"].sum()) == pytest.approx((100, 100))


@pytest.mark.parametrize(("n", "style"), [(10**6, ".4f"), (10**6, ".3f"), (10**10, ".3f")])
def test_a_wrong_strategy_is_rejected_through_the_rounding(database, n, style):
    table = printed(exact("threes", "memory-aid"), n, style)
    assert fit_tables(against(database, exact(*THREES), table))["fits"][0]["p_value"] < 1e-20


def test_pooling_does_not_hide_a_score_that_cannot_be_made(database):
    table = printed(exact("pig", "bank-at:points=19"), 100, ".2f")
    assert table.pdf[19] > 0
    db = against(database, exact("pig", "bank-at:points=20"), table)
    assert fit_tables(db)["fits"][0]["p_value"] == 0


def test_a_share_counts_to_the_digits_printed():
    table = PublishedTable(game="g", n=10_000, pdf={1: "0.50", 2: "0.500", 3: "0"})
    ranges = [(row["count_from"], row["count_to"]) for row in published_counts(table)]
    assert ranges == [(4950, 5050), (4995, 5005), (0, 5)]
    with pytest.raises(ValidationError, match="share from 0 to 1"):
        PublishedTable(game="g", n=100, pdf={1: "12"})
