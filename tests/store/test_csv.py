import csv
from io import StringIO

import polars as pl

from hotdice.study.store.csv import spreadsheet_csv

MISREAD = [
    *("3-3-3", "1-2", "1/3", "10/35/200", "1,2", "3 1/2", "1e5", "1E+5", "007", "9" * 20, "0.50"),
    *("50%", "$5", "(5)", "1:30", "1:30 pm", "Mar 3", "1-DEC", "2026-01-02T03:04", " 12", "TRUE"),
    *("#N/A", "=1+1", "-x", "@a", "'tis"),
]
PLAIN = ["greed", "bank-at:points=20", "three 1s", "May", "marathon 2", "[1, 2]", 'a,"b"', "..."]


def cells(frame):
    return list(csv.reader(StringIO(spreadsheet_csv(frame))))


def test_only_text_that_would_be_misread_is_marked():
    marked = [f"'{text}" for text in MISREAD]
    for kind in (pl.String, pl.Categorical):
        frame = pl.DataFrame({"1-2": MISREAD + PLAIN}, {"1-2": kind})
        assert [cell for (cell,) in cells(frame)] == ["'1-2", *marked, *PLAIN]


def test_numbers_stay_numbers_and_gaps_stay_gaps():
    frame = pl.DataFrame({"n": [-3, None], "x": [0.5, 2.0], "ok": True, "roll": [None, "1-2"]})
    assert cells(frame)[1:] == [["-3", "0.5", "true", ""], ["", "2.0", "true", "'1-2"]]
    assert cells(frame.select("n")) == [["n"], ["-3"], []]
