"""A game's findings. Which there are depends on the kind of game."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from hotdice.engine import Engine
from hotdice.players.policy import Policy
from hotdice.rules import PressRules
from hotdice.solver.transitions import Table
from hotdice.store.rows import Findings, Heuristic, Loss
from hotdice.surveys import keep_heuristics, keep_turn, pot, press_heuristics, press_turn, race

Duel = race.Duel | pot.Duel


class Survey(NamedTuple):
    describe_game: Callable[[], Findings]
    describe_turn: Callable[[Policy], Findings]
    mean_turn: Callable[[Policy], float]
    describe_length: Callable[[int], Findings]  # for so many players
    describe_play: Callable[[int], Findings]
    duel: Callable[[], Duel]
    # For rules of thumb:
    points_loss: Callable[[], Callable[[Policy], float]]
    worth_searching: Callable[[], bool]
    search: Callable[[bool, Loss], list[Heuristic]]


def survey(engine: Engine) -> Survey:
    table, rules = engine.table, engine.game.rules
    if isinstance(table, Table):
        assert isinstance(rules, PressRules)
        return Survey(
            partial(press_turn.describe_game, table, rules),
            partial(press_turn.describe_turn, table),
            partial(press_turn.mean_turn, table),
            partial(race.describe_length, table),
            partial(race.describe_play, table),
            partial(race.Duel, table),
            partial(press_heuristics.points_loss, table),
            partial(press_heuristics.worth_searching, table),
            partial(press_heuristics.search, table),
        )
    return Survey(
        partial(keep_turn.describe_game, table),
        partial(keep_turn.describe_turn, table),
        partial(keep_turn.mean_turn, table),
        partial(pot.describe_length, table),
        partial(pot.describe_play, table),
        partial(pot.Duel, table),
        partial(keep_heuristics.points_loss, table),
        partial(keep_heuristics.worth_searching, table),
        partial(keep_heuristics.search, table),
    )
