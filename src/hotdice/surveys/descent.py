"""A cheap search over a few whole numbers."""

from collections.abc import Callable, Sequence
from functools import cache

Point = tuple[int, ...]

WORTHWHILE = 2e-5  # A smaller gain is not chased, which keeps the search off long plateaus.


def descend(
    loss: Callable[[Point], float], start: Sequence[int], steps: Sequence[int], least: int
) -> Point:
    """Move one number at a time while that helps, with steps that halve three times."""
    loss, best, sizes = cache(loss), tuple(start), list(steps)
    finest = [max(1, step // 8) for step in steps]
    while True:
        before = best
        for index, size in enumerate(sizes):
            for step in (size, -size):
                while (moved := _with(best, index, best[index] + step))[index] >= least:
                    if loss(moved) >= loss(best) - WORTHWHILE:
                        break
                    best = moved
        if sizes == finest and best == before:
            return best
        sizes = [max(least_size, size // 2) for least_size, size in zip(finest, sizes, strict=True)]


def rounded(
    loss: Callable[[Point], float], point: Point, scales: Sequence[int], slack: float
) -> Point:
    """Rounder numbers, where together they cost no more than `slack`.

    A number is shown as `scale` times its value, and it is that which should look round.
    """
    limit = loss(point) + slack
    for index, scale in enumerate(scales):
        shown = point[index] * scale
        for multiple in (10**6, 1000, 500, 100, 50, 10, 5):
            nearby = round(shown / multiple) * multiple
            moved = _with(point, index, nearby // scale)
            if multiple <= shown and nearby % scale == 0 and loss(moved) <= limit:
                point = moved
                break
    return point


def _with(point: Point, index: int, value: int) -> Point:
    return (*point[:index], value, *point[index + 1 :])
