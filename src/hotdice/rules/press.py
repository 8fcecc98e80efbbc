"""A press-your-luck rule file as a turn graph and a race.

A state is the dice to roll and the hot faces. Points are counted in their greatest common divisor.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement
from math import comb

from hotdice.errors import HotdiceError, TooLargeError
from hotdice.model.dice import Faces, live_faces, refuse_too_many_keeps, rolls
from hotdice.model.game import Model
from hotdice.model.race import Race
from hotdice.model.turn import Move, Roll, State, explore, turn_graph
from hotdice.rules.format import PressRules
from hotdice.rules.scoring import Scorer, face_mask, mask_faces
from hotdice.rules.values import MAX_MOVES

MAX_ROLLS = 200_000


def compile_press(rules: PressRules) -> Model[Race]:
    scoring, weights, moves_seen = Scorer(rules), rules.face_weights, 0
    _refuse_too_large(rules, len(scoring.hot_combos))
    _refuse_too_many_readings(scoring)

    @cache
    def rolls_of(dice: int) -> list[tuple[Faces, int, int]]:
        return [(faces, weight, face_mask(faces)) for faces, weight in rolls(dice, weights)]

    @cache
    def played(faces: Faces, weight: int, hot: int) -> Roll:
        """Only the hot faces that show bear on a roll, so many states share each of these."""
        options = scoring.options(faces, hot)
        moves = [Move(o.keep, o.points, (o.dice, o.hot), not o.must_roll) for o in options]
        effects = scoring.effects(faces, hot)
        wipes = [effect for effect in effects if effect != "win"][:1] == ["wipe"]
        return Roll(faces, weight, moves, wipes, wins=effects[:1] == ["win"])

    def rolls_from(state: tuple[int, int]) -> Iterator[Roll]:
        nonlocal moves_seen
        dice, hot = state
        for faces, weight, shown in rolls_of(dice):
            roll = played(faces, weight, hot & shown)
            moves_seen += len(roll.moves)
            _refuse_too_many_moves(moves_seen)
            yield roll

    found = explore((rules.dice, 0), rolls_from)
    points = {move.points for each in found.values() for roll in each for move in roll.moves}
    if not points:
        raise HotdiceError(
            f"combos: no roll of {rules.dice} dice matches any combo"
            f"{' without an event' * bool(rules.events)}, so the game can never score. "
            "Add a combo that these dice can make."
        )
    race = rules.race(points)
    states = {
        (dice, hot): State(dice, mask_faces(hot), rules.bust_penalty.get(dice, 0))
        for dice, hot in sorted(found, key=lambda state: (state[1], -state[0]))
    }
    return Model(turn_graph(rules.names, states, found, race.unit), race, rules.digest)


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
                _refuse_too_many_moves(
                    sum(
                        count * comb(len(faces) - 1 + dice - k, dice - k)
                        for k, count in ways.items()
                        for dice in rolled
                        if k <= dice
                    )
                )
        if points:
            rules.race(points)  # More points can only make the steps more and finer.


def _refuse_too_many_moves(moves: int) -> None:
    if moves > MAX_MOVES:
        raise TooLargeError(
            f"combos: the rolls have over {MAX_MOVES:,} legal keeps in all, which is "
            "the limit. Use fewer dice, combos or hot faces."
        )
