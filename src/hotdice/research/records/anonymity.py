"""Grades that may be published: with no names, and none of a record's own text."""

import re
from collections.abc import Iterable
from dataclasses import replace

from hotdice.research.records.results import Grades, PlayerGrade, Problem


def by_points(grades: Grades) -> list[PlayerGrade]:
    """The order in which to number players, since that of a class list would give them away."""
    return sorted(grades.players, key=lambda each: (-each.points, each.cost or 0, each.turns))


def _numbered(word: str, names: Iterable[str]) -> dict[str, str]:
    distinct = filter(None, dict.fromkeys(names))
    return {"": ""} | {name: f"{word} {number}" for number, name in enumerate(distinct, 1)}


def anonymised(grades: Grades) -> Grades:
    """Files and worksheets are numbered as players are, since they are often named after people.

    Groups are left out, since who played with whom could tell who is who.
    """
    ranked, remarks = by_points(grades), [*grades.problems, *grades.notes]
    mentioned = [each.source for player in ranked for each in player.worst]
    sheets = _numbered("Sheet", [*mentioned, *(each.source for each in remarks)])
    names = _numbered("Player", (each.player for each in ranked))
    players = [
        replace(
            player,
            player=names[player.player],
            group="",
            worst=[replace(each, source=sheets[each.source]) for each in player.worst],
        )
        for player in ranked
    ]

    def hidden(each: Problem) -> Problem:
        message = re.sub("“.*?”", "“…”", each.message)
        return Problem(sheets[each.source], each.row, message, player=names.get(each.player, ""))

    problems, notes = ([*map(hidden, each)] for each in (grades.problems, grades.notes))
    return replace(grades, groups=[], players=players, problems=problems, notes=notes)
