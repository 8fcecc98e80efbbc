"""The search for rules of thumb in a press-your-luck game."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from hotdice.evaluator.race import is_quick
from hotdice.evaluator.turn import lone_cap
from hotdice.players.policy import Policy
from hotdice.solver import points
from hotdice.solver.sweep import BANKS
from hotdice.solver.transitions import Table
from hotdice.store.rows import Heuristic, Loss, Numbers, listed
from hotdice.surveys.descent import Point, descend, rounded
from hotdice.surveys.press_turn import mean_turn


def points_loss(table: Table) -> Callable[[Policy], float]:
    """The shortfall as a share of the best mean, without the rarest turns."""
    best = points.long_run(table).mean * table.race.unit
    return lambda policy: (best - mean_turn(table, policy, 1e-8)) / max(abs(best), 1e-9)


def worth_searching(table: Table) -> bool:
    """Whether a rule for winning can be costed exactly in reasonable time."""
    return is_quick(table, 2)


def search(table: Table, to_win: bool, loss: Loss) -> list[Heuristic]:
    unit, mean = table.race.unit, max(1, round(abs(points.long_run(table).mean)))

    def tune(name: str, limits: Point, extras: dict[str, tuple[int, int]]) -> Numbers:
        """`extras` gives each further parameter's start and the points in one of its steps."""
        scales = [unit] * len(limits) + [scale for _, scale in extras.values()]

        def numbers(point: Point) -> Numbers:
            shown = [value * scale for value, scale in zip(point, scales, strict=True)]
            by_dice = shown[0] if name == "bank-at" else tuple(shown[: len(limits)])
            return {"points": by_dice, **dict(zip(extras, shown[len(limits) :], strict=True))}

        @cache
        def cost(point: Point) -> float:
            return loss(name, numbers(point))

        start = (*limits, *(value for value, _ in extras.values()))
        found = descend(cost, start, [max(1, value // 3) for value in start], least=0)
        for index in range(len(limits), len(found)):  # A number that earns nothing is dropped.
            found = min(
                (*found[:index], 0, *found[index + 1 :]), found, key=lambda p: round(cost(p), 4)
            )
        return numbers(rounded(cost, found, scales, slack=2e-4))

    one = tune("bank-at", (mean,), {})
    limits = _best_limits(table)
    by_dice = tune("bank-by-dice", limits, {})
    extras = {"die": (max(1, mean // 4), unit)}
    if to_win:
        extras |= {"part": (3, 1), "chase": (5, 1)}
        if table.race.last_turn_ending:
            extras |= {"lead": (mean // 2, unit), "more": (mean // 2, unit), "gap": (70, 1)}
        else:
            extras |= {"sprint": (table.race.target // 5, unit)}
    name = "watch-the-scores" if to_win else "leave-combos"
    most = tune(name, limits, extras)
    return [
        _heuristic(table, each, found, to_win)
        for each, found in (("bank-at", one), ("bank-by-dice", by_dice), (name, most))
    ]


def _best_limits(table: Table) -> Point:
    """The optimum's limits without hot faces, up to the most dice with which it ever banks."""
    cap = lone_cap(table)
    banks = points.plan(table, 0, 0, cap)[1:, :, BANKS]
    limits = {
        dice: int(np.argmax(banks[:, state])) + 1
        for state, (dice, hot, _) in enumerate(table.states)
        if not hot and banks[:, state].any()
    }
    return tuple(limits.get(dice, cap) for dice in range(1, max(limits, default=1) + 1))


def _heuristic(table: Table, name: str, found: Numbers, to_win: bool) -> Heuristic:
    found = {**found, "part": 0} if found.get("part") and not found["die"] else found
    if found.get("gap") and not (found["lead"] or found["more"]):
        found = {**found, "gap": 0}
    words = [_keeping(found), _banking(table, found["points"])]
    words += _racing(table, found) if to_win else []
    extras = [value for key, value in found.items() if key != "points" and value]
    return Heuristic(name, found, np.size(found["points"]) + len(extras), " ".join(words))


def _keeping(found: Numbers) -> str:
    if not found.get("die"):
        return "Keep the most points."
    part = found.get("part")
    divided = f" divided by {part}" if part != 1 else ""
    most = f", but at most your shortfall from the limit{divided}" if part else ""
    return (
        "Keep what makes the most points. If you would roll on, add "
        f"{found['die']:,} for each die beyond one{most}."
    )


def _banking(table: Table, limits: int | tuple[int, ...]) -> str:
    if isinstance(limits, int):
        return f"Bank from {max(limits, table.race.unit):,}."
    each = [
        f"{max(limit, table.race.unit):,} with {dice} {'dice' if dice > 1 else 'die'}"
        for dice, limit in enumerate(limits, 1)
    ]
    rest = "; with more, always roll" if len(limits) < table.states[0].dice else ""
    return f"Bank from {listed(each)} to roll{rest}."


def _racing(table: Table, found: Numbers) -> Iterator[str]:
    target = table.race.shown_target
    chase, sprint, lead, more = (found.get(key, 0) for key in ("chase", "sprint", "lead", "more"))
    if chase:
        yield (
            f"Raise the limits by {chase}% for every {target / 10:,g} points that you are behind, "
            "and lower them likewise when ahead."
        )
    if sprint:
        yield f"Once either of you has over {target - sprint:,}, never bank short of {target:,}."
    if lead or more:
        parts = [f"{lead:,}"] * bool(lead) + [f"{more:,} for each die to roll"] * bool(more)
        if gap := found.get("gap"):
            parts.append(f"{gap}% of what you were behind (or minus that, if ahead)")
        yield f"Once your total is {target:,} or more, the limit is {' plus '.join(parts)}."
    else:
        yield f"Bank on reaching {target:,}."
    if table.race.last_turn_ending:
        yield "In a last turn, roll until you are ahead."
