from collections.abc import Iterator

from hotdice import Die, Move, game

YELLOW = Die(["brain", "shotgun", "blank"])


@game(name="Zombie Dice, yellow dice only", target=13, ending="equal-turns", ties="play-on")
class ZombieDice:
    """Roll three dice, each with two brains, two shotguns and two blanks. Each brain scores 1.

    Note the brains and shotguns as kept. Then bank your turn's points, or roll all three dice
    again. The turn's third shotgun is a bust: your turn ends and you lose its points.
    """

    start = 0  # the shotguns so far

    def dice(self, shotguns: int) -> list[Die]:
        return [YELLOW] * 3

    def moves(self, shotguns: int, roll: tuple[str, ...]) -> Iterator[Move]:
        if (shotguns := shotguns + roll.count("shotgun")) < 3:
            kept = tuple(face for face in roll if face != "blank")
            yield Move(points=roll.count("brain"), state=shotguns, keep=kept)

    def describe(self, shotguns: int) -> str:
        return ("no shotguns", "one shotgun", "two shotguns")[shotguns]
