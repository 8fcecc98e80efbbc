"""What whole games for two are like, from simulation."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from hotdice.model.rows import Row
from hotdice.study.store.frames import Tables

EVENTS = {
    "comeback": "The winner was once a quarter of the target behind",
    "big turn": "One turn banks half the target or more",
    "below zero": "A score goes below zero",
}


class Swings(NamedTuple):
    events: pl.DataFrame
    lead_changes: float
    n: int
    strategy: str


class Unfinished(NamedTuple):
    name: str  # the game's
    stopped: int
    played: int
    turn_limit: int


class Precision(NamedTuple):
    n: int  # the smallest sample
    share_margin: float | None  # the widest
    turn_margin: float | None


def profile(tables: Tables, game: str, measure: str) -> Row | None:
    return tables.row("profiles", game=game, measure=measure)


def swings(tables: Tables, game: str) -> Swings | None:
    if not (changes := profile(tables, game, "lead changes")):
        return None
    measure = pl.col("measure")
    events = (
        tables.read("profiles", game=game)
        .filter(measure.is_in(list(EVENTS)), (measure != "below zero") | (pl.col("mean") > 0))
        .sort(measure.replace_strict({name: place for place, name in enumerate(EVENTS)}))
        .select(measure.replace(EVENTS).alias("event"), "mean", "low", "high", "n", "strategy")
    )
    return Swings(events, changes["mean"], changes["n"], changes["strategy"])


def unfinished(tables: Tables, game: str, measure: str) -> Unfinished | None:
    """The games behind this measure that were stopped at the turn limit, if there were any."""
    found = profile(tables, game, measure)
    if not found or not (stopped := found["unfinished"]):
        return None
    played = found["n"] + stopped * (measure == "comeback")  # Its n counts only finished games.
    name = tables.read("games", game=game)["name"][0]
    return Unfinished(name, stopped, played, found["turn_limit"])


def precision(tables: Tables, games: Sequence[str]) -> Precision | None:
    """What holds for all these games' 95% intervals."""
    found = tables.read("profiles").filter(pl.col("game").is_in(list(games)), pl.col("n") > 0)
    mean, measure = pl.col("mean"), pl.col("measure")
    margin = pl.max_horizontal(pl.col("high") - mean, mean - pl.col("low"))
    summary = found.select(
        n=pl.col("n").min(),
        share_margin=margin.filter(~measure.is_in(["turns", "lead changes"])).max(),
        turn_margin=margin.filter(measure == "turns").max(),
    )
    return Precision(*summary.row(0)) if found.height else None
