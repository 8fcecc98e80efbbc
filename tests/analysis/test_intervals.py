import pytest
from scipy.stats import binomtest

from hotdice.model.intervals import mean_share_interval, share_interval
from hotdice.report.findings.leagues import league_ranking, pairings
from hotdice.report.findings.rankings import ranking, seats

NONE_IN_1000 = 0.003827
STUDY = {"games": [{"rules": "{}"}], "solutions": [{"mean": 9}]}


@pytest.mark.parametrize(("wins", "n"), [(0, 1), (0, 1000), (1, 1000), (37, 80), (1000, 1000)])
def test_a_shares_interval_is_wilsons(wins, n):
    low, high = share_interval(wins / n, n)
    assert (low, high) == pytest.approx(binomtest(wins, n).proportion_ci(method="wilson"), abs=1e-5)
    assert 0 <= low <= wins / n <= high <= 1


def test_an_exact_share_adds_no_doubt_to_a_mean():
    assert mean_share_interval([0, 0.5], [1000, None]) == pytest.approx(
        (0.25, 0.25 + NONE_IN_1000 / 2), abs=1e-6
    )


def test_no_wins_and_all_wins_have_intervals_in_every_ranking(written):
    pair = {"first_share": 0, "second_share": 1, "games": 1000}
    tables = written(
        entries=[{"strategy": name, "name": name} for name in "ab"],
        match_counts=[
            {"strategy": name, "players": 2, "seat": seat, "share": share, "games": 1000}
            for share, name in enumerate("ab")
            for seat in (1, 2)
        ],
        league_counts=[
            pair | {"first": "a", "second": "b"},
            pair | {"first": "b", "second": "a", "first_share": 1, "second_share": 0},
        ],
    )
    of_two = NONE_IN_1000 / 2**0.5
    for frame, width in [
        (seats(tables, "e", "g", 2).filter(seat=1), NONE_IN_1000),
        (ranking(tables, "e", "g", 2), of_two),
        (pairings(tables, "e", "g"), of_two),
        (league_ranking(tables, "e", "g"), of_two),
    ]:
        ends = frame.sort("strategy").select("low", "high").to_numpy().ravel()
        assert ends == pytest.approx([0, width, 1 - width, 1], abs=1e-6)


def test_turns_that_all_scored_the_same_claim_no_certainty(written):
    names = ["unknown", "rare", "constant", "good"]
    tables = written(
        **STUDY,
        entries=[{"strategy": name, "name": name} for name in names],
        turns=[
            {"strategy": "rare", "long_run": 0.01, "sd": 1},
            {"strategy": "constant", "long_run": 0, "sd": 0},
        ],
        turn_counts=[{"strategy": name, "score": 0, "games": 100} for name in names]
        + [{"strategy": "good", "score": 10, "games": 100}],
    )
    found = ranking(tables, "e", "g").rows_by_key("strategy", named=True, unique=True)
    ends = {name: (row["low"], row["high"]) for name, row in found.items()}
    assert ends["unknown"] == (None, None)
    assert ends["rare"] == pytest.approx((-0.196, 0.196))
    assert ends["constant"] == (0, 0)
    assert (found["good"]["rank"], found["unknown"]["rank"]) == (1, 2)
