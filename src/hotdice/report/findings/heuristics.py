"""The rules of thumb that the search found. A build may have left the search out."""

import json
from typing import NamedTuple

import polars as pl

from hotdice.model.rows import Row
from hotdice.report.findings.contents import rules, rules_in_words
from hotdice.study.store.frames import Tables, first

PERFECT = 1e-9  # a smaller cost is only rounding


class Card(NamedTuple):
    aim: str
    rule: Row
    steps: list[str]
    lookup: pl.DataFrame  # with the table's own headings; empty if it has none
    worked: pl.DataFrame
    chosen: Row | None  # the first row of `worked` that the rule takes
    weighs: bool  # whether it adds a bonus to any of them


class Scoring(NamedTuple):
    combos: pl.DataFrame
    faces: list[tuple[str, int]]  # each with its value, the best first, if any has a special one
    other_rules: list[str]


def heuristics(tables: Tables, game: str, aim: str) -> pl.DataFrame:
    """From the simplest rule to the most detailed."""
    found = tables.read("heuristics", game=game, aim=aim).sort("size")
    return found.drop("game", "aim", "size").with_columns(perfect=pl.col("cost") < PERFECT)


def has_heuristics(tables: Tables) -> bool:
    return not tables.read("heuristics").is_empty()


def best_heuristic(tables: Tables, game: str, aim: str) -> Row | None:
    return first(heuristics(tables, game, aim).tail(1))


def good_enough(tables: Tables, game: str, cost: float) -> Row | None:
    """The smallest rule to win that gives up no more than this, or failing that the best."""
    found = heuristics(tables, game, "win")
    return first(found.filter((pl.col("cost") <= cost) | (pl.col("cost") == pl.col("cost").min())))


def card(tables: Tables, game: str, aim: str | None = None) -> Card | None:
    """The best rule for this aim; by default to win, if there is one."""
    aim = aim or ("win" if best_heuristic(tables, game, "win") else "points")
    if not (rule := best_heuristic(tables, game, aim)):
        return None
    rows = [[heading, *cells] for heading, cells in json.loads(rule["lookup"]).items()]
    lookup = pl.DataFrame(rows[1:], rows[0], orient="row") if rows else pl.DataFrame()
    worked = tables.read("worked_rolls", game=game, aim=aim).sort("place")
    worked = worked.with_columns(bonus=pl.col("worth") - pl.col("total"))
    chosen = first(worked.filter("chosen"))
    return Card(aim, rule, rule["steps"].split("\n"), lookup, worked, chosen, any(worked["bonus"]))


def scoring(tables: Tables, game: str) -> Scoring:
    combos, given = tables.read("scoring", game=game).sort("place"), rules(tables, game)
    others = [each for each in rules_in_words(tables, game) if each not in combos["sentence"]]
    faces = [
        (given.get("labels", {}).get(face, face), given["values"].get(face, int(face)))
        for face in map(str, range(1, given["sides"] + 1 if given.get("values") else 0))
    ]
    best_first = sorted(faces, key=lambda face: face[1], reverse=given.get("goal") == "highest")
    return Scoring(combos, best_first, others)
