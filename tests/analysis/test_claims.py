from decimal import Decimal

import polars as pl
import pytest

from hotdice.errors import HotdiceError
from hotdice.report.findings.claims import judge
from hotdice.study.files import Claim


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
        ("28.3", {"ours": 28.48, "stderr": Decimal("0.3")}, "within sampling error"),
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


def test_a_fraction_is_shown_in_lowest_terms():
    assert verdict("2/3", ours="4/6")["ours"] == "2/3"
