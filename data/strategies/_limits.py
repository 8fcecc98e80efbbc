"""Shared by the strategies that have a number for each count of dice."""

NEVER = 10**9


def limit_for(dice: int, limits: tuple[int, ...]) -> int:
    """The number for this many dice. With more dice than numbers, never bank."""
    return limits[dice - 1] if dice <= len(limits) else NEVER
