"""Press-your-luck by plain recursion and value iteration. For small games only."""

import sys
from collections import Counter
from contextlib import contextmanager
from functools import cache
from itertools import count
from math import gcd, inf
from typing import NamedTuple

from scipy.optimize import brentq

from tests.oracle.scorer import COLD, all_options, next_state, options, outcomes

TIE = 1e-12
SETTLED = 1e-11


class NotSettledError(Exception):
    """Iteration cycles, as it may with three players, or crawls because scoring is so rare."""


class Player(NamedTuple):
    """Keeps the most points, and banks from `points` or after `rolls`. `Player()` never banks."""

    points: float = inf
    rolls: float = inf


NEVER_BANK = Player()
OPTIMAL = None


def bank_at(points):
    return Player(points=points)


def bank_after(rolls):
    return Player(rolls=rolls)


def after_bust(rules, dice, busts):
    """The points lost by a bust with this many dice, and the streak that follows it."""
    loss, streak = rules.bust_penalty.get(dice, 0), rules.bust_streak
    if streak is None:
        return loss, 0
    return (loss + streak.penalty, 0) if busts + 1 == streak.busts else (loss, busts + 1)


# Best play for points


def roll_values(rules, cap, bust_value=0.0):
    """The function (state, turn points) -> the mean of rolling, and then playing best.

    A turn that reaches `cap` points is banked whatever the rules say.
    """
    table = outcomes(rules)

    @cache
    def roll_value(state, points):
        if points >= cap:
            return points
        bust = bust_value - rules.bust_penalty.get(state[0], 0)
        return sum(
            chance * max((keep_value(option, points) for option in legal), default=bust)
            for chance, legal in table[state]
        )

    def keep_value(option, points):
        points += option.points
        may_bank = option.may_bank and points >= rules.min_bank
        return max(roll_value(next_state(option), points), points if may_bank else -inf)

    # Filling the cache from the top keeps the recursion shallow.
    step = gcd(*(option.points for option in all_options(rules)))
    for points in reversed(range(0, cap, step)):
        for state in table:
            roll_value(state, points)
    return roll_value


def best_mean(rules, cap=None):
    """The best mean turn; with bust_streak, in the long run. By default the cap is sufficient."""
    cap = cap or sufficient_cap(rules)
    if rules.bust_streak is None:
        return _best_turn(rules, cap)

    def surplus(mean):
        """The worth of the turns until the streak is next zero, when each is charged `mean`."""
        value = -rules.bust_streak.penalty
        for _ in range(rules.bust_streak.busts):
            value = _best_turn(rules, cap, bust_value=value) - mean
        return value

    worst = -rules.bust_streak.penalty - max(rules.bust_penalty.values(), default=0)
    return brentq(surplus, worst - 1, _best_turn(rules, cap) + 1, xtol=TIE)


def sufficient_cap(rules):
    """A cap that moves the best mean by less than SETTLED when it is doubled."""
    cap = rules.min_bank + 4 * max(option.points for option in all_options(rules))
    while abs(_best_turn(rules, cap) - _best_turn(rules, 2 * cap)) > SETTLED:
        cap *= 2
    return cap


@cache
def _best_turn(rules, cap, bust_value=0.0):
    return roll_values(rules, cap, bust_value)((rules.dice, COLD), 0)


def play_values(rules, roll, turn=0, hot=COLD, cap=None):
    """(option, "bank" or "roll") -> the turn's mean, for a game with no bust_streak."""
    roll_value = roll_values(rules, cap or turn + sufficient_cap(rules))
    values = {}
    for option in options(rules, roll, hot):
        points = turn + option.points
        if option.may_bank and points >= rules.min_bank:
            values[option, "bank"] = points
        values[option, "roll"] = roll_value(next_state(option), points)
    return values


# Fixed players


def turn_endings(rules, least, wants_to_bank, negligible=1e-18):
    """The chance of banking each number of points, and of a bust with each number of dice."""
    table = outcomes(rules)
    banked, busted = Counter(), Counter()
    live = {((rules.dice, COLD), 0): 1.0}
    for rolls in count(1):
        still_live = Counter()
        for (state, points), reach in live.items():
            for chance, legal in table[state]:
                if not legal:
                    busted[state[0]] += reach * chance
                    continue
                option = legal[0]
                total = points + option.points
                if option.may_bank and total >= least and wants_to_bank(total, rolls):
                    banked[total] += reach * chance
                else:
                    still_live[next_state(option), total] += reach * chance
        live = {position: reach for position, reach in still_live.items() if reach > negligible}
        if not live:
            return banked, busted


def turn_distribution(rules, player, busts=0):
    """Change in game score -> chance, for a lone turn that starts with a streak of `busts`."""
    changes, busted = turn_endings(
        rules,
        rules.min_bank,
        lambda points, rolls: points >= player.points or rolls >= player.rolls,
    )
    for dice, chance in busted.items():
        changes[-after_bust(rules, dice, busts)[0]] += chance
    return dict(sorted(changes.items()))


# Whole games


class Seat(NamedTuple):
    player: Player | None
    score: int = 0
    busts: int = 0
    opened: bool = False


def win_shares(rules, players, scores=None, cap=200, floor=0):
    """Each seat's share of the win. `players` lists a Player or OPTIMAL a seat.

    `scores` are head starts, below the target. Penalties stop at `floor`. An OPTIMAL turn that
    reaches `cap` points is banked. A game that never ends is worth nothing to anybody.
    """
    start = tuple(
        Seat(player, score, opened=score > 0 and rules.opening > 0)
        for player, score in zip(players, scores or [0] * len(players), strict=True)
    )
    with _deep_recursion():
        return _Race(rules, cap, floor).solve(start)


class _Race:
    """Seats, and their shares, are always listed in playing order with the roller first."""

    def __init__(self, rules, cap, floor):
        self.rules, self.cap, self.floor = rules, cap, floor
        self.table = outcomes(rules)
        self.estimates = {}
        self.last_turn = cache(self.turn)
        self.endings = cache(self.endings)

    def solve(self, start, sweeps=5000):
        self.shares(start)
        for _ in range(sweeps):
            before = dict(self.estimates)
            for seats in sorted(before, key=lambda seats: -sum(seat.score for seat in seats)):
                self.estimates[seats] = self.turn(seats)
            if len(before) == len(self.estimates) and all(
                abs(old - new) < SETTLED
                for seats in before
                for old, new in zip(before[seats], self.estimates[seats], strict=True)
            ):
                return list(self.estimates[start])
        raise NotSettledError

    def shares(self, seats):
        scores = [seat.score for seat in seats]
        best = max(scores)
        if best < self.rules.target:
            return self.estimates.setdefault(seats, (0.0,) * len(seats))
        # The last round is over when play comes back to somebody who has the target.
        if self.rules.ending == "last-turn" and scores[0] < self.rules.target:
            return self.last_turn(seats)
        return tuple((score == best) / scores.count(best) for score in scores)

    def pass_the_dice(self, roller, rivals):
        *theirs, own = self.shares((*rivals, roller))
        return (own, *theirs)

    def bank(self, seats, points):
        roller = Seat(seats[0].player, seats[0].score + points, opened=self.rules.opening > 0)
        return self.pass_the_dice(roller, seats[1:])

    def bust(self, seats, dice):
        loss, busts = after_bust(self.rules, dice, seats[0].busts)
        score = max(seats[0].score - loss, self.floor)
        return self.pass_the_dice(seats[0]._replace(score=score, busts=busts), seats[1:])

    def turn(self, seats):
        roller = seats[0]
        least = max(self.rules.min_bank, 0 if roller.opened else self.rules.opening)
        if roller.player is OPTIMAL:
            return self.best_turn(seats, least)
        banked, busted = self.endings(least, self.aim(seats))
        return _mix(
            [(chance, self.bank(seats, points)) for points, chance in banked.items()]
            + [(chance, self.bust(seats, dice)) for dice, chance in busted.items()]
        )

    def aim(self, seats):
        """The roller's rule for banking in this turn, in the light of the scores."""
        player, score, *_ = seats[0]
        leader = max(seat.score for seat in seats[1:])
        if player == NEVER_BANK:
            return player
        if leader >= self.rules.target:
            return bank_at(leader + 1 - score)
        return player._replace(points=min(player.points, self.rules.target - score))

    def endings(self, least, aim):
        banked, busted = turn_endings(
            self.rules, least, lambda points, rolls: points >= aim.points or rolls >= aim.rolls
        )
        if self.rules.ending == "last-turn":
            return banked, busted
        # All the banks that are sure to win are one, or a long tail of them slows every sweep.
        merged = Counter()
        for points, chance in banked.items():
            merged[min(points, self.rules.target - self.floor)] += chance
        return merged, busted

    def best_turn(self, seats, least):
        bank = cache(lambda points: self.bank(seats, points))
        bust = cache(lambda dice: self.bust(seats, dice))

        @cache
        def roll(state, points):
            if points >= self.cap:
                return bank(points)
            return _mix(
                [
                    (chance, choose(legal, points) if legal else bust(state[0]))
                    for chance, legal in self.table[state]
                ]
            )

        @cache
        def ceiling(state):
            """The most that rolling can be worth: every roll that scores wins the game."""
            return sum(
                chance * (1 if legal else bust(state[0])[0]) for chance, legal in self.table[state]
            )

        def choose(legal, points):
            totals = [(option, points + option.points) for option in legal]
            plays = [bank(total) for option, total in totals if option.may_bank and total >= least]
            in_hand = max((play[0] for play in plays), default=-inf)
            plays += [
                roll(next_state(option), total)
                for option, total in totals
                if ceiling(next_state(option)) > in_hand + TIE
            ]
            best = max(play[0] for play in plays)
            # The plays are listed in the order that breaks ties.
            return next(play for play in plays if play[0] >= best - TIE)

        return roll((self.rules.dice, COLD), 0)


def _mix(lottery):
    """The mean of (chance, shares) pairs."""
    weighted = ([chance * share for share in shares] for chance, shares in lottery)
    return tuple(map(sum, zip(*weighted, strict=True)))


@contextmanager
def _deep_recursion():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 10_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
