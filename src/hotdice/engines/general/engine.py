"""The general engine: its modules joined behind the `Engine` protocol."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from hotdice.engines.general import advisor, evaluating, sizing, solo, solving
from hotdice.engines.general.fraction import lone_fraction
from hotdice.engines.general.listing import Budget, Listing
from hotdice.engines.general.players import player_for
from hotdice.engines.general.playing import Dealer
from hotdice.engines.general.simulator import GeneralSimulator
from hotdice.engines.general.solving import Solution
from hotdice.engines.general.survey import GeneralSurvey
from hotdice.engines.native.cache import cached
from hotdice.engines.native.workers import Progress
from hotdice.engines.policy import Player, Policy, SolvedPolicy
from hotdice.engines.policy_table import PolicyTable, WalkedTable
from hotdice.engines.position_columns import position_columns
from hotdice.engines.protocol import Engine, audited
from hotdice.engines.shape import Shape, shape_of
from hotdice.engines.simulation import Run, Simulator, play_blocks
from hotdice.engines.solo import NEVER_TURNS
from hotdice.engines.worth import Worth
from hotdice.errors import HotdiceError, TooLargeError
from hotdice.model.game import AnyModel
from hotdice.model.results import (
    Distribution,
    PointsSolution,
    Shares,
    SoloSolution,
    Tally,
    WinSolution,
)
from hotdice.model.steps import End, Option, Roll, Start, Step
from hotdice.model.turn import BANK, WIN
from hotdice.rules import Game, Rules
from hotdice.rules.compiling import compile_live, compile_rules
from hotdice.rules.python import PythonPot, PythonRace

Answer = TypeVar("Answer")
TOLERANCE = 1e-9  # what the frontier of an endless game may add to an error
NOT_CONVERGED = 1e-6  # An error above this means that the iteration cycled, or was too slow.
FIRST_DEBT = 16  # in units
QUICK_STATES = 20_000  # With more, to evaluate one strategy takes over a few seconds.
BRANCHES_A_GAME = 5  # A simulation lists so many for each of its games, at most.


class GeneralEngine(Engine):
    def __init__(
        self,
        game: Game,
        model: AnyModel | None = None,
        tolerance: float = TOLERANCE,
        shape: Shape | None = None,
    ) -> None:
        self.game, self.tolerance = game, tolerance
        self.shape = shape or shape_of(game.rules)
        # Results are stored only if the game's digest names all that they depend on.
        self._is_stored = model is None and shape is None and tolerance == TOLERANCE
        if not model and self.shape.is_live and isinstance(game.rules, PythonRace | PythonPot):
            model = compile_live(game.rules)
        model = model or compile_rules(game.rules)
        self.lone_model = model.for_one_turn()
        self.model = replace(model, match=model.match.solo()) if game.is_solo else model
        self.solution = cache(self._solution)
        self._size = cache(self._estimate)
        self._refusals: dict[int, str] = {}  # by players, since to list a game again takes minutes

    @classmethod
    def accepts(cls, _rules: Rules) -> bool:
        return True

    # Listing

    def listing(
        self, policies: Sequence[Policy | None], is_lone: bool, debt: float = inf
    ) -> Listing:
        """With None for a seat, the solver chooses its play."""
        model = self._model(is_lone)
        for policy in filter(None, policies):
            policy.refuse_if_inexact()
        players = [self._player(model, each, is_lone) if each else None for each in policies]
        return Listing(model, players, is_lone, self._size(len(policies), is_lone).budget, debt)

    def _is_lone(self, players: int) -> bool:
        return players == 1 and not self.game.is_solo

    def _model(self, is_lone: bool) -> AnyModel:
        return self.lone_model if is_lone else self.model

    def _player(self, model: AnyModel, policy: Policy, is_lone: bool) -> Player:
        return player_for(self.game.rules, model, policy, is_lone)

    def _first_position(self, players: int, is_lone: bool, busts: int = 0) -> Any:
        if is_lone:
            return solving.lone_positions(self.lone_model)[busts]
        return self.model.match.start(players)

    def _from_start(
        self, policies: Sequence[Policy], is_lone: bool, busts: int = 0
    ) -> tuple[Listing, int, float]:
        """The arguments of the functions in `evaluating.py`."""
        listing = self.listing(policies, is_lone)
        return (
            listing,
            listing.add(self._first_position(len(policies), is_lone, busts)),
            self.tolerance,
        )

    # Solving

    def _deep_enough(
        self, attempt: Callable[[float], tuple[Listing, float, Answer]]
    ) -> tuple[Answer, float]:
        """An answer for some limit on a turn's debt, and how much doubling that limit changed it.

        A player who may pay to roll again can run up any debt for certain. So the frontier never
        becomes unlikely, and the limit is what makes the listing end.
        """
        debt, before = FIRST_DEBT if self.shape.has_loops or self.shape.is_live else inf, inf
        while True:
            listing, value, answer = attempt(debt)
            if not listing.options_dropped:
                return answer, 0.0
            if abs(value - before) <= self.tolerance:
                return answer, abs(value - before)
            debt, before = 2 * debt, value

    def _solve(self, turns: Sequence[tuple[Any, Sequence[Step]]], is_lone: bool) -> Solution:
        """From some steps of these positions' turns. State 0 is the first turn's start."""
        players = 1 if is_lone else self.model.match.players(turns[0][0])
        solve = solving.solve_for_points if is_lone else _solver_for(players)

        def attempt(debt: float) -> tuple[Listing, float, Solution]:
            listing = self.listing([None] * players, is_lone, debt)
            roots = [listing.add(position, step) for position, steps in turns for step in steps]
            found = solve(listing, roots, self.tolerance)
            return listing, float(found.values[roots, 0].sum()), found

        solution, change = self._deep_enough(attempt)
        return solution._replace(error=solution.error + change)

    def _solution(self, players: int, is_lone: bool = False) -> Solution:
        first = self._first_position(players, is_lone)
        return self._solve([(first, [Start(first)])], is_lone)

    def _stored(self, name: str, compute: Callable[[], Answer]) -> Answer:
        return (
            cached(f"{self.game.rules.digest}.general.{name}", compute)
            if self._is_stored
            else compute()
        )

    def solve_points(self) -> PointsSolution:
        def compute() -> PointsSolution:
            (_, values, error), match = self.solution(1, is_lone=True), self.model.match
            # With a streak of busts, the aim is the long-run mean, which no one turn settles.
            first, *streak = solving.lone_positions(self.lone_model)
            if not streak and (exact := lone_fraction(self.lone_model, first, None)) is not None:
                return PointsSolution(float(exact), exact, 0.0)
            mean = float(values[0, 0]) * match.sign * match.unit
            return PointsSolution(mean, None, error * match.unit)

        return self._stored("points", compute)

    def solve_win(
        self, players: int, cores: int | None = None, progress: Progress | None = None
    ) -> WinSolution:
        def compute() -> WinSolution:
            _, values, error = self.solution(players)
            *win, never = values[0].tolist()
            unfinished = never if never > error + self.tolerance else 0.0
            return WinSolution(win, min(1.0, error), error < NOT_CONVERGED, unfinished=unfinished)

        return self._stored(f"win.{players}", compute)

    def solve_solo(
        self, within: int | None = None, reach: int | None = None, cores: int | None = None
    ) -> SoloSolution:
        def attempt(debt: float) -> tuple[Listing, float, tuple[float, float]]:
            listing = self.listing([None], is_lone=False, debt=debt)
            problem = listing, listing.add(self.model.match.start(1)), self.tolerance
            if within is None:
                found = solo.best_chance_to_reach(*problem, reach or 0)
            else:
                found = solo.best_chance_within(*problem, within)
            return listing, found[0], found

        def compute() -> SoloSolution:
            if within is not None or reach is not None:
                (chance, error), change = self._deep_enough(attempt)
                return SoloSolution(error + change, chance=chance)
            (_, values, error), match = self.solution(1), self.model.match
            if match.is_for_total:
                return SoloSolution(
                    error * match.unit, mean=float(values[0, 0]) * match.sign * match.unit
                )
            return SoloSolution(error, turns=-float(values[0, 0]))

        return self._stored(f"solo.{within}.{reach}", compute)

    def solver_policy(self, name: str, players: int, _parameters: Mapping[str, Any]) -> Policy:
        """In a state that its solution did not need to list, a policy takes the first option."""
        if name in ("optimal-win", "optimal-solo"):
            known = self.solution(players).value
            return SolvedPolicy(
                name, frozenset(), endgame="own", value=lambda at, option: known(at, option.step)
            )
        if name != "optimal-points":
            raise HotdiceError(f"{name} cannot play {self.game.id}. Use optimal-win.")
        match, usual = self.model.match, self.solution(1, is_lone=True)

        @lru_cache(maxsize=4096)
        def lone_turn(position: Any) -> tuple[Any, Solution]:
            alone = match.lone_position(position, match.mover(position))
            if usual.listing.find(alone, Start(alone)) is None:
                return alone, self._solve([(alone, [Start(alone)])], is_lone=True)
            return alone, usual

        def value(position: Any, option: Option) -> float | None:
            if isinstance(step := option.step, End) and step.outcome.kind == WIN:
                step = End(step.outcome._replace(kind=BANK))  # A lone turn has no game to win.
            alone, solution = lone_turn(position)
            return solution.value(alone, step)

        return SolvedPolicy(name, frozenset(), value=value)

    # The size of a job

    def win_steps(self, players: int) -> float:
        """The size of a game shows only as it is listed."""
        if players not in self._refusals:
            try:
                return self._stored(
                    f"size.{players}.{self.game.is_solo}",
                    lambda: len(self.solution(players).listing),
                )
            except TooLargeError as refusal:
                self._refusals[players] = str(refusal)
        raise TooLargeError(self._refusals[players])

    def is_quick_to_evaluate(self, players: int) -> bool:
        return self.win_steps(players) <= QUICK_STATES

    def evaluates_quickly(self, policies: Sequence[Policy]) -> bool:
        """An estimate comes first, since to find a game's true size may take minutes."""
        size = self._size(len(policies), self._is_lone(len(policies)))
        return size.states <= QUICK_STATES and super().evaluates_quickly(policies)

    def is_vast(self, players: int) -> bool:
        return bool(self._size(players, self._is_lone(players)).budget.refusal)

    def _estimate(self, players: int, is_lone: bool) -> sizing.Size:
        estimate = partial(sizing.size_of, self._model(is_lone), self.shape, players, is_lone)
        return self._stored(f"estimate.{players}.{is_lone}.{self.game.is_solo}", estimate)

    # Exact evaluation

    def evaluate_turn(self, policy: Policy, busts: int = 0) -> Distribution:
        found, model = self._turn_scores(policy, busts), self.lone_model
        first, player = self._first_position(1, True, busts), self._player(model, policy, True)
        return audited(replace(found, fraction=lone_fraction(model, first, player)), [policy])

    def _turn_scores(self, policy: Policy, busts: int) -> Distribution:
        self.check_busts(busts)
        problem = self._from_start([policy], is_lone=True, busts=busts)
        return audited(evaluating.evaluate_scores(*problem, lambda end: end.gain), [policy])

    def evaluate_game(self, policies: Sequence[Policy]) -> Shares:
        return audited(evaluating.evaluate_game(*self._from_start(policies, False)), policies)

    def evaluate_length(self, policies: Sequence[Policy]) -> Distribution:
        return audited(evaluating.evaluate_length(*self._from_start(policies, False)), policies)

    def evaluate_solo(self, policy: Policy) -> Distribution:
        if not (match := self.model.match).is_for_total:
            return self.evaluate_length([policy])
        problem = self._from_start([policy], is_lone=False)
        return audited(
            evaluating.evaluate_scores(*problem, lambda end: match.score(end, 0)), [policy]
        )

    # Simulation

    def simulator(self, run: Run, thread: int = 0) -> Simulator:
        return GeneralSimulator(self._dealer(run), listing=None)

    def simulate(
        self,
        run: Run,
        cores: int = 1,
        shard: tuple[int, int] = (0, 1),
        progress: Progress | None = None,
    ) -> Tally:
        """The simulator shares out its own work, and so is given one thread."""
        self.check_busts(run.busts)
        dealer, listing = self._dealer(run), None
        if all(player.is_steady for player in dealer.players) and not self.is_vast(
            len(run.policies)
        ):
            listing = Listing(dealer.model, dealer.players, dealer.is_lone, Budget())
            listing.add(dealer.start)
            listing.expand_within(BRANCHES_A_GAME * run.n // shard[1])
        simulator = GeneralSimulator(dealer, listing, cores, progress)
        return audited(play_blocks(lambda _: simulator, run, 1, shard), run.policies)

    def _dealer(self, run: Run) -> Dealer:
        is_lone = self._is_lone(len(run.policies))
        model, start = (
            self._model(is_lone),
            self._first_position(len(run.policies), is_lone, run.busts),
        )
        if run.head_start:
            start = model.match.with_head_start(run.head_start).start(len(run.policies))  # type: ignore[attr-defined]
        players = [self._player(model, policy, is_lone) for policy in run.policies]
        return Dealer(model, players, start, run, run.turn_limit or self.turn_limit())

    # The value of a position

    def worth(self, position: Any, state: Any, points: int, whole_turn: bool = False) -> Worth:
        """No later roll of the turn is covered."""
        match, roll = self.model.match, Roll(points, state)
        is_lone = self._is_lone(match.players(position))
        steps = advisor.steps_after(self._model(is_lone), position, roll)
        return self._worth_in(self._solve([(position, steps)], is_lone), position, roll)

    def every_worth(self, players: int, most_rolls: int) -> list[tuple[Any, int, Worth]]:
        listing = self.listing([None] * players, is_lone=False)
        rolls = advisor.list_every_roll(listing, self.model.match.start(players), most_rolls)
        solution = _solver_for(players)(listing, list(range(len(listing))), self.tolerance)
        return [
            (roll.state, roll.points, self._worth_in(solution, position, roll))
            for position, roll in rolls
        ]

    def policy_table(self, players: int, most: int | None) -> PolicyTable:
        model = self._model(is_lone := self._is_lone(players))
        positions = solving.lone_positions(model) if is_lone else self.positions(players)

        def worths(turns: Sequence[tuple[Any, Sequence[Step]]]) -> list[Worth]:
            roots = [(at, advisor.with_choices(model, at, steps)) for at, steps in turns]
            solution = self._solve(roots, is_lone)
            return [self._worth_in(solution, position, Roll(0, 0)) for position, _ in turns]

        if most is None:
            target = getattr(self.game.rules, "target", None) or 0
            usual = max(map(abs, self.survey.usual_points(players)))
            most = (target + 2 * usual) // model.match.unit
        columns = position_columns(model.match, positions)
        table = WalkedTable(model, positions, columns, worths, most)
        table.is_solved_at_once = True
        return table

    def _worth_in(self, solution: Solution, position: Any, roll: Roll) -> Worth:
        match, worth = self.model.match, partial(advisor.worth_from, solution, position, roll)
        if solution.listing.is_lone or (match.is_solo and match.is_for_total):
            return worth(lambda value: match.sign * match.unit * value, match.sign)
        return (
            worth(lambda value: min(1 - value, NEVER_TURNS), -1)
            if match.is_solo
            else worth(float, 1)
        )

    def positions(self, players: int) -> list[Any]:
        listing = self.solution(players).listing
        return [listing.positions[listing.position_of[state]] for state in listing.starts]

    def turn_values(self, players: int) -> list[tuple[Any, float]]:
        value = self.solution(players).value
        return [(each, value(each, Start(each)) or 0.0) for each in self.positions(players)]

    # The site

    @cached_property
    def survey(self) -> GeneralSurvey:
        return GeneralSurvey(self, self.listing, self.tolerance, self._turn_scores)

    def export(self, _solved: Sequence[int], _folder: Path) -> dict[str, Any]:
        raise HotdiceError("the site's advisor plays only races and games for a pot.")


def _solver_for(players: int) -> Callable[[Listing, Sequence[int], float], Solution]:
    """Of a whole game."""
    return solo.solve_solo if players == 1 else solving.solve_to_win
