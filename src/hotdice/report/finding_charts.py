"""The charts of particular findings, which pages and notebooks share."""

from dataclasses import dataclass

import polars as pl
from markupsafe import Markup

from hotdice.files.browser_data import as_json
from hotdice.report import charts
from hotdice.report.chart_style import PALETTE, Axis, Colours, Figure
from hotdice.report.findings.aims import Aim
from hotdice.report.findings.balances import SweptBalance
from hotdice.report.findings.comparison import ComparedSeats, by_measure
from hotdice.report.findings.grids import Grid
from hotdice.report.findings.house_rules import HouseRules
from hotdice.report.findings.leagues import League
from hotdice.report.findings.positions import Advice
from hotdice.report.findings.sweeps import SweptSeats, SweptStrategies
from hotdice.report.findings.whole_games import Endings
from hotdice.report.record_charts import record_chart, record_specs
from hotdice.report.text import raw_block

SHARE = "Chance to win|.0%"
MOST_PLAYS = 6
GAME_AXES = {
    "mean": "Best average turn",
    "sd": "Standard deviation of a turn",
    "bust": "Turns that bust|.0%",
    "turns": "Turns in a game for two",
    "first_seat": "Games won by the first of two|.0%",
    "skill": "Games won against the coin|.0%",
}

BALANCE_AXES = {
    "first_seat": "First seat wins|.1%",
    "gap": "Best seat minus worst|.1%",
    "rolls_each": "Rolls for each player|.0f",
}


@dataclass(frozen=True)
class FindingCharts:
    colours: Colours  # by strategy's name

    def colour(self, strategy: str) -> Colours:
        return {strategy: self.colours.get(strategy.partition(":")[0], PALETTE[0])}

    record = staticmethod(record_chart)

    def record_specs(self) -> Markup:
        """For the class page's script, which supplies the rows."""
        specs = as_json(record_specs())
        return raw_block(f'<script type="application/json" id="class-charts">{specs}</script>')

    def shares(self, ranking: pl.DataFrame, players: int) -> Figure:
        return charts.ranked(ranking, SHARE, self.colours, rule=1 / players)

    def league(self, league: League) -> Figure:
        return charts.win_matrix(league.pairings, dict(league.table["strategy", "title"].rows()))

    def grid(self, grid: Grid, players: int, aim: Aim | None = None) -> Figure:
        whole = (grid.values["x"] % 1 == 0).all()
        x, value = Axis("x", grid.parameters[0], ",d" if whole else ",~f"), _value(players, aim)
        if len(grid.parameters) == 2:
            return charts.heat_map(grid.values, x, Axis("y", grid.parameters[1]), value)
        colours = self.colour(grid.name)
        return charts.lines(grid.values, x, value, colours=colours, band=True, zero=False)

    def swept_means(self, means: pl.DataFrame, rule: str, aim: Aim | None = None) -> Figure:
        y = f"mean|{aim.average if aim else 'Best average turn'}"
        return charts.lines(means, _setting(rule), y, colours=self.colours)

    def swept_seats(self, seats: SweptSeats, rule: str) -> Figure:
        x, even = _setting(rule), 1 / seats.players
        return charts.lines(seats.shares, x, f"share|{SHARE}", "seat", zero=False, rule=even)

    def swept_strategies(
        self, swept: SweptStrategies, rule: str, players: int, aim: Aim | None
    ) -> Figure:
        x, y = _setting(rule), _value(players, aim)
        return charts.lines(swept.rankings, x, y, "strategy", colours=self.colours)

    def games(self, compared: pl.DataFrame, measure: str) -> Figure:
        even = 0.5 if measure in ("first_seat", "skill") else None
        return charts.ranked(by_measure(compared, measure), GAME_AXES[measure], {}, "name", even)

    def house_rules(self, found: HouseRules) -> Figure:
        """Each is named by what it adds to the unchanged game's name."""
        name = pl.col("name").str.strip_prefix(f"{found.base['name']} ").str.strip_prefix("with ")
        shares = found.by_rule.select(name, value="share").sort("value", descending=True)
        return charts.ranked(shares, GAME_AXES["first_seat"], {}, "name", 0.5)

    def plays(self, advice: Advice) -> Figure:
        name = pl.format("Keep {} and {}", "keep", "action").alias("play")
        plays = advice.plays.head(MOST_PLAYS).select(name, "value")
        axis = SHARE if advice.to_win else "Average score of the turn"
        return charts.ranked(plays, axis, {}, "play")

    def swept_balance(self, found: SweptBalance, measure: str) -> Figure:
        x, y = (Axis(axis, rule, ",d") for axis, rule in zip("xy", found.rules, strict=True))
        return charts.heat_map(found.games, x, y, f"{measure}|{BALANCE_AXES[measure]}")

    def balanced_seats(self, found: SweptBalance) -> Figure:
        x, even = Axis("x", found.rules[0], ",d"), 1 / found.players
        return charts.lines(found.seats, x, f"share|{SHARE}", "seat", zero=False, rule=even)

    def endings(self, found: Endings, measure: str, column: str) -> Figure:
        x = Axis(measure, "Final score" if measure == "score" else "Turns in the game", ",d")
        y = "pdf|Share of games (PDF)|.1~%" if column == "pdf" else "cdf|This or less (CDF)|.0%"
        return charts.lines(found.shown, x, y, "title", steps=column == "cdf")

    def first_seats(self, seats: ComparedSeats) -> Figure:
        shares, axis = by_measure(seats.by_game, "1"), "Games won by the first seat|.0%"
        return charts.ranked(shares, axis, {}, "name", 1 / seats.players)


def _value(players: int, aim: Aim | None) -> str:
    if aim:
        return f"value|{aim.average}"
    return "value|Average score of a turn" if players == 1 else f"value|{SHARE}"


def _setting(rule: str) -> Axis:
    return Axis("setting", rule, ",d")
