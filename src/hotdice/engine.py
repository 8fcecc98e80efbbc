"""A game joined to its solver, evaluator and simulator. The fast paths are chosen here."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

from hotdice.errors import EndlessError, HotdiceError, InexactError, blamed_on
from hotdice.evaluator import finite_turn, turn
from hotdice.evaluator import pot as pot_evaluator
from hotdice.evaluator import race as race_evaluator
from hotdice.model.pot import Pot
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
from hotdice.players.options import options_of
from hotdice.players.policy import Policy
from hotdice.players.race_seat import SCORES
from hotdice.players.views import Option
from hotdice.rules import Game, KeepRules, PressRules, Rules
from hotdice.rules.keep import compile_keep
from hotdice.rules.press import compile_press
from hotdice.rules.python import PythonRules
from hotdice.rules.python_graph import compile_python, state_values
from hotdice.rules.scoring import Scorer, face_mask
from hotdice.simulator.blocks import Run, Simulator, play_blocks
from hotdice.simulator.pot import TURN_LIMIT, PotSimulator
from hotdice.simulator.race import RaceSimulator, turn_limit
from hotdice.solver import finite_points, piggyback, points, pot, race
from hotdice.solver.finite import FiniteTable, tabulate_finite
from hotdice.solver.transitions import Table, tabulate

Result = TypeVar("Result")
# A larger solve takes minutes. Most findings rest on that for two, so it is allowed more.
SLOW_STEPS, SLOW_STEPS_FOR_TWO = 5e10, 5e11


class Engine:
    def __init__(self, game: Game) -> None:
        self.game = game
        try:
            self.table = _table(ByDigest(game.rules.digest, game.rules))
        except HotdiceError as error:
            source = game.source
            if isinstance(game.rules, PythonRules) and not source.endswith(".py"):
                source = game.rules.code.path.name
            raise blamed_on(source, error) from None
        self.model = self.table.model

    @cached_property
    def own_states(self) -> list[Any]:
        """By number: the states of a game written in Python, as its own code has them."""
        rules = self.game.rules
        return state_values(rules.code) if isinstance(rules, PythonRules) else []

    @cached_property
    def scorer(self) -> Scorer | None:
        return Scorer(rules) if isinstance(rules := self.game.rules, PressRules) else None

    def options(self, roll: int) -> tuple[Option, ...]:
        turn, combos = self.model.turn, []
        if self.scorer:
            hot = face_mask(turn.states[turn.state_of(roll)].hot)
            combos = list(self.scorer.options(turn.faces[roll], hot).values())
        return options_of(turn, roll, self.own_states, self.model.match.unit, combos)

    def solve_points(self) -> PointsSolution:
        if isinstance(self.table, Table):
            return points.solve(self.table)
        return finite_points.solve(self.table)

    def prepare_lone_turns(self) -> None:
        """Work out and store the plan that every question about a lone turn starts from."""
        if isinstance(self.table, Table):
            alone = self.table.alone
            points.plan(alone, 0, 0, turn.lone_cap(alone) + alone.largest_roll)

    def solve_win(
        self, players: int, cores: int | None = None, progress: Progress | None = None
    ) -> WinSolution:
        if isinstance(self.table, Table):
            solver = piggyback if self.table.race.piggyback else race
            return solver.solved(self.table, players, cores, progress).summary  # type: ignore[no-any-return]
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

    def solves_soon(self, players: int) -> bool:
        most = SLOW_STEPS_FOR_TWO if players == 2 else SLOW_STEPS
        return not self.unsolvable_reason(players) and self.win_steps(players) <= most

    def evaluate_turn(self, policy: Policy, busts: int = 0) -> Distribution:
        self.check_busts(busts)
        if isinstance(self.table, Table):
            return _audited(turn.evaluate_turn(self.table, policy, busts), [policy])
        return _audited(finite_turn.evaluate_turn(self.table, policy), [policy])

    def evaluate_game(self, policies: Sequence[Policy]) -> Shares:
        if isinstance(self.table, Table):
            return _audited(race_evaluator.evaluate_game(self.table, policies), policies)
        return _audited(pot_evaluator.evaluate_game(self.table, policies), policies)

    def evaluates_quickly(self, policies: Sequence[Policy]) -> bool:
        """Whether it is worth evaluating this seating unasked, and not only simulating it."""
        if any(policy.state for policy in policies):
            return False
        if (players := len(policies)) == 1:
            return True
        if self.unsolvable_reason(players) or any(p.chooses_by & SCORES for p in policies):
            return False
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
            return tabulate_finite(compile_keep(rules), rules.die, not rules.qualifiers)
        if isinstance(rules, PressRules):
            return tabulate(compile_press(rules))
        if not isinstance((model := compile_python(rules)).match, Pot):
            return tabulate(model)
        names = model.turn.names
        return tabulate_finite(model, tuple(range(1, names.sides + 1)) * names.numbered, False)

    return cached(f"{key.digest}.table", compile_rules)


def _audited(result: Result, policies: Sequence[Policy]) -> Result:
    for policy in policies:
        policy.audit()
    return result
