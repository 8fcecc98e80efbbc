"""Exact results of any strategies: one turn's distribution, or each seat's share of a game."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from hotdice.engine.results import Distribution, Shares
from hotdice.errors import TooLargeError
from hotdice.native.jit import Floats, Ints, kernel
from hotdice.players.policy import Policy
from hotdice.press import win
from hotdice.press.habits import RARE_LEAD, TAIL, Habits, habits, lead_cap
from hotdice.press.race import Race
from hotdice.press.sweep import reach_chances
from hotdice.press.table import Table
from hotdice.press.turns import distribution, lone_course

TOLERANCE = 1e-7


def is_quick(table: Table, players: int) -> bool:
    """Whether a build should evaluate whole games, and not only simulate them."""
    return bool(table.terms.target**players <= 250_000)


def evaluate_turn(table: Table, policy: Policy, busts: int = 0) -> Distribution:
    return distribution(table, lone_course(table, policy, busts), busts)


def evaluate_game(table: Table, policies: Sequence[Policy]) -> Shares:
    race = Race(table, len(policies))
    if all("situation0" in policy.reads for policy in policies) and race.players > 2:
        solution = win.solve(table, race.players)
        return Shares(solution.win, race.overshoot()[1])
    shares, whole = _evaluate(race, policies), replace(race, longest_lead=np.inf)
    if shares.error > TOLERANCE and lead_cap(whole) > lead_cap(race):  # Somebody makes huge leads.
        with suppress(TooLargeError):
            return _evaluate(whole, policies)
    return shares


def _evaluate(race: Race, policies: Sequence[Policy]) -> Shares:
    known = {policy: habits(race, policy) for policy in dict.fromkeys(policies)}
    return shares_by_opener(race, [known[policy] for policy in policies])[0]


def shares_by_opener(race: Race, seats: Sequence[Habits]) -> list[Shares]:
    """The shares in playing order, with each of the seats in turn to open."""
    afters, error, found = payoffs(race, seats), _error(race, seats), []
    for opener in range(len(seats)):
        shares = race.shares(afters[opener - 1], np.array([0]))[:, 0]
        unfinished = 1 - float(shares.sum())
        found.append(
            Shares(shares.tolist(), error, unfinished if unfinished > min(error, 1e-6) else 0.0)
        )
    return found


def _error(race: Race, seats: Sequence[Habits]) -> float:
    """Each turn may lose its tail, or make a lead past the cap that is then caught.

    The game is over once the steadiest player has the target, which bounds its mean length. Where
    nobody is sure to gain, the bound is for a game of a thousand rounds.
    """
    cap, gain, made = lead_cap(race), 0.0, RARE_LEAD * (race.players > 2)
    for seat in seats:
        banks = seat.banks[: seat.row.max() + 1]  # Last turns come after these.
        gain = max(gain, (banks @ np.arange(banks.shape[1]).clip(max=race.target)).min())
        made = max(made, banks[:, cap:].sum(axis=1).max())
    rounds = 2 * race.target / gain + 1 if gain else 1000
    caught = race.table.terms.last_turn_ending * reach_chances(race.table, cap)[cap - 1, 0]
    return min(1.0, float(race.players * rounds * (TAIL + made * caught * (race.players - 1))))


def payoffs(race: Race, seats: Sequence[Habits]) -> list[Floats]:
    """`after` (see `race`) for each seat as the mover."""
    players, target = race.players, race.target
    width = target + lead_cap(race)
    afters = [np.zeros((players, race.rival_count, width)) for _ in seats]
    for seat, after in enumerate(afters):
        after[0, :, target:] = 1.0
        if race.table.terms.last_turn_ending:
            chasers = [seats[(seat + k) % players] for k in range(1, players)]
            after[:, :, target:] = endings(race, chasers)
    for cycles in race.cycles:
        # Here a rotation is another position, since the seats differ. Seat 0 moves in each.
        positions = [np.unique(cycles)]
        for _ in seats[1:]:
            positions.append(race.after_bust(positions[-1]))
        banked = [banked_shares(race, *each) for each in zip(seats, afters, positions, strict=True)]
        for seat in range(players):
            shares = np.zeros_like(banked[0][0])
            ending, waiting = np.zeros_like(shares[0]), np.ones_like(shares[0])
            for busts in range(players):
                gained, chance = banked[(seat + busts) % players]
                shares += waiting * np.roll(gained, busts, axis=0)
                ending, waiting = ending + waiting * chance, waiting * (1 - chance)
            race.place(afters[seat - 1], positions[seat], shares / np.maximum(ending, 1e-300))
    return afters


def banked_shares(
    race: Race, mover: Habits, after: Floats, positions: Ints
) -> tuple[Floats, Floats]:
    """What the mover's banks add to each payoff, and the chance of banking."""
    gained, chance = np.zeros((len(after), len(positions))), np.zeros(len(positions))
    score, rivals = np.divmod(positions, race.rival_count)
    _weigh(mover.banks, mover.span, mover.row[positions], after, rivals, score, gained, chance)
    return gained, chance


@kernel
def _weigh(
    banks: Floats,
    span: Ints,
    rows: Ints,
    after: Floats,
    rivals: Ints,
    score: Ints,
    gained: Floats,
    chance: Floats,
) -> None:
    last = after.shape[2] - 1
    for index, row in enumerate(rows):
        for place in range(len(after)):
            payoff, total, banked = after[place, rivals[index]], 0.0, 0.0
            for t in range(span[row, 0], span[row, 1]):
                total += banks[row, t] * payoff[min(score[index] + t, last)]
                banked += banks[row, t]
            gained[place, index], chance[index] = total, banked


def endings(race: Race, chasers: Sequence[Habits]) -> Floats:
    """Shares by (place, rivals, score - target) once the mover has banked the target."""
    cap, target = lead_cap(race), race.target
    # By [leaders - 1, best score - target, chasers' scores]: a leader's share, then the chasers'.
    later = np.ones((race.players, cap, 1, 1)) / np.arange(1, race.players + 1).reshape(-1, 1, 1, 1)
    for left, chaser in enumerate(reversed(chasers), 1):
        rows = chaser.last_rows[left].reshape(race.players - left, cap, target, -1)
        now = np.zeros((*rows.shape, left + 1))
        _chase(chaser.banks, chaser.span, rows, later, now)
        later = now.reshape(len(now), cap, -1, left + 1)
    return np.transpose(later[0], (2, 1, 0))


@kernel
def _chase(banks: Floats, span: Ints, rows: Ints, later: Floats, now: Floats) -> None:
    cap, target = rows.shape[1:3]
    for leaders, best, score, rest in np.ndindex(rows.shape):
        row, shares, short = rows[leaders, best, score, rest], now[leaders, best, score, rest], 1.0
        deficit = target + best - score
        for t in range(max(deficit, span[row, 0]), span[row, 1]):
            chance, tied = banks[row, t], t == deficit
            outcome = later[leaders + 1 if tied else 0, min(best + t - deficit, cap - 1), rest]
            short -= chance
            shares[0] += tied * chance * outcome[0]
            for place in range(len(outcome)):
                shares[place + 1] += chance * outcome[place]
        outcome = later[leaders, best, rest]
        shares[0] += short * outcome[0]
        for place in range(1, len(outcome)):
            shares[place + 1] += short * outcome[place]
