// Whether a die is fair, from a list of its throws. It gives what `hotdice dice --json` does.

import { Problem, range, sum } from "../play/data.js";
import { FALSE_ALARMS } from "./findings.js";
import { chiSquareP, oddest, shareInterval } from "./statistics.js";
import { faceNumber, MOST_SIDES, throwColumns } from "./throw-columns.js";
import { counted, figure, groupBy, pInWords, quoted, remark, say } from "./vocabulary.js";

const USUAL_SIDES = [2, 4, 6, 8, 10, 12, 20, MOST_SIDES];
const STRAYS = 0.02; // Values past a usual die's faces are slips, if they are at most this share.
const UNSEEN_FACES = 0.001; // A die has no higher faces, if a fair one would miss them less often.

export function judgeThrows(sheets, column, sides) {
  const columns = throwColumns(sheets, column);
  const [cells, [first], problems, remarks] = [columns.flatMap((e) => e.cells), columns, [], []];
  if (first.head) remarks.push(say("throws_heading", { name: quoted(first.name) }));
  if (columns.length > 1) remarks.push(say("throws_pooled", { count: columns.length }));
  const counts = first.numbered
    ? ofNumbers(cells, sides, problems, remarks)
    : ofNames(cells, sides);
  const weights = [...counts.values()];
  const throws = sum(weights);
  if (!throws || counts.size > MOST_SIDES) throw new Problem(say("no_throws", sheets[0]));
  const faces = [...counts].map(([face, count]) => (
    { face, count, share: count / throws, ...shareInterval(count / throws, throws) }
  ));
  const { source, row } = first.head ?? cells[0];
  const notes = remarks.map((message) => remark(source, row, message));
  return { column: first.name, throws, faces, ...verdict(faces, throws), weights, problems, notes };
}

function ofNumbers(cells, sides, problems, remarks) {
  const values = cells.map(({ text }) => faceNumber(text));
  const seen = values.filter((value) => value !== null && value <= MOST_SIDES);
  const first = sum(seen, (value) => value === 0) > STRAYS * seen.length ? 0 : 1;
  const last = sides ? first + sides - 1 : lastFace(seen, first);
  if (!sides) remarks.push(say("throws_sides", { first, last }));
  if (!sides && last === 12 && seen.every((value) => value > 1)) remarks.push(say("throws_sums"));
  const counts = new Map(range(last + 1 - first, first).map((face) => [face, 0]));
  for (const [at, { source, row, text }] of cells.entries()) {
    if (counts.has(values[at])) counts.set(values[at], counts.get(values[at]) + 1);
    else problems.push(remark(source, row, say("not_a_face", { text: quoted(text), first, last })));
  }
  return counts;
}

function lastFace(all, first) {
  const small = all.filter((value) => value <= 20);
  const seen = small.length >= 0.8 * all.length ? small : all; // A 66 is a doubled digit.
  const last = USUAL_SIDES.map((sides) => first + sides - 1)
    .find((face) => sum(seen, (value) => value > face) <= STRAYS * seen.length) ?? MOST_SIDES;
  const highest = range(last + 1).findLast((face) => seen.includes(face)) ?? last;
  const missed = ((highest - first + 1) / (last - first + 1)) ** seen.length;
  return missed < UNSEEN_FACES && highest > first ? highest : last;
}

/** In alphabetical order. With `sides`, faces that never came up are added with no name. */
function ofNames(cells, sides) {
  const byName = groupBy(cells, ({ text }) => text.toLowerCase());
  const seen = [...byName.keys()].sort().map((name) => byName.get(name));
  const unseen = range(Math.max(0, (sides ?? 0) - seen.length), 1).map((n) => [`unseen ${n}`, 0]);
  return new Map([...seen.map((own) => [own[0].text, own.length]), ...unseen]);
}

function verdict(faces, throws) {
  const total = counted(throws, "throw");
  if (faces.length < 2 || throws < 10 || throws ** 2 < 10 * faces.length) {
    return { p_value: null, answer: say("throws_few", { total }) };
  }
  const expected = throws / faces.length;
  const counts = faces.map(({ face, count }) => ({ face, seen: count, expected }));
  const [chance, { face, seen }] = [chiSquareP(counts), oddest(counts)];
  const about = { face, times: counted(seen, "time"), expected: figure(expected, 1) };
  const sentence = chance < FALSE_ALARMS ? "throws_odd" : "throws_fair";
  return { p_value: chance, answer: say(sentence, { total, p: pInWords(chance), ...about }) };
}
