"""Questions and answers, alike for every game."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import fsum, sqrt
from typing import Literal

from hotdice.model.faces import Shown

Action = Literal["roll", "bank"]
# What the values of advice are: exact; a solution with a known error; estimated chances to win; or
# mean points, where a chance to win was asked for and none is known.
Basis = Literal["exact", "approximate", "estimate", "points"]
BLOCK = 1 << 16  # simulated games that share a random stream
MAX_UNITS = 100_000  # of a score or a turn, in a question


@dataclass(frozen=True)
class PointsSolution:
    """Best play for points. `error` bounds the distance of `mean` from the truth."""

    mean: float
    fraction: Fraction | None
    error: float


@dataclass(frozen=True)
class Shares:
    """Each seat's share of the win, and the chance that the game never ends."""

    win: list[float]
    error: float
    unfinished: float = 0.0


@dataclass(frozen=True)
class WinSolution:
    """Best play to win. The gains are the most that one player could add by playing otherwise."""

    win: list[float]
    error: float
    converged: bool = True
    unsettled: int = 0  # positions in which iteration cycled and was stopped
    gain_from_start: float = 0.0
    gain_from_worst: float = 0.0
    floor: int | None = None  # the lowest score that the solver took, if the rules allow lower


@dataclass(frozen=True)
class Distribution:
    """The score of one turn. `error` is the probability that lies beyond the listed scores."""

    pdf: dict[int, float]
    error: float = 0.0
    fraction: Fraction | None = None

    @property
    def mean(self) -> float:
        if self.fraction is not None:
            return float(self.fraction)
        return fsum(score * chance for score, chance in self.pdf.items())

    @property
    def sd(self) -> float:
        mean = self.mean
        return sqrt(fsum((score - mean) ** 2 * chance for score, chance in self.pdf.items()))


@dataclass(frozen=True)
class Play:
    keep: Shown
    action: Action
    value: float
    points: int  # what the kept dice score
    name: str = ""  # in a game written in Python: the move's, if it has one
    state: str = ""  # the label of the state that it leads to, if that has one
    certain: Literal["win", "loss"] | None = None  # the result, if no roll can change it


class Advice(list[Play]):
    """Plays, best first. `loss` is None if the advice is exact. Otherwise it is the most win
    probability that the first play can give up against the best one, and 1 if no less is proved.

    With no plays, `ending` says what the roll does.
    """

    def __init__(
        self,
        plays: Iterable[Play] = (),
        loss: float | None = None,
        ending: Literal["bust", "wipe", "win"] | None = None,
        basis: Basis = "exact",
    ) -> None:
        super().__init__(plays)
        self.loss = loss
        self.ending = ending
        self.basis = basis


@dataclass(frozen=True)
class Banking:
    """With these dice to roll, bank on turn points from `first` to `last`, if there is a last."""

    dice: int
    hot: tuple[int, ...]
    first: int
    last: int | None
    state: str = ""  # its label, where the dice do not say all


@dataclass(frozen=True)
class Outlook:
    """A position before its roll: its mean turn or chance to win, and where to bank."""

    value: float
    banking: list[Banking]
    loss: float | None = None  # None if exact, else the width of the range that the chance lies in
    fresh: float | None = None  # with piggybacking: the worth of a fresh turn instead
    plays: list[Play] = field(default_factory=list)  # where a choice comes before the roll
    basis: Basis = "exact"


@dataclass(frozen=True)
class Question:
    """A position to be advised on. With `scores` or more than one player, the aim is to win."""

    roll: tuple[int, ...]
    turn: int = 0
    hot: tuple[int, ...] = ()
    scores: tuple[int, ...] | None = None
    players: int | None = None
    busts: tuple[int, ...] = ()  # in a row, the roller's first; 0 for those left out
    opened: tuple[bool, ...] = ()  # the same. A score above 0 has opened anyway
    seat: int | None = None  # the roller's in the round, from 1
    round: int | None = None
    play_off: bool = False  # If so, `scores` and `seat` count only those who are in it.
    kept: tuple[int, ...] | None = None  # the dice kept so far, where more than their value counts
    state: str | None = None  # its label


@dataclass(frozen=True)
class Step:
    """One roll of a simulated game."""

    game: int
    turn: int  # counted from 1 over all players
    seat: int  # counted from 1, as in the first round
    roll: Shown
    keep: Shown
    points: int  # the turn's points so far; on a bust, those lost
    action: Literal["roll", "bank", "bust", "win", "take over"]
    score: int  # the player's score after this roll
    name: str = ""  # as in `Play`


def share(winners: int, seat: int) -> float:
    """`winners` has a bit for each seat."""
    return (winners >> seat & 1) / (winners.bit_count() or 1)


@dataclass
class Tally:
    """Counts from simulated games. They are Python integers, so they add exactly at any size."""

    players: int
    # One player: games by score. More: games by winners, a bit for each seat; 0 is unfinished.
    outcomes: Counter[int] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)  # whole games by turns played

    def add(self, other: "Tally") -> None:
        self.outcomes.update(other.outcomes)
        self.lengths.update(other.lengths)

    @property
    def n(self) -> int:
        return self.outcomes.total()

    def estimate(self, seat: int | None = None) -> tuple[float, float]:
        """The mean score, or a seat's share of the win, and its standard error."""
        worth: dict[int, Fraction] = {
            outcome: Fraction(outcome)
            if seat is None
            else Fraction(outcome >> seat & 1, outcome.bit_count() or 1)
            for outcome in self.outcomes
        }
        n, counts = self.n, self.outcomes.items()
        mean = sum(worth[outcome] * count for outcome, count in counts) / Fraction(n)
        squares = sum((worth[outcome] - mean) ** 2 * count for outcome, count in counts)
        return float(mean), sqrt(squares / (n * max(1, n - 1)))
