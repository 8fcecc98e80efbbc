"""A published press-your-luck game, replayed move by move against the rules.

A move that breaks a rule is marked, and the game goes on as it was published.
"""

from typing import Any

from hotdice.errors import HotdiceError
from hotdice.model.referee import Referee
from hotdice.model.rows import Findings, Row
from hotdice.rules import PressRules, Rules
from hotdice.rules.press import compile_press
from hotdice.study.jobs.task import Task


def run(task: Task) -> Findings:
    rules, examples = task.job.game.rules, task.job.settings["examples"]
    return {"examples": [row for given in examples for row in _replayed(rules, given)]}


def _replayed(rules: Rules, given: dict[str, Any]) -> list[Row]:
    if not isinstance(rules, PressRules):
        raise HotdiceError(f"{given['source']}: examples are for press-your-luck rule files.")
    rows, referee = [], Referee(compile_press(rules), given["players"])
    unit, names = referee.match.unit, rules.names
    for step, move in enumerate(given["moves"], 1):
        roll, turn = names.parse(move["roll"]), referee.turns
        keep = names.parse(move["keep"]) if move["keep"] else ()
        action = "bust" if not keep else "bank" if move["bank"] else "roll"
        if keep:
            total = None if move["points"] is None else move["points"] / unit
            legal = referee.keep(roll, keep, action, total)
        else:
            legal = referee.moves(roll) == [] and not move["bank"]
        seat, points = (
            turn % given["players"] if referee.shares else referee.mover,
            referee.points * unit,
        )
        if action == "bank":
            referee.bank()
        elif action == "bust":
            referee.end_on(roll)
        rows.append(
            {"source": given["source"], "step": step, "turn": turn + 1, "seat": seat + 1}
            | {
                "roll": names.spell(roll),
                "keep": names.spell(keep),
                "legal": legal,
                "points": points,
            }
            | {"action": action, "score": referee.score(seat) * unit}
        )
    return rows
