"""What strategies see. These are public: fields may be added at the end, never changed."""

from collections.abc import Sequence
from typing import Literal, NamedTuple


class Turn(NamedTuple):
    """A press-your-luck turn, just after dice were set aside. A lone turn has zero scores."""

    points: int  # this turn's, the dice just kept included
    dice: int  # to roll next
    rolls: int = 1  # made so far this turn
    hot: int = 0  # hot faces, a bit for each: face 3 is hot if `hot >> 3 & 1`
    score: int = 0  # banked in earlier turns
    best_rival: int = 0
    target: int = 0
    players: int = 1
    busts: int = 0  # turns busted in a row, counted only where the rules have `bust_streak`
    can_bank: bool = True
    last_turn: bool = False  # a rival has reached the target
    to_come: int = 0  # in a last turn, the players who still move after this one


class Hand(NamedTuple):
    """A keep-and-reroll turn, just after a roll."""

    roll: Sequence[int]  # the faces, best value first
    values: Sequence[int]  # their values, in the same order
    points: int = 0  # the value of the dice kept before this roll
    rolls: int = 1  # made so far this turn, this one included
    to_beat: int | None = None  # the best earlier score of the round, if there is one
    tied: bool = False  # whether that score is shared
    to_come: int = 0  # players who still roll after this one
    players: int = 1
    goal: Literal["lowest", "highest"] = "lowest"
    die: Sequence[int] = ()  # the value of each face, face 1 first
