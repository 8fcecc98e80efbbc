from collections.abc import Iterator

from hotdice import D6, Die, Move, game


@game(name="Great Rolled Ones", target=50, ending="equal-turns", ties="earlier")
class GreatRolledOnes:
    """Roll five dice. Set aside any 1s for the rest of your turn. Each die that is left scores 1.

    Then bank your turn's points, or roll the dice that are left. A third 1 in the turn is a bust:
    your turn ends and you lose its points.
    """

    start = 0  # the ones so far

    def dice(self, ones: int) -> list[Die]:
        return [D6] * (5 - ones)

    def moves(self, ones: int, roll: tuple[int, ...]) -> Iterator[Move]:
        if (ones := ones + roll.count(1)) < 3:
            yield Move(points=5 - ones, state=ones, keep=(1,) * roll.count(1))

    def describe(self, ones: int) -> str:
        return ("no 1s", "one 1", "two 1s")[ones]
