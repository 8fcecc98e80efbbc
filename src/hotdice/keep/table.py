"""A rule file compiled to flat arrays, which every keep-and-reroll engine reads.

A *node* is the dice left and the points kept. The first nodes have no dice left: they are the final
scores, best first, so their numbers are *ranks*. The last node starts a turn. A *cell* is a node
with one of its rolls: one decision.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from hotdice.errors import TooLargeError
from hotdice.model.dice import Faces, live_faces, refuse_too_many_keeps, rolls, splits
from hotdice.native.cache import ByDigest, cached
from hotdice.native.jit import Floats, Ints
from hotdice.rules import KeepRules

MAX_CELLS = 2_000_000


class Menu(NamedTuple):
    first_roll: Ints  # by dice - 1
    chance: Floats  # by roll
    first_option: Ints  # by roll
    points: Ints  # by option
    left: Ints  # by option: the dice to roll next
    node_dice: Ints
    node_points: Ints
    first_cell: Ints  # by node: add a roll's number to get its cell
    node_at: Ints  # by dice left and points - lowest
    lowest: int
    sign: int  # 1 where higher scores are better, else -1


@dataclass(frozen=True, eq=False)
class Table:
    rules: KeepRules
    digest: str
    die: tuple[int, ...]  # values, face 1 first
    scores: list[int]  # by rank
    faces: list[Faces]  # by roll, best value first
    weights: Ints  # by roll
    keeps: list[Faces]  # by option, sorted
    options: list[dict[Faces, int]]  # by roll: the option for each keep
    cells: int
    menu: Menu

    @cached_property
    def values(self) -> list[tuple[int, ...]]:
        """By roll, in the order of `faces`."""
        return [tuple(self.die[face - 1] for face in faces) for faces in self.faces]

    @property
    def start(self) -> int:
        return len(self.menu.node_dice) - 1

    def rolls_of(self, dice: int) -> range:
        return range(self.menu.first_roll[dice - 1], self.menu.first_roll[dice])

    def value_of(self, faces: Faces) -> int:
        return sum(self.die[face - 1] for face in faces)

    def node(self, dice: int, points: int) -> int | None:
        column = points - self.menu.lowest
        inside = 0 <= column < self.menu.node_at.shape[1]
        return found if inside and (found := int(self.menu.node_at[dice, column])) >= 0 else None


def compile_rules(rules: KeepRules) -> Table:
    return _table(ByDigest(rules.digest, rules))


@lru_cache(maxsize=16)
def _table(key: ByDigest[KeepRules]) -> Table:
    return cached(f"{key.digest}.table", lambda: _compile(key.rules))


def _compile(rules: KeepRules) -> Table:
    refuse_too_many_keeps(rules.dice, rules.face_weights)
    die = tuple(rules.values.get(face, face) for face in range(1, rules.sides + 1))
    sign = 1 if rules.goal == "highest" else -1
    by_dice = [list(rolls(dice, rules.face_weights)) for dice in range(1, rules.dice + 1)]
    first_roll = np.cumsum([0, *map(len, by_dice)])
    nodes = _nodes(rules, die, sign)
    sizes = [len(by_dice[dice - 1]) if dice else 0 for dice, _ in nodes]
    if sum(sizes) > MAX_CELLS:
        raise TooLargeError(
            f"values: a turn has {sum(sizes):,} different decisions; the limit is {MAX_CELLS:,}. "
            "Use fewer dice or sides, or values that lie closer together."
        )
    node_dice, node_points = np.array(nodes).T.copy()
    lowest = int(node_points.min())
    node_at = np.full((rules.dice + 1, node_points.max() - lowest + 1), -1)
    node_at[node_dice, node_points - lowest] = np.arange(len(nodes))

    every_roll = [entry for entries in by_dice for entry in entries]
    keeps: list[Faces] = []
    options = []
    for roll, _ in every_roll:
        # Between equal plays the first is taken: the most dice, then the lowest faces.
        ways = sorted((kept for kept, _ in splits(roll) if kept), key=lambda k: (-len(k), k))
        options.append({kept: len(keeps) + number for number, kept in enumerate(ways)})
        keeps += ways
    total = sum(rules.face_weights)
    menu = Menu(
        first_roll=first_roll,
        chance=np.array([weight / total ** len(roll) for roll, weight in every_roll]),
        first_option=np.cumsum([0, *map(len, options)]),
        points=np.array([sum(die[face - 1] for face in kept) for kept in keeps]),
        left=np.array(
            [len(r) - len(k) for (r, _), ks in zip(every_roll, options, strict=True) for k in ks]
        ),
        node_dice=node_dice,
        node_points=node_points,
        first_cell=np.cumsum([0, *sizes[:-1]]) - first_roll[np.maximum(node_dice - 1, 0)],
        node_at=node_at,
        lowest=lowest,
        sign=sign,
    )
    return Table(
        rules=rules,
        digest=rules.digest,
        die=die,
        scores=[points for dice, points in nodes if dice == 0],
        faces=[tuple(sorted(r, key=lambda face: -sign * die[face - 1])) for r, _ in every_roll],
        weights=np.array([weight for _, weight in every_roll]),
        keeps=keeps,
        options=options,
        cells=sum(sizes),
        menu=menu,
    )


def _nodes(rules: KeepRules, die: tuple[int, ...], sign: int) -> list[tuple[int, int]]:
    values = {die[face - 1] for face in live_faces(rules.face_weights)}
    nodes, sums = [(rules.dice, 0)], {0}
    for dice in reversed(range(rules.dice)):
        sums = {kept + value for kept in sums for value in values}
        nodes += [(dice, points) for points in sums]
    return sorted(nodes, key=lambda node: (node[0], -sign * node[1]))
