// Finding the tables in a sheet: {sheet, head, header, titles, lines}. A line is {number, cells}.

import { Problem } from "../play/data.js";
import { cellAt, headerIn, isScore, PADS } from "./headers.js";
import { ACTIONS, quoted, say, tidied, WORDS } from "./vocabulary.js";

const MOST_TITLES = 3; // between two tables

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const withoutEnd = (text, end) => text.slice(0, text.length - end.length);
const columnOf = ({ header, lines }, name) =>
  lines.map((e) => cellAt(e.cells, header.places[name]));

export const says = ({ titles, head }, words) =>
  [...titles, ...head.cells].some((text) => text.toLowerCase().includes(words));

export const filledLines = ({ rows }) =>
  rows.map((row, at) => ({ number: at + 1, cells: row.map(tidied) }))
    .filter(({ cells }) => cells.some(Boolean));

export function tablesIn(sheet) {
  const [lines, tables] = [filledLines(sheet), []];
  for (const [at, whole] of lines.entries()) {
    const table = tables.at(-1);
    const [own, line = whole] = (table && runTogether(table, whole)) ?? [];
    if (own) table.lines.push(own);
    const above = table && !isTitle(table, lines[at - 1]) ? table.header : null;
    const below = lines.slice(at + 1, at + 3).map(({ cells }) => cells);
    const header = headerIn(line.cells, below, above);
    if (header) {
      refuseFaulty(sheet, line, header, !table);
      const titles = table ? takeTitles(table) : lines.slice(0, at).flatMap(({ cells }) => cells);
      tables.push({ sheet, head: line, header, titles: titles.filter(Boolean), lines: [] });
    } else table?.lines.push(line);
  }
  return joined(tables);
}

function refuseFaulty({ source }, { number: row, cells }, { kind, places, doubled }, isFirst) {
  if (doubled) {
    const name = PADS.includes(kind) ? quoted(doubled) : doubled;
    throw new Problem(say("doubled_column", { source, row, name }));
  }
  const first = Object.values(places).sort((a, b) => a - b)[0] ?? 0;
  if (!isFirst && cells.slice(0, first).some(isScore)) {
    throw new Problem(say("header_in_play", { source, row }));
  }
}

/** Copied cells end with no line break, so a second paste starts in the first one's last row. */
function runTogether({ head: { cells: head } }, { number, cells }) {
  const last = head.length - 1;
  if (cells.length <= head.length || !isSame(cells.slice(last + 1), head.slice(1))) return null;
  if (!cells[last].endsWith(head[0])) return null;
  const own = [...cells.slice(0, last), withoutEnd(cells[last], head[0])];
  return [{ number, cells: own }, { number, cells: head }];
}

/** Whether it is one cell of words, in no column that holds play. */
function isTitle({ header }, { cells }) {
  const place = cells.findIndex(Boolean);
  if (place < 0 || place !== cells.findLastIndex(Boolean)) return false;
  const holdsPlay = ([name, at]) => at === place && name !== "player" && name !== "round";
  const text = cells[place];
  return !(Object.entries(header.places).some(holdsPlay) || isScore(text) || WORDS.ditto.has(text));
}

/** Remove the next table's titles from the end of this one. */
function takeTitles(table) {
  const [titles, names, { lines }] = [[], columnOf(table, "player"), table];
  while (lines.length && titles.length < MOST_TITLES && isTitle(table, lines.at(-1))) {
    const text = lines.at(-1).cells.join("");
    if (names.slice(0, lines.length - 1).includes(text)) break;
    titles.unshift(text);
    lines.pop();
  }
  if (lines.length && table.titles.length) { // As in `runTogether`, with a title for the header.
    const [{ cells }, [title]] = [lines.at(-1), table.titles];
    const last = cells.findLastIndex(Boolean);
    if (cellAt(cells, last).endsWith(title) && !isScore(title)) {
      cells[last] = withoutEnd(cells[last], title);
      titles.unshift(title);
    }
  }
  return titles;
}

/** A header that comes again, with no title and no new player, is only the top of a new page. */
function joined(tables) {
  const found = [];
  let known = new Set();
  for (const table of tables) {
    const names = columnOf(table, "player").map((name) => name.toLowerCase())
      .filter((name) => !WORDS.ditto.has(name));
    const last = found.at(-1);
    if (last?.lines.length && !table.titles.length && isSame(last.head.cells, table.head.cells)) {
      const then = cellAt(last.lines.at(-1).cells, last.header.places.then);
      if (names.every((name) => known.has(name)) || ACTIONS.get(then.toLowerCase()) === "roll") {
        for (const line of table.lines) last.lines.push(line);
        for (const name of names) known.add(name);
        continue;
      }
    }
    found.push(table);
    known = new Set(names);
  }
  return found;
}
