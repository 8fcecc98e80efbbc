"""A game joined to its family's engines. The layers above never ask which family that is.

Both families are packages with the same modules: `table`, `points`, `win`, `evaluate`, `simulate`,
`advise`, `player`, `duel`, `survey` and `thumb`.
"""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, TypeVar, cast

from hotdice.engine.blocks import Run, Simulator, play_blocks
from hotdice.engine.results import (
    BLOCK,
    Distribution,
    Play,
    PointsSolution,
    Position,
    Shares,
    Step,
    Tally,
    WinSolution,
)
from hotdice.errors import EndlessError, HotdiceError, InexactError
from hotdice.model.dice import live_faces, spell
from hotdice.native.workers import Progress
from hotdice.players.policy import Policy
from hotdice.rules import Game

PACKAGES = {"press-your-luck": "press", "keep-and-reroll": "keep"}
Result = TypeVar("Result")


class Engine:
    def __init__(self, game: Game) -> None:
        self.game = game
        try:
            self.table = self.part("table").compile_rules(game.rules)
        except HotdiceError as error:
            raise HotdiceError(f"{game.source}: {error}") from None

    def part(self, module: str) -> Any:
        return import_module(f"hotdice.{PACKAGES[self.game.rules.family]}.{module}")

    def solve_points(self) -> PointsSolution:
        return cast(PointsSolution, self.part("points").solve(self.table))

    def solve_win(
        self, players: int, cores: int | None = None, progress: Progress | None = None
    ) -> WinSolution:
        return cast(WinSolution, self.part("win").solve(self.table, players, cores, progress))

    def win_steps(self, players: int) -> float:
        return float(self.part("win").size(self.table, players))

    def obstacle(self, players: int) -> str | None:
        """Why the game cannot be solved for this many players, if it cannot."""
        try:
            self.win_steps(players)
        except (InexactError, EndlessError) as error:
            return str(error)
        return None

    def evaluate_turn(self, policy: Policy, busts: int = 0) -> Distribution:
        self._check_busts(busts)
        turn: Distribution = self.part("evaluate").evaluate_turn(self.table, policy, busts)
        return _audited(turn, [policy])

    def evaluate_game(self, policies: Sequence[Policy]) -> Shares:
        shares: Shares = self.part("evaluate").evaluate_game(self.table, policies)
        return _audited(shares, policies)

    def simulator(self, run: Run, thread: int = 0) -> Simulator:
        self._check_busts(run.busts)
        return cast(Simulator, self.part("simulate").Simulator(self.table, run, thread))

    def turn_limit(self) -> int:
        return int(self.part("simulate").turn_limit(self.table))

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

    def advise(self, position: Position) -> list[Play]:
        rules = self.game.rules
        self._check_busts(position.busts)
        if len(position.roll) > rules.dice:
            raise HotdiceError(
                f"{spell(position.roll)} has {len(position.roll)} dice, but {self.game.id} has "
                f"{rules.dice}. Give only the dice just rolled."
            )
        if dead := set(position.roll) - set(live_faces(rules.face_weights)):
            raise HotdiceError(f"face {min(dead)} has weight 0, so it cannot be rolled.")
        return cast(list[Play], self.part("advise").advise(self.table, position))

    def _check_busts(self, busts: int) -> None:
        streak = getattr(self.game.rules, "bust_streak", None)
        if busts and not (streak and streak.penalty):
            raise HotdiceError(f"--busts: {self.game.id} has no bust_streak rule. Leave it out.")
        if streak and not 0 <= busts < streak.busts:
            raise HotdiceError(f"--busts must be from 0 to {streak.busts - 1} in {self.game.id}.")


def _audited(result: Result, policies: Sequence[Policy]) -> Result:
    for policy in policies:
        policy.audit()
    return result
