"""A game joined to its solver, evaluator and simulator. The fast paths are chosen here."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TypeVar

from hotdice.errors import EndlessError, HotdiceError, InexactError
from hotdice.evaluator import finite_turn, turn
from hotdice.evaluator import pot as pot_evaluator
from hotdice.evaluator import race as race_evaluator
from hotdice.model.results import (
    BLOCK,
    Distribution,
    PointsSolution,
    Shares,
    Step,
    Tally,
    WinSolution,
)
from hotdice.native.cache import ByDigest, cached
from hotdice.native.workers import Progress
from hotdice.players.policy import Policy
from hotdice.rules import Game, KeepRules, Rules
from hotdice.rules.keep import compile_keep
from hotdice.rules.press import compile_press
from hotdice.simulator.blocks import Run, Simulator, play_blocks
from hotdice.simulator.pot import TURN_LIMIT, PotSimulator
from hotdice.simulator.race import RaceSimulator, turn_limit
from hotdice.solver import finite_points, points, pot, race
from hotdice.solver.finite import FiniteTable, tabulate_finite
from hotdice.solver.transitions import Table, tabulate

Result = TypeVar("Result")


class Engine:
    def __init__(self, game: Game) -> None:
        self.game = game
        try:
            self.table = _table(ByDigest(game.rules.digest, game.rules))
        except HotdiceError as error:
            raise HotdiceError(f"{game.source}: {error}") from None
        self.model = self.table.model

    def solve_points(self) -> PointsSolution:
        if isinstance(self.table, Table):
            return points.solve(self.table)
        return finite_points.solve(self.table)

    def solve_win(
        self, players: int, cores: int | None = None, progress: Progress | None = None
    ) -> WinSolution:
        if isinstance(self.table, Table):
            return race.solved(self.table, players, cores, progress).summary
        return pot.solved(self.table, players, cores, progress).summary

    def win_steps(self, players: int) -> float:
        if isinstance(self.table, Table):
            return race.size(self.table, players)
        return pot.size(self.table, players)

    def unsolvable_reason(self, players: int) -> str | None:
        try:
            self.win_steps(players)
        except (InexactError, EndlessError) as error:
            return str(error)
        return None

    def evaluate_turn(self, policy: Policy, busts: int = 0) -> Distribution:
        self.check_busts(busts)
        if isinstance(self.table, Table):
            return _audited(turn.evaluate_turn(self.table, policy, busts), [policy])
        return _audited(finite_turn.evaluate_turn(self.table, policy), [policy])

    def evaluate_game(self, policies: Sequence[Policy]) -> Shares:
        if isinstance(self.table, Table):
            return _audited(race_evaluator.evaluate_game(self.table, policies), policies)
        return _audited(pot_evaluator.evaluate_game(self.table, policies), policies)

    def evaluates_quickly(self, players: int) -> bool:
        """Whether a build should evaluate whole games, and not only simulate them."""
        if isinstance(self.table, Table):
            return race_evaluator.is_quick(self.table, players)
        return pot_evaluator.is_quick(self.table, players)

    def simulator(self, run: Run, thread: int = 0) -> Simulator:
        self.check_busts(run.busts)
        if isinstance(self.table, Table):
            return RaceSimulator(self.table, run, thread)
        return PotSimulator(self.table, run, thread)

    def turn_limit(self) -> int:
        return turn_limit(self.table) if isinstance(self.table, Table) else TURN_LIMIT

    def simulate(
        self,
        run: Run,
        cores: int = 1,
        shard: tuple[int, int] = (0, 1),
        progress: Progress | None = None,
    ) -> Tally:
        tally = play_blocks(partial(self.simulator, run), run, cores, shard, progress)
        return _audited(tally, run.policies)

    def replay(self, run: Run, first: int, games: int = 1) -> list[Step]:
        """The rolls of some of a run's games, counted from 0, up to the end of their block."""
        steps = self.simulator(run).steps(first, min(games, BLOCK - first % BLOCK))
        return _audited(steps, run.policies)

    def check_busts(self, busts: int) -> None:
        rules = self.table.race if isinstance(self.table, Table) else None
        if busts and not (rules and rules.streak_penalty):
            raise HotdiceError(f"--busts: {self.game.id} has no bust_streak rule. Leave it out.")
        if rules and not 0 <= busts < rules.streak:
            raise HotdiceError(f"--busts must be from 0 to {rules.streak - 1} in {self.game.id}.")


@lru_cache(maxsize=16)
def _table(key: ByDigest[Rules]) -> Table | FiniteTable:
    def compile_rules(rules: Rules = key.rules) -> Table | FiniteTable:
        if isinstance(rules, KeepRules):
            return tabulate_finite(compile_keep(rules), rules.die)
        return tabulate(compile_press(rules))

    return cached(f"{key.digest}.table", compile_rules)


def _audited(result: Result, policies: Sequence[Policy]) -> Result:
    for policy in policies:
        policy.audit()
    return result
