// A class's turns against the theory. A distribution is pairs of a value and its chance, rising.

import FFT from "fft.js";
import jStat from "jstat";
import { range, sorted, sum } from "../play/data.js";
import { countsOf } from "./vocabulary.js";

const MOST_TOTALS = 2 ** 19; // With more possible totals, the normal distribution stands in.
const LEAST_EXPECTED = 5; // for a test that rests on an approximation
export const LUCKY = 2; // scoring rolls in a row make a streak
export const STREAKS = ["0", "1", "2", "3 or more"];
const MOST_BARS = 16;
const HIGH_SCORE = 0.99; // A dropped turn is tried at this quantile, or at the highest score seen.
const Z95 = 1.96;

const gcd = (a, b) => (b ? gcd(b, a % b) : Math.abs(a));
const meanOf = (chances) => sum(chances, ([value, chance]) => value * chance);
const stepOf = (chances) => chances.reduce((a, [value]) => gcd(a, value - chances[0][0]), 0) || 1;
const normalP = (z) => jStat.erfc(Math.abs(z) / Math.SQRT2);

/** The p-value is twice the smaller tail. */
export function judgeMean(measure, seen, chances) {
  const [turns, expected] = [seen.length, meanOf(chances)];
  const exact = turns * (chances.at(-1)[0] - chances[0][0]) <= MOST_TOTALS * stepOf(chances);
  const mean = sum(seen) / turns;
  const judged = (exact ? byConvolution : byNormal)(mean, turns, chances);
  return { measure, turns, mean, expected, ...judged, exact };
}

/** The chance of each sum of so many draws, given that of each whole number from 0 in one. */
function convolved(one, draws) {
  const size = 2 ** Math.ceil(Math.log2(draws * (one.length - 1) + 2));
  const [fft, spectrum, sums] = [new FFT(size), ...[0, 1].map(() => new Float64Array(2 * size))];
  one.forEach((chance, at) => (sums[2 * at] = chance));
  fft.transform(spectrum, sums);
  for (let at = 0; at < 2 * size; at += 2) {
    const length = Math.hypot(spectrum[at], spectrum[at + 1]) ** draws;
    const angle = Math.atan2(spectrum[at + 1], spectrum[at]) * draws;
    [spectrum[at], spectrum[at + 1]] = [length * Math.cos(angle), length * Math.sin(angle)];
  }
  fft.inverseTransform(sums, spectrum);
  return Float64Array.from({ length: size }, (_, at) => Math.max(0, sums[2 * at]));
}

function byConvolution(mean, turns, chances) {
  const [lowest, step] = [chances[0][0], stepOf(chances)];
  const one = new Float64Array((chances.at(-1)[0] - lowest) / step + 1);
  for (const [value, chance] of chances) one[(value - lowest) / step] = chance;
  let [below, above, cumulative, low, high] = [0, 0, 0];
  convolved(one, turns).forEach((chance, total) => {
    const possible = (total * step) / turns + lowest;
    if (possible <= mean + 0.25 / turns) below += chance;
    if (possible >= mean - 0.25 / turns) above += chance;
    cumulative += chance;
    if (cumulative >= 0.025) low ??= possible;
    if (cumulative >= 0.975) high ??= possible;
  });
  return { low, high, p_value: Math.min(1, 2 * Math.min(below, above)) };
}

function byNormal(mean, turns, chances) {
  const expected = meanOf(chances);
  const error = Math.sqrt(sum(chances, ([value, p]) => (value - expected) ** 2 * p) / turns);
  const [low, high] = [expected - Z95 * error, expected + Z95 * error];
  return { low, high, p_value: normalP((mean - expected) / error) };
}

/** Wilson's 95% interval. */
export function shareInterval(share, count) {
  const pull = Z95 ** 2 / count;
  const centre = (share + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { low: share > 0 ? centre - margin : 0, high: share < 1 ? centre + margin : 1 };
}

function quantile(chances, share) {
  let cumulative = 0;
  return (chances.find(([, chance]) => (cumulative += chance) >= share) ?? chances.at(-1))[0];
}

/** The lowest and the highest value that a dropped turn is taken to have had. */
export const extremes = (seen, chances) => [
  seen.reduce((a, b) => Math.min(a, b), chances[0][0]),
  seen.reduce((a, b) => Math.max(a, b), quantile(chances, HIGH_SCORE)),
];

/** Dvoretzky, Kiefer and Wolfowitz's bound on the chance of so large a gap, for any size. */
export const gapBound = (gap, turns) =>
  Math.min(1, 2 * Math.exp(-2 * turns * Math.max(0, gap) ** 2));

/** Within five standard errors, with a generous spread since a small sample understates it. */
function fitsRolls(rolls, expected) {
  if (!rolls.length) return true;
  const spread = Math.max(1, jStat.stdev(rolls), expected / 2);
  return Math.abs(jStat.mean(rolls) - expected) <= (5 * spread) / Math.sqrt(rolls.length);
}

/** The gap is Kolmogorov's distance. */
export function likeness(seen, rolls, { strategy, title, chances, rolls: expectedRolls }) {
  const [counts, byScore] = [countsOf(seen), new Map(chances)];
  let [excess, gap] = [0, 0];
  for (const score of sorted(new Set([...counts.keys(), ...byScore.keys()]))) {
    excess += (counts.get(score) ?? 0) / seen.length - (byScore.get(score) ?? 0);
    gap = Math.max(gap, Math.abs(excess));
  }
  const judged = {
    p_bound: gapBound(gap, seen.length),
    fits_rolls: fitsRolls(rolls, expectedRolls),
  };
  return { strategy, title, mean: meanOf(chances), gap, ...judged };
}

/** The lowest score, which is a bust's, has a bar to itself. The last takes in all above. */
export function scoreShares(seen, best, nearest) {
  const low = best[0][0];
  const step = gcd(gcd(stepOf(best), stepOf(nearest)), nearest[0][0] - low);
  const reach = quantile(best, 0.98) - low;
  const sizes = range(12).flatMap((power) => [1, 2, 5].map((n) => step * n * 10 ** power));
  const width = sizes.find((size) => reach <= MOST_BARS * size);
  const last = Math.max(1, Math.ceil(reach / width));
  const barOf = (score) => Math.min(Math.max(0, Math.ceil((score - low) / width)), last);
  const share = (chances, bar) => sum(chances, ([score, p]) => (barOf(score) === bar ? p : 0));
  function label(bar) {
    const [top, bottom] = [low + bar * width, low + (bar - 1) * width + step];
    if (bar === last) return `${bottom}+`;
    return bar && bottom < top ? `${bottom}–${top}` : `${top}`;
  }
  const found = [...countsOf(seen)].map(([score, count]) => [score, count / seen.length]);
  return range(last + 1).map((bar) => ({
    scores: label(bar),
    seen: share(found, bar),
    best: share(best, bar),
    nearest: share(nearest, bar),
  }));
}

export function countFaces(throws, faces) {
  const rolled = throws.flatMap((each) => each.faces);
  const counts = countsOf(rolled);
  return faces.map(([face, chance], at) => {
    return { face, seen: counts.get(at + 1) ?? 0, expected: chance * rolled.length };
  }).filter(({ expected }) => expected);
}

const misfit = ({ seen, expected }, unseen = 0) =>
  Math.max(0, Math.abs(seen - expected) - unseen) ** 2 / expected;

export function oddest(faces) {
  const oddness = (face) => Number(misfit(face).toFixed(6));
  return faces.reduce((a, b) => (oddness(b) > oddness(a) ? b : a));
}

/** Pearson's test. Each face's misfit is first cut by the number of `unseen` dice. */
export function chiSquareP(faces, unseen = 0) {
  const statistic = sum(faces, (face) => misfit(face, unseen));
  return Math.max(0, 1 - jStat.chisquare.cdf(statistic, faces.length - 1));
}

/** The p-value, unless there are too few dice. */
export function judgeDice(faces, unseen = 0) {
  if (faces.length < 2 || faces.some(({ expected }) => expected < LEAST_EXPECTED)) return null;
  return chiSquareP(faces, unseen);
}

/** The rolls that could bust, by the scoring rolls that came before them in their turn. */
export function byStreak(turns) {
  const groups = STREAKS.map(() => []);
  for (const { throws } of turns) {
    for (const [streak, each] of throws.entries()) {
      if (each.risk) groups[Math.min(streak, STREAKS.length - 1)].push(each);
    }
  }
  return groups;
}

export function countBusts(streak, throws) {
  const [seen, expected] = [sum(throws, (t) => t.bust), sum(throws, (t) => t.risk)];
  return { streak, rolls: throws.length, seen, expected };
}

/** Each roll is held to its own risk, since a long streak tends to leave fewer dice. */
export function judgeBusts(throws, unseen = 0) {
  const variance = sum(throws, ({ risk }) => risk * (1 - risk));
  if (variance < LEAST_EXPECTED) return null;
  const excess = Math.abs(sum(throws, ({ bust, risk }) => bust - risk));
  return normalP(Math.max(0, excess - unseen) / Math.sqrt(variance));
}
