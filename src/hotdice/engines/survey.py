"""What an engine can find out about its game for the site, as rows of the result tables."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from hotdice.engines.policy import Policy
from hotdice.engines.thumb_rule import ThumbRules
from hotdice.errors import HotdiceError
from hotdice.model.arrays import Floats, Ints
from hotdice.model.results import Distribution, Shares
from hotdice.model.rows import Findings, Row

ComboShares = dict[str, float]  # by a combo's name


@dataclass(frozen=True)
class Limits:
    """What the totals of one turn can be. In a pot, `scores` lists every possible score."""

    can_bust: bool
    most: int
    most_rolls: int | None
    scores: tuple[int, ...] = ()
    unit: int = 1
    least: int = 1  # of a turn that scores
    has_penalties: bool = False
    per_roll: tuple[int, int] | None = None  # the fewest and the most points of a scoring roll


GRADING_NEEDS = (
    "Grading needs a turn that can be listed. The game must have no scorecard, no memory, "
    "no moves that read the turn's points, and no loops that cost points."
)
_CANNOT_GRADE = f"recorded play cannot be graded in this game. {GRADING_NEEDS}"


class Visits(NamedTuple):
    """Where the best lone turn rolls. The three arrays have an entry for each such place."""

    states: Ints
    points: Ints
    times: Floats  # the expected number of rolls there


class Duel(Protocol):
    """Exact results of whole games, mostly for two. It may keep its work on a policy for reuse."""

    @abstractmethod
    def shares(self, policies: Sequence[Policy]) -> Shares: ...

    @abstractmethod
    def against_best_response(self, policy: Policy) -> float:
        """One minus the share of the rival that exploits it best, with seats alternating."""

    @abstractmethod
    def estimator(self) -> Callable[[Policy], float]:
        """A quick measure of how far a policy's share falls short of a half, against the best."""

    def needs_estimates(self, _policy: Policy) -> bool:
        """Whether policies like this one take too long to evaluate exactly in a search."""
        return False

    def losses(self, _policy: Policy, _rival: Policy | None = None, /) -> Iterator[Row]:
        """Where a policy loses share against the optimum, or a rival, with seats alternating."""
        return iter(())


class Survey(Protocol):
    """An engine supplies the abstract methods, and any others that suit its kind of game."""

    # A lone turn

    @abstractmethod
    def describe_turn(self, policy: Policy) -> Findings:
        """A policy's lone turn, and where it falls short of the best."""

    @abstractmethod
    def mean_turn(self, policy: Policy) -> float:
        """A policy's expected score for each turn, in the long run."""

    @abstractmethod
    def usual_points(self, players: int) -> tuple[int, int]:
        """The lowest and the highest turn points that are worth trying as a parameter."""

    def describe_game(self) -> Findings:
        """Best play for points."""
        return {}

    def visits(self) -> Visits | None:
        """None if `describe_game` covers every decision, so that none needs listing."""
        return None

    def combo_use(self) -> tuple[ComboShares, ComboShares]:
        """The shares of all rolls in which each combo is offered, and in which it is taken."""
        return {}, {}

    def thumb_rules(self, _to_win: bool, /) -> ThumbRules | None:
        """None if the built-in rules of thumb do not fit the game, or take too long to cost."""
        return None

    # Whole games

    @abstractmethod
    def duel(self) -> Duel: ...

    def describe_match(self, _players: int, /) -> Findings:
        """The course of a game under best play to win, such as its length."""
        return {}

    def describe_play(self, _players: int, /) -> Findings:
        """How best play to win changes with the position."""
        return {}

    def starting_scores(self) -> range:
        """The head starts that are worth trying, in units. A game may have none."""
        return range(0)

    def head_starts(self, _seat: int, /) -> list[Row]:
        """The first seat's share, with this seat ahead by each of the `starting_scores`."""
        return []

    # Grading recorded play

    def limits(self) -> Limits:
        raise HotdiceError(_CANNOT_GRADE)

    def scores_and_rolls(self, _policy: Policy, /) -> tuple[Distribution, float]:
        """Of a lone turn: the distribution of its score, and its expected number of rolls."""
        raise HotdiceError(_CANNOT_GRADE)

    def never_banking(self) -> dict[str, list[tuple[int, float]]]:
        """For a turn that never banks: the chances of its `rolls`, and of the points `lost`."""
        return {}
