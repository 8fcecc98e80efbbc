"""The charts of recorded play. The class page draws these same specifications with its own rows."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import altair as alt
import polars as pl

from hotdice.report.chart_style import INK, MUTED, PALETTE, Axis, Figure, styled, unchecked

MOST_NAMED = 12  # More players' names would cover each other.
_ROWS = alt.NamedData("rows")
_SHAPES = ("square", "circle", "diamond")


def record_chart(name: str, frame: pl.DataFrame) -> Figure:
    """The rows are those of the field of `Grades` that has this name."""
    chart = _CHARTS[name]()
    chart.datasets = {"rows": frame.to_dicts()}
    return styled(chart, frame)


def record_specs() -> dict[str, Any]:
    return {n: record_chart(n, pl.DataFrame()).chart.to_dict(validate=False) for n in _CHARTS}


@unchecked
def _against(x: str, y: str, series: Mapping[str, str], angle: int = 0) -> alt.LayerChart:
    """Bars of the first of the `series`, which maps columns to their names, and dots of others."""
    across, up, names = Axis.of(x), Axis.of(f"height|{y}"), list(series.values())
    legend = {"title": None, "columns": 1, "symbolOpacity": 1}
    colours = {"domain": names, "range": [PALETTE[5], INK, PALETTE[1]][: len(names)]}
    shapes = {"domain": names, "range": _SHAPES[: len(names)]}
    axis = {"labelAngle": angle, "labelOverlap": True}
    base = alt.Chart().encode(
        x=alt.X(field=across.column, type="ordinal", title=across.title, sort=None, axis=axis),
        y=up.along(alt.Y),
        color=alt.Color(field="series", type="nominal", scale=colours, legend=legend),
        tooltip=[alt.Tooltip("series:N"), alt.Tooltip(f"{across.column}:O"), up.tooltip()],
    )
    seen = f"datum.column == {json.dumps(next(iter(series)))}"
    # So that none hides another.
    sizes = {"type": "ordinal", "domain": names, "range": [60, 120, 40][: len(names)]}
    dots = base.mark_point(filled=True, opacity=1).encode(
        shape=alt.Shape(field="series", type="nominal", scale=shapes, legend=legend),
        size=alt.Size(field="series", type="nominal", scale=sizes, legend=legend),
    )
    layers = [base.mark_bar().transform_filter(seen), dots.transform_filter(f"!({seen})")]
    return (
        alt.LayerChart(data=_ROWS, layer=layers)
        .transform_fold(list(series), as_=["column", "height"])
        .transform_calculate(series=f"{json.dumps(series)}[datum.column]")
    )


@unchecked
def _players() -> alt.LayerChart:
    cost, luck = Axis.of("cost|Given up by decisions"), Axis.of("luck|Luck")
    base = alt.Chart().encode(
        x=cost.along(alt.X, padding=36, nice=False),
        y=luck.along(alt.Y, padding=16),
        tooltip=[alt.Tooltip("player:N"), cost.tooltip(), luck.tooltip()],
    )
    names = base.mark_text(dy=-10, limit=90, color=MUTED).encode(text="label:N")
    dots = base.mark_circle(size=70, opacity=0.8, color=PALETTE[0])
    return (
        alt.LayerChart(data=_ROWS, layer=[dots, names])
        .transform_filter("isValid(datum.cost)")
        .transform_joinaggregate(all="count()")
        .transform_calculate(label=f"datum.all <= {MOST_NAMED} ? datum.player : ''")
    )


_CHARTS: dict[str, Callable[[], alt.LayerChart]] = {
    "players": _players,
    "scores": lambda: _against(
        "scores|A turn's score",
        "Share of turns|.0%",
        {"seen": "The class", "best": "Best play for points", "nearest": "First in the table"},
        angle=-45,
    ),
    "faces": lambda: _against("face|Face", "Dice|,d", {"seen": "Rolled", "expected": "Expected"}),
    "streaks": lambda: _against(
        "streak|Scoring rolls so far in the turn",
        "Busts on the next roll|,d",
        {"seen": "Recorded", "expected": "Expected from the dice picked up"},
    ),
}
