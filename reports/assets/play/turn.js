// A game's turn graph. A position names its state by `dice`, `hot` and the label `state`.

import { faces, letters, Problem, range, sorted } from "./data.js";
import { countDice } from "./dom.js";

export const [BANK, BUST, WIPE, WIN] = [0, 1, 2, 3]; // how a turn ends
export const [LOST, OPEN, WON] = [-1, 0, 1]; // a play's `certain` result, whatever is rolled after it
export const MOST_PLAYERS = 5;

export function place(game, number) {
  const [dice, hot, state] = game.states[number];
  return { dice, hot, state };
}

export const penalty = (game, number) => game.states[number][3];
export const rolls = (game, number) => game.states[number][4];
export const rolling = (game) => range(game.states.length).filter((n) => rolls(game, n));

/** Those with these dice to roll. */
export const statesWith = (game, { dice, hot }) =>
  rolling(game).filter(
    (n) => game.states[n][0] === dice && letters(game.states[n][1]) === letters(hot),
  );

export function stateOf(game, position) {
  const { dice, hot, state } = position;
  const found = statesWith(game, position).find((n) => game.states[n][2] === state);
  if (found !== undefined) return found;
  const more = hot.length ? ` with ${hot.join(" and ")} hot` : state && ` in the state “${state}”`;
  throw new Problem(`A roll of ${countDice(dice)}${more} cannot arise.`);
}

/** The roll's moves, and how it ends a whole game's turn if it does. */
export async function movesOf(game, position) {
  const { roll, hot } = position;
  const key = game.rollsByState
    ? `${stateOf(game, position)}/${letters(roll)}`
    : `${letters(roll)}/${letters(hot.filter((face) => roll.includes(face)))}`;
  const found = await game.lookUp("rolls", key);
  if (!found) throw new Problem("These dice cannot be rolled at this point.");
  const [events, ...listed] = found;
  const moves = listed.map(([points, next, mayStop, kept, name = ""]) => {
    return { points, next, mayStop, keep: faces(kept), name };
  });
  return { moves, wipes: events % 2 === 1, wins: events >= 2 };
}

/** `random()` is uniform on [0, 1). */
export async function draw(game, position, random) {
  function pick(choices, weightOf, total) {
    let left = random() * total;
    return choices.find((choice) => (left -= weightOf(choice)) < 0) ?? choices.at(-1);
  }
  if (game.chances) {
    const die = () => pick(game.faces, (face) => game.chances[face - 1], 1);
    return sorted(range(position.dice).map(die));
  }
  const choices = await game.lookUp("draws", String(stateOf(game, position)));
  const total = choices.reduce((sum, [, weight]) => sum + weight, 0);
  return faces(pick(choices, ([, weight]) => weight, total)[0]);
}

/** Equal plays keep their order. Of several ways to score the same dice, the best stands. */
export function distinct(ranked) {
  const best = new Map();
  for (const play of ranked) if (!best.has(keyOf(play))) best.set(keyOf(play), play);
  return [...best.values()];
}

export const keyOf = ({ keep, name, state, action }) => JSON.stringify([keep, name, state, action]);
export const fresh = (game) => ({ ...place(game, 0), roll: [], turn: 0, offer: 0 });
export const after = (position, { points, dice, hot, state }) => {
  return { dice, hot, state, roll: [], turn: position.turn + points, offer: 0 };
};

/** Of the plays of a roll, the one that is best for the turn's mean score. */
export async function bestForPoints(game, position, plays) {
  if (position.offer) return plays.find((play) => play.points);
  const alone = { ...position, ...game.family.start(game, 1) };
  const ranked = (await game.family.advise(game, alone)).plays.map(keyOf);
  return ranked.map((key) => plays.find((play) => keyOf(play) === key)).find(Boolean) ?? plays[0];
}
