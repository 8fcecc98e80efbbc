from itertools import accumulate

import numba
import numpy as np
import pytest
from scipy.stats import chi2_contingency, chisquare

from hotdice.engines.native import chance
from hotdice.model.dice import rolls
from tests.support import FALSE_ALARM

LOADINGS = [((1,) * 6, 6), ((1,), 1), ((1, 1), 3), ((3, 0, 1, 7), 4), ((1, 2**20), 3)]


@numba.njit
def rolls_for(sampler, words):
    return [chance.roll_for(sampler, 0, word) for word in words]


@numba.njit
def thrown(sampler, key, turns):
    """The first two rolls of each turn."""
    found = np.empty((turns, 2), np.int64)
    for turn in range(turns):
        counter = chance.turn_counter(key, turn)
        found[turn, 0] = chance.roll_dice(sampler, 0, counter)
        found[turn, 1] = chance.roll_dice(sampler, 0, counter + chance.NEXT_ROLL)
    return found


def sampler_of(weights):
    return chance.make_sampler(np.array([0, len(weights)]), np.array(weights))


@pytest.mark.parametrize(("faces", "dice"), LOADINGS)
def test_each_roll_has_exactly_its_share_of_the_draws(faces, dice):
    """The roll can change only at the edge of an interval or a bucket, and all are tried."""
    weights = [weight for _, weight in rolls(dice, faces)]
    each = 2**64 // sum(weights)
    buckets = range(0, 2**64, 2 ** (64 - chance.GUIDE_BITS))
    edges = sorted({*buckets, *accumulate(weight * each for weight in weights), 2**64})
    firsts, lasts = (
        rolls_for(sampler_of(weights), np.array(words, np.uint64))
        for words in (edges[:-1], [edge - 1 for edge in edges[1:]])
    )
    assert firsts == lasts
    draws = dict.fromkeys(range(-1, len(weights)), 0)
    for roll, start, end in zip(firsts, edges, edges[1:], strict=False):
        draws[roll] += end - start
    assert list(draws.values()) == [2**64 % sum(weights), *(weight * each for weight in weights)]


def test_draws_past_the_last_interval_are_made_again():
    third = 2**64 // 15 + 1  # A fifth of all draws miss.
    found = thrown(sampler_of([third, 2 * third]), chance.stream("again")[0], 100_000).ravel()
    assert chisquare(np.bincount(found), [len(found) / 3, 2 * len(found) / 3]).pvalue > FALSE_ALARM


def test_neighbouring_rolls_and_turns_are_independent():
    found = thrown(sampler_of([1] * 36), chance.stream("neighbours")[0], 1_000_000)
    for first, second in (found.T, (found[:-1, 0], found[1:, 0]), (found[:-1, 1], found[1:, 0])):
        pairs = np.bincount(36 * first + second).reshape(36, 36)
        assert chi2_contingency(pairs).pvalue > FALSE_ALARM
        assert chisquare(pairs.sum(axis=0)).pvalue > FALSE_ALARM
