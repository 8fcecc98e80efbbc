"""Play to win a race: hot faces, forced rolls, and groups too large to solve."""

from typing import NamedTuple

import polars as pl

from hotdice.model.intervals import Z95
from hotdice.model.rows import Row
from hotdice.paths import NEAR_BEST_LOSSES
from hotdice.study.store.frames import Tables


class HotFacesToWin(NamedTuple):
    at_start: pl.DataFrame  # by face and dice
    top: Row  # the most that one is worth at the start
    by_scores: pl.DataFrame  # that face with those dice
    least: float  # of those
    most: float


class ForcedRoll(NamedTuple):
    roll: str
    points: int
    cells: pl.DataFrame
    at_start: Row
    soonest: Row | None  # where it is declined on the fewest turn points
    has_blanks: bool  # whether it is never declined at some scores


class GroupSeats(NamedTuple):
    even: pl.DataFrame  # shares, a row for each number of players
    head_starts: pl.DataFrame  # the same, for the fairest starting scores
    whole: pl.DataFrame
    largest: Row  # the largest group: its players, and its first and last seats' shares
    n: int
    margin: float  # of every share, at 95%
    left_over: float  # how far a share is from even with the head starts, at most


def hot_faces_to_win(tables: Tables, game: str) -> HotFacesToWin | None:
    found = tables.read("hot_wins", game=game)
    if found.is_empty():
        return None
    at_start = found.filter(score=0, rival=0).sort("face", "dice")
    top = at_start.sort("gain", maintain_order=True).row(-1, named=True)
    by_scores = found.filter(face=top["face"], dice=top["dice"]).sort("score", "rival")
    by_scores = by_scores.select("score", "rival", "gain")
    at_start = at_start.select(pl.col("face").cast(pl.String), "dice", "gain", "bank_from")
    return HotFacesToWin(at_start, top, by_scores, min(by_scores["gain"]), max(by_scores["gain"]))


def forced_roll(tables: Tables, game: str) -> ForcedRoll | None:
    """The one that scores most, and from what turn points it is declined."""
    found, limit = tables.read("forced_rolls", game=game), pl.col("decline_from")
    if found.is_empty():
        return None
    rows = found.filter(pl.col("points") == pl.col("points").max()).sort("score", "rival")
    declined = rows.drop_nulls("decline_from").sort(limit, "score", "rival")
    return ForcedRoll(
        rows["roll"][0],
        rows["points"][0],
        rows.select("score", "rival", "decline_from"),
        at_start=rows.row(0, named=True),
        soonest=declined.row(0, named=True) if declined.height else None,
        has_blanks=declined.height < rows.height,
    )


def group_seats(tables: Tables, game: str) -> GroupSeats | None:
    """When everybody plays near-best."""
    found = tables.read("group_seats", game=game)
    if found.is_empty():
        return None
    found = found.select("players", "fair", "seat", "head_start", "share", "stderr", "n")
    found = found.sort("players", "fair", "seat")
    even, fair = found.filter(fair=False), found.filter(fair=True)
    last = even.filter(players=max(even["players"]))
    return GroupSeats(
        even.pivot("seat", index="players", values="share"),
        fair.pivot("seat", index="players", values="head_start"),
        found,
        {"players": last["players"][0], "first": last["share"][0], "last": last["share"][-1]},
        n=min(found["n"]),
        margin=Z95 * max(found["stderr"]),
        left_over=fair.select((pl.col("share") - 1 / pl.col("players")).abs().max()).item(),
    )


def near_best_losses() -> pl.DataFrame:
    """The most that each strategy gave up, over all the built-in games in which it was measured."""
    return (
        pl.read_csv(NEAR_BEST_LOSSES)
        .group_by("players", "strategy")
        .agg(pl.col("loss").max(), games=pl.len())
        .pivot("strategy", index=["players", "games"], values="loss")
        .select("players", "games", "near-best", "duel-the-leader")
        .sort("players")
    )
