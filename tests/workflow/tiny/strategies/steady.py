from _limit import MARGIN

from hotdice import Turn, strategy


@strategy(family="press-your-luck")
def steady(turn: Turn, points: int = 6, rolls: int = 9) -> bool:
    """Bank at so many points, or after so many rolls."""
    return turn.points >= points + MARGIN or turn.rolls >= rolls
