// A practice game: a match with seeded dice and an opponent who plays by itself.

import { Match } from "./match.js";
import * as graph from "./turn.js";

const [YOU, OPPONENT] = [0, 1];

/** The MurmurHash3 finaliser, of a step along from `bits`. */
function mixed(bits, step) {
  bits = (bits + Math.imul(step + 1, 0x9e3779b9)) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** Numbers in [0, 1) that depend only on these parts. */
function generator(...parts) {
  const key = parts.reduce(mixed, 0);
  let count = 0;
  return () => (mixed(key, count++) >>> 0) / 2 ** 32;
}

/** A chance of the mover's, as yours. */
const yours = (mover, chance) => (mover === YOU ? chance : 1 - chance);

export class Duel extends Match {
  static YOU = YOU;
  static NAMES = ["You", "Opponent"];

  tosses = []; // who was drawn to go first after each tie

  constructor(game, { seed, first, opponent }) {
    super(game, first === "you" ? [YOU, OPPONENT] : [OPPONENT, YOU]);
    Object.assign(this, { seed: Number(seed), opponent });
  }

  /** Each roll of each turn has dice of its own, so that other plays meet the same luck. */
  async throwDice() {
    const random = generator(this.seed, this.turns.length, this.turns.at(-1).rolls.length);
    await this.roll(await graph.draw(this.game, this.position, random));
  }

  /** Plays until you have something to do. */
  async runOn() {
    for (await this.settle(); !this.shares; await this.settle()) {
      if (this.candidates.length) this.#toss();
      else if (this.pending?.mover === OPPONENT) this.take(await this.#opponentsPlay());
      else if (this.pending || (this.mover === YOU && !this.turns.at(-1).rolls.length)) return;
      else await this.throwDice();
    }
  }

  #toss() {
    this.tosses.push(generator(this.seed, this.turns.length)() < 0.5 ? YOU : OPPONENT);
    this.seat(this.tosses.at(-1));
  }

  #opponentsPlay() {
    const { position, plays } = this.pending;
    if (this.opponent === "perfect") return plays[0];
    return this.game.family.simple.choose(this.game, position, plays);
  }

  /** Your chance to win under best play, from the start and after each finished roll. */
  get chances() {
    const rolls = this.rolls;
    const after = ({ mover, play, after }) => yours(mover, play?.value ?? after);
    return [yours(rolls[0].mover, rolls[0].before), ...rolls.map(after)];
  }

  /**
   * Your result in four parts. A roll moves your chance by luck, and a play by what it gives
   * up against the best. Each part is added up on its own: none is a remainder.
   */
  get split() {
    const [start] = this.chances;
    const parts = { start, you: 0, opponent: 0, luck: 0 };
    for (const { mover, before, after, play } of this.rolls) {
      const chosen = yours(mover, play?.value ?? after) - yours(mover, after);
      parts.luck += yours(mover, after) - yours(mover, before);
      parts[mover === YOU ? "you" : "opponent"] += chosen;
    }
    // A tie is worth a half to each, until lots are drawn for the seats.
    const firstSeat = this.rolls[0].before;
    for (const first of this.tosses) parts.luck += yours(first, firstSeat) - 0.5;
    return parts;
  }
}
