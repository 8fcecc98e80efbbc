"""Grades that may be published: with no names, and none of a record's own text."""

import re
from dataclasses import replace

from hotdice.records.results import Grades, PlayerGrade


def by_points(grades: Grades) -> list[PlayerGrade]:
    """The order in which to number players, since that of a class list would give them away."""
    return sorted(grades.players, key=lambda each: (-each.points, each.cost or 0, each.turns))


def anonymised(grades: Grades) -> Grades:
    """Files and worksheets are numbered as players are, since they are often named after people."""
    ranked = by_points(grades)
    mentioned = [each.source for player in ranked for each in player.worst]
    mentioned += [each.source for each in grades.problems]
    sheets = {source: f"Sheet {n}" for n, source in enumerate(dict.fromkeys(mentioned), 1)}
    players = [
        replace(
            player,
            player=f"Player {number}",
            worst=[replace(each, source=sheets[each.source]) for each in player.worst],
        )
        for number, player in enumerate(ranked, 1)
    ]
    problems = [
        replace(each, source=sheets[each.source], message=re.sub("“.*?”", "“…”", each.message))
        for each in grades.problems
    ]
    return replace(grades, players=players, problems=problems)
