// What the plays of a recorded turn are worth. Positions that come again are solved once.

import { Problem } from "../play/data.js";
import * as graph from "../play/turn.js";
import * as keeps from "./keeps.js";

export function valuesOf(game) {
  const MOST_REMEMBERED = 50_000;
  const remembered = new Map();

  /** The advice with its `options`, or null if these dice cannot be rolled here. */
  async function solve(position) {
    const state = graph.stateOf(game, position);
    const roll = !position.offer && await graph.movesOf(game, position).catch(unlessPassing);
    if (roll === null) return null;
    const { plays, ...advice } = await game.family.advise(game, position);
    const risk = game.risks?.[state] ?? 0;
    return { ...advice, options: keeps.optionsOf(game, plays), risk, wins: roll.wins };
  }

  function unlessPassing(error) {
    if (error.passing || !(error instanceof Problem)) throw error;
    return null;
  }

  return async function adviceAt(position) {
    const key = JSON.stringify(position);
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    if (!remembered.has(key)) remembered.set(key, await solve(position));
    return remembered.get(key);
  };
}
