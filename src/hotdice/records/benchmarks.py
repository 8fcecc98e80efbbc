"""The exact distributions that a class's turns are set against."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from hotdice.engine import Engine
from hotdice.errors import HotdiceError
from hotdice.evaluator import finite_turn, turn
from hotdice.model.turn import TurnGraph, owners
from hotdice.records.results import Benchmark, Chances
from hotdice.rules import KeepRules, PressRules
from hotdice.solver.transitions import Table
from hotdice.strategies.binding import bind
from hotdice.strategies.roster import built_in_entry
from hotdice.surveys.press_turn import bust_points, streaks

RARE = 1e-13
LIMITS = (0.25, 0.5, 0.75, 1, 1.5, 2, 3)  # at which to bank, as multiples of the best mean
_ROUND = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 75)


@dataclass(frozen=True)
class Limits:
    """What the totals of one turn can be. In a pot, `scores` lists every possible score."""

    can_bust: bool
    most: int
    most_rolls: int | None
    scores: tuple[int, ...] = ()
    unit: int = 1
    least: int = 1  # of a turn that scores
    has_penalties: bool = False
    per_roll: tuple[int, int] | None = None  # the fewest and the most points of a scoring roll


@dataclass(frozen=True)
class Benchmarks:
    strategies: list[Benchmark]  # Best play for points is the first.
    never_banking: dict[str, Chances]  # of `rolls` and `lost`, in a game with combos
    faces: list[tuple[str, float]]  # each with its chance, where all the dice are alike
    limits: Limits
    lower_is_better: bool


def benchmarks_of(engine: Engine) -> Benchmarks:
    rules, table = engine.game.rules, engine.table
    strategies = list[Benchmark]()
    for name in "optimal-points", *_simple_strategies(engine):
        entry = built_in_entry(rules.family, name)
        try:
            policy = bind(engine, entry, 1)
            if isinstance(table, Table):
                scores, rolls = turn.scores_and_rolls(table, policy)
            else:
                scores, rolls = finite_turn.scores_and_rolls(table, policy)
        except HotdiceError:
            if not strategies:
                raise
            continue  # A simple strategy need not suit every game.
        # A record has 0 for a bust, whatever its penalty.
        pdf = scores.pdf
        chances = _summed((max(0, s) if isinstance(table, Table) else s, p) for s, p in pdf.items())
        if all(chances != each.chances for each in strategies):
            title = entry.title() if strategies else "Best play for points"
            strategies.append(Benchmark(entry.label, title, chances, float(f"{rolls:.12g}")))
    never_banking, faces = {}, []
    if isinstance(rules, PressRules) and isinstance(table, Table):
        never_banking = {
            "rolls": _summed((row["roll"], row["bust"]) for row in streaks(table.alone)),
            "lost": _summed((row["points"], row["chance"]) for row in bust_points(table.alone)),
        }
    if isinstance(rules, PressRules | KeepRules):
        weights = enumerate(rules.face_weights, 1)
        faces = [(rules.names.spell([face]), w / sum(rules.face_weights)) for face, w in weights]
    lower_is_better = not isinstance(table, Table) and table.nodes.sign < 0
    return Benchmarks(strategies, never_banking, faces, limits_of(engine), lower_is_better)


def limits_of(engine: Engine) -> Limits:
    rules, table, graph = engine.game.rules, engine.table, engine.model.turn
    if not isinstance(table, Table):
        never_busts = isinstance(rules, KeepRules) and not rules.qualifiers
        can_bust = 0 in table.scores and not never_busts
        return Limits(can_bust, max(table.scores), _most_rolls(graph), tuple(table.scores))
    race, rows = table.race, turn.lone_cap(table.alone)  # Longer turns have a chance under 1e-15.
    # A turn that was taken over holds the points of another's rolls.
    counts_rolls = isinstance(rules, PressRules) and not race.piggyback
    smallest, largest = (int(each) * race.unit for each in (graph.points.min(), graph.points.max()))
    return Limits(
        can_bust=True,
        most=(rows + table.headroom + table.largest_roll) * race.unit,
        most_rolls=rows + 1 if table.rolls.regular else None,
        unit=race.unit,
        least=max(race.min_bank * race.unit, smallest * table.rolls.regular),
        has_penalties=table.has_penalties,
        per_roll=(smallest, largest) if counts_rolls else None,
    )


def _most_rolls(graph: TurnGraph) -> int:
    """Of a finite turn, whose states each come before all that they lead to."""
    sources = owners(graph.first_roll)[owners(graph.first_move)].tolist()
    longest = [0] * len(graph.states)
    for source, following in sorted(set(zip(sources, graph.next_state.tolist(), strict=True))):
        rolls = longest[source] + bool(graph.states[source].dice)
        longest[following] = max(longest[following], rolls)
    return max(longest)


def _summed(chances: Iterable[tuple[int, float]]) -> Chances:
    sums = defaultdict[int, float](float)
    for value, chance in chances:
        sums[int(value)] += chance
    return [(value, float(f"{p:.12g}")) for value, p in sorted(sums.items()) if p > RARE]


def _simple_strategies(engine: Engine) -> list[str]:
    if isinstance(rules := engine.game.rules, KeepRules):
        values = sorted(set(rules.die))
        return ["keep-all", "keep-best", *(f"keep-value:value={value}" for value in values)]
    if not isinstance(engine.table, Table):
        return []
    mean, unit = max(1.0, engine.solve_points().mean), engine.table.race.unit
    scale = 10 ** max(0, len(str(int(mean))) - 2)
    round_numbers = [n * m for m in (scale, 10 * scale) for n in _ROUND if n * m % unit == 0]
    limits = {min(round_numbers or [unit], key=lambda n: abs(n - k * mean)) for k in LIMITS}
    banking = [f"bank-at:points={limit}" for limit in sorted(limits)]
    return [*(f"bank-after:rolls={rolls}" for rolls in (1, 2, 3)), *banking, "never-bank"]
