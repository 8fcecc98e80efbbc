import polars as pl
import pytest

from hotdice import evaluate
from hotdice.analysis.claims import fit_tables, judge
from hotdice.errors import HotdiceError
from hotdice.experiments.files import Claim, Publication
from hotdice.paths import BUILT_IN_STUDY
from hotdice.yamlfile import read_model


def verdict(published, **answer):
    claim = Claim(claim="c", games=["g"], published=published, sql="-", if_corrected="Why.")
    return judge(claim, pl.DataFrame([answer]))


@pytest.mark.parametrize(
    ("published", "answer", "expected"),
    [
        ("158/36", {"ours": "79/18"}, "reproduced"),
        ("1663107/279936", {"ours": "1633107/279936"}, "corrected"),
        ("53.06%", {"ours": 0.530592725}, "reproduced"),
        ("53.05%", {"ours": 0.530592725}, "corrected"),
        ("13", {"ours": 12.9}, "corrected"),
        ("1,400", {"ours": 1400}, "reproduced"),
        ("28.3", {"ours": 28.48, "stderr": 0.3}, "within sampling error"),
        ("6.28923", {"ours": 6.25398, "stderr": 0.0034}, "corrected"),
        (None, {"ours": "so", "holds": True}, "reproduced"),
        (None, {"ours": "not so", "holds": False}, "corrected"),
    ],
)
def test_verdicts(published, answer, expected):
    judged = verdict(published, **answer)
    assert judged["verdict"] == expected
    assert ("Why." in judged["reason"]) == (expected == "corrected")


@pytest.mark.parametrize(("published", "answer"), [("4", {"ours": None}), (None, {"ours": 1})])
def test_a_query_that_gives_no_answer_is_no_verdict(published, answer):
    with pytest.raises(HotdiceError, match="one row"):
        verdict(published, **answer)


@pytest.mark.parametrize(
    ("strategy", "chi_square", "mean"),
    [("optimal-points", 1384, 6.2540), ("memory-aid", 5326, 6.2888), ("reroll-ones", 129, None)],
)
def test_the_threes_articles_table_against_its_readings(database, strategy, chi_square, mean):
    table = read_model(BUILT_IN_STUDY / "published" / "threes.yaml", Publication).table
    turn = evaluate("threes", strategy)
    db = database(
        published_pdf=[{"score": s, "games": round(p * table.n)} for s, p in table.pdf.items()],
        turn_pdf=[{"score": score, "chance": chance} for score, chance in turn.pdf.items()],
        turns=[{"mean": turn.mean, "sd": turn.sd}],
    )
    (fit,) = fit_tables(db)["fits"]
    assert (round(fit["chi_square"]), fit["freedom"]) == (chi_square, 23)
    assert mean in (None, round(turn.mean, 4))
    assert strategy != "optimal-points" or round(fit["mean_z"]) == 10
