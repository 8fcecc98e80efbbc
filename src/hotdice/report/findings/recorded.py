"""A class's recorded play, as its page shows it."""

from typing import NamedTuple

import polars as pl

from hotdice.model.rows import Row
from hotdice.study.store.frames import Tables

_LISTS = ("players", "mistakes", "problems", "notes", "strategies", "scores", "faces", "streaks")


class Recorded(NamedTuple):
    about: Row  # the game's row of `records`, with its `name`
    turns: int
    has_rolls: bool
    answers: dict[str, str]  # by topic
    players: pl.DataFrame
    mistakes: pl.DataFrame
    problems: pl.DataFrame
    notes: pl.DataFrame
    strategies: pl.DataFrame
    scores: pl.DataFrame
    faces: pl.DataFrame
    streaks: pl.DataFrame


def recorded_games(tables: Tables) -> list[Row]:
    """The rows of `records`, with each game's `name`."""
    games = tables.read("games").select("game", "name", "place")
    return tables.read("records").join(games, "game").sort("place").to_dicts()


def recorded(tables: Tables, game: str) -> Recorded:
    def listed(name: str) -> pl.DataFrame:
        return tables.read(f"record_{name}", game=game).sort("place").drop("game", "place")

    about, players = next(g for g in recorded_games(tables) if g["game"] == game), listed("players")
    answers = dict(listed("findings").select("topic", "answer").rows())
    has_rolls = players["cost"].count() > 0
    return Recorded(about, int(players["turns"].sum()), has_rolls, answers, *map(listed, _LISTS))
