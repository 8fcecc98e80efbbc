"""Which group each row belongs to, and which names are one pupil.

A name belongs to its group. Each table is a group, unless a `group` column says otherwise, or an
earlier table has the very same players.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from hotdice.research.records.results import Problem
from hotdice.research.records.rows import Row, name_key
from hotdice.research.records.tables import Table
from hotdice.research.records.vocabulary import quoted, say

_GROUP_TITLE = re.compile(r"\b(group|team|table) \w+", re.IGNORECASE | re.A)
SHORTEST_ALIKE = 4  # Shorter names often differ by one letter.
RARER = 3  # A mistyped name has at most a third of the rows of the right one.


@dataclass(eq=False)
class Pupil:
    name: str  # as it was first spelled
    group: str
    rows: list[Row] = field(default_factory=list)
    same_as: "Pupil | None" = None

    @property
    def full_name(self) -> str:
        return f"{self.name} ({self.group})"

    @property
    def person(self) -> "Pupil":
        return self.same_as.person if self.same_as else self


def stated_group(table: Table, row: Row) -> str:
    """What a column, a title or a tab calls the group. Empty if none does."""
    if row.group:
        return f"Group {row.group}" if row.group.isdigit() else row.group
    found = (_GROUP_TITLE.search(text) for text in (*table.titles[::-1], table.sheet.name))
    return next((each[0] for each in found if each), "")


def identify(
    tables: Sequence[Table], rows: list[Row], problems: list[Problem], notes: list[Problem]
) -> list[Row]:
    """The rows of play, each with its group and with a name that only its pupil has."""
    play = [row for row in rows if row.kind != "names"]
    _find_groups(tables, play, notes)
    pupils: dict[tuple[str, str], Pupil] = {}
    for row in play:
        if row.player:
            key = row.group, name_key(row.player)
            if key not in pupils:
                pupils[key] = Pupil(row.player, row.group)
            pupils[key].rows.append(row)
    for row in rows:
        if row.kind == "names" and (slip := _join(row, list(pupils.values()))):
            problems.append(Problem(row.source, row.number, slip))
    people = [pupil for pupil in pupils.values() if not pupil.same_as]
    namesakes = Counter(name_key(person.name) for person in people)
    for pupil in pupils.values():
        person = pupil.person
        name = person.full_name if namesakes[name_key(person.name)] > 1 else person.name
        for row in pupil.rows:
            row.player = name
    for person in people:
        if (count := namesakes.pop(name_key(person.name), 0)) > 1:
            message = say("namesakes", name=quoted(person.name), count=count)
            notes.append(person.rows[0].problem(message))
    _report_likenesses(people, problems, notes)
    return play


def _find_groups(tables: Sequence[Table], rows: list[Row], notes: list[Problem]) -> None:
    parts = defaultdict[int | str, list[Row]](list)
    for row in rows:
        parts[row.group.lower() or row.table].append(row)
    groups: list[tuple[str, list[Row]]] = []
    by_players = defaultdict[frozenset[str], list[tuple[str, int]]](list)
    for part in parts.values():
        table = tables[part[0].table]
        stated, players = stated_group(table, part[0]), frozenset(name_key(r.player) for r in part)
        alike = by_players[players - {""}]
        twins = [at for other, at in alike if not (stated and other) or other == stated.lower()]
        if twins:
            label, earlier = groups[twins[0]]
            message = say("same_group", group=quoted(label))
            notes.append(Problem(table.sheet.source, table.head.number, message))
            earlier += part
        else:
            alike.append((stated.lower(), len(groups)))
            groups.append((stated or table.sheet.name, part))
    uses, seen = Counter(label for label, _ in groups), Counter[str]()
    for label, part in groups:
        seen[label] += 1
        for row in part:
            row.group = f"{label}, table {seen[label]}" if uses[label] > 1 else label


def _join(row: Row, pupils: Sequence[Pupil]) -> str:
    """Follow a row of `name, same as`, or say what is wrong with it."""
    names = row.player, row.cells["same as"]
    keys = [name_key(name) for name in names]
    own, others = (
        [p for p in pupils if key in (name_key(p.name), p.full_name.lower())] for key in keys
    )
    for name, found in zip(names, (own, others), strict=True):
        if not found:
            return say("unknown_name", name=quoted(name))
    for pupil in own:
        near = [other for other in others if other.group == pupil.group] or others
        targets = others[:1] if keys[0] == keys[1] else near
        if len({target.person for target in targets}) > 1:
            return say("unclear_name", name=quoted(names[1]), example=quoted(targets[0].full_name))
        if pupil.person is not targets[0].person:
            pupil.person.same_as = targets[0].person
    return ""


def _report_likenesses(
    people: Sequence[Pupil], problems: list[Problem], notes: list[Problem]
) -> None:
    """Names in one group that differ by accents or marks are a problem, and by a letter a note."""
    seen: dict[tuple[str, str], Pupil] = {}
    for person in sorted(people, key=lambda each: -len(each.rows)):
        letters = _letters(person.name)
        keys = [(person.group, each) for each in (letters, *_less_a_letter(person.name)) if each]
        if other := next((seen[key] for key in keys if key in seen), None):
            message = say("like_name", name=quoted(person.name), other=quoted(other.name))
            if letters == _letters(other.name):
                problems.append(person.rows[0].problem(message))
            elif RARER * len(person.rows) <= len(other.rows):
                notes.append(person.rows[0].problem(message))
        for key in keys:
            seen.setdefault(key, person)


def _letters(name: str) -> str:
    parts = unicodedata.normalize("NFKD", name.lower())
    return "".join(part for part in parts if unicodedata.category(part)[0] in "LN")


def _less_a_letter(name: str) -> list[str]:
    """Two names that share one of these are one keystroke apart. Numbers and initials are meant."""
    letters = _letters(name)
    if not SHORTEST_ALIKE <= len(letters) <= 30 or re.search(r"[0-9]| .\.?$", name):
        return []
    return [letters[:at] + letters[at + 1 :] for at in range(len(letters))]
