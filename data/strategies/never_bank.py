from hotdice import Turn, strategy


@strategy(family="press-your-luck", endgame="own")
def never_bank(turn: Turn) -> bool:
    """Keep the most points and roll until the bust."""
    return False
