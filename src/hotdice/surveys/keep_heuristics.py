"""The search for rules of thumb in a keep-and-reroll game."""

from collections.abc import Callable

from hotdice.evaluator.finite_turn import evaluate_turn
from hotdice.players.policy import Policy
from hotdice.solver import finite_points
from hotdice.solver.finite import FiniteTable
from hotdice.store.rows import Heuristic, Loss, Numbers, listed
from hotdice.surveys.descent import Point, descend


def points_loss(table: FiniteTable) -> Callable[[Policy], float]:
    best = finite_points.solve(table).mean
    return lambda policy: table.nodes.sign * (best - evaluate_turn(table, policy).mean)


def worth_searching(table: FiniteTable) -> bool:
    """Whether a rule that watches the score to beat is cheap enough to try many times over."""
    return table.cells * len(table.scores) <= 500_000


def search(table: FiniteTable, to_win: bool, loss: Loss) -> list[Heuristic]:
    values, others = sorted(set(table.die)), max(1, table.dice - 1)
    good = "or less" if table.nodes.sign < 0 else "or more"
    best = "lowest" if table.nodes.sign < 0 else "highest"
    ideal = values[0] if table.nodes.sign < 0 else values[-1]
    counts = listed([str(count) for count in range(1, others + 1)])

    def tune(name: str, start: Point, numbers: Callable[[Point], Numbers]) -> Point:
        return descend(lambda point: loss(name, numbers(point)), start, [1] * len(start), -(10**6))

    def limits(point: Point) -> tuple[int, ...]:
        """Only the die's own values are worth trying as limits."""
        return tuple(values[min(max(index, 0), len(values) - 1)] for index in point)

    def by_dice_words(found: Point) -> str:
        return (
            f"Keep the {best} die. Then keep the next {best} while it is worth "
            f"{listed([str(limit) for limit in found])} {good} with {counts} dice "
            "still on the table."
        )

    first = min(range(len(values)), key=lambda index: loss("keep-value", {"value": values[index]}))
    second = tune("keep-by-dice", (first,) * others, lambda point: {"values": limits(point)})
    words = f"Keep the {best} die, and every die worth {values[first]} {good}."
    thumbs = [
        Heuristic("keep-value", {"value": values[first]}, 1, words),
        Heuristic(
            "keep-by-dice", {"values": limits(second)}, others, by_dice_words(limits(second))
        ),
    ]
    if to_win:
        *third, room = tune(
            "beat-the-score",
            (*second, ideal),
            lambda point: {"values": limits(point[:-1]), "room": point[-1]},
        )
        found = limits(tuple(third))
        words = (
            f"{by_dice_words(found)} With a score to beat, put dice back until you could still tie "
            f"it with {room} for each die to roll. Going last, stop as soon as the dice win."
        )
        return [
            *thumbs,
            Heuristic("beat-the-score", {"values": found, "room": room}, others + 1, words),
        ]
    means = tuple(round(mean) for mean in finite_points.best_keeps(table)[0][1 : others + 1])
    tried = [
        {"totals": tune("memory-aid", means, _totals(ties)), "ties": ties}
        for ties in ("keep", "roll")
    ]
    aid = min(tried, key=lambda numbers: loss("memory-aid", numbers))
    words = (
        f"Count a re-roll of {counts} dice as {listed([str(total) for total in aid['totals']])}, "
        f"and keep the dice that make the {best} sum. On equal sums, {aid['ties']} more dice, "
        f"but always keep those worth {ideal}."
    )
    return [*thumbs, Heuristic("memory-aid", aid, others, words)]


def _totals(ties: str) -> Callable[[Point], Numbers]:
    return lambda point: {"totals": point, "ties": ties}
