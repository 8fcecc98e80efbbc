"""What the record shows about the class, and no more.

Several checks are made, so each must pass a stricter level (Bonferroni's correction). A verdict is
withheld if the turns that were left out could change it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hotdice.research.records import statistics
from hotdice.research.records.benchmarks import Benchmarks
from hotdice.research.records.results import Chances, Finding, Grades, MeanTest, Play, Throw
from hotdice.research.records.vocabulary import counted, figure, p_in_words, say

FALSE_ALARMS = 0.05  # the chance that any check flags a sound class


@dataclass
class Judge:
    checks: int
    dropped: int  # turns

    def flags(self, p_value: float | None) -> bool:
        return p_value is not None and p_value < FALSE_ALARMS / self.checks

    def withheld(self, topic: str, facts: str) -> Finding:
        return Finding(topic, facts + say("withheld", dropped=counted(self.dropped, "turn")))

    def verdict(self, topic: str, p_value: float, facts: str, usual: str, odd: str) -> Finding:
        """`usual` and `odd` are the whole answers for a sound class and for a flagged one."""
        if self.flags(p_value):
            return Finding(topic, odd, p_value, surprising=True)
        borderline = facts + say("borderline", p=p_in_words(p_value), checks=self.checks)
        return Finding(topic, borderline if p_value < FALSE_ALARMS else usual, p_value, False)


def add_findings(grades: Grades, play: Play, benchmarks: Benchmarks) -> None:
    samples = _samples(play, benchmarks)
    grades.means = [
        statistics.judge_mean(measure, seen, chances)
        for measure, (seen, chances) in samples.items()
        if chances
    ]
    if samples:
        _compare_strategies(grades, samples, benchmarks)
    throws = [throw for turn in play.turns for throw in turn.throws]
    grades.faces = statistics.count_faces(throws, benchmarks.faces)
    groups = statistics.by_streak([turn.throws for turn in play.turns])
    counts = map(statistics.count_busts, statistics.STREAKS, groups)
    grades.streaks = [each for each in counts if each.rolls]
    lucky = [throw for group in groups[statistics.LUCKY :] for throw in group]

    others = statistics.judge_dice(grades.faces), statistics.judge_busts(lucky)
    checks = len(grades.means) + (len(grades.strategies) > 1) + sum(p is not None for p in others)
    judge = Judge(checks, play.dropped.total())
    grades.findings += _of_samples(judge, grades, samples, benchmarks.lower_is_better)
    if grades.faces:
        unseen = play.dropped_rolls * max(len(throw.faces) for throw in throws)
        grades.findings.append(_of_dice(judge, grades, unseen))
    if grades.streaks:
        grades.findings.append(_of_streaks(judge, lucky, play.dropped_rolls))


Samples = dict[str, tuple[list[int], Chances]]  # by measure, with any theory to hold it against


def _samples(play: Play, benchmarks: Benchmarks) -> Samples:
    """Where players bank, `rolls` and `lost` depend on how they play, and have no theory."""
    turns, samples = [turn for turn in play.turns if turn.ordinary], Samples()
    theory = {} if any(turn.points for turn in turns) else benchmarks.never_banking
    theory = theory | {"points": benchmarks.strategies[0].chances}
    for measure in "points", "rolls", "lost":
        if seen := [value for turn in turns if (value := getattr(turn, measure)) is not None]:
            samples[measure] = seen, theory.get(measure, [])
    return samples


def _compare_strategies(grades: Grades, samples: Samples, benchmarks: Benchmarks) -> None:
    points, best = samples["points"]
    rolls = samples["rolls"][0] if "rolls" in samples else []
    likenesses = [statistics.likeness(points, rolls, each) for each in benchmarks.strategies]
    grades.strategies = sorted(likenesses, key=lambda e: (not e.fits_rolls, round(e.gap, 9)))
    nearest = benchmarks.strategies[likenesses.index(grades.strategies[0])]
    grades.scores = statistics.score_shares(points, best, nearest.chances)


def _of_samples(
    judge: Judge, grades: Grades, samples: Samples, lower_is_better: bool
) -> Iterator[Finding]:
    tests = {test.measure: test for test in grades.means}
    for measure, (seen, chances) in samples.items():
        if chances:
            yield _of_mean(judge, tests[measure], seen, chances, lower_is_better)
        else:
            yield Finding(measure, say(f"count_{measure}", mean=figure(sum(seen) / len(seen), 2)))
        if measure == "points" and len(grades.strategies) > 1:
            yield _of_likeness(judge, grades, len(seen))


def _of_mean(
    judge: Judge, test: MeanTest, seen: list[int], chances: Chances, lower_is_better: bool
) -> Finding:
    def side_of(each: MeanTest) -> str:
        return ("high" if each.mean > each.expected else "low") * judge.flags(each.p_value)

    figures = {name: figure(getattr(test, name), 2) for name in ("mean", "expected", "low", "high")}
    facts = say(f"mean_{test.measure}", turns=counted(test.turns, "turn"), **figures)
    facts += say("lower_is_better") * lower_is_better
    side, p = side_of(test), p_in_words(test.p_value)
    for extreme in statistics.extremes(seen, chances) if judge.dropped else ():
        filled = statistics.judge_mean(test.measure, seen + [extreme] * judge.dropped, chances)
        if side_of(filled) != side:
            return judge.withheld(test.measure, facts)
    odd = facts + say("mean_odd", side=side, p=p)
    if test.measure == "points":
        odd += say("mean_worse" if (side == "high") == lower_is_better else "mean_better")
    return judge.verdict(test.measure, test.p_value, facts, facts + say("mean_usual", p=p), odd)


def _of_likeness(judge: Judge, grades: Grades, turns: int) -> Finding:
    """A dropped turn can move a gap by its own share of the turns."""
    nearest, *others = grades.strategies
    about = {"count": len(grades.strategies), "title": nearest.title}
    slack = judge.dropped / (turns + judge.dropped)
    fitting = [
        each
        for each in grades.strategies
        if each.fits_rolls and not judge.flags(statistics.gap_bound(each.gap - slack, turns))
    ]
    if not fitting:
        return Finding("strategy", say("nearest_none", **about), surprising=True)
    if slack and any(e.fits_rolls and e.gap - nearest.gap < 2 * slack for e in others):
        return judge.withheld("strategy", say("nearest_withheld", **about))
    doubt = say("nearest_among" if fitting[1:] else "nearest_alone", others=len(fitting) - 1)
    return Finding("strategy", say("nearest", **about) + doubt, surprising=False)


def _of_dice(judge: Judge, grades: Grades, unseen: int) -> Finding:
    total, p_value = figure(sum(e.seen for e in grades.faces)), statistics.judge_dice(grades.faces)
    if p_value is None:
        return Finding("dice", say("dice_few", total=total))
    odd, p = statistics.oddest(grades.faces), p_in_words(p_value)
    times, expected = counted(odd.seen, "time"), figure(odd.expected, 1)
    facts = say("dice_count", total=total, face=odd.face, times=times, expected=expected)
    if judge.flags(p_value) and not judge.flags(statistics.judge_dice(grades.faces, unseen)):
        return judge.withheld("dice", facts)
    usual = say("dice_fair", total=total, p=p)
    return judge.verdict("dice", p_value, facts, usual, facts + say("dice_odd", p=p))


def _of_streaks(judge: Judge, lucky: Sequence[Throw], unseen: int) -> Finding:
    count, p_value = statistics.count_busts("", lucky), statistics.judge_busts(lucky)
    if not count.rolls:
        return Finding("streaks", say("streak_none"))
    rolls, expected = counted(count.rolls, "risky roll"), figure(count.expected, 1)
    facts = say("streak_count", seen=figure(count.seen), rolls=rolls, expected=expected)
    if p_value is None:
        return Finding("streaks", facts + say("streak_few"))
    if judge.flags(p_value) and not judge.flags(statistics.judge_busts(lucky, unseen)):
        return judge.withheld("streaks", facts)
    p = p_in_words(p_value)
    odd = say("streak_due" if count.seen > count.expected else "streak_hot", p=p)
    return judge.verdict("streaks", p_value, facts, facts + say("streak_usual", p=p), facts + odd)
