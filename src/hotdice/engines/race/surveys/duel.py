"""Exact results of a race for two: who wins, and where a strategy loses."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from hotdice.engines.policy import SCORES, Policy
from hotdice.engines.race.evaluator.distributions import every_turn, some_turns
from hotdice.engines.race.evaluator.game import (
    TOLERANCE,
    evaluate_game,
    first_frame,
    positions_in,
    shares_by_opener,
)
from hotdice.engines.race.players.optimal import to_win
from hotdice.engines.race.solver import equilibrium
from hotdice.engines.race.solver.chain import Chain
from hotdice.engines.race.solver.course import visits
from hotdice.engines.race.solver.iteration import Iteration
from hotdice.engines.race.solver.positions import Positions
from hotdice.engines.race.table import RaceTable
from hotdice.engines.race.turn.outcomes import TurnDistributions
from hotdice.engines.survey import Duel
from hotdice.model.arrays import Floats, Ints
from hotdice.model.race import SCORE
from hotdice.model.results import Shares
from hotdice.model.rows import Row

BANDS = 5  # of scores, in a strategy's losses


def _spread(weights: Floats, samples: int) -> tuple[Ints, Floats]:
    """Indexes at even steps through the weights, and the weight that each stands for."""
    running = np.cumsum(weights)
    marks = (np.arange(samples) + 0.5) / samples * running[-1]
    chosen, counts = np.unique(np.searchsorted(running, marks), return_counts=True)
    return chosen, counts * running[-1] / samples


class RaceDuel(Duel):
    """Each policy's turns are worked out once."""

    def __init__(self, table: RaceTable) -> None:
        self.table = table
        # Weak, since a search tries hundreds of policies.
        self._turns = WeakKeyDictionary[Policy, TurnDistributions]()
        self._pairs = WeakKeyDictionary[Policy, WeakKeyDictionary[Policy, Shares]]()

    @cached_property
    def positions(self) -> Positions:
        return positions_in(self.table, first_frame(self.table, 2))

    @cached_property
    def optimum(self) -> Policy:
        return to_win(self.table, 2)

    @cached_property
    def best(self) -> TurnDistributions:
        return every_turn(self.table, self.positions, self.optimum)

    @cached_property
    def perfect(self) -> Chain:
        """The solver's shares, in these positions."""
        solution, chain = equilibrium.solved(self.table, 2), Chain(self.positions)
        live = np.flatnonzero(self.positions.keys >= 0)
        theirs = solution.positions.find(self.positions.scoreboards(live))
        chain.values[:, live] = solution.shares[:, theirs]
        return chain

    def turns(self, policy: Policy) -> TurnDistributions:
        if "position" in policy.reads:
            return self.best
        if policy not in self._turns:
            self._turns[policy] = every_turn(self.table, self.positions, policy)
        return self._turns[policy]

    def shares(self, policies: Sequence[Policy]) -> Shares:
        if len(policies) > 2 or self.table.race.is_open_ended:  # These may need wider frames.
            return evaluate_game(self.table, policies)
        return self._shares(*policies)

    def _shares(self, *pair: Policy) -> Shares:
        first, second = (self.optimum if "position" in each.reads else each for each in pair)
        if second not in self._pairs.get(first, ()):
            turns = [self.turns(first), self.turns(second)]
            leading, following = shares_by_opener(self.table, self.positions, turns)
            self._pairs.setdefault(second, WeakKeyDictionary())[first] = following
            self._pairs.setdefault(first, WeakKeyDictionary())[second] = leading
        return self._pairs[first][second]

    def against_best_response(self, policy: Policy) -> float:
        """One minus the share of the rival that exploits it best, with seats alternating."""
        at, theirs = self.positions, self.turns(policy)
        response = Iteration(self.table, at, TOLERANCE / 10, 1, theirs.of)
        # In the very last turn there is nobody left to exploit.
        response.run(last_turns=None if self.table.race.is_open_ended else self.best)
        return 1 - float(response.chain.values[:, at.opening].mean())

    def losses(self, policy: Policy, rival: Policy | None = None) -> Iterator[Row]:
        """Against the optimum or a rival, seats alternating. They add up to its shortfall."""
        at, theirs, rules = self.positions, self.turns(policy), self.table.race
        if rules.rounds:
            return
        others, size = self.turns(rival or self.optimum), abs if rival else float
        afterwards = self._against_itself(others) if rival else self.perfect
        leading, following = visits(at, theirs, others), visits(at, others, theirs)
        usual = np.flatnonzero(at.stage >= 0)
        turns = (leading.mean[0] + following.mean[1])[usual] / 2
        lost = turns * _shortfall(afterwards, usual, theirs.of(usual))
        band = -(-rules.target // BANDS)
        bands = at.scoreboards(usual)[:, SCORE].clip(0) // band @ [BANDS, 1]

        def span(index: int) -> str:
            top = (min(rules.target, (index + 1) * band) - 1) * rules.unit
            if index == 0 and at.frame.lowest:
                return f"{top:,} or less"
            return f"{index * band * rules.unit:,} to {top:,}"

        for index, (times, loss) in enumerate(
            zip(np.bincount(bands, turns), np.bincount(bands, lost), strict=True)
        ):
            if size(loss) > 1e-9:
                where = f"on {span(index // BANDS)} against {span(index % BANDS)}"
                yield {"position": where, "visits": times, "loss": loss}
        pair = policy, rival or self.optimum
        share = (self._shares(*pair).win[0] + self._shares(*pair[::-1]).win[1]) / 2
        if size(rest := 0.5 - share - lost.sum()) > 1e-8:
            cut_short = leading.cut_short or following.cut_short
            where = "in the last turn" + cut_short * ", or in games too long to follow"
            yield {"position": where, "visits": None, "loss": rest}

    def _against_itself(self, turns: TurnDistributions) -> Chain:
        chain = Chain(self.positions)
        chain.solve([[turns.of(stage)] * 2 for stage in self.positions.stages], TOLERANCE / 1e4)
        return chain

    def needs_estimates(self, policy: Policy) -> bool:
        """A policy that reads the scores has a different turn for each pair of them."""
        return bool(policy.reads & SCORES)

    def estimator(self, samples: int = 72) -> Callable[[Policy], float]:
        """A quick measure of a policy's shortfall: its turns in a spread of likely positions."""
        at = self.positions
        met, usual = visits(at, self.best, self.best).mean.sum(axis=0) / 2, at.stage >= 0
        spreads = [_spread(met * usual, samples)]
        if not self.table.race.ends_at_target:
            spreads.append(_spread(met * ~usual, samples // 6))
        where, weights = map(np.concatenate, zip(*spreads, strict=True))

        def estimate(policy: Policy) -> float:
            turns = some_turns(self.table, at, policy, where, negligible=1e-5)
            return float(weights @ _shortfall(self.perfect, where, turns))

        return estimate


def _shortfall(afterwards: Chain, where: Ints, turns: TurnDistributions) -> Floats:
    """What one turn gives away, against the play that both follow after it."""
    shortfall: Floats = afterwards.values[0, where] - afterwards.expected(where, turns)
    return shortfall
