"""The scores on the table during a round.

Who made which earlier score does not matter to the mover, so a *board* is their sorted ranks.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hotdice.model.arrays import Ints


class Boards(NamedTuple):
    """All boards of one size, and where one more score leads."""

    ranks: Ints  # [board, place], best first
    larger: Ints  # [board, new rank]: the board of the next size
    place: Ints  # [board, new rank]: where the new score stands in it


@lru_cache(maxsize=4)
def boards(ranks: int, players: int) -> tuple[list[Boards], Ints]:
    """The boards that each seat may see, and the full boards that end a round."""
    levels, current, new = [], np.zeros((1, 0), np.int64), np.arange(ranks)
    for size in range(1, players + 1):
        grown = np.empty((len(current), ranks, size), np.int64)
        grown[:, :, :-1], grown[:, :, -1] = current[:, None], new
        grown = np.sort(grown.reshape(-1, size), axis=1)
        codes = grown @ ranks ** np.arange(size - 1, -1, -1)
        _, examples, larger = np.unique(codes, return_index=True, return_inverse=True)
        place = (current[:, :, None] < new).sum(axis=1)
        levels.append(Boards(current, larger.reshape(-1, ranks), place))
        current = grown[examples]
    return levels, current


def board_of(levels: list[Boards], ranks: list[int]) -> int:
    board = 0
    for level, rank in zip(levels, ranks, strict=False):
        board = int(level.larger[board, rank])
    return board
