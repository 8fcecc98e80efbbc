"""How much of a race is solved, and which races are too large."""

from functools import lru_cache
from math import ceil, log

import numpy as np

from hotdice.errors import EndlessError, InexactError, TooLargeError, amount
from hotdice.model.race import NO_FLOOR
from hotdice.solver import points
from hotdice.solver.batch import EXACT, Turns, best_turns, blank_distributions
from hotdice.solver.grouping import layout_of
from hotdice.solver.positions import Frame
from hotdice.solver.sweep import rare_points
from hotdice.solver.transitions import Table

MAX_STEPS = 3e12
MAX_BYTES = 3.5e9
RAREST_BANK = 1e-15  # a smaller chance is lost in rounding, beside that of a bust
FINE, COARSE = 4e-10, 7e-7  # tolerances, in games with penalties
FLOORS_PART = 0.4  # The floor may add this much of the tolerance to the error.
COMEBACK = 0.25  # about the most that a player who falls to such a floor still wins
FEW_STEPS = 2e9  # With no more than these in a pass, a floor can be as deep as FINE needs.


def overshoot(table: Table, players: int) -> tuple[int, float]:
    """How far past the target scores are told apart, and what stopping there can cost.

    A player who banks there gives up no more than the rivals' chance to catch up, so two small
    chances multiply.
    """
    if not table.race.last_turn_ending:
        return 0, 0.0
    if players == 2:
        return rare_points(table, 1e-10) + 1, 1e-10
    return rare_points(table, 1e-4) + 1, players * 1e-8


def first_frame(table: Table, players: int) -> tuple[Frame, float]:
    """The frame to solve in, and the tolerance to solve to. Refuses one past the limits."""
    frame, tolerance = Frame(table.race, players, 0, 0, by_deficit=True), FINE
    steps(table, frame)  # The true frame takes work to find, and is no smaller.
    _refuse_rare_banks(table)
    if table.has_penalties:
        frame = frame._replace(lowest=lowest_score(table, FINE))
        if 2 * frame.lowest <= table.race.floor:  # The rules' own costs little more.
            frame = frame._replace(lowest=table.race.floor)
        elif _steps(table, frame) > FEW_STEPS:
            frame, tolerance = frame._replace(lowest=lowest_score(table, COARSE)), COARSE
    frame = frame._replace(overshoot=overshoot(table, players)[0])
    steps(table, frame)
    return frame, tolerance


def deeper(frame: Frame) -> Frame:
    return frame._replace(lowest=max(frame.race.floor, frame.lowest * 3 // 2))


def steps(table: Table, frame: Frame) -> float:
    """The steps in one pass over all positions, if it is within the limits."""
    players, positions = frame.players, frame.standings**frame.players
    if positions > MAX_BYTES:
        raise TooLargeError(
            f"{players} players make {amount(positions)} positions, each with a turn to solve: "
            f"far more than fit in {MAX_BYTES / 1e9} GB. Lower the target, or simulate."
        )
    work, memory = _steps(table, frame), _memory(table, frame)
    if work > MAX_STEPS or memory > MAX_BYTES or not frame.fits:
        raise TooLargeError(
            f"{players} players make {amount(positions)} positions: at least {work:.1e} steps a "
            f"pass and {memory / 1e9:,.1f} GB, where the limits are {MAX_STEPS:.0e} and "
            f"{MAX_BYTES / 1e9} GB. Lower the target, or simulate."
        )
    return work


def _mean_length(table: Table, frame: Frame) -> float:
    """With penalties the tolerance is looser, and so a turn's cap is lower."""
    past = (
        min(frame.overshoot, rare_points(table, 1e-4)) if table.has_penalties else frame.overshoot
    )
    return max((frame.race.target - frame.lowest) / 2 + past + 1, frame.race.opening)


def _steps(table: Table, frame: Frame) -> float:
    layout = layout_of(table)
    groups = layout.pruned if frame.players == 2 else layout.merged
    return float(frame.standings**frame.players * _mean_length(table, frame) * groups.work)


def _memory(table: Table, frame: Frame) -> float:
    players, rows = frame.players, frame.standings ** (frame.players - 1)
    last_turns = rows * frame.overshoot if players > 2 else 0
    positions, longest = rows * frame.standings + last_turns, frame.columns + frame.race.opening
    by_position = 64.0 * players + 32 * len(table.penalties) + 48
    if table.has_penalties:  # Every turn's distribution is held.
        by_position += 8 * min(_mean_length(table, frame), rare_points(table, 1e-4))
    lanes = 512 * (longest + table.largest_roll) * len(table.states)
    return float(positions * by_position + rows * (24 * frame.columns + 8 * longest) + lanes)


def _refuse_rare_banks(table: Table) -> None:
    first_bank = max(1, table.race.opening)
    if rare_points(table, RAREST_BANK, enough=first_bank + 1) <= first_bank:
        raise EndlessError(
            f"this game cannot end in practice: no turn has a chance above {RAREST_BANK:.0e} of "
            f"the {first_bank * table.race.unit:,} points that a first bank needs. Make busts "
            "rarer, or min_bank and opening smaller."
        )


def lowest_score(table: Table, tolerance: float) -> int:
    """A first idea of a floor whose effect is this small; the rules' own, if that is higher."""
    race, rate = table.race, _decay_of_debts(table)
    if rate:
        return max(race.floor, -max(2, ceil(-log(tolerance / COMEBACK) / rate)))
    if race.floor == NO_FLOOR:
        raise InexactError(
            "in this game even the best play loses points on average, so scores fall without limit "
            "and whole games have no exact answer. Add a floor to the rules, or simulate."
        )
    return race.floor


@lru_cache(maxsize=16)
def _decay_of_debts(table: Table) -> float:
    """Under play for points, a score falls by d with a chance below exp(-rate d). This is the rate.

    It is Lundberg's: the root of E exp(-rate × the points up to a bank or a full streak) = 1.
    """
    race, long_run = table.race, points.long_run(table)
    if long_run.mean <= 0:
        return 0.0
    scores = np.arange(max(rare_points(table, 1e-9), race.min_bank) + 1)
    zero, bust = np.zeros(1, np.int64), (long_run.after_bust[0] - table.penalties)[None]
    row = scores.astype(np.int32)[None]
    turns = Turns(
        scores.astype(float), row, zero, zero, zero + race.min_bank, bust, np.full(1, EXACT)
    )
    best_turns(table, turns, ends := blank_distributions(table, turns))
    banks = ends.banks(0)

    def mean_growth(rate: float) -> float:
        banked = banks @ np.exp(-rate * np.arange(len(banks)))
        busted = ends.bust[0] @ np.exp(rate * table.penalties)
        streaks = busted ** np.arange(race.streak + 1)
        return float(banked * streaks[:-1].sum() + streaks[-1] * np.exp(rate * race.streak_penalty))

    low, high = 0.0, 30 / (table.penalties.max() + race.streak_penalty)
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if mean_growth(middle) < 1 else (low, middle)
    return low
