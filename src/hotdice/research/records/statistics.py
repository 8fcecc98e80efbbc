"""A class's turns against the theory. `assets/class/statistics.js` does the same in a browser."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from math import ceil, erfc, exp, gcd, sqrt

import numpy as np

from hotdice.model.arrays import Floats, Ints
from hotdice.model.intervals import Z95
from hotdice.research.records.results import (
    Benchmark,
    Chances,
    FaceCount,
    Likeness,
    MeanTest,
    ScoreShare,
    StreakCount,
    Throw,
)

MOST_TOTALS = 1 << 19  # With more possible totals, the normal distribution stands in.
LEAST_EXPECTED = 5  # for a test that rests on an approximation
LUCKY = 2  # scoring rolls in a row make a streak
STREAKS = ("0", "1", "2", "3 or more")
MOST_BARS = 16
HIGH_SCORE = 0.99  # A dropped turn is tried at this quantile, or at the highest score seen.


def mean_distribution(values: Ints, chances: Floats, turns: int) -> tuple[Floats, Floats]:
    """Each mean that so many turns can have, and its chance, by exact convolution."""
    step = int(np.gcd.reduce(values - values.min())) or 1
    one = np.bincount((values - values.min()) // step, chances)
    size = 1 << (turns * (len(one) - 1) + 1).bit_length()  # room for the highest total
    total = np.fft.irfft(np.fft.rfft(one, size) ** turns, size)
    return np.arange(size) * step / turns + values.min(), total.clip(0)


def usual_range(means: Floats, chances: Floats) -> tuple[float, float]:
    """Where they fall 19 times in 20."""
    low, high = means[np.searchsorted(np.cumsum(chances), [0.025, 0.975])]
    return float(low), float(high)


def mean_of(chances: Chances) -> float:
    return sum(value * chance for value, chance in chances)


def judge_mean(measure: str, seen: Sequence[int], chances: Chances) -> MeanTest:
    """The p-value is twice the smaller tail."""
    n, mean, expected = len(seen), sum(seen) / len(seen), mean_of(chances)
    values, odds = map(np.array, zip(*chances, strict=True))
    if exact := n * (values[-1] - values[0]) <= MOST_TOTALS * _step(chances):
        means, odds = mean_distribution(values, odds, n)
        tail = min(odds[means <= mean + 0.25 / n].sum(), odds[means >= mean - 0.25 / n].sum())
        (low, high), p_value = usual_range(means, odds), min(1.0, 2 * float(tail))
    else:
        error = sqrt(float((values - expected) ** 2 @ odds) / n)
        low, high = expected - Z95 * error, expected + Z95 * error
        p_value = _normal_p((mean - expected) / error)
    return MeanTest(measure, n, mean, expected, low, high, p_value, bool(exact))


def _step(chances: Chances) -> int:
    return gcd(*(value - chances[0][0] for value, _ in chances)) or 1


def _normal_p(z: float) -> float:
    return erfc(abs(z) / sqrt(2))


def extremes(seen: Sequence[int], chances: Chances) -> tuple[int, int]:
    """The lowest and the highest value that a dropped turn is taken to have had."""
    return min(chances[0][0], min(seen)), max(_quantile(chances, HIGH_SCORE), max(seen))


def _quantile(chances: Chances, share: float) -> int:
    cumulative = np.cumsum([chance for _, chance in chances])
    return chances[min(bisect_left(cumulative, share), len(chances) - 1)][0]


def gap_bound(gap: float, turns: int) -> float:
    """Dvoretzky, Kiefer and Wolfowitz's bound on the chance of so large a gap, for any size."""
    return min(1.0, 2 * exp(-2 * turns * max(0.0, gap) ** 2))


def _fits_rolls(rolls: Sequence[int], expected: float) -> bool:
    """Within five standard errors, with a generous spread since a small sample understates it."""
    if not rolls:
        return True
    mean, spread = float(np.mean(rolls)), max(1.0, float(np.std(rolls)), expected / 2)
    return abs(mean - expected) <= 5 * spread / sqrt(len(rolls))


def likeness(seen: Sequence[int], rolls: Sequence[int], benchmark: Benchmark) -> Likeness:
    """The gap is Kolmogorov's distance."""
    counts, chances = Counter(seen), dict(benchmark.chances)
    excess = gap = 0.0
    for score in sorted({*counts, *chances}):
        excess += counts[score] / len(seen) - chances.get(score, 0)
        gap = max(gap, abs(excess))
    mean, fits = mean_of(benchmark.chances), _fits_rolls(rolls, benchmark.rolls)
    return Likeness(benchmark.strategy, benchmark.title, mean, gap, gap_bound(gap, len(seen)), fits)


def score_shares(seen: Sequence[int], best: Chances, nearest: Chances) -> list[ScoreShare]:
    """The lowest score, which is a bust's, has a bar to itself. The last takes in all above."""
    low = best[0][0]
    step, reach = gcd(_step(best), _step(nearest), nearest[0][0] - low), _quantile(best, 0.98) - low
    sizes = (step * n * 10**power for power in range(12) for n in (1, 2, 5))
    width = next(size for size in sizes if reach <= MOST_BARS * size)
    last = max(1, ceil(reach / width))

    def shares(chances: Chances) -> list[float]:
        bars = [min(max(0, ceil((score - low) / width)), last) for score, _ in chances]
        return np.bincount(bars, [chance for _, chance in chances], last + 1).tolist()  # type: ignore[no-any-return]

    def label(bar: int) -> str:
        top, bottom = low + bar * width, low + (bar - 1) * width + step
        if bar == last:
            return f"{bottom}+"
        return f"{bottom}–{top}" if bar and bottom < top else str(top)

    found = [(score, count / len(seen)) for score, count in Counter(seen).items()]
    columns = zip(shares(found), shares(best), shares(nearest), strict=True)
    return [ScoreShare(label(bar), *each) for bar, each in enumerate(columns)]


def count_faces(throws: Sequence[Throw], faces: Sequence[tuple[str, float]]) -> list[FaceCount]:
    counts = Counter(face for throw in throws for face in throw.faces)
    return [
        FaceCount(name, counts[face], chance * counts.total())
        for face, (name, chance) in enumerate(faces, 1)
        if chance and throws
    ]


def _misfit(face: FaceCount, unseen: int = 0) -> float:
    return max(0.0, abs(face.seen - face.expected) - unseen) ** 2 / face.expected


def oddest(faces: Sequence[FaceCount]) -> FaceCount:
    return max(faces, key=lambda each: round(_misfit(each), 6))


def chi_square_p(faces: Sequence[FaceCount], unseen: int = 0) -> float:
    """Pearson's test. Each face's misfit is first cut by the number of `unseen` dice."""
    from scipy.special import chdtrc  # It is slow to import.

    return float(chdtrc(len(faces) - 1, sum(_misfit(each, unseen) for each in faces)))


def judge_dice(faces: Sequence[FaceCount], unseen: int = 0) -> float | None:
    """The p-value, unless there are too few dice."""
    if len(faces) < 2 or min(each.expected for each in faces) < LEAST_EXPECTED:
        return None
    return chi_square_p(faces, unseen)


def by_streak(turns: Sequence[Sequence[Throw]]) -> list[list[Throw]]:
    """The rolls that could bust, by the scoring rolls that came before them in their turn."""
    groups: list[list[Throw]] = [[] for _ in STREAKS]
    for throws in turns:
        for streak, throw in enumerate(throws):
            if throw.risk:
                groups[min(streak, len(STREAKS) - 1)].append(throw)
    return groups


def count_busts(streak: str, throws: Sequence[Throw]) -> StreakCount:
    busts, expected = sum(t.bust for t in throws), sum(t.risk for t in throws)
    return StreakCount(streak, len(throws), busts, expected)


def judge_busts(throws: Sequence[Throw], unseen: int = 0) -> float | None:
    """Each roll is held to its own risk, since a long streak tends to leave fewer dice.

    The excess of busts is first cut by the number of `unseen` rolls.
    """
    variance = sum(throw.risk * (1 - throw.risk) for throw in throws)
    if variance < LEAST_EXPECTED:
        return None
    excess = abs(sum(throw.bust - throw.risk for throw in throws))
    return _normal_p(max(0.0, excess - unseen) / sqrt(variance))
