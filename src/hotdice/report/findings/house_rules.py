"""What a change of rules does to a race for two, and when to take over a turn."""

from typing import NamedTuple

import polars as pl

from hotdice.model.intervals import Z95
from hotdice.model.rows import Row
from hotdice.report.findings.contents import experiment_games, rules_in_words
from hotdice.report.findings.labels import PLACE
from hotdice.report.findings.races import game_length
from hotdice.study.store.frames import Tables, first


class HouseRules(NamedTuple):
    by_rule: pl.DataFrame  # the unchanged game first, and then the fairest
    limits: pl.DataFrame  # in the first turn: a column for each number of dice
    base: Row
    fairest: Row
    reversing: pl.DataFrame  # the rules under which the second seat is the better one
    slight: pl.DataFrame  # those that move the first seat's share by less than SLIGHT
    longest: Row
    shortest: Row
    by_game: dict[str, Row]
    error: float  # the largest of any share


class Takeovers(NamedTuple):
    whole: pl.DataFrame
    by_dice: pl.DataFrame  # `level` is the limit at equal scores, halfway to the target
    level: int  # those scores
    cells: pl.DataFrame | None  # the limits by both scores, where they vary most
    mapped: Row | None  # their row of `by_dice`


SLIGHT = 0.001


def house_rules(tables: Tables, experiment: str, base: str) -> HouseRules:
    """The experiment's other games are `base`, each with one rule changed."""
    usual, games = rules_in_words(tables, base), experiment_games(tables, experiment)
    rows = [_effects(tables, game, name, usual) for game, name in games["game", "name"].rows()]
    share, is_base = pl.col("share"), pl.col("game") == base
    by_rule = pl.DataFrame(rows).with_columns(change=share - share.filter(is_base).first())
    by_rule = by_rule.sort(~is_base, (share - 0.5).abs())
    variants, opening = by_rule[1:], tables.read("first_turns").sort("dice")
    limits = by_rule.select("game", "name").join(opening, "game", maintain_order="right")
    limits = limits.pivot("dice", index="game", values="bank_from")
    return HouseRules(
        by_rule,
        by_rule.select("game", "name", "mean").join(limits, "game", maintain_order="left"),
        base=by_rule.row(0, named=True),
        fairest=variants.row(0, named=True),
        reversing=variants.filter(share < 0.5),
        slight=variants.filter(pl.col("change").abs() < SLIGHT),
        longest=by_rule.sort("turns").row(-1, named=True),
        shortest=by_rule.sort("turns").row(0, named=True),
        by_game={row["game"]: row for row in by_rule.to_dicts()},
        error=max(by_rule["error"]),
    )


def _effects(tables: Tables, game: str, name: str, usual: list[str]) -> Row:
    seat = tables.read("wins", game=game, players=2, seat=1).row(0, named=True)
    length, sample = game_length(tables, game), tables.row("simulated_lengths", game=game) or {}
    return {
        "game": game,
        "name": name,
        "rule": " ".join(each for each in rules_in_words(tables, game) if each not in usual),
        "share": seat["share"],
        "error": seat["error"],
        "mean": tables.read("solutions", game=game)["mean"][0],
        "turns": length.mean if length else sample.get("mean"),
        "margin": Z95 * sample.get("stderr", 0.0),
        "n": sample.get("n", 0),
    }


def simulated_length(tables: Tables, game: str) -> Row | None:
    found = tables.row("simulated_lengths", game=game)
    return found and found | {"margin": Z95 * found["stderr"]}


def first_turn(tables: Tables, game: str) -> pl.DataFrame:
    """Where the first of two perfect players banks in the game's first turn."""
    found = tables.read("first_turns", game=game).sort("dice", "state")
    return found.select(PLACE.alias("place"), "bank_from")


def takeovers(tables: Tables, game: str) -> Takeovers | None:
    whole, limit = tables.read("takeovers", game=game).drop("game"), pl.col("take_from")
    if whole.is_empty():
        return None
    whole = whole.with_columns(place=PLACE).sort("dice", "state", "score", "rival")
    scores = whole["rival"].unique().sort()
    level = scores[len(scores) // 2]
    by_dice = whole.group_by("place", maintain_order=True).agg(
        level=limit.filter(score=level, rival=level).first(),
        least=limit.min(),
        most=limit.max(),
        always=(limit == pl.col("least")).fill_null(False).all(),
        taken=limit.count() / pl.len(),
    )
    varied = by_dice.filter(pl.col("most") > pl.col("least")).sort("taken", pl.col("most"))
    if not (mapped := first(varied.tail(1))):
        return Takeovers(whole, by_dice, level, None, None)
    cells = whole.filter(place=mapped["place"]).select("score", "rival", "take_from")
    return Takeovers(whole, by_dice, level, cells, mapped)
