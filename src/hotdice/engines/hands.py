"""How a keep-and-reroll strategy is shown a roll, and how its answer becomes a move."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

from hotdice.engines.options import options_of
from hotdice.engines.policy import Policy
from hotdice.model.faces import Shown
from hotdice.model.game import Match, Model
from hotdice.model.turn import TurnGraph, owners
from hotdice.model.views import Hand, Option
from hotdice.rules import KeepRules, Rules


@dataclass(frozen=True, eq=False)
class Hands:
    turn: TurnGraph
    sign: int  # 1 where higher scores are better, else -1
    die: tuple[int, ...]  # the value of each face, face 1 first; none if faces are not numbers
    faces: list[Shown]  # by roll, with the best value first

    @cached_property
    def values(self) -> list[tuple[int, ...]]:
        """By roll, in the order of `faces`."""
        return [tuple(self.value_of([f]) for f in faces) * bool(self.die) for faces in self.faces]

    def value_of(self, faces: Any) -> int:
        return sum(self.die[face - 1] for face in faces) if self.die else 0

    def blank(self, players: int, to_beat: int | None, tied: bool, to_come: int) -> Hand:
        """The part of a `Hand` that stays the same all through a turn."""
        goal: Any = "highest" if self.sign > 0 else "lowest"
        return Hand((), (), 0, 1, to_beat, tied, to_come, players, goal, self.die)

    def chosen_move(
        self, policy: Policy, blank: Hand, state: int, roll: int, points: int, rolls: int
    ) -> int:
        """The number of the move that the strategy makes."""
        assert policy.decide
        moves = _options(self.turn, policy, roll) if policy.own_states else ()
        rolled = self.faces[roll], self.values[roll], points, rolls
        about = self.turn.states[state].needs, policy.own_state(state), moves
        hand = Hand._make((*rolled, *blank[len(rolled) : -len(about)], *about))
        kept: Any = policy.decide(hand)
        try:
            if type(kept) is Option:
                return int(self.turn.first_move[roll]) + moves.index(kept)
            return self._move_for[roll][tuple(sorted(kept))]
        except (KeyError, TypeError, ValueError):
            assert policy.blame
            advice = "return a list of one or more faces of hand.roll"
            if moves:
                advice = "return one of hand.moves, or the faces that one of them keeps"
            raise policy.blame(hand, kept, advice) from None

    @cached_property
    def _move_for(self) -> list[dict[Shown, int]]:
        """By roll and the dice kept: the first such move."""
        turn, found = self.turn, [dict[Shown, int]() for _ in self.faces]
        kept = [tuple(sorted(turn.names.shown(faces))) for faces, _ in turn.keeps]
        by_move = zip(owners(turn.first_move).tolist(), turn.keep.tolist(), strict=True)
        for move, (roll, keep) in enumerate(by_move):
            found[roll].setdefault(kept[keep], move)
        return found


def hands_of(model: Model[Match], rules: Rules) -> Hands:
    turn, sign = model.turn, model.match.sign
    if isinstance(rules, KeepRules):
        die = rules.die
    else:
        die = tuple(range(1, turn.names.sides + 1)) if turn.names.numbered else ()

    @cache
    def best_first(roll: tuple[int, ...]) -> Shown:
        if not die:
            return turn.names.shown(roll)
        return tuple(sorted(roll, key=lambda face: -sign * die[face - 1]))

    return Hands(turn, sign, die, list(map(best_first, turn.faces)))


@lru_cache(maxsize=4096)
def _options(turn: TurnGraph, policy: Policy, roll: int) -> tuple[Option, ...]:
    return options_of(turn, roll, policy.own_states)
