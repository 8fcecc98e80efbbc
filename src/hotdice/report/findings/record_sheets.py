"""The sheets on which a class records its play: their columns, and a simulated sample."""

from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from hotdice.model.rows import Row
from hotdice.research.records.vocabulary import KINDS
from hotdice.study.store.frames import Tables
from hotdice.study.store.schema import BASELINE

Rules = Mapping[str, Any]

MOST_SAMPLE_ROLLS = 8
PLAYERS = ("Ada", "Ben")


class SampledDice(NamedTuple):
    most: int  # in one roll
    named: bool  # whether some faces have names
    move: str | None  # the name of a move, if any has one


def sheet_columns(rules: Rules, kind: str) -> dict[str, str]:
    """The columns of a sheet of `rolls` or of `turns`, each with what to write in it."""
    busts = rules["family"] == "press-your-luck"
    spelled = "as digits with nothing between" if _is_bare(rules) else "with spaces between them"
    notes = {
        "player": "A name that nobody else in your group has. Leave it empty if it is as above.",
        "roll": f"All the dice rolled, {spelled}.",
        "keep": "The dice that you set aside from this roll."
        + (" Leave it empty if you kept none." if rules.get("code") else ""),
        "then": "r if you roll on, or b if you bank. For a bust, leave this and the keep empty."
        if busts
        else "r if you roll on, or b if the turn is over.",
        "points": "The points banked, or 0 for a bust." if busts else "The turn's score.",
        "rolls": "How many rolls the turn took" + ", the bust too" * busts + ".",
        "lost": "For a bust, the points that you held before the last roll." * busts,
        "match": "A new number or name on the first row of each game.",
    }
    columns = KINDS[kind]["required"] + KINDS[kind]["optional"]
    return {name: notes[name] for name in columns if notes.get(name)}


def sample_sheet(tables: Tables, game: str, rules: Rules, kind: str) -> list[list[str]]:
    """A turn or two of simulated play, as rows of that sheet."""
    rows: list[Row] = []
    for turn in _sample_turns(tables, game):
        lines = [_roll_row(step, rules) for step in turn] if kind == "rolls" else [_turn_row(turn)]
        lines[0] |= {"player": PLAYERS[turn[0]["seat"] - 1], "match": "" if rows else "1"}
        rows += lines
    return [[str(row.get(name, "")) for name in sheet_columns(rules, kind)] for row in rows]


def sampled_dice(tables: Tables, game: str) -> SampledDice:
    """What simulated play shows of the dice, since a game in Python does not declare them."""
    steps = tables.read("samples", experiment=BASELINE, game=game).sort("number", "step")
    rolls = [roll.split("-") for roll in steps["roll"] if roll]
    return SampledDice(
        most=max(map(len, rolls), default=0),
        named=any(not face.isdigit() for roll in rolls for face in roll),
        move=next(filter(None, steps["name"]), None),
    )


def _is_bare(rules: Rules) -> bool:
    """Whether every face is known to be one digit."""
    return not rules.get("code") and not rules.get("labels") and rules["sides"] < 10


def _sample_turns(tables: Tables, game: str) -> list[list[Row]]:
    """The first that fit the room, and show the most ways in which a roll can end."""
    steps = tables.read("samples", experiment=BASELINE, game=game, players=2).sort("step")
    by_turn = groupby(steps.to_dicts(), lambda step: (step["number"], step["turn"]))
    turns = [list(turn) for _, turn in by_turn][:-1]  # The last may have been cut short.
    pairs = [[a, b] for a, b in pairwise(turns) if a[0]["number"] == b[0]["number"]]

    def actions(run: list[list[Row]]) -> list[str]:
        return [step["action"] for turn in run for step in turn]

    fitting = [
        run
        for run in [*pairs, *([turn] for turn in turns)]
        if len(actions(run)) <= MOST_SAMPLE_ROLLS and set(actions(run)) <= {"roll", "bank", "bust"}
    ]
    return max(fitting, key=lambda run: len(set(actions(run))), default=[])


def _roll_row(step: Row, rules: Rules) -> Row:
    gap = "" if _is_bare(rules) else " "
    roll, keep = (step[column].replace("-", gap) for column in ("roll", "keep"))
    then = {"roll": "r", "bank": "b", "bust": ""}[step["action"]]
    return {"roll": roll, "keep": step["name"] or keep, "then": then}


def _turn_row(turn: list[Row]) -> Row:
    rolls, points = sum(bool(step["roll"]) for step in turn), turn[-1]["points"]
    if turn[-1]["action"] == "bust":
        # A game in Python may take the points away with the move that busts.
        held = turn[-2]["points"] if len(turn) > 1 else points
        return {"points": 0, "rolls": rolls, "lost": held}
    return {"points": points, "rolls": rolls}
