from _helper import deficit

from hotdice import Turn, strategy


@strategy(family="press-your-luck")
def watchful(turn: Turn, base: int = 3) -> bool:
    """Bank later the further behind you are."""
    return turn.points >= base + deficit(turn) // 2
