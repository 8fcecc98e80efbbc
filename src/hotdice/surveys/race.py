"""Whole races under the lens: how long they last, and where a strategy loses them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

import numpy as np

from hotdice.evaluator.distributions import every_turn, some_turns
from hotdice.evaluator.race import (
    TOLERANCE,
    evaluate_game,
    first_frame,
    is_quick,
    positions_in,
    shares_by_opener,
)
from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import OPENED, SCORE
from hotdice.model.results import Shares
from hotdice.native.lanes import LANES
from hotdice.players.optimal import to_win
from hotdice.players.policy import Policy
from hotdice.players.race_view import new_scoreboard
from hotdice.solver import race
from hotdice.solver.batch import rolling_values
from hotdice.solver.chain import MAX_TURNS, Chain, course
from hotdice.solver.iteration import Iteration
from hotdice.solver.outcomes import TurnDistributions
from hotdice.solver.positions import Positions
from hotdice.solver.sweep import rare_points
from hotdice.solver.transitions import Table
from hotdice.store.rows import Findings, Row
from hotdice.surveys.race_plays import declines, forced_rolls, hot_faces

GRID = 100  # scores on a side of the frontier's map
COARSE_GRID = 20  # the same for other maps, and where a turn takes long to solve
BANDS = 5  # of scores, in a strategy's losses


def describe_length(table: Table, players: int) -> Findings:
    if players > 2:
        return {}
    solution = race.solved(table, 2)
    if solution.stored:
        positions, best = solution.positions, solution.stored
    elif is_quick(table, players):
        positions, best = (duel := Duel(table)).positions, duel.best
    else:
        return {}
    ended = course(positions, [best, best])[1]
    return {"lengths": [{"turns": n, "chance": p} for n, p in enumerate(ended, 1) if p]}


def describe_play(table: Table, players: int) -> Findings:
    if players > 2:
        return {}
    return {"head_starts": head_starts(table), "frontier": list(_frontier(table))} | _plays(table)


def positions_with(table: Table, scores: Ints) -> Ints:
    """The solver's, for [number, place], with nobody on a streak of busts."""
    scoreboards = np.tile(new_scoreboard(table.race, scores.shape[1]), (len(scores), 1, 1))
    scoreboards[:, SCORE] = scores
    scoreboards[:, OPENED] |= scores > 0
    return race.solved(table, scores.shape[1]).positions.find(scoreboards)


def head_starts(table: Table) -> list[Row]:
    starts = np.arange(table.race.target)
    first = race.solved(table, 2).shares[0, positions_with(table, np.c_[0 * starts, starts])]
    return [{"head_start": i * table.race.unit, "share": share} for i, share in enumerate(first)]


def bank_or_roll(
    table: Table, score: int, rivals: Ints, width: int
) -> Iterator[tuple[Floats, Floats]]:
    """By rival: what banking is worth by turn points, and rolling by turn points and state."""
    where = positions_with(table, np.c_[np.full(len(rivals), score), rivals])
    for some in np.split(where, range(LANES, len(where), LANES)):
        turns = race.solved(table, 2).turns(some)
        yield from zip(turns.banks(width), rolling_values(table, turns, width), strict=False)


def _grid(table: Table, most: int) -> Ints:
    return np.arange(0, table.race.target, -(-table.race.target // most))


def _plays(table: Table) -> Findings:
    forced, unit = forced_rolls(table), table.race.unit
    found: Findings = {"hot_wins": [], "forced_rolls": []}
    if not (forced or table.rolls.hot.any()):
        return found
    scores, past = _grid(table, COARSE_GRID), rare_points(table, 1e-2) + table.largest_roll
    for score in scores.tolist():
        worths = bank_or_roll(table, score, scores, table.race.target + past)
        for rival, worth in zip(scores.tolist(), worths, strict=True):
            key = {"score": score * unit, "rival": rival * unit}
            found["hot_wins"] += [key | row for row in hot_faces(table, *worth)]
            found["forced_rolls"] += [key | declines(table, roll, *worth) for roll in forced]
    return found


def _frontier(table: Table) -> Iterator[Row]:
    target, unit = table.race.target, table.race.unit
    scores = _grid(table, COARSE_GRID if race.is_costly(table) else GRID)
    cold = [(number, state.dice) for number, state in enumerate(table.states) if not state.hot]
    past = rare_points(table, 1e-5) if table.race.last_turn_ending else 1
    for score in scores.tolist():
        t = np.arange(1, width := target - score + past)
        worths = bank_or_roll(table, score, scores, width)
        for rival, (bank, rolled) in zip(scores.tolist(), worths, strict=True):
            for state, dice in cold:
                row = {"dice": dice, "score": score * unit, "rival": rival * unit}
                edge = bank[1:] - rolled[1:, state]
                clear = abs(edge) > 1e-10  # Nearer than that is a tie.
                yield row | _switches(t[clear].tolist(), (edge[clear] > 0).tolist(), score, table)


def _switches(points: list[int], banks: list[bool], score: int, table: Table) -> Row:
    def first(wanted: bool, start: int | None) -> int | None:
        with suppress(ValueError):
            return None if start is None else banks.index(wanted, start)
        return None

    bank_from = first(True, 0)
    finish = first(True, bisect_left(points, table.race.target - score))
    found = {
        "bank_from": bank_from,
        "roll_again_from": first(False, bank_from),
        "finish_on": finish,
    }
    return {
        name: (points[at] + score * (name == "finish_on")) * table.race.unit
        for name, at in found.items()
        if at is not None
    }


def _spread(weights: Floats, samples: int) -> tuple[Ints, Floats]:
    """Indexes at even steps through the weights, and the weight that each stands for."""
    running = np.cumsum(weights)
    marks = (np.arange(samples) + 0.5) / samples * running[-1]
    chosen, counts = np.unique(np.searchsorted(running, marks), return_counts=True)
    return chosen, counts * running[-1] / samples


class Duel:
    """Exact two-player results. Each policy's turns are worked out once."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._turns = cache(lambda policy: every_turn(table, self.positions, policy))
        self._pairs: dict[tuple[int, int], Shares] = {}

    @cached_property
    def positions(self) -> Positions:
        return positions_in(self.table, first_frame(self.table, 2))

    @cached_property
    def best(self) -> TurnDistributions:
        return self._turns(to_win(self.table, 2))

    @cached_property
    def perfect(self) -> Chain:
        """The solver's shares, in these positions."""
        solution, chain = race.solved(self.table, 2), Chain(self.positions)
        live = np.flatnonzero(self.positions.keys >= 0)
        theirs = solution.positions.find(self.positions.scoreboards(live))
        chain.values[:, live] = solution.shares[:, theirs]
        return chain

    def turns(self, policy: Policy) -> TurnDistributions:
        return self.best if "position" in policy.reads else self._turns(policy)

    def shares(self, policies: Sequence[Policy]) -> Shares:
        if len(policies) > 2:
            return evaluate_game(self.table, policies)
        return self._shares(*map(self.turns, policies))

    def _shares(self, first: TurnDistributions, second: TurnDistributions) -> Shares:
        if (pair := (id(first), id(second))) not in self._pairs:
            both = shares_by_opener(self.table, self.positions, [first, second])
            self._pairs[pair], self._pairs[id(second), id(first)] = both
        return self._pairs[pair]

    def against_best_response(self, policy: Policy) -> float:
        """One minus the share of the rival that exploits it best, with seats alternating."""
        at, theirs = self.positions, self.turns(policy)
        response = Iteration(self.table, at, TOLERANCE / 10, 1, theirs.of)
        # In the last turn there is nobody left to exploit.
        response.run(last_turns=self.best)
        return 1 - float(response.chain.values[:, at.opening].mean())

    def losses(self, policy: Policy) -> Iterator[Row]:
        """Against the optimum, seats alternating. They add up to the policy's shortfall."""
        at, theirs, rules = self.positions, self.turns(policy), self.table.race
        leading, following = course(at, [theirs, self.best]), course(at, [self.best, theirs])
        usual = np.flatnonzero(at.stage >= 0)
        visits = (leading[0][0] + following[0][1])[usual] / 2
        lost, band = visits * self._shortfall(usual, theirs.of(usual)), -(-rules.target // BANDS)
        bands = at.scoreboards(usual)[:, SCORE].clip(0) // band @ [BANDS, 1]

        def span(index: int) -> str:
            top = (min(rules.target, (index + 1) * band) - 1) * rules.unit
            if index == 0 and at.frame.lowest:
                return f"{top:,} or less"
            return f"{index * band * rules.unit:,} to {top:,}"

        for index, (times, loss) in enumerate(
            zip(np.bincount(bands, visits), np.bincount(bands, lost), strict=True)
        ):
            if loss > 1e-9:
                where = f"on {span(index // BANDS)} against {span(index % BANDS)}"
                yield {"position": where, "visits": times, "loss": loss}
        first, second = self._shares(theirs, self.best), self._shares(self.best, theirs)
        if (rest := 0.5 - (first.win[0] + second.win[1]) / 2 - lost.sum()) > 1e-8:
            cut_short = MAX_TURNS in (len(leading[1]), len(following[1]))
            where = "in the last turn" + cut_short * f", or after {MAX_TURNS:,} turns"
            yield {"position": where, "visits": None, "loss": rest}

    def estimator(self, samples: int = 120) -> Callable[[Policy], float]:
        """A quick measure of a policy's shortfall: its turns in a spread of likely positions."""
        at = self.positions
        visits, usual = course(at, [self.best, self.best])[0].sum(axis=0) / 2, at.stage >= 0
        spreads = [_spread(visits * usual, samples)]
        if self.table.race.last_turn_ending:
            spreads.append(_spread(visits * ~usual, samples // 6))
        where, weights = map(np.concatenate, zip(*spreads, strict=True))

        def estimate(policy: Policy) -> float:
            turns = some_turns(self.table, at, policy, where, negligible=1e-6)
            return float(weights @ self._shortfall(where, turns))

        return estimate

    def _shortfall(self, where: Ints, turns: TurnDistributions) -> Floats:
        """What one turn gives away, if both play perfectly after it."""
        shortfall: Floats = self.perfect.values[0, where] - self.perfect.expected(where, turns)
        return shortfall
