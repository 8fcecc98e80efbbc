"""Policy iteration over a race's positions, for all the players at once or for one best response.

Each round has two steps. *Improvement* assumes a value for each bust, and finds the optimal turns
for those payoffs (`turn/batch.py`). *Evaluation* finds the true values under those turns
(`chain.py`). Like any policy iteration, this is Newton's method, and takes few rounds.

Without penalties, a bust only hands the same scores to the next player. Each stage then converges
on its own, and one pass over the stages solves the game.

A penalty or a wipe leads to a stage that is not yet solved, so then there are two phases:

1. Two rough passes guess the values of such busts, and each is followed by a full evaluation.
2. Further passes improve every turn against fixed values. What each turn gains is its Bellman
   residual, and the expected sum of those residuals over a game bounds the error.
   While the policy is still changing, evaluation is cut short. That is modified policy iteration
   (Puterman and Shin, 1978). When only a few values still move, a pass improves just the turns
   that can lead to them.
"""

from collections.abc import Callable
from math import ceil

import numpy as np

from hotdice.engines.native.workers import Progress
from hotdice.engines.race.solver.chain import ByPlace, Chain, accumulated, floor_effect
from hotdice.engines.race.solver.positions import Positions
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.batch import EXACT, best_turns, blank_distributions
from hotdice.engines.race.turn.outcomes import TurnDistributions, joined
from hotdice.model.arrays import Bools, Floats, Ints

SETTLED = 1e-13
ROUGHLY_SETTLED = 1e-7  # for three or more, whose play is then checked against best responses
CONVERGED_ANYWHERE = 5e-7  # the most that any value may change in the last pass
PLAIN_ROUNDS = 8  # Three or more players can cycle for ever, so any later steps are damped.
ROUGH_CHANCE = 1e-6  # A rough distribution leaves out the parts of a turn that are rarer.
# For each rough pass: the tolerance of a bust's value, and that of a turn's cap.
ROUGH_PASSES = (3e-3, 1e-3), (1e-4, 1e-6)
PART_OF_GAIN = 0.3  # Evaluation may stop within this part of the largest Bellman residual.
TURNS_AT_ONCE = 2048  # enough to fill the vector lanes of every core with turns of like length

Rivals = Callable[[Ints], TurnDistributions]  # how they play the turns of these positions


class Iteration:
    """With `rivals`, `chain` follows the one player who seeks the best response to them."""

    def __init__(
        self,
        table: RaceTable,
        positions: Positions,
        tolerance: float,
        cores: int,
        rivals: Rivals | None = None,
    ) -> None:
        self.table, self.positions, self.tolerance = table, positions, tolerance
        self.cores, self.rivals, self.players = cores, rivals, positions.frame.players
        self.converges = self.players == 2 or rivals is not None  # The value is then unique.
        self.rough = positions.falls_back and self.converges
        self.chain = Chain(positions)
        # The turns' distributions are kept only if there are more passes.
        self.by_stage: list[ByPlace] = [()] * len(positions.stages)
        # The policy is optimal for these payoffs of a bank, and for these assumed ones of a bust.
        self.payoffs = self.chain.values[-1]
        self.assumed = np.zeros(positions.after_bust.shape)
        self.error, self.floor_error, self.unsettled = 0.0, 0.0, 0

    def run(
        self, progress: Progress | None = None, last_turns: TurnDistributions | None = None
    ) -> "Iteration":
        """`last_turns` are the mover's best ones, by position, if those are known."""
        self._report, self._done, self._last_turns = progress or (lambda _: None), 0, last_turns
        if not self.positions.falls_back:
            self._pass(SETTLED if self.converges else ROUGHLY_SETTLED, EXACT, None)
            return self
        before = None
        for settled, tolerance in ROUGH_PASSES:
            self._pass(settled, tolerance, before)
            closely = max(self.tolerance / 100, tolerance / 1e4)
            self.chain.solve(self.by_stage, closely, rough=np.inf if self.converges else 0.0)
            before = self.chain.values.copy()
        self._finish()
        return self

    def _pass(self, settled: float, tolerance: float, before: Floats | None) -> None:
        for number, stage in self.positions.in_order(self.chain.values):
            if self._last_turns and self.positions.is_last_turn(stage):
                self._keep(number, self._last_turns.of(stage), self._rivals(number))
                self.chain.weigh(stage, self.by_stage[number])
                self.chain.close(stage)
            else:
                # An exact target can leave positions that lead only to each other. They are worth
                # 0, and no later pass would correct a guess at them.
                if not (self.positions.is_last_turn(stage) or self.table.race.ends_exactly):
                    self._guess_busts(stage, before)
                self._settle(number, stage, settled, tolerance)
            self._count(stage)

    def _guess_busts(self, stage: Ints, before: Floats | None) -> None:
        """Guess the value of each bust that leads to a position which is not yet solved.

        On the first pass there is no earlier value, so extrapolate linearly from two solved
        positions. On a later pass, add the change that the nearest solved position has seen.
        """
        at, values = self.positions, self.chain.values
        room, near = (
            at.frame.race.target - 1 - at.frame.lowest - at.start[stage],
            at.after_bank(stage, 1),
        )
        for following, fall in zip(at.after_bust[stage].T, at.fall[stage].T, strict=True):
            if before is None:
                points = np.minimum(2 + fall, room).clip(1)
                rise = values[:, at.after_bank(stage, points)] - values[:, near]
                steps = 1 + np.minimum(fall, at.start[stage])
                guess = values[:, near] - rise / (points - 1).clip(1) * steps
            else:
                guess = before[:, following] + values[:, near] - before[:, near]
            unsolved = at.stage[following] >= at.stage[stage]
            values[:, following[unsolved]] = guess[:, unsolved].clip(0, 1)

    def _settle(self, number: int, stage: Ints, settled: float, tolerance: float) -> None:
        """Policy iteration within one stage, until its busts are worth what was assumed."""
        at, chain = self.positions, self.chain
        own = blank_distributions(self.table, at.turns(stage, self.payoffs))
        others, bust = self._rivals(number), self.payoffs[at.after_bust[stage]]
        active, known = np.arange(len(stage)), None
        for round_ in range(200 if self.converges and not self.rough else PLAIN_ROUNDS + 4):
            where, mine = stage[active], own.of(active)
            self._find_turns(where, bust, tolerance, mine, known)
            chain.weigh(
                where, [mine] + [others.of(active) if others else mine] * (self.players - 1)
            )
            chain.close(stage)
            actual = self.payoffs[at.after_bust[stage]]
            change = abs(actual - self.assumed[stage]).max(axis=1)
            if not len(active := np.flatnonzero(change > settled)):
                break
            bust, where = actual[active], stage[active]
            known = chain.values[0, where] * (1 + SETTLED * chain.leaves[0, where])
            if round_ >= PLAIN_ROUNDS and not self.rough:
                bust, known = (bust + self.assumed[where]) / 2, None
        if at.falls_back:
            self._keep(number, own.packed(), others)
        else:
            ending = chain.leaves[0, stage] + chain.leaves[-1, at.after_bust[stage, 0]]
            self.error += SETTLED + min(1, float((2 * change / np.maximum(ending, 1e-300)).max()))
            self.unsettled += len(active)

    def _find_turns(
        self,
        where: Ints,
        bust: Floats,
        tolerance: float,
        found: TurnDistributions,
        known: Floats | None = None,
    ) -> Floats:
        turns, chain = self.positions.turns(where, self.payoffs, bust), self.chain
        turns.tolerance[:], self.assumed[where] = tolerance if self.rough else EXACT, bust
        best = best_turns(self.table, turns, found, self.cores, known, ROUGH_CHANCE * self.rough)
        if self.rough:  # A bonus makes up the value that the rough distribution misses.
            chain.bonus[0, where] = missed = best - chain.expected(where, found)
            if not self.rivals:
                chain.bonus[1, where] = -missed
        return best

    def _rivals(self, number: int) -> TurnDistributions | None:
        if self.rivals and not self.by_stage[number]:
            return self.rivals(self.positions.stages[number])
        return self.by_stage[number][1] if self.rivals else None

    def _keep(self, number: int, own: TurnDistributions, others: TurnDistributions | None) -> None:
        self.by_stage[number] = [own] + [others or own] * (self.players - 1)

    def _count(self, solved: Ints) -> None:
        self._done += len(solved)
        self._report(
            min(0.99, self._done / len(self.positions) / (1 + 2 * self.positions.falls_back))
        )

    def _finish(self) -> None:
        """Improve and evaluate until the error is within the tolerance."""
        at, chain = self.positions, self.chain
        # A game's turns share the tolerance: a quarter for their caps, and a quarter for dips.
        length = accumulated(at, self.by_stage, np.ones(len(at)), 0.1)[0, at.opening]
        slack = self.tolerance / max(1.0, length) / 4
        gains, everywhere = np.zeros(len(at)), np.ones(len(at), bool)
        stale = everywhere
        for _ in range(40 if self.converges else PLAIN_ROUNDS + 4):
            before = chain.values.copy()
            gains[stale] = abs(self._improve(slack, stale))[stale]
            is_best = gains.max() <= 2 * slack
            rough = PART_OF_GAIN * gains.max() if self.converges else 0.0
            unsettled = chain.solve(self.by_stage, slack, rough)
            change = abs(chain.values - before)
            moved = float(change[:, at.opening].max()) + unsettled
            # Advice is asked in positions that optimal play never reaches, so all must converge.
            moving = change.max(axis=0) > CONVERGED_ANYWHERE
            start_converged = self.converges and moved <= self.tolerance
            # The bound costs as much as valuing the game, so it waits until it could be met.
            if is_best or (start_converged and not moving.any()):
                self.error = moved + self._still_to_gain(gains, slack)
                if is_best or self.error <= self.tolerance:
                    break
            # No turn is skipped twice in a row, or small changes in its payoffs could add up.
            may_skip = start_converged and moving.any() and stale.all()
            stale = at.leading_to(moving) if may_skip else everywhere
        else:
            self.error = moved + self._still_to_gain(gains, slack)
            self.unsettled = int(np.count_nonzero(gains > ROUGHLY_SETTLED))
        if at.at_floor().any():
            effect = floor_effect(at, self.by_stage, chain.values)
            self.floor_error = float(
                accumulated(at, self.by_stage, effect, slack)[:, at.opening].max()
            )

    def _still_to_gain(self, gains: Floats, slack: float) -> float:
        """The expected sum of the Bellman residuals over a game, which bounds the error."""
        at = self.positions
        return float(accumulated(at, self.by_stage, gains + 2 * slack, slack)[:, at.opening].max())

    def _improve(self, tolerance: float, stale: Bools) -> Floats:
        """Make the `stale` turns optimal for the current values. Returns the Bellman residuals.

        The values stay fixed, so the turns of several stages can share the vector lanes.
        """
        at, values = self.positions, self.chain.values
        self.payoffs, gains = values[-1].copy(), np.zeros(len(at))
        self.assumed = at.turns(np.arange(len(at)), self.payoffs).bust
        if not stale.any():
            return gains
        numbers = [number for number, stage in enumerate(at.stages) if stale[stage].any()]
        for group in np.array_split(numbers, min(len(numbers), ceil(stale.sum() / TURNS_AT_ONCE))):
            stages = [at.stages[number] for number in group]
            where = np.concatenate([stage[stale[stage]] for stage in stages])
            turns = at.turns(where, self.payoffs)
            found = blank_distributions(self.table, turns)
            gains[where] = self._find_turns(where, turns.bust, tolerance, found) - values[0, where]
            for number, stage in zip(group, stages, strict=True):
                self._replace_turns(number, stale[stage], found.only(np.isin(where, stage)))
            self._count(where)
        return gains

    def _replace_turns(self, number: int, is_replaced: Bools, own: TurnDistributions) -> None:
        """`is_replaced` has an entry for each position of the stage."""
        if not is_replaced.all():
            places = np.arange(len(is_replaced)), np.flatnonzero(is_replaced)
            own = joined([self.by_stage[number][0], own], places, len(is_replaced))
        self._keep(number, own, self._rivals(number))
