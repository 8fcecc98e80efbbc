from hotdice import Turn, strategy


@strategy(family="press-your-luck")
def coin(turn: Turn, rng, chance: float = 0.5) -> bool:
    """Bank by the toss of a coin."""
    return rng.random() < chance


@strategy(family="press-your-luck")
def moody(turn: Turn, rng, memory) -> bool:
    """Pick a limit at random, and keep to it for the whole game."""
    return turn.points >= memory.setdefault("limit", rng.randint(2, 7))
