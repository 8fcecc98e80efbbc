from hotdice import Turn, strategy


@strategy(family="press-your-luck")
def steady(turn: Turn, limit: int = 4, dice: int = 1) -> bool:
    """Bank at `limit` points, or with `dice` dice or fewer to roll."""
    return turn.points >= limit or turn.dice <= dice


@strategy(family="press-your-luck", endgame="race")
def racer(turn: Turn, limit: int = 30) -> bool:
    """Hold out for `limit` points, but stop at the target."""
    return turn.points >= limit


@strategy("press-your-luck", name="stubborn", endgame="own")
def never_mind_the_target(turn: Turn, limit: int = 6) -> bool:
    """Bank at `limit` points, whatever the scores."""
    return turn.points >= limit


@strategy(family="press-your-luck", endgame="sure")
def echo(turn: Turn, limit: int = 5) -> bool:
    """Do as `steady` does, but never roll a fourth time."""
    return steady(turn, limit, dice=0) or turn.rolls >= 3
