"""A published press-your-luck game, replayed move by move against the rules.

A move that breaks a rule is marked, and the game goes on as it was published.
"""

from dataclasses import dataclass
from typing import Any

from hotdice.errors import HotdiceError
from hotdice.model.dice import parse_faces, spell
from hotdice.press.scoring import Scorer
from hotdice.rules import PressRules, Rules
from hotdice.store.rows import Findings, Row
from hotdice.study.job import Job


@dataclass
class Player:
    rules: PressRules
    score: int = 0
    busts: int = 0  # in a row
    opened: bool = False

    def may_bank(self, points: int) -> bool:
        return points >= self.rules.min_bank and (self.opened or points >= self.rules.opening)

    def bank(self, points: int) -> None:
        self.score, self.busts, self.opened = self.score + points, 0, True

    def bust(self, dice: int) -> None:
        self.score -= self.rules.bust_penalty.get(dice, 0)
        self.busts += 1
        if (streak := self.rules.bust_streak) and self.busts == streak.busts:
            self.score, self.busts = self.score - streak.penalty, 0


def run(job: Job) -> Findings:
    examples = job.settings["examples"]
    return {"examples": [row for given in examples for row in _replayed(job.game.rules, given)]}


def _replayed(rules: Rules, given: dict[str, Any]) -> list[Row]:
    rows = []
    if not isinstance(rules, PressRules):
        raise HotdiceError(f"{given['source']}: examples are for press-your-luck games.")
    scorer, players = Scorer(rules), [Player(rules) for _ in range(given["players"])]
    last_turns = len(players) - 1 if rules.ending == "last-turn" else 0
    turn, points, dice, hot, final_turn = 0, 0, rules.dice, 0, None
    for step, move in enumerate(given["moves"], 1):
        roll, seat = parse_faces(move["roll"], rules.sides), turn % len(players)
        keep = parse_faces(move["keep"], rules.sides) if move["keep"] else ()
        action = "bust" if not keep else "bank" if move["bank"] else "roll"
        options, player = scorer.options(roll, hot), players[seat]
        fitting = [
            o for o in options if o.keep == keep and move["points"] in (None, points + o.points)
        ]
        allowed = fitting
        if action == "bank":  # The same dice may score in two ways, of which one allows it.
            allowed = [o for o in fitting if not o.must_roll and player.may_bank(points + o.points)]
        legal = bool(allowed) if keep else not (options or move["bank"])
        legal &= len(roll) == dice and (final_turn is None or turn <= final_turn)
        if fitting:
            chosen = (allowed or fitting)[0]
            points, dice, hot = points + chosen.points, chosen.dice, chosen.hot
        if action == "bank":
            player.bank(points)
        elif action == "bust":
            player.bust(len(roll))
        if final_turn is None and player.score >= rules.target:
            final_turn = turn + last_turns
        rows.append(
            {"source": given["source"], "step": step, "turn": turn + 1, "seat": seat + 1}
            | {"roll": spell(roll), "keep": spell(keep), "legal": legal, "points": points}
            | {"action": action, "score": player.score}
        )
        if action != "roll":
            turn, points, dice, hot = turn + 1, 0, rules.dice, 0
    return rows
