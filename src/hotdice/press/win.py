"""Best play to win, for two or three players.

A bust hands the same scores to the next player, so positions depend on each other in cycles. Each
cycle is solved by policy iteration, which is Newton's method here: assume what a bust is worth,
find the best turns, value the cycle exactly under those turns, and repeat. With three players
this can circle for ever. It is then stopped, and the play reached is valued exactly and set
against each player's best response.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hotdice.engine.results import WinSolution
from hotdice.errors import EndlessError, TooLargeError, amount
from hotdice.native.cache import Recent
from hotdice.native.jit import Floats, Ints
from hotdice.native.lanes import LANES
from hotdice.native.workers import Progress, available_cores
from hotdice.players.policy import Policy
from hotdice.press import view as at
from hotdice.press.batch import CERTAIN, best_turns, rolling_values
from hotdice.press.race import LastTurns, Race, final_payoff, refuse_penalties
from hotdice.press.respond import gains_from_deviating
from hotdice.press.sweep import plan_from, plan_turn, rare_points
from hotdice.press.table import Table

MAX_PLAYERS = 3
MAX_STEPS = 1e12
MAX_BYTES = 1.5e9
PLAN_BYTES = 1 << 27
SETTLED = 1e-13
ROUGHLY_SETTLED = 1e-7  # for three players, whose play is then checked against best responses
RAREST_BANK = 1e-15  # a smaller chance is lost in rounding, beside that of a bust
_PLAIN_ROUNDS = 8  # after these, steps are damped


@dataclass(frozen=True, eq=False)
class Solved:
    summary: WinSolution
    after: Floats  # see `race`
    assumed: Floats  # by position: the worth of a bust, to which its turn is the best reply
    last: LastTurns | None


def size(table: Table, players: int) -> float:
    """The steps in one pass over all positions. Refuses a solve that is past the limits."""
    refuse_penalties(table)
    race, positions = Race(table, players), table.terms.target**players
    if players > MAX_PLAYERS:
        raise TooLargeError(
            f"{players} players make {amount(positions)} positions, each with a turn to solve; "
            f"the solver takes up to {MAX_PLAYERS} players. Simulate larger groups."
        )
    _steps(race, race.target + 1)  # The true ceiling takes work to find, and is no lower.
    steps = _steps(race, race.ceiling)
    first_bank = max(1, table.terms.opening)
    if rare_points(table, RAREST_BANK, enough=first_bank + 1) <= first_bank:
        raise EndlessError(
            f"this game cannot end in practice: no turn has a chance above {RAREST_BANK:.0e} of "
            f"the {first_bank * table.terms.unit:,} points that a first bank needs. Make busts "
            "rarer, or min_bank and opening smaller."
        )
    return steps


def _steps(race: Race, ceiling: int) -> float:
    table, players, positions = race.table, race.players, race.target**race.players
    length = max(ceiling - race.target / 2, table.terms.opening)
    steps = positions * length * len(table.merged.points)
    memory = 8 * (2 * players * race.rival_count * ceiling + 4 * players * positions)
    memory += 768 * (ceiling + table.terms.opening + table.largest_roll) * len(table.states)
    if steps > MAX_STEPS or memory > MAX_BYTES:
        raise TooLargeError(
            f"{players} players make {amount(positions)} positions: at least {steps:.1e} steps a "
            f"pass and {memory / 1e9:,.1f} GB, where the limits are {MAX_STEPS:.0e} and "
            f"{MAX_BYTES / 1e9} GB. Lower the target, or simulate."
        )
    return float(steps)


_SOLVED = Recent[Solved]()


def solved(
    table: Table, players: int, cores: int | None = None, progress: Progress | None = None
) -> Solved:
    def compute() -> Solved:
        size(table, players)
        return solve_afresh(Race(table, players), cores or available_cores(), progress)

    return _SOLVED.cached(f"{table.digest}.win.{players}", compute)


def solve(
    table: Table, players: int, cores: int | None = None, progress: Progress | None = None
) -> WinSolution:
    return solved(table, players, cores, progress).summary


def solve_afresh(race: Race, cores: int, progress: Progress | None = None) -> Solved:
    players, positions = race.players, race.target**race.players
    last = LastTurns.solve(race, cores) if race.table.terms.last_turn_ending else None
    after = np.zeros((players, race.rival_count, race.ceiling))
    after[0, :, race.target :] = 1.0
    if last:
        after[:, :, race.target :] = last.endings(race, cores)
    assumed, banking = np.zeros(positions), np.zeros(positions)
    passes = players - 1  # Three players take a second pass, for the best responses.
    residual, unsettled, done = 0.0, 0, 0
    for cycles in race.cycles:
        errors, still_moving = _settle(race, after, cycles, assumed, banking, cores)
        residual += float(errors.max())
        unsettled += players * still_moving
        done += cycles.size
        if progress:
            progress(min(1, done / positions) / passes)
    gains = (0.0, 0.0)
    error = race.overshoot()[1] + race.target * 1e-15
    if players == 2:
        error += residual
    else:
        gains = gains_from_deviating(race, after, assumed, banking, cores, progress)
        error += gains[0]
    win = race.shares(after, np.array([0]))[:, 0].tolist()
    if not (missing := abs(1 - sum(win))) < 1e-6:
        raise EndlessError(
            "this game cannot end in practice: turns are banked too rarely for the shares to be "
            "worked out. Make banking easier."
        )
    error = min(1.0, max(error, missing))
    return Solved(WinSolution(win, error, not unsettled, unsettled, *gains), after, assumed, last)


def _settle(
    race: Race, after: Floats, cycles: Ints, assumed: Floats, banking: Floats, cores: int
) -> tuple[Floats, int]:
    """Solve some cycles: how far each may be from its equations, and how many never settled."""
    players = race.players
    settled = SETTLED if players == 2 else ROUGHLY_SETTLED
    score, rivals = np.divmod(cycles, race.rival_count)
    nearest = [after[0, rivals, np.minimum(score + up, race.target - 1)] for up in (1, 2)]
    bust = np.clip(2 * nearest[0] - nearest[1], 0, 1)
    errors, active = np.zeros(cycles.shape[1]), np.arange(cycles.shape[1])
    for round_ in range(200 if players == 2 else _PLAIN_ROUNDS + 4):
        positions = cycles[:, active].ravel()
        turns = race.turns(positions, bust.ravel())
        value, banks, *rest = best_turns(
            race.table, turns, [after[0], CERTAIN, *after[1:-1]], cores
        )
        banked = [value - (1 - banks) * turns.bust, *rest]
        banked.append(banks - sum(banked))
        shares, ending = _value_cycles(np.reshape(banked, (players, *bust.shape)), banks)
        race.place(after, positions, shares.reshape(players, -1))
        assumed[positions], banking[positions] = turns.bust, banks
        actual = np.roll(shares[-1], -1, axis=0)
        change = abs(actual - bust).max(axis=0)
        errors[active] = np.minimum(1, change / ending)
        if round_ >= _PLAIN_ROUNDS:
            actual = (actual + bust) / 2
        active, bust = active[change > settled], actual[:, change > settled]
        if not len(active):
            break
    return errors, len(active)


def _value_cycles(banked: Floats, banks: Floats) -> tuple[Floats, Floats]:
    """Shares by (place, rotation, cycle), and the chance that somebody banks in one round."""
    players = len(banked)
    banks = banks.reshape(players, -1)
    shares, ending, waiting = np.zeros_like(banked), np.zeros_like(banks), np.ones_like(banks)
    for busts in range(players):
        shares += waiting * np.roll(banked, (busts, -busts), axis=(0, 1))
        chance = np.roll(banks, -busts, axis=0)
        ending += waiting * chance
        waiting *= 1 - chance
    ending = np.maximum(ending, 1e-300)
    return shares / ending, ending[0]


@lru_cache(maxsize=64)
def payoffs(
    table: Table, players: int, last_turn: bool, situation: tuple[int, ...], width: int
) -> tuple[Floats, Floats]:
    """What banking pays and the best plan, for `width` turn points in a `note_situation`."""
    race, solution, terms = Race(table, players), solved(table, players), table.terms
    if last_turn:
        assert solution.last
        deficit, unopened = divmod(situation[0], 2)
        floor, bust = terms.opening if unopened else terms.min_bank, 0.0
        other_deficit, other_unopened = np.divmod(np.array([situation[1]]), 2)
        overshoot = race.overshoot()[0] if situation[1] else race.forced_margin + 2
        cap = max(deficit + overshoot, width + race.forced_margin, floor)
        lead = np.arange(cap + table.largest_roll) - deficit
        if situation[1]:
            bank = solution.last.middle_payoffs(other_unopened, other_deficit, lead)[0]
        else:
            bank = final_payoff(lead, situation[2])
    else:
        position = int(np.ravel_multi_index(situation[:players], (race.target,) * players))
        score, rivals = divmod(position, race.rival_count)
        floor, bust = terms.opening if score == 0 else terms.min_bank, solution.assumed[position]
        cap = max(race.ceiling - score, width + race.forced_margin, floor)
        ends_on = score + np.arange(cap + table.largest_roll)
        bank = solution.after[0, rivals].take(ends_on, mode="clip")
    bank[:floor] = -np.inf
    return bank, plan_turn(table, bank, np.full(len(table.states), bust))


@lru_cache(maxsize=16)
def position_plan(table: Table, scores: tuple[int, ...], width: int) -> Floats:
    """The plan of `payoffs` outside a last turn, for those who will ask about many positions."""
    return plan_from(*bank_or_roll(table, scores, width))


def bank_or_roll(table: Table, scores: tuple[int, ...], width: int) -> tuple[Floats, Floats]:
    """What banking is worth by turn points, and rolling by turn points and state."""
    position, terms = 0, table.terms
    for score in scores:
        position = position * terms.target + score
    after = solved(table, len(scores)).after[0]
    bank = after[position % len(after)].take(np.arange(scores[0], scores[0] + width), mode="clip")
    bank[: terms.opening if scores[0] == 0 else terms.min_bank] = -np.inf
    return bank, _neighbours(table, len(scores), width)(position // LANES)[position % LANES]


@lru_cache(maxsize=4)
def _neighbours(table: Table, players: int, width: int) -> Callable[[int], Floats]:
    """The worth of rolling in the nth LANES positions, which cost together what one does alone."""
    race, solution = Race(table, players), solved(table, players)

    @lru_cache(maxsize=max(1, PLAN_BYTES // (8 * LANES * width * len(table.states))))
    def rolled(number: int) -> Floats:
        positions = np.arange(number * LANES, min((number + 1) * LANES, len(solution.assumed)))
        turns, cap = race.turns(positions, solution.assumed[positions]), width + race.forced_margin
        return rolling_values(table, turns, solution.after[0], width, cap)

    return rolled


def rounded_width(width: int) -> int:
    """So that the questions of one long turn share a plan."""
    return -(-int(width) // 64) * 64


def policy(table: Table, players: int) -> Policy:
    solved(table, players)

    def plan_for(view: Ints, width: int) -> Floats:
        situation, width = tuple(view[at.SITUATION :].tolist()), rounded_width(width)
        if view[at.LAST_TURN]:
            return payoffs(table, players, True, situation, width)[1]
        return position_plan(table, situation[:players], width)

    reads = frozenset({"last_turn", *at.FIELDS[at.SITUATION :]})
    return Policy("optimal-win", reads, plan=plan_for)
