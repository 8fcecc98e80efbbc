"""The findings and charts that a page's template can call."""

from functools import partial
from typing import Any

from hotdice.analysis import distributions, fits, rankings
from hotdice.report import charts
from hotdice.store.reading import Queries


def analysis_helpers(db: Queries, colours: charts.Colours) -> dict[str, Any]:
    def colour(strategy: str) -> charts.Colours:
        return {strategy: colours.get(strategy.partition(":")[0], charts.PALETTE[0])}

    on_database = (
        *(rankings.ranking, rankings.seats, rankings.pairings, rankings.league_ranking),
        *(rankings.sweeps, rankings.swept_values, distributions.distribution, fits.residuals),
    )
    plain = (
        *(colour, charts.bars, charts.heat_map, charts.win_matrix, charts.Axis),
        *(distributions.bulk, distributions.class_range, rankings.with_share_interval),
    )
    return {
        **{function.__name__: partial(function, db) for function in on_database},
        **{function.__name__: function for function in plain},
        "lines": partial(charts.lines, colours=colours),
        "ranked": partial(charts.ranked, colours=colours),
    }
