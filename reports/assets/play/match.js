// One practice game between two players: the dice, the turn order and a record of every roll.
"use strict";

Hotdice.Match = (() => {
  const [YOU, OPPONENT] = [0, 1];

  /** Numbers in [0, 1): a counter passed through the MurmurHash3 finaliser. */
  function generator(seed) {
    let counter = seed | 0;
    return () => {
      let bits = (counter = (counter + 0x9e3779b9) | 0);
      bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
      bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
      return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
    };
  }

  /** A chance of the mover's, as yours. */
  const yours = (mover, chance) => (mover === YOU ? chance : 1 - chance);

  return class Match {
    static YOU = YOU;
    static OPPONENT = OPPONENT;

    scores = [null, null]; // yours first; null before a player's first turn
    turns = []; // {mover, rolls, penalty}; a roll is {position, plays, before, after, play}
    tosses = []; // who was drawn to go first after each tie
    pending = null; // the roll that awaits a play
    share = null; // your share of the win, once the game is over

    constructor(game, { seed, first, opponent }) {
      Object.assign(this, { game, opponent, random: generator(seed) });
      this.#beginRound(first === "you" ? YOU : OPPONENT);
    }

    #beginRound(mover, news) {
      this.#beginTurn(mover, { scores: this.game.family.startingScores(2) }, news);
    }

    #beginTurn(mover, { scores, busts = [], opened = [] }, news) {
      this.mover = mover;
      this.position = {
        dice: this.game.dice,
        roll: [],
        turn: 0,
        hot: [],
        scores,
        players: 2,
        busts,
        opened,
      };
      this.turns.push({ mover, rolls: [], news });
      const known = this.game.family.cumulative ? scores : [null, scores[0] ?? null];
      this.#noteScores(known);
    }

    #noteScores([movers, others]) {
      this.scores = this.mover === YOU ? [movers, others] : [others, movers];
    }

    #throwDie() {
      let left = this.random();
      const live = Hotdice.liveFaces(this.game);
      return live.find((face) => (left -= this.game.chances[face - 1]) < 0) ?? live.at(-1);
    }

    /** If the tables fail to load, the dice stay as they fell and this can be called again. */
    async roll() {
      if (!this.position.roll.length) {
        const thrown = Hotdice.range(this.position.dice).map(() => this.#throwDie());
        this.position = { ...this.position, roll: Hotdice.sorted(thrown) };
      }
      const advice = await this.game.family.advise(this.game, this.position);
      this.pending = { mover: this.mover, position: this.position, ...advice };
      this.turns.at(-1).rolls.push(this.pending);
      if (!advice.plays.length) await this.take(null);
    }

    /** One of the pending roll's plays, or null for a bust. */
    async take(play) {
      this.pending.play = play;
      this.pending = null;
      const turn = play && this.position.turn + play.points;
      if (play?.action === "roll") {
        this.position = { ...this.position, turn, dice: play.dice, hot: play.hot, roll: [] };
      } else await this.#endTurn(turn);
    }

    async #endTurn(points) {
      const next = await this.game.family.endTurn(this.game, this.position, points);
      const { scores, shares, tied } = next;
      if (points === null) {
        this.turns.at(-1).penalty = this.position.scores[0] - scores.at(shares ? 0 : -1);
      }
      if (shares) {
        this.#noteScores(scores);
        this.share = shares[this.mover === YOU ? 0 : 1];
      } else if (tied) {
        const first = this.random() < 0.5 ? YOU : OPPONENT;
        this.tosses.push(first);
        const who = first === YOU ? "you go" : "your opponent goes";
        this.#beginRound(
          first,
          `A tie on ${scores[0]}, so you both play again. By lot, ${who} first.`,
        );
      } else this.#beginTurn(1 - this.mover, next);
    }

    /** Plays until you have something to do. */
    async runOn() {
      while (this.share === null && !this.pending) {
        const midTurn = this.turns.at(-1).rolls.length || this.position.roll.length;
        if (this.mover === YOU && !midTurn) return;
        await this.roll();
        if (this.pending?.mover === OPPONENT) await this.take(this.#opponentsPlay(this.pending));
      }
    }

    #opponentsPlay({ position, plays }) {
      if (this.opponent === "perfect") return plays[0];
      return this.game.family.simple.choose(this.game, position, plays);
    }

    get rolls() {
      return this.turns.flatMap((turn) => turn.rolls);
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
        parts.luck += yours(mover, after) - yours(mover, before);
        if (play)
          parts[mover === YOU ? "you" : "opponent"] +=
            yours(mover, play.value) - yours(mover, after);
      }
      // A tie is worth a half to each, until lots are drawn for the seats.
      const firstSeat = this.rolls[0].before;
      for (const first of this.tosses) parts.luck += yours(first, firstSeat) - 0.5;
      return parts;
    }
  };
})();
