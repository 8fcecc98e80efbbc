"""The mean of a turn that has no cycle, as an exact fraction, by backward induction.

A *node* is a place in the turn, such as a state, together with whatever else decides its value,
such as the turn's points. Each of its rolls offers *plays*, and each play offers *options*. An
option is a payoff, or another node.

    value(node) = Σ P(roll) max over plays and their options of value(option)

No float is used, so the maximum is exact however close the options are. To evaluate a strategy,
offer only the options that it takes.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, pairwise
from math import lcm
from typing import Any, NamedTuple

from hotdice.model.game import Match, Model
from hotdice.model.turn import BUST, TurnGraph

MAX_BITS = 10_000  # of a denominator. That is about 3,000 digits.
MAX_MOVES = 2_000_000  # A larger graph is not even tried.
MAX_WORK = 1_500_000  # in steps of about a microsecond

Node = tuple[Any, ...]  # Its first item is its place.
Option = int | Node


class Fork(NamedTuple):
    """What can follow a node."""

    plays: Sequence[Sequence[Option]]
    rolls: Sequence[tuple[int, Sequence[int]]]  # each one's weight, and the numbers of its plays
    work: int = 0  # what it took to find them, if that was much more than the arithmetic will


def exact_mean(start: Node, fork_of: Callable[[Node], Fork]) -> Fraction | None:
    """None if a place can follow itself, or if the work or the fraction grows too large."""
    values: dict[Option, Fraction] = {}
    path: dict[Any, tuple[Node, Fork, Iterator[Option]]] = {}  # by place
    work = 0
    following: Option | None = start
    while work <= MAX_WORK:
        if isinstance(following, int):
            values[following] = Fraction(following)
        elif following:
            if following[0] in path:
                return None
            fork = fork_of(following)
            path[following[0]] = following, fork, chain.from_iterable(fork.plays)
            work += 15 + 3 * len(fork.plays) + len(fork.rolls) + fork.work
        else:
            node, fork, _ = path.popitem()[1]
            value = values[node] = _value_of(fork, values)
            if (bits := value.denominator.bit_length()) > MAX_BITS:
                return None
            if not path:
                return value
            work += len(fork.plays) * bits // 100
        options = next(reversed(path.values()))[2]
        following = next((option for option in options if option not in values), None)
    return None


def _value_of(fork: Fork, values: dict[Option, Fraction]) -> Fraction:
    """Whole numbers over one denominator are many times faster than fractions."""
    best = [max(map(values.__getitem__, options)) for options in fork.plays]
    scale = lcm(*{value.denominator for value in best})
    scaled = [value.numerator * (scale // value.denominator) for value in best]
    total = sum(weight * max(map(scaled.__getitem__, plays)) for weight, plays in fork.rolls)
    return Fraction(total, scale * sum(weight for weight, _ in fork.rolls))


def is_small(turn: TurnGraph) -> bool:
    return max(len(turn.weight), len(turn.points)) <= MAX_MOVES


def best_fraction(model: Model[Match], bust_cost: int = 0) -> Fraction | None:
    """The best mean score of a lone turn. Any bust costs `bust_cost` units besides its penalty."""
    if not is_small(model.turn):
        return None
    lone = model.for_one_turn()
    turn, sign, position = lone.turn, lone.match.sign, lone.match.start(1)
    rolls_of = cache(lambda state: _merged_rolls(turn, state))

    def payoff(kind: int, points: int) -> int:
        return sign * (points - bust_cost * (kind == BUST))

    @cache
    def options(points: int, state: int, may_stop: bool) -> list[Option]:
        return [
            payoff(*lone.stop(position, points, state)[:2]) if action == "bank" else (state, points)
            for action in lone.actions(position, points, state, may_stop)
        ]

    def fork_of(node: Node) -> Fork:
        state, held = node
        moves, rolls = rolls_of(state)
        plays = [options(held + points, after, may_stop) for points, after, may_stop in moves]
        return Fork([*plays, [payoff(*turn.bust(state)[:2])]], rolls)

    mean = exact_mean((0, 0), fork_of)
    return None if mean is None else mean * sign * lone.match.unit


def _merged_rolls(
    turn: TurnGraph, state: int
) -> tuple[list[tuple[int, int, bool]], list[tuple[int, Sequence[int]]]]:
    """A state's distinct moves, and its rolls. A roll with no move is given the play after them."""
    rolls = turn.rolls(state)
    first = turn.first_move[rolls.start : rolls.stop + 1]
    columns = turn.points, turn.next_state, turn.may_stop
    moves = zip(*(column[first[0] : first[-1]].tolist() for column in columns), strict=True)
    distinct: dict[tuple[int, int, bool], int] = {}
    numbers = [distinct.setdefault(move, len(distinct)) for move in moves]
    weights, ends = Counter[tuple[int, ...]](), pairwise((first - first[0]).tolist())
    for weight, (low, high) in zip(turn.weight[rolls].tolist(), ends, strict=True):
        weights[tuple(numbers[low:high]) or (len(distinct),)] += weight
    return list(distinct), [(weight, plays) for plays, weight in weights.items()]
