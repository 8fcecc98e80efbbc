"""A game is a turn and a match. Any turn goes with any match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar  # Before Python 3.13, the standard one takes no default.

from hotdice.model.race import FIRST_TO_TARGET, Race
from hotdice.model.results import Action
from hotdice.model.turn import BANK, WIN, Move, Outcome, TurnGraph, TurnRules


class Match(Protocol):
    """What happens between turns. A *position* is any hashable value that holds what matters."""

    @property
    def unit(self) -> int:
        """The points in one step of a score."""

    @property
    def sign(self) -> int:
        """1 where a higher score is better, and -1 where a lower one is."""

    @property
    def is_solo(self) -> bool:
        """Whether one player plays the whole game. Otherwise one player has only a lone turn."""

    @property
    def is_for_total(self) -> bool:
        """Whether a lone player plays for their total, and not for the fewest turns."""

    def start(self, players: int, /) -> Any: ...

    def players(self, position: Any, /) -> int: ...

    def mover(self, position: Any, /) -> int: ...

    def score(self, position: Any, seat: int, /) -> int: ...

    def first_state(self, position: Any, /) -> Any:
        """The state of the turn graph in which the mover's turn starts."""

    def offer(self, position: Any, /) -> tuple[int, int] | None:
        """The points and state of a turn that the mover may take over."""

    def least_bank(self, position: Any, /) -> int | None:
        """The fewest points on which the mover may choose to stop, if there is such a rule."""

    def most_points(self, position: Any, /) -> int | None:
        """The most points that the mover's turn may hold, if there is such a rule."""

    def choices(self, position: Any, outcome: Outcome, /) -> Sequence[str]:
        """The names of the ways to enter a finished turn, such as the boxes that it may fill."""

    def after(self, position: Any, outcome: Outcome, choice: str = "", /) -> Sequence[Any]:
        """The positions that may follow, each as likely as the others."""

    def shares(self, position: Any, /) -> list[float] | None:
        """Each seat's share of the win, once the game is over."""

    def alone(self) -> "Match":
        """The rules of a *lone turn*, which has no opponent and is played for points."""

    def lone_position(self, position: Any, seat: int, /) -> Any:
        """The position of `alone()` in which this seat would play its turn for points."""

    def solo(self) -> "Match":
        """The rules of a whole game with no opponent."""


AnyMatch = TypeVar("AnyMatch", bound=Match, covariant=True)
AnyTurn = TypeVar("AnyTurn", bound=TurnRules, covariant=True, default=TurnGraph)


@dataclass(frozen=True, eq=False)
class Model(Generic[AnyMatch, AnyTurn]):
    turn: AnyTurn
    match: AnyMatch
    digest: str  # equal for games that play alike

    def alone(self) -> "Model[AnyMatch, AnyTurn]":
        """As in a lone turn, where nothing wins at once and there is no target to go past."""
        turn = self.turn.alone()
        match: Any = self.match
        if isinstance(match, Race) and match.ends_exactly:
            match = match._replace(ending=FIRST_TO_TARGET)
        elif turn is self.turn:
            return self
        return Model(turn, match, f"{self.digest}-alone")

    def for_one_turn(self) -> "Model[AnyMatch, AnyTurn]":
        """As `alone`, with a match that has no game score either."""
        match: Any = self.match.alone()
        return replace(self.alone(), match=match)

    def starts(self, position: Any) -> list[tuple[int, Any]]:
        """The points and states from which the mover may begin: afresh, and then any offer."""
        fresh = 0, self.match.first_state(position)
        offer, most = self.match.offer(position), self.match.most_points(position)
        if offer and not self.turn.is_final(offer[1]) and (most is None or offer[0] <= most):
            return [fresh, offer]
        return [fresh]

    def legal_moves(self, position: Any, points: int, roll: Any) -> list[Move]:
        """Those of the roll's moves that a turn with these points has room for."""
        moves, most = self.turn.moves(roll), self.match.most_points(position)
        return moves if most is None else [move for move in moves if points + move.points <= most]

    def ending(self, position: Any, points: int, state: Any, roll: Any) -> Outcome | None:
        """How the roll ends the turn, if it does. A roll with no legal move is a plain bust."""
        if (ending := self.turn.ending(state, roll)) or self.match.most_points(position) is None:
            return ending
        return None if self.legal_moves(position, points, roll) else self.turn.bust(state)

    def stop(self, position: Any, points: int, state: Any) -> Outcome:
        """To be made to stop on less than may be banked is a bust."""
        if not self.turn.is_final(state):
            return Outcome(BANK, points, state)
        end, least = self.turn.states[state], self.match.least_bank(position)
        short = least is not None and points < least
        if not end.wins and (end.busts or short):
            return self.turn.bust(state)
        return Outcome(WIN if end.wins else BANK, points, state)

    def actions(self, position: Any, points: int, state: Any, may_stop: bool) -> list[Action]:
        """What the mover may do after a move that brought the turn to these points and state."""
        if self.turn.is_final(state):
            return ["bank"]
        least = self.match.least_bank(position)
        return ["bank", "roll"] if may_stop and (least is None or points >= least) else ["roll"]


AnyModel = Model[Match, TurnRules]
