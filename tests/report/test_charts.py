"""What the charts' keys and labels say, once drawn."""

import re

import polars as pl

from hotdice.report import charts, vega


def words(figure):
    return re.findall(r">([^<>]+)</t(?:ext|span)>", vega.as_svg(figure.chart.to_dict()))


def stepped(limits, **options):
    cells = pl.DataFrame({"x": range(len(limits)), "n": limits})
    cells = cells.with_columns(y=0, far=pl.col("n") > 5000)
    return words(charts.heat_map(cells, "x|X", "y|Y", "n|N", steps=True, **options))


def test_each_step_of_a_map_is_labelled():
    found = stepped([300, 300, 1250, None, 9000], grey="far|too far")
    assert {"300", "1,250", "too far"} <= set(found)
    assert "9,000" not in found
    assert "too far" not in stepped([300, 350], grey="far|too far")


def test_the_steps_cover_every_value_once():
    ranges = [each.split("–") for each in stepped(list(range(100, 200))) if "–" in each]
    assert len(ranges) == 8
    covered = [n for low, high in ranges for n in range(int(low), int(high) + 1)]
    assert covered == list(range(100, 200))


def test_an_axis_of_shares_repeats_no_label():
    shares = pl.DataFrame({"x": [1, 2], "y": [0.47, 0.5]})
    found = [w for w in words(charts.lines(shares, "x|X", "y|Y|.0%", zero=False)) if "%" in w]
    assert "47.5%" in found
    assert len(found) == len(set(found))


def test_a_long_label_is_wrapped():
    long = 'Watch the "scores" (points 10/35/200, die 10, lead 15, more 15)'
    rows = pl.DataFrame({"strategy": [long, "Short"], "value": [1, 2]})
    found = words(charts.ranked(rows, "Mean", {}))
    assert {"15, more 15)", "Short"} <= set(found)
