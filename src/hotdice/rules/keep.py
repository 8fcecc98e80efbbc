"""A keep-and-reroll rule file as a turn graph and a pot. A state is the dice left to roll."""

from collections.abc import Iterator
from functools import cache

from hotdice.model.dice import Faces, refuse_too_many_keeps, rolls, splits
from hotdice.model.game import Model
from hotdice.model.pot import Pot
from hotdice.model.turn import Move, Roll, State, explore, turn_graph
from hotdice.rules.format import KeepRules


def compile_keep(rules: KeepRules) -> Model[Pot]:
    refuse_too_many_keeps(rules.dice, rules.face_weights)
    die = rules.die

    @cache
    def keeping(kept: Faces, left: int) -> Move:
        return Move(kept, sum(die[face - 1] for face in kept), left, may_stop=not left)

    def rolls_from(dice: int) -> Iterator[Roll]:
        for faces, weight in rolls(dice, rules.face_weights) if dice else ():
            # Of equal plays, that with the most dice, and then with the lowest faces.
            ways = sorted((len(left), kept) for kept, left in splits(faces) if kept)
            yield Roll(faces, weight, [keeping(kept, left) for left, kept in ways])

    states = {dice: State(dice) for dice in range(rules.dice, -1, -1)}
    turn = turn_graph(states, explore(rules.dice, rolls_from))
    return Model(turn, Pot(1 if rules.goal == "highest" else -1), rules.digest)
