// What the record shows about the class, and no more. Each check must pass a stricter level, since
// there are several. A verdict is withheld if the turns that were left out could change it.

import { sum } from "../play/data.js";
import * as statistics from "./statistics.js";
import { counted, figure, pInWords, say } from "./vocabulary.js";

export const FALSE_ALARMS = 0.05; // the chance that any check flags a sound class

export const finding = (topic, answer, chance = null, surprising = null) => (
  { topic, answer, p_value: chance, surprising }
);

class Judge {
  constructor(checks, dropped) {
    Object.assign(this, { checks, dropped });
  }

  flags(chance) {
    return chance !== null && chance < FALSE_ALARMS / this.checks;
  }

  withheld(topic, facts) {
    return finding(topic, facts + say("withheld", { dropped: counted(this.dropped, "turn") }));
  }

  /** `usual` and `odd` are the whole answers for a sound class and for a flagged one. */
  verdict(topic, chance, facts, usual, odd) {
    if (this.flags(chance)) return finding(topic, odd, chance, true);
    const borderline = facts + say("borderline", { p: pInWords(chance), checks: this.checks });
    return finding(topic, chance < FALSE_ALARMS ? borderline : usual, chance, false);
  }
}

export function addFindings(grades, play, benchmarks) {
  const samples = samplesOf(play, benchmarks);
  grades.means = samples.filter(({ chances }) => chances.length)
    .map(({ measure, seen, chances }) => statistics.judgeMean(measure, seen, chances));
  if (samples.length) compareStrategies(grades, samples, benchmarks);
  const throws = play.turns.flatMap((turn) => turn.throws);
  grades.faces = statistics.countFaces(throws, benchmarks.faces);
  const groups = statistics.byStreak(play.turns);
  grades.streaks = statistics.STREAKS.map((name, at) => statistics.countBusts(name, groups[at]))
    .filter(({ rolls }) => rolls);
  const lucky = groups.slice(statistics.LUCKY).flat();

  const others = [statistics.judgeDice(grades.faces), statistics.judgeBusts(lucky)];
  const checks = grades.means.length + (grades.strategies.length > 1) +
    sum(others, (chance) => chance !== null);
  const judge = new Judge(checks, play.dropped.length);
  grades.findings.push(...ofSamples(judge, grades, samples));
  if (grades.faces.length) {
    const dice = throws.reduce((most, { faces }) => Math.max(most, faces.length), 0);
    grades.findings.push(ofDice(judge, grades.faces, play.droppedRolls * dice));
  }
  if (grades.streaks.length) grades.findings.push(ofStreaks(judge, lucky, play.droppedRolls));
}

/** Where players bank, `rolls` and `lost` depend on how they play, and have no theory. */
function samplesOf(play, { strategies, never_banking: neverBanking }) {
  const turns = play.turns.filter(({ ordinary }) => ordinary);
  const banked = turns.some(({ points }) => points);
  const theory = { ...(!banked && neverBanking), points: strategies[0].chances };
  return ["points", "rolls", "lost"].map((measure) => ({
    measure,
    seen: turns.map((turn) => turn[measure]).filter((value) => value !== null),
    chances: theory[measure] ?? [],
  })).filter(({ seen }) => seen.length);
}

function compareStrategies(grades, samples, { strategies }) {
  const [{ seen: points, chances: best }] = samples;
  const rolls = samples.find(({ measure }) => measure === "rolls")?.seen ?? [];
  const likenesses = strategies.map((each) => statistics.likeness(points, rolls, each));
  const gapOf = ({ gap }) => Number(gap.toFixed(9));
  grades.strategies = likenesses.toSorted((a, b) =>
    b.fits_rolls - a.fits_rolls || gapOf(a) - gapOf(b)
  );
  const nearest = strategies[likenesses.indexOf(grades.strategies[0])];
  grades.scores = statistics.scoreShares(points, best, nearest.chances);
}

function* ofSamples(judge, grades, samples) {
  for (const { measure, seen, chances } of samples) {
    const test = grades.means.find((each) => each.measure === measure);
    if (test) yield ofMean(judge, test, seen, chances, grades.lower_is_better);
    else {
      const mean = figure(sum(seen) / seen.length, 2);
      yield finding(measure, say(`count_${measure}`, { mean }));
    }
    if (measure === "points" && grades.strategies.length > 1) {
      yield ofLikeness(judge, grades.strategies, seen.length);
    }
  }
}

function ofMean(judge, test, seen, chances, lowerIsBetter) {
  const sideOf = (each) =>
    judge.flags(each.p_value) ? (each.mean > each.expected ? "high" : "low") : "";
  const { measure } = test;
  const figures = ["mean", "expected", "low", "high"].map((name) => [name, figure(test[name], 2)]);
  const about = { turns: counted(test.turns, "turn"), ...Object.fromEntries(figures) };
  const facts = say(`mean_${measure}`, about) + (lowerIsBetter ? say("lower_is_better") : "");
  const [side, p] = [sideOf(test), pInWords(test.p_value)];
  for (const extreme of judge.dropped ? statistics.extremes(seen, chances) : []) {
    const filled = seen.concat(Array(judge.dropped).fill(extreme));
    if (sideOf(statistics.judgeMean(measure, filled, chances)) !== side) {
      return judge.withheld(measure, facts);
    }
  }
  let odd = facts + say("mean_odd", { side, p });
  if (measure === "points") {
    odd += say((side === "high") === lowerIsBetter ? "mean_worse" : "mean_better");
  }
  return judge.verdict(measure, test.p_value, facts, facts + say("mean_usual", { p }), odd);
}

/** A dropped turn can move a gap by its own share of the turns. */
function ofLikeness(judge, strategies, turns) {
  const [nearest, ...others] = strategies;
  const about = { count: strategies.length, title: nearest.title };
  const slack = judge.dropped / (turns + judge.dropped);
  const fitting = strategies.filter((each) =>
    each.fits_rolls && !judge.flags(statistics.gapBound(each.gap - slack, turns))
  );
  if (!fitting.length) return finding("strategy", say("nearest_none", about), null, true);
  if (slack && others.some((each) => each.fits_rolls && each.gap - nearest.gap < 2 * slack)) {
    return judge.withheld("strategy", say("nearest_withheld", about));
  }
  const rest = { others: fitting.length - 1 };
  const doubt = say(rest.others ? "nearest_among" : "nearest_alone", rest);
  return finding("strategy", say("nearest", about) + doubt, null, false);
}

function ofDice(judge, faces, unseen) {
  const [total, chance] = [figure(sum(faces, ({ seen }) => seen)), statistics.judgeDice(faces)];
  if (chance === null) return finding("dice", say("dice_few", { total }));
  const [{ face, seen, expected }, p] = [statistics.oddest(faces), pInWords(chance)];
  const about = { total, face, times: counted(seen, "time"), expected: figure(expected, 1) };
  const facts = say("dice_count", about);
  if (judge.flags(chance) && !judge.flags(statistics.judgeDice(faces, unseen))) {
    return judge.withheld("dice", facts);
  }
  const usual = say("dice_fair", { total, p });
  return judge.verdict("dice", chance, facts, usual, facts + say("dice_odd", { p }));
}

function ofStreaks(judge, lucky, unseen) {
  const { rolls, seen, expected } = statistics.countBusts("", lucky);
  if (!rolls) return finding("streaks", say("streak_none"));
  const chance = statistics.judgeBusts(lucky);
  const facts = say("streak_count", {
    seen: figure(seen),
    rolls: counted(rolls, "risky roll"),
    expected: figure(expected, 1),
  });
  if (chance === null) return finding("streaks", facts + say("streak_few"));
  if (judge.flags(chance) && !judge.flags(statistics.judgeBusts(lucky, unseen))) {
    return judge.withheld("streaks", facts);
  }
  const p = pInWords(chance);
  const odd = say(seen > expected ? "streak_due" : "streak_hot", { p });
  return judge.verdict("streaks", chance, facts, facts + say("streak_usual", { p }), facts + odd);
}
