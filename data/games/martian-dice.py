from collections.abc import Iterator
from typing import NamedTuple

from hotdice import Die, Move, game

DIE = Die(["tank", "ray", "ray", "human", "cow", "chicken"])
CREATURES = ("human", "cow", "chicken")


class Aside(NamedTuple):
    tanks: int = 0
    rays: int = 0
    creatures: int = 0
    kinds: frozenset[str] = frozenset()


@game(name="Martian Dice", target=25, ending="equal-turns")
class MartianDice:
    """Roll 13 dice, each with a tank, two rays, a human, a cow and a chicken.

    Set aside all the tanks. Then take all the dice of one other kind: on a record, those alone are
    your keep. You may take rays again and again, but each kind of creature only once a turn.

    Stop and bank when you like, or roll the dice that are left. You must stop if none is left, or
    if a roll has nothing that you may take.

    Score 1 for each creature, and 3 more for all three kinds. But if you end with no creature, or
    with more tanks than rays, you bust and score nothing.
    """

    start = Aside()

    def dice(self, aside: Aside) -> list[Die]:
        return [DIE] * (13 - aside.tanks - aside.rays - aside.creatures)

    def moves(self, aside: Aside, roll: tuple[str, ...]) -> Iterator[Move]:
        tanks, rays, creatures, kinds = aside
        tanks += (new := roll.count("tank"))
        choices = [face for face in ("ray", *CREATURES) if face in roll and face not in kinds]
        for face in choices:
            count = roll.count(face)
            if face == "ray":
                state = Aside(tanks, rays + count, creatures, kinds)
            else:
                state = Aside(tanks, rays, creatures + count, kinds | {face})
            then = "stop" if new + count == len(roll) else "choose"
            yield Move(state=state, then=then, keep=(face,) * count)
        if not choices:
            yield Move(state=Aside(tanks, rays, creatures, kinds), then="stop")

    def score(self, aside: Aside) -> int:
        return 0 if aside.tanks > aside.rays else aside.creatures + 3 * (len(aside.kinds) == 3)

    def describe(self, aside: Aside) -> str:
        counts = {"tank": aside.tanks, "ray": aside.rays, "creature": aside.creatures}
        held = ", ".join(f"{n} {name}{'s' * (n > 1)}" for name, n in counts.items() if n)
        kinds = f" ({', '.join(sorted(aside.kinds))})" * bool(aside.kinds)
        return f"{held or 'nothing set aside'}{kinds}"
