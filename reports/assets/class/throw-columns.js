// Finding the column of a file that lists the throws of a die: {name, head, cells, numbered}.

import { Problem, range, sum } from "../play/data.js";
import { cellAt } from "./headers.js";
import { filledLines } from "./tables.js";
import { countsOf, groupBy, heading, quoted, say, WORDS } from "./vocabulary.js";

export const MOST_SIDES = 100;
const HEAD_CELLS = 5; // A column's heading is among its first few cells.
const MOST_COLUMNS = 50;
const PIPS = [..."⚀⚁⚂⚃⚄⚅"];

/** Null if it is none. */
export function faceNumber(text) {
  const whole = text.match(/^(\d{1,9})([.,]0+)?$/);
  return whole ? Number(whole[1]) : PIPS.indexOf(text) + 1 || null;
}

/** The column of throws, once for each worksheet that has it. A refusal lists any `choices`. */
export function throwColumns(sheets, wanted) {
  const [{ source }] = sheets;
  const all = sheets.filter(({ hidden }) => !hidden).flatMap((sheet) => columnsOf(sheet, wanted));
  const byName = groupBy(all, ({ name }) => heading(name));
  const first = (name) => byName.get(name)[0];
  function refusal(sentence, names) {
    const choices = names.map((name) => first(name).name);
    const about = { source, name: quoted(wanted ?? ""), columns: choices.map(quoted).join(" or ") };
    return Object.assign(new Problem(say(sentence, about)), { choices });
  }
  let names = [...byName.keys()];
  if (wanted && names.length && !byName.has(heading(wanted))) {
    throw refusal("no_such_column", names);
  }
  names = names.filter((name) => (wanted ? name === heading(wanted) : mayBeThrows(first(name))));
  if (!wanted && byName.size > 1) {
    names = names.filter((name) => varies(first(name)));
    if (names.some((name) => WORDS.throw.has(name))) {
      names = names.filter((n) => WORDS.throw.has(n));
    }
  }
  if (names.length !== 1) throw refusal(names.length ? "which_column" : "no_throws", names);
  return byName.get(names[0]);
}

function columnsOf(sheet, wanted) {
  const lines = filledLines(sheet)
    .filter(({ cells }) => !cells.some((cell) => WORDS.summary.has(heading(cell))));
  const width = lines.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  return range(Math.min(MOST_COLUMNS, width)).map((place) => {
    const cells = lines.map((e) => ({
      source: sheet.source,
      row: e.number,
      text: cellAt(e.cells, place),
    }))
      .filter(({ text }) => text);
    const numbered = 2 * sum(cells, ({ text }) => faceNumber(text) !== null) >= cells.length;
    const start = firstThrow(cells, numbered, wanted);
    const head = cells[start - 1];
    const throws = cells.slice(start).filter(({ text }) => text !== head?.text);
    return { name: head?.text ?? `column ${place + 1}`, head, cells: throws, numbered };
  }).filter(({ cells }) => cells.length);
}

/** Without a known heading, it is the first number, or the first name that comes again. */
function firstThrow(cells, numbered, wanted) {
  const top = cells.slice(0, HEAD_CELLS);
  const isKnown = (name) => WORDS.throw.has(name) || name === heading(wanted || "throw");
  const known = top.findIndex(({ text }) => isKnown(heading(text)));
  if (known >= 0) return known + 1;
  if (numbered) return Math.max(0, cells.findIndex(({ text }) => faceNumber(text) !== null));
  const counts = countsOf(cells.map(({ text }) => text.toLowerCase()));
  return Math.max(0, top.findIndex(({ text }) => counts.get(text.toLowerCase()) > 1));
}

const distinctIn = (cells) => new Set(cells.map(({ text }) => text.toLowerCase())).size;
const numbersIn = (cells) => cells.map(({ text }) => faceNumber(text)).filter((n) => n !== null);

function mayBeThrows({ name, cells, numbered }) {
  if (WORDS.count.has(heading(name))) return false;
  if (numbered) return 2 * sum(numbersIn(cells), (face) => face <= MOST_SIDES) > cells.length;
  return distinctIn(cells) < cells.length && distinctIn(cells) <= MOST_SIDES;
}

/** A column that only counts the rows, or holds one value, is a label for the throws. */
function varies({ cells }) {
  const numbers = numbersIn(cells);
  const countsRows = numbers.length > 2 && numbers.every((n, at) => !at || numbers[at - 1] < n);
  return !countsRows && distinctIn(cells) > 1;
}
