"""A press-your-luck turn that keeps the most points and never banks, and beliefs about luck."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from hotdice.model.intervals import Z95
from hotdice.report.findings.distributions import class_range, up_to
from hotdice.report.findings.estimates import with_share_interval
from hotdice.report.findings.labels import DICE
from hotdice.study.store.frames import Tables

LONGEST_STREAK = 9
FEWEST_ROLLS = 100  # for a simulated rate to be worth showing


class NeverBanking(NamedTuple):
    rolls: pl.DataFrame  # the chance of a bust on each roll, without the last 0.5%
    points: pl.DataFrame  # the chance of holding each total at the bust, without the top 2%
    mean_rolls: float
    mean_points: float
    likeliest_roll: int
    median_points: int


class StreakRisk(NamedTuple):
    rates: pl.DataFrame
    least: float
    most: float
    varies: bool


class BeliefCosts(NamedTuple):
    means: pl.DataFrame
    most: float  # points a turn
    share: float  # the same, as a share of the best of these means
    by_half: bool  # whether the believers are left at their usual strength


def _bust_rolls(tables: Tables, game: str) -> pl.DataFrame:
    streaks = tables.read("streaks", game=game)
    return streaks.group_by("roll").agg(chance=pl.col("bust").sum()).sort("roll")


def _bust_points(tables: Tables, game: str) -> pl.DataFrame:
    return tables.read("bust_points", game=game).select("points", "chance").sort("points")


def _mean(frame: pl.DataFrame, value: pl.Expr) -> float:
    return float(frame.select((value * pl.col("chance")).sum()).item())


def never_banking(tables: Tables, game: str) -> NeverBanking:
    rolls, points = _bust_rolls(tables, game), _bust_points(tables, game)
    return NeverBanking(
        up_to(rolls, 0.995),
        up_to(points, 0.98),
        mean_rolls=_mean(rolls, pl.col("roll")),
        mean_points=_mean(points, pl.col("points")),
        likeliest_roll=rolls.sort("chance", maintain_order=True)["roll"][-1],
        median_points=up_to(points, 0.5)["points"][-1],
    )


def convergence(tables: Tables, game: str) -> pl.DataFrame:
    """A simulation's running mean of the points, and where 19 such means in 20 lie."""
    points = _bust_points(tables, game)
    mean = _mean(points, pl.col("points"))
    margin = Z95 * _mean(points, (pl.col("points") - mean) ** 2) ** 0.5 / pl.col("n").sqrt()
    running = tables.read("convergence", game=game).filter(pl.col("n") >= 10).sort("n")
    return running.select("n", "points", low=mean - margin, high=mean + margin)


def class_rolls(tables: Tables, game: str, turns: int) -> tuple[float, float]:
    """Where the mean rolls of this many turns fall 19 times in 20."""
    rolls = _bust_rolls(tables, game)
    return class_range(rolls["roll"], rolls["chance"], turns)


def class_points(tables: Tables, game: str, turns: int) -> tuple[float, float]:
    """The same for the points before the bust."""
    points = _bust_points(tables, game)
    return class_range(points["points"], points["chance"], turns)


def streak_risk(tables: Tables, game: str) -> StreakRisk:
    """The chance that the next roll busts, by the scoring rolls so far, whatever the dice."""
    rates = (
        tables.read("streaks", game=game)
        .group_by(streak=pl.col("roll") - 1)
        .agg(bust_rate=pl.col("bust").sum() / pl.col("chance").sum())
        .filter(pl.col("streak") <= LONGEST_STREAK)
        .sort("streak")
    )
    least, most = min(rates["bust_rate"]), max(rates["bust_rate"])
    return StreakRisk(rates, least, most, varies=most - least > 0.001)


def streak_risk_by_dice(tables: Tables, game: str) -> pl.DataFrame:
    """The same for each number of dice: exact, and simulated where there were enough rolls."""
    streak = pl.col("roll") - 1
    seen = (
        tables.read("streak_counts", game=game)
        .filter(pl.col("rolls") >= FEWEST_ROLLS)
        .select("roll", "dice", bust_rate=pl.col("busts") / pl.col("rolls"), rolls="rolls")
    )
    return (
        tables.read("streaks", game=game)
        .filter(streak <= LONGEST_STREAK)
        .join(with_share_interval(seen, "bust_rate", "rolls"), ["roll", "dice"], how="left")
        .sort("dice", "roll")
        .select(
            streak.alias("streak"),
            DICE.alias("rolling"),
            (pl.col("bust") / pl.col("chance")).alias("exact"),
            pl.exclude("game", "roll", "dice", "chance", "bust"),
        )
    )


def dice_never_rolled(tables: Tables, game: str) -> list[int]:
    """The numbers of dice that keeping the most points never leaves."""
    rolled = set(tables.read("streaks", game=game)["dice"])
    return sorted(set(range(1, max(rolled))) - rolled)


def belief_costs(
    tables: Tables, game: str, neutral: str, believers: Sequence[str]
) -> BeliefCosts | None:
    """What believers lose against a neutral strategy, in the first experiment that has them all."""
    names, name = {neutral, *believers}, pl.col("strategy").str.extract("^([^:]*)")
    turns = tables.read("turns", game=game).with_columns(name=name)
    turns = turns.filter(pl.col("name").is_in(names)).sort("experiment")
    for played in turns.partition_by("experiment"):
        if set(played["name"]) == names:
            cost = pl.col("mean").filter(pl.col("name") == neutral).max() - pl.col("mean")
            means = played.select("strategy", "mean", cost=cost).sort("cost", "strategy")
            most, best = means["cost"][-1], means["mean"][0]
            by_half = not means["strategy"].str.contains("belief=").any()
            return BeliefCosts(means, most, most / abs(best), by_half) if best else None
    return None
