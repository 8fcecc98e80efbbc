"""A game is a turn and a match. Any turn goes with any match."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from hotdice.model.results import Action
from hotdice.model.turn import Outcome, TurnGraph


class Match(Protocol):
    """What happens between turns. A *position* is any hashable value that holds what matters."""

    @property
    def unit(self) -> int:
        """The points in one step of a score."""

    def start(self, players: int, /) -> Any: ...

    def mover(self, position: Any, /) -> int: ...

    def score(self, position: Any, seat: int, /) -> int: ...

    def least_bank(self, position: Any, /) -> int | None:
        """The fewest points on which the mover may choose to stop, if there is such a rule."""

    def after(self, position: Any, outcome: Outcome, /) -> Sequence[Any]:
        """The positions that may follow, each as likely as the others."""

    def shares(self, position: Any, /) -> list[float] | None:
        """Each seat's share of the win, once the game is over."""


AnyMatch = TypeVar("AnyMatch", bound=Match, covariant=True)


@dataclass(frozen=True, eq=False)
class Model(Generic[AnyMatch]):
    turn: TurnGraph
    match: AnyMatch
    digest: str  # equal for games that play alike

    def actions(self, position: Any, points: int, state: int, may_stop: bool) -> list[Action]:
        """What the mover may do after a move that brought the turn to these points and state."""
        if not self.turn.rolls(state):
            return ["bank"]
        least = self.match.least_bank(position)
        return ["bank", "roll"] if may_stop and (least is None or points >= least) else ["roll"]
