// A simulated class, to try the page with.

import { range } from "../play/data.js";
import * as record from "../play/record.js";
import * as graph from "../play/turn.js";
import * as seating from "./seating.js";
import { valuesOf } from "./values.js";

export const TITLE = "Simulated play: no people played these turns";
const ROUNDS = 25;
// Each player, with the chance that a play is picked at random and is not the best.
const PLAYERS = [0, 0.1, 0.2, 0.3, 0.45, 0.6].map((p, at) => [`Simulated ${"ABCDEF"[at]}`, p]);

/** As CSV. `random()` is uniform on [0, 1). */
export async function of(game, random) {
  const [table, adviceAt, rows] = [new seating.Alone(game), valuesOf(game), []];
  for (const [player, careless] of range(ROUNDS).flatMap(() => PLAYERS)) {
    const start = table.positionOf(player);
    let [position, outcome] = [start, null];
    while (!outcome) {
      const roll = position.offer || !position.dice ? [] : await graph.draw(game, position, random);
      position = { ...position, roll };
      const { options: plays, outcome: ending } = await adviceAt(position);
      const play = plays[random() < careless ? Math.floor(random() * plays.length) : 0];
      const cells = record.cellsOf(game, { position, plays, play });
      if (cells) rows.push([player, ...cells]);
      outcome = play ? play.outcome : ending;
      if (play) position = { ...position, ...graph.after(position, play) };
    }
    table.ended(start, outcome);
  }
  return record.csv([[TITLE], record.HEADER.slice(0, -1), ...rows]);
}
