// Totals that could pass for turns: running totals, and sums with no word to mark them.

import { sum } from "../play/data.js";
import { messageOf, readNumber } from "./cells.js";
import { nameKey } from "./rows.js";
import { says } from "./tables.js";
import { groupBy, remark, say, WORDS } from "./vocabulary.js";

export const [RUNNING, SEPARATE] = ["running total", "turn points"];
const [UNLIKELY_ORDER, UNLIKELY_RISE] = [0.01, 0.001];

/** The rows of a table of turns, each with one turn's points or with a slip. */
export function withoutTotals(table, rows, problems) {
  if (says(table, SEPARATE)) return rows;
  const keyOf = ({ group, match, player }) => [group, match, nameKey(player)].join("\n");
  const byPlayer = [...groupBy(rows, keyOf).values()];
  if (says(table, RUNNING) && !hasPointsBeside(table)) {
    byPlayer.forEach(takeDifferences);
    return rows;
  }
  const runs = byPlayer.map(scoresOf);
  for (const row of unmarkedSums(runs, scoresOf(rows))) row.slip ||= say("hidden_total");
  if (keepRising(runs.map((run) => run.filter(([row]) => !row.slip).map(([, points]) => points)))) {
    problems.push(remark(table.sheet.source, table.head.number, say("running_doubt")));
    return [];
  }
  return rows;
}

/** Whether the running totals have a column of their own, which is not the one that is read. */
function hasPointsBeside({ head, header, lines }) {
  const isRunning = (at) => head.cells[at].toLowerCase().includes(RUNNING);
  if (header.scores.length || isRunning(header.places.points)) return false;
  return [...head.cells.keys()].filter(isRunning).some((at) => lines.some((e) => e.cells[at]));
}

function numberIn(row) {
  try {
    return readNumber("points", row.cells.points);
  } catch (error) {
    return messageOf(error) && null;
  }
}

const scoresOf = (rows) => rows.map((row) => [row, numberIn(row)]).filter(([, n]) => n !== null);

function takeDifferences(rows) {
  let before = 0;
  for (const row of rows) {
    if (WORDS.bust.has(row.cells.points.toLowerCase())) continue;
    const total = numberIn(row);
    if (total !== null && before === null) row.slip = say("running_unknown");
    else if (total !== null) row.cells.points = String(total - before);
    before = total;
  }
}

const endsInItsSum = (run) =>
  run.length > 2 && run.at(-1)[1] > 0 && 2 * run.at(-1)[1] === sum(run, ([, points]) => points);

/** One such sum can be chance. It is doubted if it alone lacks a label, or everybody has one. */
function unmarkedSums(runs, whole) {
  const isLoneBlank = (run) => run.findIndex(([row]) => !row.isLabelled) === run.length - 1;
  const doubted = runs.length > 1 && runs.every(endsInItsSum)
    ? runs
    : [...runs, whole].filter((run) => endsInItsSum(run) && isLoneBlank(run));
  return doubted.map((run) => run.at(-1)[0]);
}

/** Separate turns come in any order with equal chance. */
function keepRising(runs) {
  const steps = runs.flatMap((run) => run.slice(1).map((points, at) => points - run[at]));
  const [ups, downs] = [sum(steps, (step) => step > 0), sum(steps, (step) => step < 0)];
  if (downs) { // Hoeffding's bound on a sign test, which allows for a slip or a new game.
    return ups > downs && Math.exp(-((ups - downs) ** 2) / (2 * (ups + downs))) <= UNLIKELY_RISE;
  }
  let logChance = 0; // that every run is in order
  for (const run of runs) {
    let alike = 0;
    for (const [at, points] of run.entries()) {
      alike = points === run[at - 1] ? alike + 1 : 1;
      logChance += Math.log(alike / (at + 1));
    }
  }
  return logChance <= Math.log(UNLIKELY_ORDER);
}
