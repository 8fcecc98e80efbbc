"""From a named strategy to a policy that an engine can play, with its mistakes put in words."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from numbers import Real
from random import Random
from typing import Any, cast

import numpy as np

from hotdice.engine.policy import Compiled, Mind, Policy
from hotdice.engines import Engine
from hotdice.errors import HotdiceError
from hotdice.strategies import inspection
from hotdice.strategies.compiling import compile_strategy
from hotdice.strategies.definition import parameter_names
from hotdice.strategies.roster import Entry
from hotdice.views import Turn

notes = logging.getLogger("hotdice")


def seat_policies(engine: Engine, entries: Sequence[Entry]) -> list[Policy]:
    """A policy for each seat. Seats share one, and so its tables, unless it has a mind."""
    shared: dict[object, Policy] = {}
    keys = [
        seat if entry.strategy.simulated_only else (entry.strategy, entry.label)
        for seat, entry in enumerate(entries)
    ]
    for key, entry in zip(keys, entries, strict=True):
        if key not in shared:
            shared[key] = bind(engine, entry, len(entries))
    return [shared[key] for key in keys]


def bind(engine: Engine, entry: Entry, players: int) -> Policy:
    strategy, family = entry.strategy, engine.game.rules.family
    if strategy.family != family:
        raise HotdiceError(f"{strategy.name} does not play {family} games.")
    if not strategy.function:
        return replace(_solver_policy(engine, entry, players), label=entry.label)
    samples = engine.part("player").sample_views(engine.table, players)
    return _Bound(entry, samples).policy()


def _solver_policy(engine: Engine, entry: Entry, players: int) -> Policy:
    if entry.strategy.name == "optimal-points":
        policy = engine.part("points").policy(engine.table)
    elif players == 1:
        raise HotdiceError(
            f"{entry.label} needs an opponent. Name one strategy a seat, or use optimal-points."
        )
    elif entry.strategy.name == "optimal-win":
        policy = engine.part("win").policy(engine.table, players)
    else:
        policy = engine.part("leader").policy(engine.table, **entry.values)
    return cast(Policy, policy)


class _Mind(Mind):
    def __init__(self) -> None:
        self.rng, self.memory = Random(0), dict[Any, Any]()

    def seed(self, words: list[int]) -> None:
        self.rng.seed(repr(words))

    def forget(self) -> None:
        self.memory.clear()


class _Bound:
    def __init__(self, entry: Entry, samples: Sequence[Any]) -> None:
        self.entry, self.strategy, self.samples = entry, entry.strategy, samples
        self.mind = _Mind() if self.strategy.simulated_only else None
        supplied = entry.values | (vars(self.mind) if self.mind else {})
        self.plain = [
            partial(function, **{name: supplied[name] for name in parameter_names(function)})
            for function in self.strategy.functions
        ]

    def policy(self) -> Policy:
        self._refuse_hidden_chance()
        if self.mind:
            notes.info(
                f"{self.entry.label} is random or remembers, so it runs as plain Python, "
                "which is many times slower."
            )
        fields = type(self.samples[0])._fields
        return Policy(
            label=self.entry.label,
            reads=frozenset().union(
                *(inspection.fields_read(function, fields) for function in self.strategy.functions)
            ),
            decide=self._decide,
            rate=self._rate if self.strategy.rate else None,
            endgame=self.strategy.endgame,
            mind=self.mind,
            compile=cache(self._compile),
            blame=self._blame,
        )

    def _ask(self, which: int, view: Any) -> Any:
        try:
            return self.plain[which](view)
        except (Exception, SystemExit) as error:
            place = inspection.place_of_error(self.strategy.functions[which], error)
            raise HotdiceError(
                f"strategy {self.entry.label} ({place}) raised {type(error).__name__}: {error}, "
                f"and so made no move, at {view}."
            ) from None

    def _decide(self, view: Any) -> Any:
        move = self._ask(0, view)
        if isinstance(view, Turn) and not isinstance(move, bool | np.bool_):
            raise self._blame(view, move, "return True to bank or False to roll")
        return move

    def _rate(self, view: Any) -> Any:
        rating = self._ask(1, view)
        if not isinstance(rating, Real | np.bool_) or rating != rating:
            raise self._blame(view, rating, "rate must return a number", which=1)
        return rating

    def _blame(self, view: Any, move: Any, advice: str, which: int = 0) -> Exception:
        function = self.strategy.functions[which]
        place = inspection.place_of_return(function, partial(self.plain[which], view))
        return HotdiceError(
            f"strategy {self.entry.label} ({place}) made the illegal move {move!r:.80} at {view}: "
            f"{advice}."
        )

    def _compile(self) -> Compiled | None:
        if self.mind:
            return None
        compiled = compile_strategy(self.strategy, self.entry.values, self.plain, self.samples)
        if not compiled:
            notes.info(
                f"Numba cannot compile {self.entry.label} faithfully, so it runs as plain "
                "Python. The results are the same, but can take many times longer."
            )
        return compiled

    def _refuse_hidden_chance(self) -> None:
        """Answers are tabulated, so chance or memory that is not declared would be frozen."""
        for function, plain in zip(self.strategy.functions, self.plain, strict=True):
            if inspection.draws_unseeded(function) or not (self.mind or self._steady(plain)):
                raise HotdiceError(
                    f"strategy {self.entry.label} ({inspection.place_of_return(function, int)}) "
                    "draws random numbers or keeps state of its own. Add a parameter `rng` for a "
                    "seeded random.Random, or `memory` for a dict that lasts one game."
                )

    def _steady(self, plain: Callable[[Any], Any]) -> bool:
        def answer(view: Any) -> object:
            try:
                move = plain(view)
                return sorted(move) if hasattr(move, "__iter__") else move == move and move
            except (Exception, SystemExit) as error:
                return type(error)

        first = [(view, answer(view)) for view in self.samples]
        return all(answer(view) == move for view, move in Random(0).sample(first, len(first)))
