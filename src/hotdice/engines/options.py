"""A roll's legal moves, as strategies see them."""

from collections.abc import Sequence
from typing import Any

from hotdice.model.turn import TurnGraph
from hotdice.model.views import Option


def options_of(
    turn: TurnGraph,
    roll: int,
    own_states: Sequence[Any],
    unit: int = 1,
    combos: Sequence[tuple[str, ...]] = (),
) -> tuple[Option, ...]:
    """`combos` is by move, in a game that has any."""
    return tuple(
        Option(
            keep=turn.names.shown(move.keep),
            points=move.points * unit,
            stops=not turn.rolls(move.state),
            name=move.name,
            combos=combos[number] if combos else (),
            dice=turn.states[move.state].dice,
            must_roll=not move.may_stop,
            state=own_states[move.state] if own_states and turn.rolls(move.state) else None,
        )
        for number, move in enumerate(turn.moves(roll))
    )
