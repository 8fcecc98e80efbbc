"""Recognising the header of a table.

A table of `rolls`, `turns` or `names` has columns with fixed names. A score pad has the players
`across` its columns and a row for each round, or the players `down` its side.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hotdice.research.records.vocabulary import HEADINGS, KINDS, WORDS, heading

Cells = Sequence[str]

PADS = ("across", "down")
_PLAYER = frozenset(HEADINGS["player"])
_CORNER = _PLAYER | WORDS["round"]
_BESIDE_PLAYERS = WORDS["summary"] | WORDS["aside"] | WORDS["marker"] | {""}
_NO_PLAYERS = _PLAYER | WORDS["throw"] | WORDS["count"] | WORDS["play"]
_NUMBER = re.compile(r"[-+−–]?\d[\d.,' ]*", re.A)
_ROUND = re.compile(
    r"(?:(?:round|turn|go|r|t) ?#?)?(\d{1,4})(?:st|nd|rd|th)?(?: (?:round|turn))?", re.A
)
_DIE = re.compile(r"(die|dice|d) ?\d*", re.A)


class Header(NamedTuple):
    kind: str
    places: Mapping[str, int]  # of the columns with fixed names
    scores: Sequence[int] = ()  # the places of a pad's scores
    doubled: str = ""  # a column that it names twice


def is_score(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or cell.lower() in WORDS["bust"]


def cell_at(cells: Cells, place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""


def header_in(cells: Cells, below: Sequence[Cells], above: Header | None) -> Header | None:
    """`below` is the next two rows, and `above` the header of the table that this row may be in."""
    names = [*map(heading, cells)]
    if _CORNER.isdisjoint(names) and above and above.kind not in PADS:
        return None
    named = named_header(names)
    if not below or (named and named.kind != "turns"):
        return named
    return _down(names, below[0]) or named or _across(names, below)


def named_header(names: Cells) -> Header | None:
    for kind, columns in KINDS.items():
        places = _places(names, columns["required"] + columns["optional"])
        if all(column in places for column in columns["required"]):
            doubled = (column for column, at in places.items() if names.count(names[at]) > 1)
            return Header(kind, places, doubled=next(doubled, ""))
    return None


def _places(names: Cells, columns: Sequence[str]) -> dict[str, int]:
    places = {}
    for column in columns:
        if found := [word for word in HEADINGS.get(column, [column]) if word in names]:
            places[column] = names.index(found[0])
    return places


def _down(names: Cells, below: Cells) -> Header | None:
    """As in `Player, Turn 1, Turn 2`, or `Name, 1, 2`."""
    rounds = {
        at: int(found[1]) for at, name in enumerate(names) if (found := _ROUND.fullmatch(name))
    }
    if not rounds or any(b != a + 1 for a, b in pairwise(rounds.values())):
        return None
    places = {"player": min(rounds) - 1} | _places(names, ["player", "match", "group"])
    if places["player"] < 0 or (len(rounds) < 2 and names[min(rounds)].isdigit()):
        return None
    corner, player = names[places["player"]], heading(cell_at(below, places["player"]))
    is_named = player and (corner in _PLAYER or not is_score(player))
    if (corner in _CORNER or not corner) and is_named and not _is_round(player):
        return Header("down", places, list(rounds))
    return None


def _is_round(name: str) -> bool:
    return bool(_ROUND.fullmatch(name)) and not name.isdigit()


def _across(names: Cells, below: Sequence[Cells]) -> Header | None:
    """As in `Round, Anna, Ben`. With no column of rounds, only the scores under it can tell."""
    label = _round_column(names, below[0])
    is_labelled = label is not None and bool(names[label])
    scores = [at for at, name in enumerate(names) if at != label and name not in _BESIDE_PLAYERS]
    players = [names[at] for at in scores]
    if not players or any(name in _NO_PLAYERS or _DIE.fullmatch(name) for name in players):
        return None
    if is_labelled:
        fits = any(is_score(cell_at(below[0], at)) for at in scores)
    else:
        cells = [cell for row in below for at in scores if (cell := cell_at(row, at))]
        fits = len(players) > 1 and len(cells) > len(players) and all(map(is_score, cells))
        fits = fits and not any(map(is_score, players)) and {"game", "match"}.isdisjoint(names)
    places = _places(names, ["match", "group"]) | ({} if label is None else {"round": label})
    doubled = next((name for name in players if players.count(name) > 1), "")
    return Header("across", places, scores, doubled) if fits else None


def _round_column(names: Cells, below: Cells) -> int | None:
    for at, name in enumerate(names):
        under = heading(cell_at(below, at))
        if name in WORDS["round"] or (name in _PLAYER and _ROUND.fullmatch(under)):
            return at
        if not any(names[: at + 1]) and under:
            return at
    return None
