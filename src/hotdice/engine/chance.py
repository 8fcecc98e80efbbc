"""One random draw for a whole roll, without bias.

The 64-bit draws are cut into one interval for each distinct roll, in exact proportion to its
whole-number weight; the few draws past the last interval are drawn again. The top bits of a draw
index a guide, which nearly always names the interval at once.
"""

import hashlib
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotdice.engine.jit import Ints, inline
from hotdice.engine.native import item

GUIDE_BITS = 12
Generator = tuple[Any, Any, Any, Any]


class Sampler(NamedTuple):
    guide: NDArray[np.int32]  # by state and top bits: the roll, or ~(first candidate) if in doubt
    last_draw: NDArray[np.uint64]  # by roll: the end of its interval
    first_roll: Ints  # by state


def make_sampler(first_roll: Ints, weights: Ints) -> Sampler:
    low = np.arange(1 << GUIDE_BITS, dtype=np.uint64) << np.uint64(64 - GUIDE_BITS)
    high = low + np.uint64((1 << (64 - GUIDE_BITS)) - 1)
    guides, last_draws = [], []
    for first, end in pairwise(first_roll):
        running = np.cumsum(weights[first:end]).tolist()
        ends = np.array([upto * (2**64 // running[-1]) - 1 for upto in running], dtype=np.uint64)
        lowest, highest = np.searchsorted(ends, low), np.searchsorted(ends, high)
        certain = (lowest == highest) & (highest < len(ends))
        guides.append(np.where(certain, first + lowest, ~(first + lowest)))
        last_draws.append(ends)
    return Sampler(np.concatenate(guides).astype(np.int32), np.concatenate(last_draws), first_roll)


def stream(*names: object) -> NDArray[np.uint64]:
    """A generator's starting state, which depends on these names and on nothing else."""
    return np.frombuffer(hashlib.sha256(repr(names).encode()).digest(), dtype="<u8").copy()


@inline
def _rotate(word: Any, bits: int) -> Any:
    return (word << np.uint64(bits)) | (word >> np.uint64(64 - bits))


@inline
def draw(generator: Generator) -> tuple[Any, Generator]:
    """The xoshiro256++ algorithm of Blackman and Vigna."""
    a, b, c, d = generator
    ac, bd = a ^ c, b ^ d
    following = (a ^ bd, b ^ ac, ac ^ (b << np.uint64(17)), _rotate(bd, 45))
    return _rotate(a + d, 23) + a, following


@inline
def draw_below(bound: int, generator: Generator) -> tuple[int, Generator]:
    while True:
        word, generator = draw(generator)
        number: Any = np.int64(word >> np.uint64(2))
        if number < (1 << 62) // bound * bound:
            return number % bound, generator


@inline
def roll_dice(sampler: Sampler, state: int, generator: Generator) -> tuple[int, Generator]:
    while True:
        word, generator = draw(generator)
        bucket = np.int64(word >> np.uint64(64 - GUIDE_BITS))
        roll: Any = np.int64(item(sampler.guide, (state << GUIDE_BITS) + bucket))
        if roll >= 0:
            return roll, generator
        for candidate in range(~roll, item(sampler.first_roll, state + 1)):
            if word <= item(sampler.last_draw, candidate):
                return candidate, generator
