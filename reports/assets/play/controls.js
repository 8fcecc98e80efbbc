// The parts of a table: the scores, the pad for a roll, and the choice of what to keep.

import { letters, range } from "./data.js";
import * as dom from "./dom.js";
import { button, die, el, nameOf } from "./dom.js";
import { short } from "./names.js";
import * as graph from "./turn.js";
import * as words from "./words.js";

// Before a chance, a dash would read as a minus sign.
const noScore = (chances) => (chances ? "" : "–");

/** `chances` has each player's chance to win, if those are to be shown. */
export const scores = (names, values, mover, chances = null) =>
  el(
    "div.play-scores",
    {},
    short(names).map((name, player) =>
      el(
        "p",
        { "aria-current": player === mover && "true" },
        el("span", { title: names[player] }, name),
        " ",
        el("strong", {}, values[player] === null ? noScore(chances) : dom.decimal(values[player])),
        chances && el("i", { "data-chance": chances[player].value }, words.chance(chances[player])),
      )
    ),
  );

export function pad(game, position, change) {
  const state = graph.statesWith(game, position).find((n) => game.states[n][2] === position.state);
  const facesAfter = (some) =>
    state === undefined ? game.faces : graph.facesLeft(game, state, some);
  return facePad(game, position, facesAfter, change);
}

/**
 * `facesAfter(some)` gives the faces that can join those, and `change(roll, focusKey)` takes each
 * edit. A whole roll takes no more dice, so a stray tap changes nothing.
 */
export function facePad(game, { dice, roll }, facesAfter, change) {
  const whole = roll.length >= dice;
  const [offered, left] = [facesAfter([]), facesAfter(roll) ?? []];
  const isSpent = (face) => whole || !left.includes(face);
  const add = (face) => isSpent(face) || change([...roll, face]);
  const remove = (at) => change(roll.filter((_, other) => other !== at), "face-first");
  const slots = range(dice).map((at) => {
    if (at >= roll.length) return el("span.play-slot", {});
    const named = { "aria-label": `Remove ${nameOf(game, roll[at])}` };
    return button(".play-die", `rolled-${at}`, () => remove(at), named, die(game, roll[at]));
  });
  const faces = offered.map((face, at) => {
    const about = {
      "aria-label": `Add ${nameOf(game, face)}`,
      "aria-disabled": isSpent(face) && "true",
      "data-repeats": roll.length + 1 < dice,
    };
    const key = `face-${at ? face : "first"}`;
    return button(".play-die", key, () => add(face), about, die(game, face));
  });
  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typed = offered.find((face) => String(face) === event.key);
    if (event.key === "Backspace") remove(roll.length - 1);
    else if (game.numbered && typed !== undefined) add(typed);
  }
  const clear = button(".play-clear", "clear", () => change([], "face-first"), {}, "Clear");
  return el(
    "fieldset.play-roll",
    { onkeydown },
    el("legend", {}, whole ? "Your roll. Go on from a play, or clear it." : "Tap in the roll"),
    el("div.play-pad", {}, faces),
    el("div.play-tray", {}, slots, whole && clear),
  );
}

/** `picked` is places in the roll. The buttons are in a fixed order, which gives no hint. */
export function picker(game, { position, plays }, picked, { pick, take }) {
  const { roll } = position;
  const byName = (a, b) => graph.keyOf(a).localeCompare(graph.keyOf(b), "en", { numeric: true });
  if (!game.isRuleFile || position.offer) { // Only in a rule file do the dice kept name the play.
    const onlyNames = plays.every(({ keep, name, action }) =>
      name && !keep.length && action === "roll"
    );
    const label = (play) => (onlyNames ? play.name : dom.phrase(game, play));
    const listed = [...plays].sort(byName).map((play, at) =>
      button("", `play-${at}`, () => take(play), {}, label(play))
    );
    return [
      el("p.play-rolled", {}, dom.dice(game, roll)),
      el("div.play-actions.play-listed", {}, listed),
    ];
  }
  const keeps = new Set(plays.map(({ keep }) => letters(keep)));
  const chosen = keeps.size > 1 ? picked : placesOf(roll, plays[0].keep);
  const toggles = roll.map((face, at) => {
    const flip = () => pick(chosen.includes(at) ? chosen.filter((n) => n !== at) : [...chosen, at]);
    const state = {
      "aria-pressed": String(chosen.includes(at)),
      "aria-label": `Keep ${nameOf(game, face)}`,
      disabled: keeps.size === 1 || !plays.some(({ keep }) => keep.includes(face)),
    };
    return button(".play-die", `die-${at}`, flip, state, die(game, face));
  });
  const kept = letters(chosen.map((at) => roll[at]));
  const open = plays.filter(({ keep }) => letters(keep) === kept).sort(byName).reverse();
  const actions = open.map((play) =>
    button(".play-primary", play.action, () => take(play), {}, dom.action(game, play))
  );
  return [
    el("div.play-pad", { role: "group", "aria-label": "The roll" }, toggles),
    el("p.play-muted", { "aria-live": "polite" }, worth(position, chosen, open[0])),
    el("div.play-actions", {}, actions),
  ];
}

function placesOf(roll, keep) {
  const places = [];
  for (const face of keep) {
    places.push(roll.findIndex((f, at) => f === face && !places.includes(at)));
  }
  return places;
}

function worth({ turn }, chosen, play) {
  if (!play) return chosen.length ? "Those dice are no legal keep." : "Tap the dice to keep.";
  return `Worth ${dom.decimal(play.points)}, for ${dom.decimal(turn + play.points)} this turn.`;
}

/** Where the turn stands before a roll. */
export function standing(game, { dice, roll, turn, hot, state, offer }) {
  return el(
    "p",
    {},
    offer ? `On offer, with ${dom.countDice(dice)} to roll: ` : `${game.family.words.turn}: `,
    el("strong", {}, dom.decimal(turn)),
    ". ",
    hot.length > 0 && ["Hot: ", dom.dice(game, hot), ". "],
    state && `${game.pools ? "Dice" : roll?.length ? "Before this roll" : "So far"}: ${state}.`,
  );
}

/** It has a fixed height, so that the buttons below it stay in place. */
export function story(...children) {
  const log = { role: "log", tabindex: 0, "aria-label": "What has happened" };
  return el("div.play-story", log, el("div", {}, children));
}
