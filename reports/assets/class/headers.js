// Recognising the header of a table: {kind, places, scores, doubled}.

import { heading, HEADINGS, KINDS, WORDS } from "./vocabulary.js";

export const PADS = ["across", "down"];
const PLAYER = new Set(HEADINGS.player);
const CORNER = new Set([...PLAYER, ...WORDS.round]);
const BESIDE_PLAYERS = new Set([...WORDS.summary, ...WORDS.aside, ...WORDS.marker, ""]);
const NO_PLAYERS = new Set([...PLAYER, ...WORDS.throw, ...WORDS.count, ...WORDS.play]);
const NUMBER = /^[-+−–]?\d[\d.,' ]*$/;
const ROUND = /^(?:(?:round|turn|go|r|t) ?#?)?(\d{1,4})(?:st|nd|rd|th)?(?: (?:round|turn))?$/;
const DIE = /^(die|dice|d) ?\d*$/;

export const isScore = (cell) => NUMBER.test(cell) || WORDS.bust.has(cell.toLowerCase());
export const cellAt = (cells, place) => cells[place] ?? "";
const isDigits = (name) => /^\d+$/.test(name);

/** `below` is the next two rows, and `above` the header of the table that this row may be in. */
export function headerIn(cells, below, above) {
  const names = cells.map(heading);
  if (above && !PADS.includes(above.kind) && !names.some((name) => CORNER.has(name))) return null;
  const named = namedHeader(names);
  if (!below.length || (named && named.kind !== "turns")) return named;
  return down(names, below[0]) ?? named ?? across(names, below);
}

export function namedHeader(names) {
  for (const [kind, { required, optional }] of Object.entries(KINDS)) {
    const places = placesOf(names, [...required, ...optional]);
    if (!required.every((column) => column in places)) continue;
    const isDoubled = (column) => names.lastIndexOf(names[places[column]]) !== places[column];
    return { kind, places, scores: [], doubled: Object.keys(places).find(isDoubled) ?? "" };
  }
  return null;
}

function placesOf(names, columns) {
  const places = {};
  for (const column of columns) {
    const found = (HEADINGS[column] ?? [column]).find((word) => names.includes(word));
    if (found) places[column] = names.indexOf(found);
  }
  return places;
}

/** As in `Player, Turn 1, Turn 2`, or `Name, 1, 2`. */
function down(names, below) {
  const scores = [...names.keys()].filter((at) => ROUND.test(names[at]));
  const rounds = scores.map((at) => Number(names[at].match(ROUND)[1]));
  if (!rounds.length || rounds.some((round, at) => round !== rounds[0] + at)) return null;
  const places = { player: scores[0] - 1, ...placesOf(names, ["player", "match", "group"]) };
  if (places.player < 0 || (rounds.length < 2 && isDigits(names[scores[0]]))) return null;
  const [corner, player] = [names[places.player], heading(cellAt(below, places.player))];
  const isNamed = player && (PLAYER.has(corner) || !isScore(player));
  const isRound = ROUND.test(player) && !isDigits(player);
  const fits = (CORNER.has(corner) || !corner) && isNamed && !isRound;
  return fits ? { kind: "down", places, scores, doubled: "" } : null;
}

/** As in `Round, Anna, Ben`. With no column of rounds, only the scores under it can tell. */
function across(names, below) {
  const label = roundColumn(names, below[0]);
  const scores = [...names.keys()].filter((at) => at !== label && !BESIDE_PLAYERS.has(names[at]));
  const players = scores.map((at) => names[at]);
  if (!players.length || players.some((name) => NO_PLAYERS.has(name) || DIE.test(name))) {
    return null;
  }
  let fits = scores.some((at) => isScore(cellAt(below[0], at)));
  if (!names[label]) {
    const cells = below.flatMap((row) => scores.map((at) => cellAt(row, at))).filter(Boolean);
    fits = players.length > 1 && cells.length > players.length && cells.every(isScore) &&
      !players.some(isScore) && !names.includes("game") && !names.includes("match");
  }
  const places = { ...placesOf(names, ["match", "group"]), ...(label >= 0 && { round: label }) };
  const doubled = players.find((name, at) => players.lastIndexOf(name) !== at) ?? "";
  return fits ? { kind: "across", places, scores, doubled } : null;
}

/** -1 if there is none. */
function roundColumn(names, below) {
  return names.findIndex((name, at) => {
    const under = heading(cellAt(below, at));
    if (WORDS.round.has(name) || (PLAYER.has(name) && ROUND.test(under))) return true;
    return under && !names.slice(0, at + 1).some(Boolean);
  });
}
