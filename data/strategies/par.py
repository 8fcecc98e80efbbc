from collections.abc import Sequence

from hotdice import Box, Card, strategy


def longest_run(roll: Sequence[int]) -> list[int]:
    runs = ([*range(low, high + 1)] for low in roll for high in roll if low <= high)
    return max((run for run in runs if set(run) <= set(roll)), key=len)


@strategy(family="scorecard", title="Beat par")
def par(card: Card, dice: int = 2, percent: int = 50) -> Sequence[int] | str:
    """Stop if all the dice make a pattern that is open, such as a full house. If a straight is
    open, keep four in a row. Otherwise keep your most common number, and with no three alike,
    prefer one whose box is open. At the end, fill the box that beats its par by most. By default,
    the par of a number's box is two of that number, such as 8 in Fours. Any other box's par is
    half of its top score."""
    boxes, count = card.boxes, card.roll.count

    def above_par(box: Box) -> float:
        return box.points - (dice * box.face if box.face else box.most * percent / 100)

    def any_open(some: Sequence[Box]) -> bool:
        return any(box.name in card.open for box in some)

    whole_patterns = [box for box in boxes if box.points and box.dice == len(card.roll)]
    if not card.rolls_left or any_open(whole_patterns):
        return card.best_box(above_par)
    run = longest_run(card.roll)
    if len(run) >= 4 and any_open([box for box in boxes if box.run]):
        return run
    faces = sorted(set(card.roll), key=lambda face: (count(face), face), reverse=True)
    wanted = (face for face in faces if any_open([box for box in boxes if box.face == face]))
    face = faces[0] if count(faces[0]) >= 3 else next(wanted, faces[0])
    return [face] * count(face)
