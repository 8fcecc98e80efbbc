"""Checking that a strategy's answers depend on the question alone, as tables of them assume.

A strategy may change its own variables harmlessly, as a cache or a log does. So a change is not
refused outright. Every question is asked again instead, in reverse from the state at the start,
and then over and over until the state stops changing. One different answer is enough to refuse.
"""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hotdice.strategies.reach import Reach

BATCH = 1 << 16  # questions to gather between checks
SPOT_CHECKS = 256  # asked again even where no change is seen, for state in files or libraries
REPEATS = 20_000  # further questions for a strategy whose state never settles
MOST_ROUNDS = 200

State = list[list[Any]]
Asked = tuple[int, Any, Any]  # which of the strategy's functions, the view, and the answer


class UnsteadyError(Exception):
    def __init__(self, asked: Asked) -> None:
        self.which, self.view, _ = asked


class Audit:
    def __init__(self, reach: Reach, ask: Callable[[int, Any], Any]) -> None:
        self.reach = reach
        self.ask = ask
        self.start, self.generators = self._state(), _shared_generators()
        self.asked: list[Asked] = []
        self.restless = False  # whether the state went on changing, however often it was asked

    def check(self) -> None:
        asked, self.asked = self.asked[::-1], []
        if not asked:
            return
        self._watch_cached_values(asked[0])
        now, generators = self._state(), _shared_generators()
        if all(map(_same, now, self.start)) and generators == self.generators:
            self._repeat(asked[:: 1 + len(asked) // SPOT_CHECKS])
            if all(map(_same, self._state(), now)):
                return
        try:
            self._put_back(self.start)
            self._repeat(asked)
            if _shared_generators() != generators:
                raise UnsteadyError(asked[0])
            self._settle(asked)
        finally:
            self._put_back(now)
        self.generators = generators

    def _watch_cached_values(self, latest: Asked) -> None:
        """These are made during play, so their state as it is first seen counts as their start."""
        self.reach.follow_caches()
        if self.reach.chance:
            raise UnsteadyError(latest)
        self.start += [place.read() for place in self.reach.places[len(self.start) :]]

    def _settle(self, asked: Sequence[Asked]) -> None:
        for _ in range(min(MOST_ROUNDS, 1 + REPEATS // len(asked))):
            before = self._state()
            self._repeat(asked)
            if all(map(_same, self._state(), before)):
                return
        self.restless = True

    def _repeat(self, asked: Sequence[Asked]) -> None:
        for which, view, answer in asked:
            if self.ask(which, view) != answer:
                raise UnsteadyError((which, view, answer))

    def _state(self) -> State:
        return [place.read() for place in self.reach.places]

    def _put_back(self, state: State) -> None:
        for place, held in zip(self.reach.places, state, strict=True):
            if not _same(place.read(), held):
                place.write(held)


def _same(first: list[Any], second: list[Any]) -> bool:
    return len(first) == len(second) and all(
        a is b or (type(a) is type(b) and type(a) in (int, float, str, bytes) and a == b)
        for a, b in zip(first, second, strict=True)
    )


def _shared_generators() -> object:
    """Libraries draw from these unless they are given a generator."""
    _, words, *position = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), position
