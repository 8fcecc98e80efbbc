"""What a roll may score. This is the only place that reads combos."""

from collections import Counter
from functools import cache
from itertools import product
from typing import NamedTuple

from hotdice.model.dice import Faces, splits
from hotdice.rules.format import Combo, PressRules


class Reading(NamedTuple):
    """One way to score some dice. Sets of faces are bit masks: bit 3 is face 3."""

    points: int
    must_roll: bool
    made_hot: int


class Option(NamedTuple):
    keep: Faces
    points: int
    dice: int  # to roll next
    hot: int  # faces hot for the next roll
    must_roll: bool

    def preference(self) -> tuple[object, ...]:
        """Sorts equal plays as the rules do; the first is also the one with the most points."""
        return -self.points, -self.dice, self.must_roll, self.keep, -self.hot.bit_count(), self.hot


def face_mask(faces: Faces) -> int:
    return sum(1 << face for face in set(faces))


def mask_faces(mask: int) -> Faces:
    return tuple(face for face in range(mask.bit_length()) if mask >> face & 1)


def _worth(combo: Combo, dice: Faces) -> int:
    if isinstance(combo.points, dict):
        return combo.points.get(dice[0], 0)
    return sum(dice) if combo.points == "sum" else combo.points


def _matches(combo: Combo, dice: Faces) -> bool:
    if combo.faces is not None:
        return tuple(sorted(combo.faces)) == dice
    if combo.alike is not None:
        return sorted(combo.alike) == sorted(Counter(dice).values())
    return combo.dice == len(dice) and combo.total == sum(dice)


class Scorer:
    def __init__(self, rules: PressRules) -> None:
        self.rules = rules
        self.hot_worth = {
            face: worth
            for combo in rules.combos.values()
            if combo.hot and combo.alike and combo.alike[0] <= rules.dice
            for face in range(1, rules.sides + 1)
            if (worth := _worth(combo, (face,) * combo.alike[0]))
        }
        self._combos = cache(self._as_one_combo)
        self.readings = cache(self._as_combos)
        self._keeps = cache(self._keeps_without_hot_singles)

    def options(self, roll: Faces, hot: int) -> list[Option]:
        """Every legal keep, most preferred first. None means a bust."""
        still_hot = hot & face_mask(roll)
        found = set()
        for kept, left, (points, must_roll, made_hot) in self._keeps(roll):
            now_hot = still_hot | made_hot
            for singles in self._hot_singles(left, now_hot):
                if keep := tuple(sorted(kept + singles)):
                    total = points + sum(self.hot_worth[face] for face in singles)
                    dice = len(roll) - len(keep) or self.rules.dice
                    found.add(Option(keep, total, dice, now_hot, must_roll))
        return sorted(found or self._nothing(roll), key=Option.preference)

    def _as_one_combo(self, dice: Faces) -> list[Reading]:
        return [
            Reading(points, combo.must_roll, 1 << dice[0] if combo.hot else 0)
            for combo in self.rules.combos.values()
            if _matches(combo, dice) and (points := _worth(combo, dice))
        ]

    def _as_combos(self, dice: Faces) -> set[Reading]:
        """Every way to use up all of these dice: a combo with the first die, then the rest."""
        if not dice:
            return {Reading(0, False, 0)}
        return {
            Reading(a.points + b.points, a.must_roll or b.must_roll, a.made_hot | b.made_hot)
            for partners, rest in splits(dice[1:])
            for a in self._combos(dice[:1] + partners)
            for b in self.readings(rest)
        }

    def _keeps_without_hot_singles(self, roll: Faces) -> list[tuple[Faces, Faces, Reading]]:
        return [(kept, left, way) for kept, left in splits(roll) for way in self.readings(kept)]

    @staticmethod
    def _hot_singles(left: Faces, hot: int) -> list[Faces]:
        ways = [[(face,) * k for k in range(left.count(face) + 1)] for face in mask_faces(hot)]
        return [sum(parts, ()) for parts in product(*ways)]

    def _nothing(self, roll: Faces) -> set[Option]:
        return {
            Option(roll, _worth(combo, roll), self.rules.dice, 0, combo.must_roll)
            for combo in self.rules.combos.values()
            if combo.nothing == len(roll)
        }
