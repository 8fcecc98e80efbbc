// The limits, accepted words and sentences of grading, from the files that the command reads.
// Each script here that is named for a module of `records/` mirrors that module. A test holds them
// equal, down to the messages.

import sentences from "hotdice/research/records/sentences.json";
import vocabulary from "hotdice/research/records/vocabulary.json";
import { decimal } from "../play/dom.js";

export const { limits: LIMITS, separators: SEPARATORS, kinds: KINDS, headings: HEADINGS } =
  vocabulary;
export const UNREADABLE_SUFFIXES = vocabulary.unreadable_suffixes;
export const WORDS = Object.fromEntries(
  Object.entries(vocabulary.words).map(([meaning, words]) => [meaning, new Set(words)]),
);
export const ACTIONS = new Map(
  Object.entries(vocabulary.actions).flatMap(([action, words]) => words.map((w) => [w, action])),
);

const LONGEST_QUOTE = 30;
const MOST_REMEMBERED = 50_000;
const UNSEEN = /(?!\s)\p{Cc}|[\u200b\ufeff]/gu;

export const say = (sentence, values) =>
  sentences[sentence].replace(/\{(\w+)\}/g, (_, name) => values[name]);

export function quoted(text) {
  const letters = [...text];
  const cut = letters.slice(0, LONGEST_QUOTE).join("");
  return `“${cut.replace(/[“”]/g, '"')}${letters.length > LONGEST_QUOTE ? "…" : ""}”`;
}

/** A half that falls short by a rounding error is still a half. */
export const figure = (value, digits = 0) => decimal(Number(value.toFixed(7)), digits);
export const counted = (count, one) => `${decimal(count)} ${one}${count === 1 ? "" : "s"}`;
export const pInWords = (value) => (value < 0.001 ? "p < 0.001" : `p = ${figure(value, 3)}`);

/** For a function of one text. A record has the same few cells many times over. */
export function remembering(compute) {
  const known = new Map();
  return (text) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(text)) known.set(text, compute(text));
    return known.get(text);
  };
}

/** Without stray spaces, or the marks by which a spreadsheet is told that a cell is text. */
export const tidied = remembering((cell) => {
  const text = cell.normalize("NFKC").replace(UNSEEN, "").trim().replace(/\s+/g, " ");
  return text.startsWith('="') && text.endsWith('"') ? text.slice(2, -1) : text.replace(/^'/, "");
});

/** `Roll (dice):` names the column `roll`. */
export const heading = remembering((cell) =>
  cell.slice(0, 80).toLowerCase().replace(/\s*(\(.*\))?\s*[:?*]?\s*$/, "")
);

/** Something to correct in a row, or a note on how the row was read. */
export const remark = (source, row, message, group = "", player = "") => (
  { source, row, message, group, player }
);

/** `Map.groupBy` is too new for many schools' tablets. */
export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function countsOf(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
