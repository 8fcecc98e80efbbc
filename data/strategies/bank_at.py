from hotdice import Turn, strategy


@strategy(family="press-your-luck", endgame="race")
def bank_at(turn: Turn, points: int = 20) -> bool:
    """Keep the most points, and bank once the turn is worth `points`."""
    return turn.points >= points
