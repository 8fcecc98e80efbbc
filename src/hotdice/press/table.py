"""A rule file compiled to flat arrays, which every press-your-luck engine reads.

A *state* is the dice to roll and the hot faces; state 0 starts a turn. Points are held in units
of their greatest common divisor.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, gcd
from typing import NamedTuple

import numpy as np

from hotdice.errors import HotdiceError, TooLargeError
from hotdice.model.dice import Faces, live_faces, refuse_too_many_keeps, rolls
from hotdice.native.cache import ByDigest, cached
from hotdice.native.jit import Floats, Ints
from hotdice.press.scoring import Option, Scorer
from hotdice.rules import PressRules

MAX_ROLLS = 200_000
MAX_OPTIONS = 1_000_000
MAX_ROLL_UNITS = 20_000

Move = tuple[int, int, int]  # points, next state, may bank


class Menu(NamedTuple):
    """Rolls by state and options by roll. Item i's children are `first[i]:first[i + 1]`."""

    first_roll: Ints
    weight: Floats  # whole numbers, so that a certain outcome sums to exactly 1
    first_option: Ints
    points: Ints
    next_state: Ints
    may_bank: Ints
    total: Floats  # by state: the weight of all rolls
    bust: Floats  # by state: the weight of the rolls without an option
    dice: Ints
    hot: Ints
    penalty: Ints


class Terms(NamedTuple):
    """The rules beyond scoring, in units."""

    unit: int
    target: int
    shown_target: int  # in points
    last_turn_ending: bool
    min_bank: int
    opening: int  # the least first bank, `min_bank` included
    streak: int  # busts in a row that cost `streak_penalty`; 1 where there is no such rule
    streak_penalty: int


@dataclass(frozen=True, eq=False)
class Table:
    rules: PressRules
    digest: str
    terms: Terms
    states: list[tuple[int, int]]
    faces: list[Faces]  # by roll of `rolls`
    weights: Ints  # by roll of `rolls`
    rolls: Menu  # every distinct roll, busts too
    merged: Menu  # rolls with the same options as one, without the busts
    pruned: Menu  # and without options that only lose points: enough where more is better
    greedy: Menu  # only the option with the most points

    @property
    def largest_roll(self) -> int:
        return int(self.greedy.points.max())

    @property
    def has_penalties(self) -> bool:
        return bool(self.rolls.penalty.any() or self.terms.streak_penalty)

    def units(self, points: int, what: str) -> int:
        if points % self.terms.unit:
            raise HotdiceError(
                f"{what}: {points} cannot arise, since every score in this game is "
                f"a multiple of {self.terms.unit}."
            )
        return points // self.terms.unit


def compile_rules(rules: PressRules) -> Table:
    return _table(ByDigest(rules.digest, rules))


@lru_cache(maxsize=16)
def _table(key: ByDigest[PressRules]) -> Table:
    return cached(f"{key.digest}.table", lambda: _compile(key.rules))


@lru_cache(maxsize=4)
def scorer(table: Table) -> Scorer:
    return Scorer(table.rules)


Explored = dict[tuple[int, int], list[tuple[Faces, int, list[Option]]]]


def _explore(rules: PressRules) -> Explored:
    """The rolls and options of every state that a turn can reach."""
    scoring, weights = Scorer(rules), rules.face_weights
    _refuse_too_large(rules, len(scoring.hot_worth))
    _refuse_too_many_readings(scoring)
    found: Explored = {}
    waiting, options_seen = {(rules.dice, 0)}, 0
    while waiting:
        dice, hot = state = waiting.pop()
        found[state] = []
        for roll, weight in rolls(dice, weights):
            options = scoring.options(roll, hot)
            found[state].append((roll, weight, options))
            waiting.update((o.dice, o.hot) for o in options if (o.dice, o.hot) not in found)
            options_seen += len(options)
            _refuse_too_many_options(options_seen)
    return dict(sorted(found.items(), key=lambda entry: (entry[0][1], -entry[0][0])))


def _refuse_too_large(rules: PressRules, hot_faces: int) -> None:
    refuse_too_many_keeps(rules.dice, rules.face_weights)
    sides = len(live_faces(rules.face_weights))
    hot_sets = sum(comb(min(hot_faces, sides), k) for k in range(rules.dice + 1))
    if (size := hot_sets * comb(sides + rules.dice, sides)) > MAX_ROLLS:
        raise TooLargeError(
            f"dice: with its hot faces this game has about {size:,} distinct rolls; the limit is "
            f"{MAX_ROLLS:,}. Use fewer dice, sides or hot faces."
        )


def _refuse_too_many_readings(scoring: Scorer) -> None:
    """Test the limits on the keeps without hot faces, which can be counted without listing them.

    Each way to score some dice is an option of every roll that holds those dice.
    """
    rules = scoring.rules
    faces = live_faces(rules.face_weights)
    ways, rolled, points = Counter[int](), {rules.dice}, set[int]()  # `ways` is by dice kept
    for size in range(1, rules.dice + 1):
        for kept in combinations_with_replacement(faces, size):
            if readings := scoring.readings(kept):
                ways[size] += len(readings)
                points.update(reading.points for reading in readings)
                if not all(reading.made_hot for reading in readings):
                    rolled.add(rules.dice - size or rules.dice)
                _refuse_too_many_options(
                    sum(
                        count * comb(len(faces) - 1 + dice - k, dice - k)
                        for k, count in ways.items()
                        for dice in rolled
                        if k <= dice
                    )
                )
        if points:
            _terms(rules, points)  # More points can only make the steps more and finer.


def _refuse_too_many_options(options: int) -> None:
    if options > MAX_OPTIONS:
        raise TooLargeError(
            f"combos: the rolls have over {MAX_OPTIONS:,} legal keeps in all, which is "
            "the limit. Use fewer dice, combos or hot faces."
        )


def _terms(rules: PressRules, points: set[int]) -> Terms:
    streak = rules.bust_streak if rules.bust_streak and rules.bust_streak.penalty else None
    unit = gcd(*points, *rules.bust_penalty.values(), streak.penalty if streak else 0)
    if max(points) // unit > MAX_ROLL_UNITS:
        raise TooLargeError(
            f"combos: one roll can score {max(points):,} in steps of {unit}; the limit is "
            f"{MAX_ROLL_UNITS:,} steps. Use rounder points."
        )
    return Terms(
        unit=unit,
        target=-(-rules.target // unit),
        shown_target=rules.target,
        last_turn_ending=rules.ending == "last-turn",
        min_bank=-(-rules.min_bank // unit),
        opening=-(-max(rules.opening, rules.min_bank) // unit),
        streak=streak.busts if streak else 1,
        streak_penalty=streak.penalty // unit if streak else 0,
    )


def _compile(rules: PressRules) -> Table:
    found = _explore(rules)
    every_roll = [entry for entries in found.values() for entry in entries]
    points = {option.points for _, _, options in every_roll for option in options}
    if not points:
        raise HotdiceError(
            f"combos: no roll of {rules.dice} dice matches any combo, so the game can never "
            "score. Add a combo that these dice can make."
        )
    terms = _terms(rules, points)
    index = {state: number for number, state in enumerate(found)}
    moves = [
        [
            (weight, tuple(_move(option, terms.unit, index) for option in options))
            for _, weight, options in entries
        ]
        for entries in found.values()
    ]
    per_state = (
        np.array([sum(weight for weight, _ in entries) for entries in moves], float),
        np.array([sum(weight for weight, m in entries if not m) for entries in moves], float),
        np.array([dice for dice, _ in found]),
        np.array([hot for _, hot in found]),
        np.array([rules.bust_penalty.get(dice, 0) // terms.unit for dice, _ in found]),
    )

    def merged(select: Callable[[tuple[Move, ...]], Iterable[Move]]) -> Menu:
        return Menu(*_flatten([_merge(entries, select) for entries in moves]), *per_state)

    table = Table(
        rules=rules,
        digest=rules.digest,
        terms=terms,
        states=list(found),
        faces=[roll for roll, _, _ in every_roll],
        weights=np.array([weight for _, weight, _ in every_roll]),
        rolls=Menu(*_flatten(moves), *per_state),
        merged=merged(dict.fromkeys),
        pruned=merged(_undominated),
        greedy=merged(lambda options: options[:1]),
    )
    _refuse_endless(table.pruned)
    _refuse_unbankable(table)
    return table


def _move(option: Option, unit: int, index: dict[tuple[int, int], int]) -> Move:
    return option.points // unit, index[option.dice, option.hot], int(not option.must_roll)


def _undominated(options: tuple[Move, ...]) -> Iterable[Move]:
    freedom: dict[int, int] = {}
    for points, state, may_bank in options:  # most points first
        if may_bank > freedom.get(state, -1):
            freedom[state] = may_bank
            yield points, state, may_bank


Rolls = list[tuple[int, tuple[Move, ...]]]


def _merge(entries: Rolls, select: Callable[[tuple[Move, ...]], Iterable[Move]]) -> Rolls:
    weights: dict[tuple[Move, ...], int] = {}
    for weight, options in entries:
        if chosen := tuple(select(options)):
            weights[chosen] = weights.get(chosen, 0) + weight
    # Loops of equal length side by side are easier for the processor to predict.
    return sorted(((weight, moves) for moves, weight in weights.items()), key=lambda r: len(r[1]))


def _flatten(moves: list[Rolls]) -> tuple[Ints, Floats, Ints, Ints, Ints, Ints]:
    entries = [entry for state in moves for entry in state]
    points, next_state, may_bank = np.array([m for _, ms in entries for m in ms]).T.copy()
    return (
        np.cumsum([0, *map(len, moves)]),
        np.array([weight for weight, _ in entries], float),
        np.cumsum([0, *(len(options) for _, options in entries)]),
        points,
        next_state,
        may_bank,
    )


def owners(first: Ints) -> Ints:
    """For each child, the item that it belongs to."""
    return np.repeat(np.arange(len(first) - 1), np.diff(first))


def _refuse_endless(menu: Menu) -> None:
    """Shrink the safe states to those from which every roll can stay among them."""
    safe = menu.bust == 0
    while safe.any():
        stays = np.logical_or.reduceat(safe[menu.next_state], menu.first_option[:-1])
        escapes = np.bincount(owners(menu.first_roll), ~stays, len(safe)) > 0
        if not (safe & escapes).any():
            raise HotdiceError(
                "combos: a turn can go on for ever with no risk of a bust. "
                "Remove a combo, so that some roll scores nothing."
            )
        safe &= ~escapes


def _refuse_unbankable(table: Table) -> None:
    """Find the most that can be banked, by longest paths; a cycle makes it unbounded."""
    menu = table.pruned
    source = owners(menu.first_roll)[owners(menu.first_option)]
    most = np.where(np.arange(len(table.states)) == 0, 0.0, -np.inf)
    for _ in range(2 * len(most) + 1):
        np.maximum.at(most, menu.next_state, most[source] + menu.points)
    before = most.copy()
    for _ in range(len(most)):
        np.maximum.at(most, menu.next_state, most[source] + menu.points)
    reached = np.where(most > before, np.inf, most)[source] + menu.points
    bankable = reached[menu.may_bank == 1].max(initial=0)
    if bankable < max(1, table.terms.opening):
        cause = "min_bank or opening is more than a turn can make"
        raise HotdiceError(
            f"the game can never score: {cause if bankable else 'every keep has must_roll'}. "
            "Change it so that some turn can be banked."
        )
