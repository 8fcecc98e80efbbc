from hotdice import Turn, strategy


def likes_dice(turn: Turn, die: float = 1.25) -> float:
    return turn.points + die * turn.dice


@strategy(family="press-your-luck", rate=likes_dice)
def choosy(turn: Turn, limits=(2, 4, 7), heat: bool = True, mood: str = "calm") -> bool:
    """Keep dice in hand, and bank at a limit for each number of them."""
    extra = (2 if heat and turn.hot else 0) + (3 if mood == "bold" else 0)
    return turn.points >= limits[turn.dice - 1] + extra
