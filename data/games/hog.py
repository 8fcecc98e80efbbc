from collections.abc import Iterator

from hotdice import D6, Die, Move, game


@game(name="Hog", target=100, ending="first-to-target")
class Hog:
    """Choose from 1 to 30 dice, and roll each of them once, one after another. One die, rolled
    that many times, will do.

    A 1 is a bust: stop, and score nothing. Otherwise, bank the sum of the dice.
    """

    # The dice still to land. Thirty have too many outcomes together, so they land one by one.
    start = 0

    def dice(self, left: int) -> list[Die]:
        return [D6] if left else []

    def moves(self, left: int, roll: tuple[int, ...]) -> Iterator[Move]:
        if not left:
            for count in range(1, 31):
                yield Move(
                    state=count, then="roll", name=f"{count} {'dice' if count > 1 else 'die'}"
                )
        elif roll != (1,):
            yield Move(points=roll[0], state=left - 1, then="roll" if left > 1 else "stop")

    def describe(self, left: int) -> str:
        return f"{left} to land" if left else "no dice chosen"
