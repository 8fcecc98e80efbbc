"""Planning a lesson on a game: how long play takes, and what a class can expect to see."""

from math import ceil
from typing import NamedTuple

import polars as pl

from hotdice.model.intervals import Z95
from hotdice.report.findings.distributions import BEST, class_range
from hotdice.report.findings.luck import class_rolls, never_banking
from hotdice.report.findings.profiles import profile
from hotdice.study.store.frames import Tables
from hotdice.study.store.schema import BASELINE

SECONDS_A_ROLL = 20  # an assumption: to roll, decide and write it down
MINUTES = {"rules": 5, "play": 20, "worksheet": 25, "discussion": 10}
SAMPLE_SIZES = (10, 50, 100)  # in turns: one group's, and a small and a large class's
MOST_ROLLS = 10  # in a mean turn, for ten turns to be quick
SPARE = 1.25  # rows of a sheet, for each one that a group is expected to fill
SMALLEST_GAP = 0.005


class Timetable(NamedTuple):
    minutes: dict[str, int]  # by part of the lesson
    total: int
    seconds_a_roll: int
    rolls_a_turn: float
    turns: int  # that a group plays in the time for play
    turns_a_game: float | None  # of a game for two, where its length is known
    minutes_a_game: int | None
    rows: dict[str, int]  # that a group needs, by sheet
    trial_minutes: int  # for the worksheet's ten turns


class Experiment(NamedTuple):
    mean: float
    ranges: pl.DataFrame  # where the mean of so many turns falls 19 times in 20


def timetable(tables: Tables, game: str) -> Timetable:
    rolls = tables.read("turns", experiment=BASELINE, game=game, strategy=BEST)["rolls"][0]
    a_turn, played = rolls * SECONDS_A_ROLL / 60, profile(tables, game, "turns")
    length = played["mean"] if played and not played["unfinished"] else None
    a_game = max(1, round(length * a_turn)) if length else None
    turns = round(MINUTES["play"] / a_turn) if a_turn else 0
    trial_rolls = counting.mean if (counting := counting_rolls(tables, game)) else rolls
    # A row of scores is a round, and a pair plays the most rounds.
    filled = {"rules": turns / 2, "rolls": MINUTES["play"] * 60 / SECONDS_A_ROLL, "turns": turns}
    return Timetable(
        MINUTES,
        sum(MINUTES.values()),
        SECONDS_A_ROLL,
        rolls,
        turns=turns,
        turns_a_game=length,
        minutes_a_game=a_game,
        rows={sheet: ceil(count * SPARE) for sheet, count in filled.items()},
        trial_minutes=round(SAMPLE_SIZES[0] * trial_rolls * SECONDS_A_ROLL / 60),
    )


def counting_rolls(tables: Tables, game: str) -> Experiment | None:
    """The rolls in a turn that keeps the most points and never banks, if it is soon over."""
    if tables.read("streaks", game=game).is_empty():
        return None
    if (mean := never_banking(tables, game).mean_rolls) > MOST_ROLLS:
        return None
    return _experiment(mean, [class_rolls(tables, game, turns) for turns in SAMPLE_SIZES])


def averaging_turns(tables: Tables, game: str) -> Experiment:
    """The score of a turn under best play for points."""
    turn = tables.read("turn_pdf", experiment=BASELINE, game=game, strategy=BEST)
    scores, chances = turn["score"], turn["chance"]
    ranges = [class_range(scores, chances, turns) for turns in SAMPLE_SIZES]
    return _experiment(float((scores * chances).sum()), ranges)


def games_to_tell(share: float) -> int | None:
    """How many games make a 95% margin of error as small as this share's gap from a half."""
    if (gap := abs(share - 0.5)) < SMALLEST_GAP:
        return None
    return ceil(float(f"{(Z95 * 0.5 / gap) ** 2:.2g}"))


def _experiment(mean: float, ranges: list[tuple[float, float]]) -> Experiment:
    rows = [(turns, *ends) for turns, ends in zip(SAMPLE_SIZES, ranges, strict=True)]
    return Experiment(mean, pl.DataFrame(rows, ["turns", "low", "high"], orient="row"))
