from hotdice import Turn, strategy


@strategy(family="press-your-luck")
def moody(turn: Turn, memory: dict[str, int]) -> bool:
    """Bank at every second chance in a game."""
    memory["chances"] = memory.get("chances", 0) + 1
    return memory["chances"] % 2 == 0
