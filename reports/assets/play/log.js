// A game's steps as they stand in a link: rolls such as 3555, plays such as 55r or 555b, and p2 for
// the player who was drawn to go next. A face from 10 up is in brackets.

import { Problem, sorted } from "./data.js";
import * as graph from "./turn.js";

const MOST_STEPS = 20_000;

export const ofRoll = (faces) => faces.map((face) => (face > 9 ? `(${face})` : face)).join("");
export const ofPlayer = (player) => `p${player + 1}`;

/** Plays that keep the same dice and do the same next are numbered. */
export function ofPlay({ plays }, play) {
  const plain = (each) => ofRoll(sorted(each.keep)) + each.action[0];
  const alike = plays.filter((each) => plain(each) === plain(play)).map(graph.keyOf).sort();
  return plain(play) + (alike.indexOf(graph.keyOf(play)) || "");
}

export function faces(game, step) {
  const found = (step.match(/\(\d+\)|./g) ?? []).map((part) => Number(part.replace(/[()]/g, "")));
  if (found.every((face) => game.faces.includes(face))) return found;
  throw new Problem(`“${step}” is no roll of these dice.`);
}

export function play(pending, step) {
  const found = pending.plays.find((each) => ofPlay(pending, each) === step);
  if (!found) throw new Problem(`“${step}” is no play of that roll.`);
  return found;
}

export function read(found) {
  const steps = found.get("log")?.split("-").filter(Boolean) ?? [];
  if (steps.length > MOST_STEPS) throw new Problem("The game in it is too long.");
  return steps;
}

/** A step of a game at a real table, where every roll is given. */
export async function follow(match, step) {
  if (match.shares) throw new Problem("It goes on after the game is over.");
  if (match.pending) match.take(play(match.pending, step));
  else if (match.candidates.length) match.seat(Number(step.slice(1)) - 1);
  else {
    const roll = faces(match.game, step);
    if (roll.length !== match.position.dice) throw new Problem(`“${step}” has the wrong dice.`);
    await match.roll(roll);
  }
  await match.settle();
}

export const write = (steps) => steps.join("-");
