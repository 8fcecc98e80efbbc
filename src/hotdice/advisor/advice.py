"""Every legal play of a roll, and what a position is worth."""

from collections.abc import Iterator
from itertools import groupby

from hotdice.advisor.worth import MAX_UNITS, Worth, in_units, worth_in
from hotdice.engine import Engine
from hotdice.errors import HotdiceError
from hotdice.model.dice import live_faces, spell
from hotdice.model.results import Advice, Banking, Outlook, Play, Question

TIE = 1e-10


def advise(engine: Engine, question: Question) -> Advice:
    """Best first; none for a bust. Of several ways to score the same dice, the best stands."""
    model, rules, faces = engine.model, engine.game.rules, question.roll
    if len(faces) > rules.dice:
        raise HotdiceError(
            f"{spell(faces)} has {len(faces)} dice, but {engine.game.id} has "
            f"{rules.dice}. Give only the dice just rolled."
        )
    if dead := set(faces) - set(live_faces(rules.face_weights)):
        raise HotdiceError(f"face {min(dead)} has weight 0, so it cannot be rolled.")
    state, points = _state(engine, question, len(faces)), _points(engine, question)
    worth, roll = worth_in(engine, question, state, points), model.turn.find_roll(state, faces)
    assert roll is not None
    ranked = [
        (worth.merit(total, move.state, action), action, number, move)
        for number, move in enumerate(model.turn.moves(roll))
        for total in [points + move.points]
        for action in model.actions(worth.position, total, move.state, move.may_stop)
    ]
    best: dict[object, Play] = {}
    for _, action, _, move in sorted(ranked):
        value = worth.value(points + move.points, move.state, action)
        play = Play(move.keep, action, value, move.points * model.match.unit)
        best.setdefault((move.keep, action), play)
    return Advice(best.values(), worth.loss)


def outlook(engine: Engine, question: Question, dice: int | None = None) -> Outlook:
    """Before a roll of so many dice, or of all."""
    state = _state(engine, question, engine.game.rules.dice if dice is None else dice)
    points = _points(engine, question)
    worth = worth_in(engine, question, state, points, whole_turn=True)
    hot, unit = engine.model.turn.states[state].hot, engine.model.match.unit
    banking = [
        Banking(each.dice, each.hot, first * unit, last and last * unit)
        for number, each in enumerate(engine.model.turn.states)
        if each.hot in ((), hot)
        for first, last in _banks(engine, worth, number, points)
    ]
    return Outlook(worth.value(points, state, "roll"), banking, worth.loss)


def _banks(
    engine: Engine, worth: Worth, state: int, start: int
) -> Iterator[tuple[int, int | None]]:
    """The stretches of turn points in which banking beats rolling. The last may have no end."""
    edges = [
        (t, worth.value(t, state, "bank") - worth.value(t, state, "roll"))
        for t in range(max(1, start), worth.horizon)
        if len(engine.model.actions(worth.position, t, state, may_stop=True)) > 1
    ]
    clear = [(t, edge > 0) for t, edge in edges if abs(edge) > TIE]
    for banks, run in groupby(clear, key=lambda entry: entry[1]):
        (first, _), *_, (last, _) = 2 * list(run)
        if banks:
            yield first, None if last == clear[-1][0] else last


def _state(engine: Engine, question: Question, dice: int) -> int:
    turn, hot = engine.model.turn, tuple(sorted(set(question.hot)))
    if hot and not any(state.hot for state in turn.states):
        raise HotdiceError(
            f"--hot: {spell(hot)} cannot arise, as this game has no hot faces. Leave it out."
        )
    state = turn.find_state(dice, hot)
    if state is None or not turn.rolls(state):
        with_hot = f" with {spell(hot)} hot" if hot else ""
        raise HotdiceError(
            f"a roll of {dice} dice{with_hot} cannot arise in this game. "
            "Give all the dice just rolled, and only those."
        )
    return state


def _points(engine: Engine, question: Question) -> int:
    unit = engine.model.match.unit
    least = 0 if engine.model.turn.points.min() > 0 else -MAX_UNITS * unit
    if not least <= question.turn <= MAX_UNITS * unit:
        raise HotdiceError(f"--turn must be from {least:,} to {MAX_UNITS * unit:,}.")
    return in_units(question.turn, unit, "--turn")
