"""A published press-your-luck game, replayed move by move against the rules."""

from hotdice.dice import parse_faces, spell
from hotdice.engine.rows import Findings
from hotdice.errors import HotdiceError
from hotdice.jobs.task import Task
from hotdice.press.scoring import Scorer
from hotdice.rules import PressRules


def run(task: Task) -> Findings:
    rules, given, rows = task.job.game.rules, task.job.settings, []
    if not isinstance(rules, PressRules):
        raise HotdiceError(f"{given['source']}: examples are for press-your-luck games.")
    scorer, scores = Scorer(rules), [0] * given["players"]
    turn, points, dice, hot = 0, 0, rules.dice, 0
    for step, move in enumerate(given["moves"], 1):
        roll, seat = parse_faces(move["roll"], rules.sides), turn % len(scores)
        keep = parse_faces(move["keep"], rules.sides) if move["keep"] else ()
        options = scorer.options(roll, hot)
        fitting = [
            o for o in options if o.keep == keep and move["points"] in (None, points + o.points)
        ]
        legal = len(roll) == dice and (bool(fitting) if keep else not options)
        action = "bust" if not keep else "bank" if move["bank"] else "roll"
        if fitting:
            points, dice, hot = points + fitting[0].points, fitting[0].dice, fitting[0].hot
            legal &= action == "roll" or (not fitting[0].must_roll and points >= rules.min_bank)
        scores[seat] += {"bank": points, "bust": -rules.bust_penalty.get(len(roll), 0)}.get(
            action, 0
        )
        rows.append(
            {"source": given["source"], "step": step, "turn": turn + 1, "seat": seat + 1}
            | {"roll": spell(roll), "keep": spell(keep), "legal": legal, "points": points}
            | {"action": action, "score": scores[seat]}
        )
        if action != "roll":
            turn, points, dice, hot = turn + 1, 0, rules.dice, 0
    return {"examples": rows}
