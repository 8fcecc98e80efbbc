"""A game that a program plays one step at a time."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Any, Literal

from hotdice.display import Row, Tabular, figures_of
from hotdice.engines.choosing import player_of
from hotdice.engines.native.chance import stream, words_of
from hotdice.engines.policy import Player, Policy, pick
from hotdice.engines.position_columns import position_columns
from hotdice.engines.protocol import Engine
from hotdice.engines.simulation import ACTIONS
from hotdice.errors import HotdiceError
from hotdice.model.card_turn import Held
from hotdice.model.faces import Shown
from hotdice.model.steps import (
    End,
    Option,
    Roll,
    Start,
    Step,
    branches_of,
    plays_of,
    random_branch,
)
from hotdice.model.views import Table
from hotdice.rules.memory import MemoryMatch
from hotdice.rules.python import PythonRules
from hotdice.strategies.binding import bind
from hotdice.strategies.definition import Strategy
from hotdice.strategies.roster import Entry


@dataclass(frozen=True)
class LegalPlay:
    """One thing that a player may do now. A roll that busts has the one play "bust"."""

    action: Literal["roll", "bank", "bust", "win", "take over"]
    keep: Shown = ()  # the faces to set aside
    points: int = 0  # the turn's, after the play. For a bust, those that are lost
    dice: int = 0  # to roll next, if the turn goes on
    name: str = ""  # the move's, in a game written in Python
    state: str = ""  # the label of the state that it leads to, if that has one
    choice: str = ""  # the box to fill, or how to end the turn in a game with memory


class Arena:
    """What all the states of a game share. It can start any number of games."""

    def __init__(self, engine: Engine, players: int, find: Callable[[Any], Entry]) -> None:
        self.engine, self.players, self.find = engine, players, find
        self.is_lone = players == 1 and not engine.game.is_solo
        model = engine.model
        self.model = model.for_one_turn() if self.is_lone else model
        self.first = self.model.match.start(players)
        self._seated: dict[tuple[object, int], tuple[Policy, Player]] = {}
        self._seed = 0

    def start(self, seed: int) -> "GameState":
        self._seed = seed
        for (_, seat), (policy, _) in self._seated.items():
            self._reset(policy, seat)
        return GameState(self, stream(seed, "steps")[0], 0, self.first, Start(self.first), 0)

    def player(self, strategy: str | Strategy, seat: int) -> Player:
        if (strategy, seat) not in self._seated:
            policy = bind(self.engine, self.find(strategy), self.players)
            self._reset(policy, seat)
            self._seated[strategy, seat] = (
                policy,
                player_of(self.engine, self.model, policy, self.is_lone),
            )
        return self._seated[strategy, seat][1]

    def _reset(self, policy: Policy, seat: int) -> None:
        if policy.state:
            policy.state.seed(stream(self._seed, "seat", seat).tolist())
            policy.state.forget()


class GameState(Tabular):
    """A game at one moment: just after a roll, or else when it is over.

    The same seed and the same plays give the same dice.
    """

    def __init__(
        self, arena: Arena, key: Any, draws: int, position: Any, step: Step, turns: int
    ) -> None:
        """Goes on from the step, until a player has something to do."""
        self._arena, self._model, self._match = arena, arena.model, arena.model.match
        self._key = key
        words, branch = words_of(key, draws), None
        while not (isinstance(step, Start) and self._has_ended(position, turns)):
            branch = random_branch(self._model, position, step, True, words.__next__)
            if isinstance(step, Roll) or branch.options[1:]:
                break
            step, branch = branch.options[0].step, None
            if isinstance(step, Start):
                position, turns = step.position, turns + 1
        self._draws, self._position, self._step, self._branch = draws + 1, position, step, branch
        self._turns = turns

    @property
    def is_over(self) -> bool:
        return self._branch is None

    @property
    def player(self) -> int | None:
        """The seat that is to play, counted from 0, or None once the game is over."""
        return None if self.is_over else self._match.mover(self._position)

    @property
    def roll(self) -> Shown:
        """It is empty where a choice is made with no dice."""
        if not self._branch or isinstance(self._step, Start):
            return ()
        return self._model.turn.names.shown(self._model.turn.faces[self._branch.roll])

    @property
    def points(self) -> int:
        """The turn's, before this roll."""
        return self._step.points * self._match.unit if isinstance(self._step, Roll) else 0

    @property
    def scores(self) -> list[int]:
        """By seat."""
        seats = range(self._arena.players)
        return [self._match.score(self._position, seat) * self._match.unit for seat in seats]

    @property
    def turns(self) -> int:
        """Those that have ended, by all the players together."""
        return self._turns

    @property
    def win(self) -> list[float] | None:
        """Each seat's share of the win, once a game for two or more is over."""
        return self._match.shares(self._position) if self._arena.players > 1 else None

    @property
    def plays(self) -> list[LegalPlay]:
        """Their order depends only on the rules, the position and the roll."""
        return [play for play, *_ in self._ways]

    @property
    def position(self) -> dict[str, Any]:
        """As in `Policy.positions`, seen from the player to move."""
        columns = {} if self.is_over else position_columns(self._match, [self._position])
        return {name: _plain(column[0]) for name, column in columns.items()}

    @property
    def state(self) -> Any:
        """In a game written in Python: its own state, before this roll."""
        engine, step = self._arena.engine, self._step
        in_python = isinstance(engine.game.rules, PythonRules)
        return engine.own_state(step.state) if in_python and isinstance(step, Roll) else None

    @property
    def state_id(self) -> int:
        """The state's number if the turn is listed. On a scorecard, the rolls to come."""
        state = self._step.state if isinstance(self._step, Roll) else 0
        return (
            state.rolls_left if isinstance(state, Held) else state if isinstance(state, int) else 0
        )

    @property
    def table(self) -> Table | None:
        """In a game with memory: as it stood when the turn began."""
        match = self._match
        return match.table(self._position) if isinstance(match, MemoryMatch) else None

    def after(self, play: LegalPlay) -> "GameState":
        """The next state, with its dice rolled. This one stays as it is."""
        for legal, _, step in self._ways:
            if legal == play:
                return GameState(
                    self._arena, self._key, self._draws, self._position, step, self._turns
                )
        why = "the game is over" if self.is_over else "give one of state.plays"
        raise HotdiceError(f"{play!r:.200} is not a legal play here: {why}.")

    def play_of(self, strategy: str | Strategy) -> LegalPlay:
        """The play that a strategy would make here."""
        if not self._branch:
            raise HotdiceError("the game is over, so there is no play to make.")
        position, step, branch = self._position, self._step, self._branch
        player = self._arena.player(strategy, self._match.mover(position))
        if isinstance(step, Roll) and not player.counts_rolls:
            step = step._replace(rolls=0)
            branch = branch._replace(options=plays_of(self._model, position, step, branch.roll))
        picked = pick(player, position, step, branch)
        number = [_kind(each) for each in branch.options].index(_kind(picked))
        ways = {play.choice: play for play, option, _ in self._ways if option == number}
        if len(ways) > 1 and isinstance(end := picked.step, End) and end.choice is None:
            (choices,) = branches_of(self._model, position, end, counts_rolls=False)
            picked = pick(player, position, end, choices)
        choice = picked.step.choice if isinstance(picked.step, End) else None
        return ways[choice] if choice else next(iter(ways.values()))

    def reseeded(self, seed: int) -> "GameState":
        """The same state with other dice to come, as a search needs."""
        other = copy(self)
        other._key = stream(seed, "steps")[0]
        return other

    def __repr__(self) -> str:
        return f"GameState({', '.join(f'{key}={value}' for key, value in self._figures().items())})"

    def _figures(self) -> Row:
        names = (
            ["scores", "turns", "win"] if self.is_over else ["player", "scores", "points", "roll"]
        )
        return {name: getattr(self, name) for name in names}

    def _rows(self) -> list[Row]:
        return [*map(figures_of, self.plays)]

    def _has_ended(self, position: Any, turns: int) -> bool:
        return turns > 0 if self._arena.is_lone else bool(self._match.shares(position))

    @cached_property
    def _ways(self) -> list[tuple[LegalPlay, int, Step]]:
        """Each play, with the number of its option and the step that follows."""
        found: list[tuple[LegalPlay, int, Step]] = []
        for number, option in enumerate(self._branch.options if self._branch else ()):
            play = self._described(option)
            if isinstance(end := option.step, End):
                choices = self._match.choices(self._position, end.outcome)
                found += [(replace(play, choice=c), number, End(end.outcome, c)) for c in choices]
            else:
                found.append((play, number, option.step))
        return found

    def _described(self, option: Option) -> LegalPlay:
        turn, (step, move, points) = self._model.turn, option
        if isinstance(step, End):
            play = LegalPlay(
                ACTIONS.get(step.outcome.kind, "bust"), points=points * self._match.unit
            )
        else:
            assert isinstance(step, Roll)
            action: Any = "take over" if step.points and not move else "roll"
            play = LegalPlay(action, (), step.points * self._match.unit, turn.dice(step.state))
        if not move:
            return play
        label = turn.states[move.state].label
        return replace(play, keep=turn.names.shown(move.keep), name=move.name, state=label)


def _kind(option: Option) -> object:
    """What tells a roll's options apart, whatever choice goes with them."""
    return option.move, option.step.outcome if isinstance(option.step, End) else option.step


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return None if isnan(value) else int(value)
    return value if isinstance(value, str) else value.item()
