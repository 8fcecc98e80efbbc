"""What the tests of a class's play show, in sentences."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from hotdice.records.results import FaceCount, Finding, Likeness, MeanTest, StreakCount

SURPRISING = 0.05
ESTIMATED = Finding(
    "estimate",
    "Some of these positions are not solved exactly, so costs and luck are estimates.",
)
_MEASURES = {
    "points": ("points", "best play for points"),
    "rolls": ("rolls", "keeping the most points and never banking"),
    "lost": ("points lost to the bust", "keeping the most points and never banking"),
}


def _figure(value: float, digits: int = 1) -> str:
    """Halves round up, as they do in a browser, even if they fall short by a rounding error."""
    rounded = Decimal(round(value, 7)).quantize(Decimal(10) ** -digits, ROUND_HALF_UP)
    return f"{rounded:z,}".replace("-", "−")


def _counted(count: int, one: str) -> str:
    return f"{count:,} {one}{'s' * (count != 1)}"


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {_figure(value, 3)}"


def of_mean(test: MeanTest) -> Finding:
    what, play = _MEASURES[test.measure]
    side = "high" if test.mean > test.expected else "low"
    verdict = f"surprisingly {side}" if test.p_value < SURPRISING else "no surprise"
    method = "" if test.exact else ", by the normal approximation"
    answer = (
        f"The mean of {_counted(test.turns, 'turn')} is {_figure(test.mean, 2)} {what}, which is "
        f"{verdict} for {play} ({_p(test.p_value)}{method}). That averages "
        f"{_figure(test.expected, 2)}, and 19 times in 20 a sample of this size averages from "
        f"{_figure(test.low, 2)} to {_figure(test.high, 2)}."
    )
    return Finding(test.measure, answer, test.p_value)


def of_count(measure: str, seen: Sequence[int]) -> Finding:
    """Where players bank, these depend on how they play, so there is nothing to test."""
    mean = _figure(sum(seen) / len(seen), 2)
    if measure == "rolls":
        return Finding(measure, f"A turn took {mean} rolls on average.")
    return Finding(measure, f"A bust lost {mean} points on average.")


def of_likeness(strategies: Sequence[Likeness]) -> Finding:
    nearest, others = strategies[0], sum(each.p_bound >= SURPRISING for each in strategies[1:])
    if nearest.p_bound < SURPRISING:
        doubt = "Yet the gap is too large for chance, so the class plays none of them."
    elif others:
        doubt = f"So few turns cannot rule out {others} of the others."
    else:
        doubt = "Chance can explain the gap to that one alone."
    answer = f"Of {len(strategies)} ways to play, the scores are nearest to “{nearest.title}”."
    return Finding("strategy", f"{answer} {doubt}")


def of_dice(faces: Sequence[FaceCount], p_value: float | None) -> Finding:
    total = sum(each.seen for each in faces)
    if p_value is None:
        return Finding("dice", f"Too few dice were rolled to test them: {total:,}.")
    if p_value >= SURPRISING:
        answer = f"The {total:,} dice that were rolled show no sign of bias ({_p(p_value)})."
        return Finding("dice", answer, p_value)
    odd = max(faces, key=lambda each: round((each.seen - each.expected) ** 2 / each.expected, 6))
    answer = (
        f"The {total:,} dice are surprisingly uneven ({_p(p_value)}): {odd.face} came up "
        f"{_counted(odd.seen, 'time')}, against {_figure(odd.expected)} expected. Fair dice "
        "fail this test 1 time in 20, and slips in the record can be the cause too."
    )
    return Finding("dice", answer, p_value)


def of_streaks(lucky: StreakCount, p_value: float | None) -> Finding:
    count = (
        f"After two or more scoring rolls, {lucky.seen:,} of {_counted(lucky.rolls, 'risky roll')} "
        f"bust, against {_figure(lucky.expected)} expected from the dice that were picked up."
    )
    if p_value is None:
        return Finding("streaks", f"{count} That is too few to test either belief about streaks.")
    if p_value >= SURPRISING:
        verdict = f"There is no sign that luck continues, or that a bust is due ({_p(p_value)})."
    else:
        belief = "a bust were due" if lucky.seen > lucky.expected else "luck continued"
        verdict = (
            f"It looks as if {belief} ({_p(p_value)}). Dice with no memory are flagged so 1 time "
            "in 20, so play on, and check that every bust was written down."
        )
    return Finding("streaks", f"{count} {verdict}", p_value)
