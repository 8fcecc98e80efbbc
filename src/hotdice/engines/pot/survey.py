"""A pot's findings, joined behind the `Survey` protocol."""

from functools import partial

from hotdice.engines.policy import Policy
from hotdice.engines.pot import best_mean, game_survey, thumb, turn_evaluator, turn_survey
from hotdice.engines.pot.table import PotTable
from hotdice.engines.pot.thumb_words import worked_roll
from hotdice.engines.survey import Duel, Limits, Survey, Visits
from hotdice.engines.thumb_rule import ThumbRules
from hotdice.model.results import Distribution
from hotdice.model.rows import Findings
from hotdice.model.turn import TurnGraph, owners

MOST_THUMB_STEPS = 500_000  # in costing one rule of thumb to win


class PotSurvey(Survey):
    def __init__(self, table: PotTable) -> None:
        self.table = table

    def describe_turn(self, policy: Policy) -> Findings:
        return turn_survey.describe_turn(self.table, policy)

    def mean_turn(self, policy: Policy) -> float:
        return turn_evaluator.evaluate_turn(self.table, policy).mean

    def usual_points(self, _players: int) -> tuple[int, int]:
        return min(self.table.scores), max(self.table.scores)

    def describe_game(self) -> Findings:
        if self.table.additive:
            return turn_survey.describe_game(self.table)
        return {"targets": turn_survey.targets(self.table)}

    def visits(self) -> Visits | None:
        if self.table.additive:
            return None
        nodes = self.table.nodes
        return Visits(nodes.node_state, nodes.node_points, best_mean.plan(self.table).reach)

    def thumb_rules(self, to_win: bool) -> ThumbRules | None:
        table = self.table
        is_slow = to_win and table.decisions * len(table.scores) > MOST_THUMB_STEPS
        if is_slow or not table.additive:
            return None
        search = partial(thumb.rules, table, to_win)
        return ThumbRules(search, self.mean_turn, partial(worked_roll, table))

    def duel(self) -> Duel:
        return game_survey.PotDuel(self.table)

    def describe_match(self, players: int) -> Findings:
        return game_survey.describe_match(self.table, players)

    def describe_play(self, players: int) -> Findings:
        return game_survey.describe_play(self.table, players)

    def limits(self) -> Limits:
        table = self.table
        can_bust = 0 in table.scores and not table.additive
        return Limits(can_bust, max(table.scores), _most_rolls(table.turn), tuple(table.scores))

    def scores_and_rolls(self, policy: Policy) -> tuple[Distribution, float]:
        return turn_evaluator.scores_and_rolls(self.table, policy)


def _most_rolls(turn: TurnGraph) -> int:
    """The most rolls that have dice. Each state comes before all the states that it leads to."""
    sources = owners(turn.first_roll)[owners(turn.first_move)].tolist()
    longest = [0] * len(turn.states)
    for source, following in sorted(set(zip(sources, turn.next_state.tolist(), strict=True))):
        rolls = longest[source] + bool(turn.states[source].dice)
        longest[following] = max(longest[following], rolls)
    return max(longest)
