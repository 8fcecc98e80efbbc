// One recorded turn, followed row by row.
"use strict";

/** It starts on the row `at`, and leaves that on the last row that it has read. */
Hotdice.records.Follower = (() => {
  const { turn: graph, dom: { countDice }, record: { spelled } } = Hotdice;
  const { cells: { Slip }, keeps, rolls: { keepsNothing } } = Hotdice.records;
  const { BANK, WIN } = graph;
  const NEGLIGIBLE = 1e-8; // A smaller cost is only rounding.

  const isAction = (then) => then === "roll" || then === "bank";
  const rolling = (options) => options.filter(({ action }) => action === "roll");

  return class Follower {
    assumed = null; // where the next roll might have begun a new turn
    inferredBank = false;
    #spent = false; // whether the row has been played

    constructor(game, adviceAt, log, at, position) {
      Object.assign(this, { game, adviceAt, log, at, position });
      const ordinary = !game.race || Boolean(Hotdice.race.tableOf(game.race, position)[0].opened);
      const tallies = { lost: null, throws: [], decisions: 0, mistakes: [], luck: 0 };
      this.played = { player: log.entries[at].row.player, ...tallies, ordinary };
    }

    async follow() {
      const { game, played } = this;
      if (this.position.offer) await this.#considerOffer();
      let outcome;
      while (!outcome) outcome = await this.#step();
      played.rolls = played.throws.length;
      played.ordinary &&= outcome.kind !== WIN;
      played.points = outcome.kind === BANK ? outcome.points * (game.unit ?? 1) : 0;
      return outcome;
    }

    async #considerOffer() {
      const { options } = await this.adviceAt(this.position);
      const chosen = this.#choiceBeforeDice(options);
      this.played.ordinary &&= chosen.points < 0;
      this.#make(options, chosen, [], 0);
    }

    /** One roll, or one choice that takes no dice. */
    async #step() {
      const { game, position, played } = this;
      const faces = position.dice ? this.#thrown(position.dice) : [];
      const advice = await this.adviceAt({ ...position, roll: faces });
      if (!advice) throw new Slip(`The dice ${spelled(game, faces)} cannot come up at this point.`);
      const { options, outcome, before, after, risk } = advice;
      played.estimated ||= advice.basis !== "exact";
      played.luck += (position.players > 1 ? 1 : game.sign ?? 1) * (after - before);
      const bust = Boolean(outcome) && outcome.kind !== WIN;
      if (faces.length) played.throws.push({ faces, risk, bust });
      if (faces.length && bust) this.#bust(faces);
      if (outcome) return outcome;
      const chosen = faces.length ? this.#kept(advice, faces) : this.#choiceBeforeDice(options);
      this.#make(options, chosen, faces, position.turn);
      return chosen.outcome;
    }

    /** The row to play next. */
    #entry() {
      if (this.#spent) {
        if (!this.log.follower(this.at)) {
          throw new Slip("The turn goes on, but its next row is missing. Did it bank here?");
        }
        [this.at, this.#spent] = [this.at + 1, false];
      }
      const entry = this.log.entries[this.at];
      if (!entry.roll) throw new Slip();
      return entry;
    }

    #thrown(count) {
      const faces = this.#entry().roll;
      this.#spent = true;
      if (!faces.length) throw new Slip("The roll is missing. Write the dice that were rolled.");
      if (faces.length === count) return faces;
      const found = `The roll ${spelled(this.game, faces)} has ${countDice(faces.length)}`;
      throw new Slip(
        this.played.throws.length
          ? `${found}, but the row above leaves ${count}. Check both rows.`
          : `${found}, but this turn starts with ${count}. Is a row missing, or a die?`,
      );
    }

    #bust(faces) {
      const entry = this.log.entries[this.at];
      if (!keepsNothing(entry) || isAction(entry.then)) {
        throw new Slip(
          `The roll ${spelled(this.game, faces)} is a bust. ` +
            "Leave keep and then empty, or check the dice.",
        );
      }
      this.played.lost = this.position.turn;
    }

    /** It has a row with no roll, unless the number of dice that follow shows it. */
    #choiceBeforeDice(options) {
      if (options.length === 1) return options[0];
      const { roll, keep } = this.#entry();
      if (!roll.length) {
        this.#spent = true;
        return this.#withAction(keeps.meant(this.game, options, [], keep));
      }
      const fitting = rolling(options).filter(({ dice }) => dice === roll.length);
      if (fitting.length === 1) return fitting[0];
      const ways = keeps.listed(fitting.length ? fitting : options);
      throw new Slip(`A choice comes first. Add a row with no roll, and a keep like ${ways}.`);
    }

    #kept({ options, wins }, faces) {
      const entry = this.log.entries[this.at];
      if (keepsNothing(entry) && wins) {
        throw new Slip("This roll wins the game at once, so its turn is graded only to win.");
      }
      const forced = keepsNothing(entry) && keeps.waysOf(options).length === 1;
      // Then nobody took it for a bust.
      if (forced && (!rolling(options).length || isAction(entry.then))) {
        return this.#withAction(options);
      }
      return this.#withAction(keeps.meant(this.game, options, faces, entry.keep));
    }

    /** They are one move's. */
    #withAction(options) {
      const [{ game, position }, { then }] = [this, this.log.entries[this.at]];
      const [[roll], bank] = [rolling(options), options.find(({ action }) => action === "bank")];
      if (!roll) {
        if (then !== "roll") return bank;
        throw new Slip("This keep ends the turn. Write bank under then, or check the keep.");
      }
      if (then === "bust") {
        throw new Slip("This roll is no bust. Give the roll that bust a row of its own.");
      }
      const chosen = { roll, bank }[then || this.#shownByNextRow(roll, bank)];
      if (chosen) return chosen;
      const least = game.race ? Hotdice.stakes.leastBank(game, position) : 0;
      const total = position.turn + roll.points;
      if (least > 1 && total < least * game.unit) {
        throw new Slip(
          `It takes ${least * game.unit} points to bank, and this turn has ${total}. ` +
            "Is a roll missing?",
        );
      }
      throw new Slip("The rules do not let the turn stop here. Is a roll missing?");
    }

    #shownByNextRow(roll, bank) {
      const [{ log, game }, after] = [this, this.log.follower(this.at)];
      if (!after) return "bank";
      if (log.alternates || !bank || (after.roll?.length ?? 0) !== game.dice) return "roll";
      if (roll.dice === game.dice) {
        this.assumed ??= log.entries[this.at];
        return "roll";
      }
      this.inferredBank = true;
      return "bank";
    }

    #make(options, chosen, faces, turn) {
      const { source, number: row } = this.log.entries[this.at].row;
      const costOf = ({ value }) => Math.abs(options[0].value - value);
      const [{ played }, cost] = [this, costOf(chosen)];
      played.decisions += options.length > 1;
      if (cost > NEGLIGIBLE) {
        const best = options.filter((each) => costOf(each) <= NEGLIGIBLE);
        const [better] = best.map(({ phrase }) => phrase).sort();
        const roll = spelled(this.game, faces);
        played.mistakes.push({ source, row, roll, turn, played: chosen.phrase, better, cost });
      }
      this.position = { ...this.position, ...graph.after(this.position, chosen) };
    }
  };
})();
