// What the form edits. A draft holds the rules, and also whatever a choice has put out of play,
// such as the points for 6s while the dice have four sides. Undoing the choice brings that back.
//
// So a combo or an event has a `kind`, which says which of its ways to match dice is in play. A
// combo has a `mode` too, which chooses among its `points`, its points `byFace` and the pips' sum.

import { Problem, range } from "../play/data.js";
import * as format from "./format.js";

/** A draft of checked rules. */
export function of(rules) {
  const draft = structuredClone(rules);
  for (const matcher of [...draft.events, ...(draft.combos ?? [])]) {
    Object.assign(matcher, ofMatcher(matcher));
  }
  return draft;
}

export function ofMatcher(matcher) {
  const drafted = { ...matcher, kind: format.MATCHERS.find((key) => matcher[key]) };
  const { points } = matcher;
  if (points === undefined) return drafted;
  if (points === "sum") return { ...drafted, mode: "sum", points: null };
  if (format.isTable(points)) return { ...drafted, mode: "table", points: null, byFace: points };
  return { ...drafted, mode: "fixed" };
}

/** Only dice that are alike can score by face. */
export const modeOf = ({ kind, mode }) => (mode === "table" && kind !== "alike" ? "fixed" : mode);

const forFaces = (table, sides) =>
  Object.fromEntries(Object.entries(table).filter(([face]) => face <= sides));

function matcherInPlay(matcher) {
  const { name, kind, total } = matcher;
  return { name, [kind]: matcher[kind], total: kind === "dice" ? total : null };
}

export function comboInPlay(combo, sides) {
  const byMode = { fixed: combo.points, sum: "sum", table: forFaces(combo.byFace ?? {}, sides) };
  return {
    ...matcherInPlay(combo),
    points: byMode[modeOf(combo)],
    must_roll: combo.must_roll,
    hot: combo.kind === "alike" && combo.hot,
  };
}

/** The rules that the form shows, still to be checked. */
export function inPlay(draft) {
  const { sides } = draft;
  const rules = {
    ...draft,
    weights: draft.weights && range(sides).map((at) => draft.weights[at] ?? 1),
    labels: forFaces(draft.labels, sides),
    events: draft.events.map((event) => ({ ...matcherInPlay(event), effect: event.effect })),
  };
  if (!draft.combos) return { ...rules, values: forFaces(draft.values, sides) };
  const combos = draft.combos.map((combo) => comboInPlay(combo, sides));
  const unused = draft.ending === "rounds" ? "target" : "rounds";
  return { ...rules, combos, [unused]: null };
}

// A link holds only the rules in play. So the tab keeps the last draft of each game, for a reload
// or a return to that game. If the browser refuses storage, the drafts last as long as the page.
const latest = new Map();
const keyOf = (game) => `hotdice-draft:${new URL(".", location).pathname}:${game}`;

export function keep(game, draft) {
  latest.set(game, draft);
  try {
    sessionStorage.setItem(keyOf(game), JSON.stringify(draft));
  } catch {
    return;
  }
}

export function kept(game) {
  try {
    return latest.get(game) ?? JSON.parse(sessionStorage.getItem(keyOf(game)));
  } catch {
    return null;
  }
}

/** The draft that a link's rules came from, if this tab still has it, and else a new one. */
export function behind(game, rules) {
  const draft = kept(game);
  try {
    const code = draft && format.encode(format.check(inPlay(draft)));
    if (code === format.encode(rules)) return draft;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  }
  return of(rules);
}
