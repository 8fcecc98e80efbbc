"""How the games of a sweep are balanced, and what an experiment's tuning found."""

from typing import NamedTuple

import polars as pl

from hotdice.model.intervals import Z95
from hotdice.model.rows import Row
from hotdice.report.findings.rankings import EQUAL
from hotdice.study.store.frames import Tables


class SweptBalance(NamedTuple):
    name: str  # the game's
    rules: list[str]
    games: pl.DataFrame  # `setting` has the rules' values; `x` and `y` are two that are numbers
    combos: pl.DataFrame
    fairest: Row
    as_fair: int  # the versions that none is clearly fairer than, `fairest` included
    mapped: bool  # whether there are two rules, both numbers
    margin: float | None  # of the simulated shares of the seats, if there are any
    profile_margin: float


def swept_balances(tables: Tables, experiment: str) -> list[SweptBalance]:
    """One for each game that the experiment sweeps."""
    given = tables.read("sweeps", experiment=experiment).sort("version", "place")
    place, number = pl.col("place"), pl.col("number")
    settings = given.group_by("game", maintain_order=True).agg(
        setting=pl.col("value").str.join(", "),
        words=pl.format("{} at {}", "rule", "value"),
        x=number.filter(place == 1).first(),
        y=number.filter(place == 2).first(),
    )
    games = tables.read("games").select("game", "swept_from", title="name")
    found = settings.join(games, "game", maintain_order="left")
    # Another experiment may have measured some of the versions of one that asks for no balance.
    balances = tables.read("balances")
    found = found.filter(pl.col("game").is_in(balances["game"].to_list()).all().over("swept_from"))
    found = found.join(balances, "game", maintain_order="left")
    rules = given.sort("place", maintain_order=True)["rule"].unique(maintain_order=True).to_list()
    return [_balance(tables, each, rules) for each in found.partition_by("swept_from")]


def _balance(tables: Tables, games: pl.DataFrame, rules: list[str]) -> SweptBalance:
    start = pl.when(pl.col("head_start") > 0).then(
        pl.format("{} for seat {}", "head_start", "for_seat")
    )
    games = games.with_columns(start=start.when(head_start=0).then(pl.lit("none")))
    named, simulated = games.select("game", "setting"), games.filter(solved=False)["n"]
    uneven = (games["first_seat"] - 0.5).abs()
    margins = pl.Series(
        [EQUAL if solved else _margin(n) for solved, n in games["solved", "n"].rows()]
    )
    return SweptBalance(
        games["title"][0],
        rules,
        games.drop("swept_from", "title", "words"),
        combos=named.join(
            tables.read("combo_use").sort("place"), "game", maintain_order="left_right"
        ),
        fairest=games.sort((pl.col("first_seat") - 0.5).abs()).row(0, named=True),
        as_fair=int((uneven - margins <= min(uneven + margins)).sum()),
        mapped=len(rules) == 2 and not (games["x"].has_nulls() or games["y"].has_nulls()),
        margin=_margin(min(simulated)) if len(simulated) else None,
        profile_margin=_margin(min(games["profile_n"])),
    )


def _margin(n: int) -> float:
    """The widest that a share's can be."""
    return float(Z95 * 0.5 / n**0.5)


def tunings(tables: Tables, experiment: str, game: str) -> list[Row]:
    return (
        tables.read("tunings", experiment=experiment, game=game).sort("players", "asked").to_dicts()
    )
