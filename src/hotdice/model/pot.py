"""A pot: everybody takes one turn, and the best score takes it.

After a tie for the best, everybody plays again, worst score first.
"""

from itertools import permutations
from typing import NamedTuple

from hotdice.model.turn import Outcome


class PotPosition(NamedTuple):
    order: tuple[int, ...]  # the seats, as they play this round
    scores: tuple[int, ...] = ()  # of those who have played


class Pot(NamedTuple):
    sign: int  # 1 where higher scores are better, else -1
    unit: int = 1

    def start(self, players: int) -> PotPosition:
        return PotPosition(tuple(range(players)))

    def mover(self, position: PotPosition) -> int:
        return position.order[len(position.scores)]

    def score(self, position: PotPosition, seat: int) -> int:
        return dict(zip(position.order, position.scores, strict=False)).get(seat, 0)

    def least_bank(self, _position: PotPosition) -> None:
        return None

    def after(self, position: PotPosition, outcome: Outcome) -> list[PotPosition]:
        """Equal scores draw lots for their places, so several positions may be equally likely."""
        ended = PotPosition(position.order, (*position.scores, outcome.points))
        if len(ended.scores) < len(ended.order) or self.shares(ended):
            return [ended]
        merit = {seat: self.sign * self.score(ended, seat) for seat in ended.order}
        orders = {tuple(sorted(lots, key=merit.__getitem__)) for lots in permutations(merit)}
        return [PotPosition(order) for order in sorted(orders)]

    def shares(self, position: PotPosition) -> list[float] | None:
        order, merits = position.order, [self.sign * score for score in position.scores]
        if len(merits) < len(order) or merits.count(max(merits)) > 1:
            return None
        winner = order[merits.index(max(merits))]
        return [float(seat == winner) for seat in range(len(order))]
