from collections.abc import Sequence

from _values import as_good
from keep_by_dice import keep_by_dice

from hotdice import Hand, strategy


@strategy(family="keep-and-reroll")
def beat_the_score(hand: Hand, values: tuple[int, ...] = (2, 1), room: int = 1) -> Sequence[int]:
    """Play as keep-by-dice, but when last, stop as soon as the dice win. With a score to beat,
    put kept dice back, worst first, until you could still tie with `room` points for each die to
    roll."""
    count = len(keep_by_dice(hand, values))
    if hand.to_beat is None:
        return hand.roll[:count]
    if hand.to_come == 0 and not as_good(hand, hand.to_beat, hand.points + sum(hand.values)):
        return hand.roll
    ideal = min(hand.die) if hand.goal == "lowest" else max(hand.die)
    while count > 1 and hand.values[count - 1] != ideal:
        likely = hand.points + sum(hand.values[:count]) + room * (len(hand.roll) - count)
        if as_good(hand, likely, hand.to_beat):
            break
        count -= 1
    return hand.roll[:count]
