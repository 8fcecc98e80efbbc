import pytest
from pytest import approx

from hotdice import HotdiceError
from hotdice.report.findings import checks, fits, publications


def test_a_conclusion_is_asserted_and_evidence_is_linked_if_it_is_on_the_site(written):
    rows = [
        {"place": n, "claim": page, "verdict": "corrected", "evidence": f"{page}.html#x"}
        for n, page in enumerate(("game-a", "game-b"))
    ]
    tables = written(claims=rows, sources=[{"title": "T"}])
    (source,) = publications.sources(tables, ["game-a"])
    assert source.annotated["evidence"].to_list() == ["game-a.html#x", None]
    assert publications.verdict(tables, "paper", "game-b") == "corrected"
    assert publications.holds(True, "Yes.") == "Yes."
    with pytest.raises(HotdiceError, match="no longer bear out what the page says: Yes"):
        publications.holds(False, "Yes.")


def test_the_almanacs_claims(kitchen):
    assert publications.verdicts(kitchen) == (4, 2, 1, 1)
    assert publications.claims(kitchen)["published"].to_list() == ["7/4", "75.0%", "1.80", None]
    assert publications.corrections(kitchen)["published"].to_list() == ["75.0%"]
    (source,) = publications.sources(kitchen)
    assert source.annotated["claim"].to_list()[:2] == [
        "The best mean with one die of Low. The mean of 1, 2, 0 and 4.",
        "The first of two perfect players wins Dash",
    ]


def test_the_almanacs_example(kitchen):
    example = publications.example(kitchen, "dash")
    assert (example.legal, example.turns, example.scores) == (True, 2, [6, 0])


@pytest.fixture
def tables(written):
    def by_score(column, *values):
        return [{"score": score, column: value} for score, value in enumerate(values)]

    return written(
        published_pdf=by_score("games", 30, 30, 40),
        turn_pdf=by_score("chance", 0.25, 0.5, 0.25),
        turn_counts=by_score("games", 2, 5, 3),
        turns=[{"strategy": "s", "mean": 1}, {"strategy": "t", "mean": 1.1}],
        fits=[
            {"strategy": "t", "chi_square": 50, "p_value": 1e-11, "mean_z": 0},
            {"strategy": "s", "chi_square": 18, "p_value": 1e-4, "mean_z": 1.4},
        ],
    )


def test_a_published_table_beside_ours(tables):
    found = publications.three_ways(tables, "paper", "e", "s", drawn_to=1)
    assert found.chances.row(1) == approx((1, 0.5, 0.5, 0.3, 0.75, 0.7, 0.6))
    assert (found.n, found.likeliest, found.largest_gap) == (10, 1, approx(0.15))
    assert (found.pdfs.height, found.cdfs.height) == (2, 6)
    assert fits.largest_residual(fits.residuals(tables, "paper", "e", "s")) == approx(3)  # 15 / √25


def test_the_best_fit_need_not_have_the_nearest_mean(tables):
    found = publications.table_fits(tables, "paper", "e")
    assert (found.nearest["strategy"], found.nearest_mean["strategy"]) == ("s", "t")
    assert (found.any_fits, found.published_mean) == (False, approx(1.1))
    assert publications.table_fit(tables, "paper", "e", "t")["mean"] == 1.1


def test_the_checks_by_kind(written):
    rows = [{"kind": "a"}, *({"kind": "b", "n": 9, "p_bound": p} for p in (0.5, 0.25))]
    found = checks.checks_passed(written(checks=rows))
    assert found.by_kind.rows() == [("b", 2, 0.25), ("a", 1, None)]
    assert found.sampled == 2
