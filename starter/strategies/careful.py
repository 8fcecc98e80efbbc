from hotdice import Turn, strategy


@strategy(family="press-your-luck")
def careful(turn: Turn, per_die: int = 3) -> bool:
    """Bank once the turn is worth `per_die` points for each die that you would roll."""
    return turn.points >= per_die * turn.dice
