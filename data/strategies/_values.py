"""Shared by the keep-and-reroll strategies, so that they serve either goal."""

from collections.abc import Sequence

from hotdice import Hand


def as_good(hand: Hand, value: float, limit: float) -> bool:
    return value <= limit if hand.goal == "lowest" else value >= limit


def nth(limits: Sequence[int], index: int) -> int:
    """The last number stands for all later ones."""
    return limits[min(index, len(limits) - 1)]
