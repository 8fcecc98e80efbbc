// A chart of what a turn scores, as a table with a bar for each game.

import { range } from "../play/data.js";
import { decimal, el, percent } from "../play/dom.js";
import * as format from "./format.js";

export function spreadOf(studies, headings) {
  const [MOST_BARS, TAIL] = [10, 0.02]; // The first and last bars take in the tails.

  const busts = studies[0].game.family.cumulative;
  const unit = studies.map(({ game }) => game.unit ?? 1).reduce(format.gcd);
  const chance = ({ scores }, from, below) =>
    scores.reduce((sum, [score, p]) => sum + p * (score >= from && score < below), 0);

  function ends({ scores }) {
    const kept = scores.filter(([score, p]) => p && (!busts || score > 0));
    const all = kept.sort((a, b) => a[0] - b[0]).reduce((sum, [, p]) => sum + p, 0);
    const past = (sum) => ([, p]) => (sum += p) >= TAIL * all;
    return kept.length ? [kept.find(past(0))[0], kept.findLast(past(0))[0]] : [unit];
  }

  const [low, high] = [Math.min, Math.max].map((end) => end(...studies.flatMap(ends)));
  const width = range(30).map((n) => [1, 2, 5][n % 3] * 10 ** Math.floor(n / 3) * unit)
    .find((each) => (high - low) / each < MOST_BARS);
  const first = Math.floor(low / width);
  const starts = range(Math.floor(high / width) + 1 - first, first).map((n) => n * width);

  function bar(start, at) {
    const [isFirst, isLast, end] = [!at, at === starts.length - 1, start + width - unit];
    const from = isFirst ? (busts ? 1 : -Infinity) : start;
    let name = width > unit ? `${decimal(start)} to ${decimal(end)}` : decimal(start);
    if (isFirst) name = `Up to ${decimal(end)}`;
    if (isLast) name = isFirst ? "Any score" : `${decimal(start)} or more`;
    return [name, from, isLast ? Infinity : start + width];
  }

  const bars = [...(busts ? [["Bust", -Infinity, 1]] : []), ...starts.map(bar)]
    .map(([name, ...span]) => [name, studies.map((study) => chance(study, ...span))]);
  const most = Math.max(...bars.flatMap(([, chances]) => chances));
  const cell = (p) => el("td", { style: `--part: ${(100 * p) / most}%` }, percent(p));
  const row = ([name, chances]) =>
    el("tr", {}, el("th", { scope: "row" }, name), chances.map(cell));
  return el("table.lab-spread", {}, headings("Turn’s score"), el("tbody", {}, bars.map(row)));
}
