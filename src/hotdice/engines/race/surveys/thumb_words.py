"""A press-your-luck rule of thumb as steps, a table and a worked roll."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from hotdice.engines.policy import Policy
from hotdice.engines.race.table import RaceTable
from hotdice.engines.thumb_rule import NEVER, Parameters, Wording, by_dice
from hotdice.model.race import EQUAL_TURNS
from hotdice.model.rows import Row
from hotdice.model.views import Turn
from hotdice.rules.phrases import NUMBERS

MOST_KEEPS = 4  # in a worked roll
DICE, LIMIT, LEAD, BONUS = "Dice left to roll", "Limit", "Lead needed", "Bonus"
DOING = "bank", "roll again", "bank"
MARKING = "mark “bank”", "mark “roll”", "take that keep and bank"


def dice_left(table: RaceTable) -> list[int]:
    """The counts of dice that a keep can leave to roll."""
    return sorted({table.states[state].dice for state in set(table.turn.next_state.tolist())})


def wording(table: RaceTable, given: Parameters, to_win: bool) -> Wording:
    limits, left = given["points"], dice_left(table)
    rows = {} if isinstance(limits, int) else {LIMIT: limits}
    for side in "behind", "ahead":
        if given.get("gap") and given[side] != limits:
            rows[f"{LIMIT} when {side}"] = given[side]
    for name, heading in ("lead", LEAD), ("bonus", BONUS):
        if any(given.get(name, ())):
            rows[heading] = given[name]
    lookup = by_dice(DICE, left, rows)
    # With one count of dice, the numbers fit in the steps.
    names = {
        heading: cells[0] if len(left) == 1 else f"the {heading.lower()}"
        for heading, cells in lookup.items()
    }
    names.setdefault(LIMIT, f"{limits:,}" if isinstance(limits, int) else "")
    chooses, lookup = BONUS in rows, lookup if len(left) > 1 else {}
    tests = list(_tests(table, given, names, to_win, chooses))
    steps = [_keeping(table, chooses), _guide(len(tests), chooses, lookup), *tests]
    if chooses:
        steps += [
            "A keep marked “bank” counts as its turn total. One marked “roll” counts as its turn "
            "total plus the bonus, which is only for choosing and is never scored.",
            "Take the keep that counts highest, and bank or roll as it is marked. On a tie, take "
            "more points, and then more dice left.",
        ]
    return Wording([step for step in steps if step], lookup)


def _keeping(table: RaceTable, chooses: bool) -> str:
    dice, left, turn = table.states[0].dice, dice_left(table), table.turn
    if np.diff(turn.first_move).max() == 1:
        return "Add the roll's points to your turn total."
    keep = "A keep is what you set aside from a roll to score."
    refill = f" A keep that uses up the dice leaves {dice}, as you would roll them all again."
    refill *= len(left) > 1 and dice in left
    if chooses:
        return (
            f"{keep} For each keep that the roll allows, work out your new turn total and the dice "
            f"left to roll.{refill}"
        )
    ties = ", or on a tie the one that leaves more dice" * (len(left) > 1)
    return f"{keep} Take the one with the most points{ties}. Add it to your turn total.{refill}"


def _guide(tests: int, chooses: bool, lookup: dict[str, list[str]]) -> str:
    steps = "the next step" if tests == 1 else f"the first of the next {NUMBERS[tests]} steps"
    words = "Mark each keep “bank” or “roll”" if chooses else "Bank or roll again"
    words += f", by {steps}{' that applies' * (tests > 1)}."
    if lookup:
        words += " Look up numbers in the table by the dice left to roll."
    if any(NEVER in cells for cells in lookup.values()):
        words += f" A number given as “{NEVER}” cannot be reached."
    return words if tests > 1 or lookup else ""


def _tests(
    table: RaceTable, given: Parameters, names: dict[str, str], to_win: bool, chooses: bool
) -> Iterator[str]:
    """Of whether to bank. The first that applies decides."""
    race, (bank, roll, win) = table.race, MARKING if chooses else DOING
    target = f"{race.shown_target:,} or more"
    finish = f"If banking would bring your score to {target},"
    if not table.merged.may_stop.all() or race.opening > 1:
        yield f"If the rules do not let you bank, {roll}."
    if to_win and race.ends_at_target:
        yield f"{finish} {win}."
    elif to_win:
        if race.ending == EQUAL_TURNS:
            yield f"If you play second, and banking would end the game with you ahead, {win}."
        yield (
            f"If your rival has {target}, this is your last turn. If banking would put you ahead, "
            f"{win}. If you would only tie or be behind, {roll}."
        )
        yield (
            f"{finish} your rival may yet pass you. If you would be ahead by at least "
            f"{names[LEAD]}, {bank}. If not, {roll}, even past the target."
            if LEAD in names
            else f"{finish} {bank}."
        )
    if sprint := given.get("sprint"):
        yield f"If either of you has banked {sprint:,} or more, {roll}."
    instead = "".join(
        f" If you began the turn {given['gap']:,} or more {side}, use {names[row]} instead."
        for side in ("behind", "ahead")
        if (row := f"{LIMIT} when {side}") in names
    )
    yield f"If your turn total is at least {names[LIMIT]}, {bank}. If not, {roll}.{instead}"


def worked_roll(table: RaceTable, policy: Policy, given: Parameters) -> list[Row]:
    """A row for each keep, in a lone turn. The roll is one that shows most of the rule."""
    limits = given["points"]
    limit = (limits if isinstance(limits, int) else limits[0]) // table.race.unit
    first = {move.state for roll in table.turn.rolls(0) for move in table.turn.moves(roll)}
    cold = [state for state in sorted(first) if not table.states[state].hot]
    places = [(0, 0), *product(cold, (limit // 2, limit * 9 // 10))]
    found = (
        _keeps(table, policy, roll, held)
        for state, held in places
        for roll in table.turn.rolls(state)
        if not table.turn.ending(state, roll)
    )
    return max(found, key=_lesson, default=[])


def _lesson(keeps: list[Row]) -> tuple[object, ...]:
    distinct = (
        len({row["keep"] for row in keeps}) == len({row["worth"] for row in keeps}) == len(keeps)
    )
    actions = {row["action"] for row in keeps}
    mixed = len(actions) + ("bank" in actions)
    plain = len(keeps) <= MOST_KEEPS and distinct
    return plain, not keeps[0]["chosen"], mixed, not keeps[0]["turn"], min(3, len(keeps))


def _keeps(table: RaceTable, policy: Policy, roll: int, held: int) -> list[Row]:
    assert policy.decide
    race, graph, rows = table.race, table.turn, list[Row]()
    for move in graph.moves(roll):
        total, dice = held + move.points, graph.states[move.state].dice
        turn = Turn(total * race.unit, dice, can_bank=move.may_stop and total >= race.min_bank)
        rows.append(
            {"roll": graph.names.spell(graph.faces[roll]), "turn": held * race.unit, "dice": dice}
            | {"keep": graph.names.spell(move.keep), "total": turn.points}
            | {"worth": policy.rate(turn) if policy.rate else turn.points}
            | {"action": "bank" if turn.can_bank and policy.decide(turn) else "roll"}
        )
    best = max(rows, key=lambda row: row["worth"])
    return [row | {"chosen": row is best} for row in rows]
