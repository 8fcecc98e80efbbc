// What each end of a turn pays in a race. Tables count points in units.
// A player's `standing` is their score, their busts in a row and whether they have opened.
// For three or more, the payoffs are those of `NearBest` in `solver/groups.py`.
"use strict";

Hotdice.stakes = (() => {
  const TOLERANCE = 1e-12; // what the cap on a turn may cost
  const numbersOf = new WeakMap();

  /** The standing's number in the tables, if it has one. */
  function number(tables, standing) {
    if (!numbersOf.has(tables)) {
      numbersOf.set(tables, new Map(tables.standings.map((each, at) => [String(each), at])));
    }
    return numbersOf.get(tables).get(String(standing));
  }

  const hasOpened = (game, score) => Number(score > 0 || game.opening <= game.minBank);

  function standings(game, { scores, busts, opened }) {
    return scores.map((score, at) => [
      score / game.unit,
      busts[at] ?? 0,
      opened[at] ? 1 : hasOpened(game, score),
    ]);
  }

  /** The standing after a bust in this state. */
  async function afterBust(game, standing, state) {
    const [{ kind }, tables] = await Promise.all([game.file("points"), game.file("win")]);
    return tables.standings[tables.afterBust[number(tables, standing)][kind[state]]];
  }

  /** `cap` is how far the turn must be followed, for the turn points below `width`. */
  async function forPoints(game, { busts }, width) {
    const turn = await game.file("points");
    return {
      turn,
      least: game.minBank,
      cap: Math.max(width, game.minBank) + turn.margin,
      bank: (points) => points * game.unit,
      bust: game.penalties.map((penalty) => (game.afterBust[busts[0] ?? 0] - penalty) * game.unit),
    };
  }

  async function toWin(game, position, width) {
    const [turn, tables] = await Promise.all([game.file("points"), game.file("win")]);
    const [own, ...rivals] = standings(game, position);
    const lowest = tables.standings[0][0];
    if ([own, ...rivals].some(([score]) => score < lowest)) {
      const floor = Hotdice.dom.decimal(lowest * game.unit);
      throw new Hotdice.Problem(`There is no advice to win with a score below ${floor}.`);
    }
    const isLastTurn = rivals.some(([score]) => score >= game.target);
    const { bank, bust } = await (isLastTurn ? lastTurn : usualTurn)(game, tables, own, rivals);
    const least = own[2] ? game.minBank : game.opening;
    const cap = capFor(tables.reach, bank, Math.max(width, least));
    return { turn: { ...turn, merged: tables.merged }, least, cap, bank, bust };
  }

  /** Past it, the chance of getting there times what is left to gain is too small to matter. */
  function capFor(reach, bank, width) {
    let cap = width + reach.length - 1;
    while (cap > width && reach[cap - 1 - width] * (1 - bank(cap - 1)) <= TOLERANCE) cap--;
    return cap;
  }

  const catchUp = (tables, opened, deficit) => tables.catch[opened][deficit] ?? 0;

  /** Those still to come count as one, who is as likely to catch up as they all are. */
  function lastTurn(game, tables, [score], rivals) {
    const lead = Math.max(...rivals.map(([each]) => each));
    const toCome = rivals.slice(
      0,
      rivals.findIndex(([each]) => each >= game.target),
    );
    const unbeaten = toCome.reduce(
      (chance, [each, , opened]) => chance * (1 - catchUp(tables, opened, lead - each)),
      1,
    );
    const chaser =
      unbeaten < 1 ? tables.catch[1].findIndex((chance) => 1 - chance >= unbeaten) : Infinity;
    const share = (ahead) =>
      ((Math.sign(ahead) + 1) / 2) * (1 - catchUp(tables, 1, chaser + ahead));
    return { bank: (points) => share(score + points - lead), bust: game.penalties.map(() => 0) };
  }

  async function usualTurn(game, tables, own, rivals) {
    const payoffsAgainst = (standing) => game.lookUp("payoffs", String(number(tables, standing)));
    const inGroup = rivals.length > 1;
    const others = inGroup ? rivals.map(([score]) => [score, 0, hasOpened(game, score)]) : rivals;
    const leader = others.reduce((a, b) => (b[0] > a[0] ? b : a));
    const payoffs = await payoffsAgainst(leader);
    const copies = inGroup ? await crowd(own) : 1;
    const short = (standing) => {
      const share = payoffs[standing];
      return share / (share + copies * (1 - share));
    };
    const past = (score) => (1 - catchUp(tables, leader[2], score - leader[0])) ** copies;
    const endingOn = (score) =>
      score < game.target ? short(number(tables, [score, 0, 1])) : past(score);
    return {
      bank: (points) => endingOn(own[0] + points),
      bust: tables.afterBust[number(tables, own)].map(short),
    };

    /** How many copies of the leader would make the odds as long as all the rivals do. */
    async function crowd([score]) {
      const theirs = await payoffsAgainst([score, 0, 1]);
      const odds = (rival) => {
        const share = Math.min(Math.max(theirs[number(tables, rival)], 1e-12), 1 - 1e-12);
        return share / (1 - share);
      };
      const total = others.reduce((sum, rival) => sum + odds(rival), 0);
      return Math.round((tables.levels * total) / odds(leader)) / tables.levels;
    }
  }

  return { forPoints, toWin, standings, afterBust };
})();
