"""Totals that could pass for turns: running totals, and sums with no word to mark them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import exp, log

from hotdice.research.records.cells import read_number
from hotdice.research.records.results import Problem, SlipError
from hotdice.research.records.rows import Row, name_key
from hotdice.research.records.tables import Table
from hotdice.research.records.vocabulary import WORDS, say

RUNNING, SEPARATE = "running total", "turn points"  # A header or a title may say which it holds.
UNLIKELY_ORDER, UNLIKELY_RISE = 0.01, 0.001

Scores = list[tuple[Row, int]]


def without_totals(table: Table, rows: list[Row], problems: list[Problem]) -> list[Row]:
    """The rows of a table of turns, each with one turn's points or with a slip."""
    if table.says(SEPARATE):
        return rows
    by_player = defaultdict[tuple[str, str, str], list[Row]](list)
    for row in rows:
        by_player[row.group, row.match, name_key(row.player)].append(row)
    if table.says(RUNNING) and not _has_points_beside(table):
        for own in by_player.values():
            _take_differences(own)
        return rows
    runs = [_scores(own) for own in by_player.values()]
    for row in _unmarked_sums(runs, _scores(rows)):
        row.slip = row.slip or say("hidden_total")
    if _keep_rising([[points for row, points in run if not row.slip] for run in runs]):
        problems.append(Problem(table.sheet.source, table.head.number, say("running_doubt")))
        return []
    return rows


def _has_points_beside(table: Table) -> bool:
    """Whether the running totals have a column of their own, which is not the one that is read."""
    header = table.header
    if header.scores or RUNNING in table.head.cells[header.places["points"]].lower():
        return False
    places = [at for at, cell in enumerate(table.head.cells) if RUNNING in cell.lower()]
    return any(any(line.cells[at : at + 1]) for at in places for line in table.lines)


def _number_in(row: Row) -> int | None:
    try:
        return read_number("points", row.cells["points"])
    except SlipError:
        return None


def _scores(rows: Iterable[Row]) -> Scores:
    return [(row, points) for row in rows if (points := _number_in(row)) is not None]


def _take_differences(rows: Sequence[Row]) -> None:
    before: int | None = 0
    for row in rows:
        if row.cells["points"].lower() in WORDS["bust"]:
            continue
        total = _number_in(row)
        if total is not None and before is None:
            row.slip = say("running_unknown")
        elif total is not None and before is not None:
            row.cells["points"] = str(total - before)
        before = total


def _ends_in_its_sum(run: Scores) -> bool:
    return len(run) > 2 and 0 < run[-1][1] == sum(points for _, points in run[:-1])


def _unmarked_sums(runs: Sequence[Scores], whole: Scores) -> list[Row]:
    """One such sum can be chance. It is doubted if it alone lacks a label, or everybody has one."""
    if len(runs) > 1 and all(map(_ends_in_its_sum, runs)):
        return [run[-1][0] for run in runs]
    return [
        run[-1][0]
        for run in (*runs, whole)
        if _ends_in_its_sum(run) and not run[-1][0].is_labelled
        if all(row.is_labelled for row, _ in run[:-1])
    ]


def _keep_rising(runs: Sequence[Sequence[int]]) -> bool:
    """Separate turns come in any order with equal chance."""
    steps = [after - before for run in runs for before, after in pairwise(run)]
    ups, downs = sum(step > 0 for step in steps), sum(step < 0 for step in steps)
    if downs:  # Hoeffding's bound on a sign test, which allows for a slip or a new game.
        return ups > downs and exp(-((ups - downs) ** 2) / (2 * (ups + downs))) <= UNLIKELY_RISE
    log_chance = 0.0  # that every run is in order
    for run in runs:
        seen = Counter[int]()
        for count, points in enumerate(run, 1):
            seen[points] += 1
            log_chance += log(seen[points] / count)
    return log_chance <= log(UNLIKELY_ORDER)
