"""Every legal play of one roll, with its value under best play from then on."""

import numpy as np

from hotdice.engine.results import Play, Position
from hotdice.errors import HotdiceError
from hotdice.model.dice import spell
from hotdice.native.jit import Floats
from hotdice.press import points, win
from hotdice.press import view as at
from hotdice.press.scoring import face_mask
from hotdice.press.sweep import MUST_ROLL
from hotdice.press.table import Table, scorer

MAX_TURN_UNITS = 100_000


def advise(table: Table, position: Position) -> list[Play]:
    """Best first; none for a bust. Of several ways to score the same dice, the best stands."""
    terms, hot = table.terms, face_mask(position.hot)
    if (len(position.roll), hot) not in table.states:
        with_hot = f" with {spell(position.hot)} hot" if hot else ""
        raise HotdiceError(
            f"a roll of {len(position.roll)} dice{with_hot} cannot arise in this game. "
            "Give all the dice just rolled, and only those."
        )
    start = table.units(position.turn, "--turn")
    if not 0 <= start <= MAX_TURN_UNITS:
        raise HotdiceError(f"--turn must be from 0 to {MAX_TURN_UNITS * terms.unit:,}.")
    stop = start + table.largest_roll + 1
    if position.scores is None and (position.players or 1) == 1:
        rolled = points.plan(table, position.busts, start, stop)[:, :, MUST_ROLL] * terms.unit
        banked = np.arange(start, stop, dtype=float) * terms.unit
        banked[: max(0, terms.min_bank - start)] = -np.inf
    else:
        situation = _situation(table, position)
        banked, rolled = win.payoffs(table, *situation, stop)
        banked, rolled = banked[start:], rolled[start:, :, MUST_ROLL]
    return _ranked(table, position, banked, rolled)


def _ranked(table: Table, position: Position, banked: Floats, rolled: Floats) -> list[Play]:
    options = scorer(table).options(position.roll, face_mask(position.hot))
    plays = [
        Play(option.keep, "bank", float(value), option.points)
        for option in options
        if not option.must_roll and (value := banked[option.points // table.terms.unit]) > -np.inf
    ]
    for option in options:
        state = table.states.index((option.dice, option.hot))
        value = rolled[option.points // table.terms.unit, state]
        plays.append(Play(option.keep, "roll", float(value), option.points))
    best: dict[object, Play] = {}
    for play in sorted(plays, key=lambda play: -float(f"{play.value:.13e}")):
        best.setdefault((play.keep, play.action), play)
    return list(best.values())


def _situation(table: Table, position: Position) -> tuple[int, bool, tuple[int, ...]]:
    given = (0,) * (position.players or 0) if position.scores is None else position.scores
    if len(given) < 2 or len(given) != (position.players or len(given)):
        raise HotdiceError(
            f"--scores needs one score for each of {position.players or 'two or more'} players, "
            "the roller's first, as in --scores 40,55."
        )
    win.size(table, len(given))
    if not all(0 <= score <= MAX_TURN_UNITS * table.terms.unit for score in given):
        raise HotdiceError(f"--scores must be from 0 to {MAX_TURN_UNITS * table.terms.unit:,}.")
    scores = np.array([table.units(score, "--scores") for score in given])
    reached = np.flatnonzero(scores >= table.terms.target)
    if len(reached) and (reached[0] == 0 or not table.terms.last_turn_ending):
        raise HotdiceError(
            f"--scores: a player on {given[reached[0]]} has reached the target, so the roller "
            "has no more turns. List the roller's score first."
        )
    to_come = int(reached[0]) - 1 if len(reached) else at.NOT_LAST
    view = at.new_view(table.terms, len(given))
    at.note_situation.py_func(view, scores, 0, to_come)  # type: ignore[attr-defined]
    return len(given), to_come != at.NOT_LAST, tuple(view[at.SITUATION :].tolist())
