"""Races for three or more: what a planner gives up, and what each seat is worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from hotdice.engines.policy import Policy
from hotdice.engines.race.evaluator.distributions import every_turn
from hotdice.engines.race.solver import equilibrium
from hotdice.engines.race.solver.chain import Chain
from hotdice.engines.race.solver.planner import Optimal
from hotdice.engines.race.table import RaceTable
from hotdice.engines.simulation import Run
from hotdice.model.arrays import Floats, Ints
from hotdice.model.results import Tally
from hotdice.model.rows import Row

SEARCH_STEPS = 4
SEARCH_SHARE = 4  # Each step of the search plays one in so many of the run's games.


def losses(table: RaceTable, players: int, policies: Sequence[Policy], cores: int) -> list[float]:
    """The share that each gives up against perfect rivals, on average over the seats.

    Last turns are told apart only by deficits, so the policies must be planners.
    """
    best, at = Optimal(table, players), equilibrium.solved(table, players).positions
    turns = [every_turn(table, at, policy) for policy in policies]
    rivals = [[best.distributions(stage, 0.0, cores)] * (players - 1) for stage in at.stages]
    chains = [Chain(at) for _ in policies]
    for chain, own in zip(chains, turns, strict=True):
        chain.solve([[own.of(s), *rest] for s, rest in zip(at.stages, rivals, strict=True)], 1e-9)
    return [1 / players - float(chain.values[:, at.opening].mean()) for chain in chains]


def seat_shares(table: RaceTable, run: Run, simulate: Callable[[Run], Tally]) -> Iterator[Row]:
    """From an even start, and from the head starts that a search finds fairest."""
    players = len(run.policies)

    def shares(starts: Ints, n: int, seed: int) -> Floats:
        tally = simulate(replace(run, head_start=tuple(starts.tolist()), n=max(2, n), seed=seed))
        return np.array([tally.estimate(seat) for seat in range(players)])

    # Each step of the search has the same dice, and the figures reported have others.
    few = run.n // SEARCH_SHARE
    fairest = _fairest(table, players, lambda starts: shares(starts, few, seed=1)[:, 0])
    for fair, starts in (False, 0 * fairest), (True, fairest):
        for seat, (share, stderr) in enumerate(shares(starts, run.n, seed=2)):
            key = {"players": players, "fair": fair, "seat": seat + 1}
            found = {"share": share, "stderr": stderr, "n": run.n}
            yield key | {"head_start": starts[seat] * table.race.unit} | found


def _fairest(table: RaceTable, players: int, shares: Callable[[Ints], Floats]) -> Ints:
    """A head start is taken to multiply its seat's share, at the rate that a trial shows."""
    target, even = table.race.target, np.zeros(players, np.int64)
    trial = np.eye(players, dtype=np.int64)[-1] * min(target - 1, max(1, target // 10))
    tried = {tuple(starts): np.log(shares(starts).clip(1e-9)) for starts in (even, trial)}
    moved = tried[tuple(trial)] - tried[tuple(even)]
    rate, starts = (moved[-1] - moved[0]) / max(1, trial[-1]), even
    for _ in range(SEARCH_STEPS * (rate > 0)):
        logs = tried[tuple(starts)]
        wanted = starts - (logs - logs[0]) / rate
        starts = np.rint(wanted - wanted.min()).astype(np.int64).clip(max=target - 1)
        if tuple(starts) not in tried:
            tried[tuple(starts)] = np.log(shares(starts).clip(1e-9))
    return np.array(min(tried, key=lambda each: np.ptp(tried[each])))
