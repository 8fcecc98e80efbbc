"""Each seat's exact share of a race, for any strategies."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np

from hotdice.errors import TooLargeError, amount
from hotdice.evaluator.distributions import TAIL, every_turn
from hotdice.model.results import Shares
from hotdice.players.policy import Policy
from hotdice.solver import limits
from hotdice.solver.chain import ByPlace, Chain, accumulated, floor_effect
from hotdice.solver.outcomes import TurnDistributions
from hotdice.solver.planner import Optimal
from hotdice.solver.positions import Frame, Positions, tabulate_positions
from hotdice.solver.sweep import rare_points, reach_chances
from hotdice.solver.transitions import Table

TOLERANCE = 1e-7
RARE_LEAD = 3e-6
USUAL_LEAD = 256  # how far past the target two players' scores are first told apart
MAX_POSITIONS = 20_000_000
QUICK_POSITIONS = 250_000
QUICK_STATES = 16


def is_quick(table: Table, players: int) -> bool:
    """Whether a build should evaluate whole games, and not only simulate them."""
    if not table.has_penalties:
        return bool(table.race.target**players <= QUICK_POSITIONS)
    few = first_frame(table, players).standings ** players <= QUICK_POSITIONS // 5
    return few and len(table.states) <= QUICK_STATES


def evaluate_game(table: Table, policies: Sequence[Policy]) -> Shares:
    planners, players = [policy.planner for policy in policies], len(policies)
    if isinstance(planners[0], Optimal) and all(isinstance(each, Optimal) for each in planners):
        best = planners[0].solution.summary
        if table.has_penalties:
            return Shares(best.win, best.error)
        if players > 2:  # The solver valued this very play, whether or not it is the best.
            return Shares(best.win, limits.overshoot(table, players)[1])
    frame = first_frame(table, players)
    shares = evaluate_in(table, frame, policies)
    with suppress(TooLargeError):  # Somebody may make huge leads, or huge debts.
        while shares.error > TOLERANCE and (wider := _wider(table, frame)) != frame:
            before, frame = shares.error, wider
            shares = evaluate_in(table, frame, policies)
            if shares.error > before / 2:
                break
    return shares


def first_frame(table: Table, players: int) -> Frame:
    """Scores far past the target count as equal: to make one and to catch it are both rare."""
    lowest = limits.lowest_score(table, TOLERANCE / 10) if table.has_penalties else 0
    lead = min(_rare_lead(table), USUAL_LEAD) if players == 2 else _rare_lead(table)
    return Frame(table.race, players, lowest, lead, by_deficit=False)


def _rare_lead(table: Table) -> int:
    return rare_points(table, RARE_LEAD) + 1 if table.race.last_turn_ending else 0


def _wider(table: Table, frame: Frame) -> Frame:
    return limits.deeper(frame)._replace(overshoot=_rare_lead(table))


@lru_cache(maxsize=1)
def positions_in(table: Table, frame: Frame) -> Positions:
    count = frame.standings ** (frame.players - 1) * max(frame.standings, frame.overshoot)
    if count > MAX_POSITIONS or not frame.fits:
        raise TooLargeError(
            f"{frame.players} players make {amount(count)} positions, last turns counted; "
            f"exact evaluation takes up to {MAX_POSITIONS:,}. Lower the target, or simulate."
        )
    return tabulate_positions(frame, table.penalties)


def evaluate_in(table: Table, frame: Frame, policies: Sequence[Policy]) -> Shares:
    for policy in policies:
        policy.refuse_if_inexact()
    positions = positions_in(table, frame)
    known = {policy: every_turn(table, positions, policy) for policy in dict.fromkeys(policies)}
    return shares_by_opener(table, positions, [known[policy] for policy in policies])[0]


def shares_by_opener(
    table: Table, positions: Positions, seats: Sequence[TurnDistributions]
) -> list[Shares]:
    """The shares in playing order, with each of the seats in turn to open."""
    players, distinct = len(seats), {id(seat): seat for seat in seats}

    @cache
    def follow(movers: tuple[int, ...]) -> tuple[Chain, list[ByPlace], float]:
        by_stage: list[ByPlace] = [
            [distinct[mover].of(stage) for mover in movers] for stage in positions.stages
        ]
        chain = Chain(positions)
        return chain, by_stage, chain.solve(by_stage, TOLERANCE / 1e4)

    # Whoever sits so many places after the mover has that many seats between them.
    chains = [follow(tuple(id(seats[seat - p]) for p in range(players))) for seat in range(players)]
    error = _truncation(table, positions, list(distinct.values()))
    error += max(unsettled for *_, unsettled in chains)
    if positions.at_floor().any():
        error += _floor_error(positions, chains)
    found = []
    for opener in range(players):
        at_start = (chains[(opener + p) % players][0].values[p] for p in range(players))
        shares = [float(values[positions.opening]) for values in at_start]
        unfinished = 1 - sum(shares)
        found.append(Shares(shares, min(1.0, error), unfinished * (unfinished > min(error, 1e-6))))
    return found


def _floor_error(
    positions: Positions, chains: Sequence[tuple[Chain, list[ByPlace], float]]
) -> float:
    error = 0.0
    for chain, by_stage, _ in chains:
        effect = floor_effect(positions, by_stage, chain.values)
        effect[1:] = 0.0  # This chain knows only its own player's share.
        error += accumulated(positions, by_stage, effect, TOLERANCE / 1e3)[
            :, positions.opening
        ].max()
    return float(error)


def _truncation(table: Table, positions: Positions, seats: Sequence[TurnDistributions]) -> float:
    """Each turn may lose its tail, or make a lead past the cap that is then caught.

    The game is over once the steadiest player has the target, which bounds its mean length. Where
    nobody is sure to gain, the bound is for a game of a thousand rounds.
    """
    race, players, cap = table.race, positions.frame.players, positions.frame.overshoot
    gain, made, usual = 0.0, RARE_LEAD * (players > 2), positions.stage >= 0
    for seat in seats:
        rows, points = np.unique(seat.row[usual]), np.arange(seat.stop.max() + 1)
        lost = seat.bust @ (table.penalties + race.streak_penalty)
        gain = max(gain, (seat.means(points.clip(max=race.target)) - lost)[rows].min())
        made = max(made, seat.means((points >= cap).astype(float))[rows].max())
    rounds = 2 * race.target / gain + 1 if gain else 1000
    caught = reach_chances(table, cap)[cap - 1, 0] if cap else 0.0
    return float(players * rounds * (TAIL + made * caught * (players - 1)))
