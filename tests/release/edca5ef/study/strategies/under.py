from hotdice import Hand, strategy


@strategy(family="keep-and-reroll")
def under(hand: Hand, limit: int = 2):
    """Keep all if that takes the lead; else each die under `limit`, or the best one."""
    if hand.to_beat is not None and hand.points + sum(hand.values) < hand.to_beat:
        return hand.roll
    low = [face for face, value in zip(hand.roll, hand.values) if value < limit]
    return low or hand.roll[:1]
