"""Best play to win a press-your-luck game."""

from collections import defaultdict
from math import log10
from typing import NamedTuple

import polars as pl

from hotdice.analysis.contents import rules
from hotdice.analysis.distributions import up_to
from hotdice.analysis.labels import DICE
from hotdice.store.frames import Tables, first
from hotdice.store.rows import Row
from hotdice.store.schema import BASELINE

MOST_FULL_MAPS = 4  # With more, each has only every second score, to keep the page light.


class HeadStarts(NamedTuple):
    shares: pl.DataFrame  # the first player's, as far as is worth drawing
    fairest: int
    fairest_share: float


class BankingMap(NamedTuple):
    dice: int
    cells: pl.DataFrame
    thinned: bool
    opening: int | None  # the limit at the start of the game
    least: int | None  # of the cells' limits
    most: int | None
    usual_most: int  # of all but 3% of limits
    banked: float  # the share of cells that have a limit


class SecondThresholds(NamedTuple):
    positions: pl.DataFrame
    by_dice: pl.DataFrame
    example: Row


class Finishing(NamedTuple):
    totals: pl.DataFrame  # by rival's score and dice; dice with the same totals share a label
    score: int  # on which the turn began
    example: Row  # with the fewest dice for which the rival's score matters, if any
    contrast: Row | None  # the same dice against a nearer rival, where the total is another
    highest: int
    varies_with_dice: bool
    mostly_shared: bool  # whether some line lies on others for most of its length
    some_never_stop: bool
    whole: pl.DataFrame  # for every score


class GameLength(NamedTuple):
    chances: pl.DataFrame  # without the last 0.1%
    mean: float  # too low if there are longer games
    followed: int  # turns
    longer: float  # the share of games that last longer than that


def seat_share(tables: Tables, game: str, players: int, seat: int) -> Row | None:
    """Under best play, if the game is solved for so many."""
    return tables.row("wins", game=game, players=players, seat=seat)


def solvers_floor(tables: Tables, game: str) -> int | None:
    """The lowest score solved for two, where the rules allow lower ones."""
    found = tables.row("floors", game=game, players=2)
    return found["floor"] if found else None


def good_digits(error: float) -> int:
    """The decimals that a figure with this error deserves."""
    return max(1, min(9, int(-log10(max(error, 1e-15)))))


def share_for_points(tables: Tables, game: str) -> float | None:
    """What best play for points wins against a perfect rival, with seats alternating."""
    matches = tables.read("matches", experiment=BASELINE, game=game, players=2)
    return float(matches["share"].sum()) / matches.height if matches.height else None


def head_starts(tables: Tables, game: str) -> HeadStarts:
    shares = tables.read("head_starts", game=game).select("head_start", "share").sort("head_start")
    fairest, share = shares.sort((pl.col("share") - 0.5).abs(), "head_start").row(0)
    most = max(2 * fairest, 0.3 * rules(tables, game)["target"])
    return HeadStarts(shares.filter(pl.col("head_start") <= most), fairest, share)


def banking_maps(tables: Tables, game: str) -> list[BankingMap]:
    """The limits by both scores, for each number of dice with which one ever banks."""
    frontier = tables.read("frontier", game=game).sort("dice", "score", "rival")
    maps = [each for each in frontier.partition_by("dice") if each["bank_from"].count()]
    return [_banking_map(each, thinned=len(maps) > MOST_FULL_MAPS) for each in maps]


def _banking_map(whole: pl.DataFrame, thinned: bool) -> BankingMap:
    cells, limit = whole.select("score", "rival", "bank_from"), pl.col("bank_from")
    usual_most = cells.select(limit.quantile(0.97, "equiprobable")).item()
    if thinned:
        cells = cells.filter(pl.col(name).rank("dense") % 2 == 1 for name in ("score", "rival"))
    summary = cells.select(
        opening=limit.first(), least=limit.min(), most=limit.max(), banked=limit.count() / pl.len()
    )
    return BankingMap(
        whole["dice"][0], cells, thinned, usual_most=int(usual_most), **summary.row(0, named=True)
    )


def second_thresholds(tables: Tables, game: str) -> SecondThresholds | None:
    """Where banking is right at some turn points, and wrong at more."""
    frontier, again = tables.read("frontier", game=game), pl.col("roll_again_from")
    positions = frontier.filter(again.is_not_null()).sort("dice", "score", "rival")
    if positions.is_empty():
        return None
    by_dice = frontier.group_by("dice").agg(positions=again.count(), share=again.count() / pl.len())
    by_dice = by_dice.filter(pl.col("positions") > 0).sort("dice")
    return SecondThresholds(positions, by_dice, positions.row(0, named=True))


def finishing(tables: Tables, game: str) -> Finishing | None:
    """How far past the target to roll, from 70% of the way, when the rival gets a last turn."""
    whole = tables.read("frontier", game=game).select("score", "rival", "dice", "finish_on")
    near = 0.7 * rules(tables, game)["target"]
    score = min(whole["score"].unique(), key=lambda each: (abs(each - near), each))
    turn = whole.filter(score=score).sort("dice", "rival")
    lines = turn.drop_nulls("finish_on").with_columns(rolling=DICE).partition_by("dice")
    if not lines:
        return None
    # Equal lines would hide each other.
    alike: dict[tuple[object, ...], list[pl.DataFrame]] = defaultdict(list)
    for line in lines:
        alike[tuple(line.select("rival", "finish_on").rows())].append(line)
    totals = pl.concat(
        same[0].select("rival", pl.lit(_either(same)).alias("rolling"), "finish_on")
        for same in alike.values()
    )
    some_never_stop = len(lines) < turn["dice"].n_unique()
    line = next((line for line in lines if line["finish_on"].n_unique() > 1), lines[0])
    shared = totals.select("rolling", shared=pl.len().over("rival", "finish_on") > 1)
    return Finishing(
        totals,
        score,
        example=line.row(0, named=True),
        contrast=first(line.filter(pl.col("finish_on") != line["finish_on"][0]).tail(1)),
        highest=max(totals["finish_on"]),
        varies_with_dice=len(alike) > 1 or some_never_stop,
        mostly_shared=max(shared.group_by("rolling").mean()["shared"]) > 0.5,
        some_never_stop=some_never_stop,
        whole=whole.sort("score", "rival", "dice"),
    )


def _either(lines: list[pl.DataFrame]) -> str:
    """As in "1, 2 or 3 dice"."""
    others = ", ".join(str(line["dice"][0]) for line in lines[:-1])
    return " or ".join(filter(None, (others, lines[-1]["rolling"][0])))


def game_length(tables: Tables, game: str, players: int = 2) -> GameLength | None:
    """Under best play, in turns by all the players together."""
    lengths = tables.read("lengths", game=game, players=players)
    chances = lengths.select("turns", "chance").sort("turns")
    if chances.is_empty():
        return None
    followed, longer = chances["turns"][-1], 1 - float(chances["chance"].sum())
    mean = float((chances["turns"] * chances["chance"]).sum()) + longer * followed
    return GameLength(up_to(chances, 0.999), mean, followed, longer if longer > 1e-9 else 0)


def three_players(tables: Tables, game: str) -> pl.DataFrame:
    """The seats' shares at each target for which the game is solved for three."""
    games = tables.read("games")
    variants = games.filter(swept_from=game, swept_rule="target")["game"].to_list()
    target = pl.col("rules").str.json_path_match("$.target").cast(pl.Int64)
    targets = games.filter(pl.col("game").is_in([game, *variants])).select("game", target=target)
    shares = {
        name: pl.col("share").filter(pl.col("seat") == seat).first()
        for seat, name in enumerate(("first", "second", "third"), 1)
    }
    cycles = pl.col("unsettled", "gain_from_start", "gain_from_worst").first()
    return (
        targets.join(tables.read("wins", players=3), "game")
        .group_by("target")
        .agg(*(share.alias(name) for name, share in shares.items()), cycles)
        .sort("target")
    )
