// Press-your-luck: what plays are worth, and whose turn comes next. Tables count points in units.
// To win, `scores` is the roller's and the rival's.
"use strict";

Hotdice.families["press-your-luck"] = (() => {
  const { Problem, faces, letters, range } = Hotdice;
  const remembered = Hotdice.latest();

  const playersFor = (scores) => scores.length || 1;
  const startingScores = (players) => (players > 1 ? [0, 0] : []);
  const isLastTurn = (game, { scores }) => scores[1] >= game.shownTarget;
  const stateOf = (game, { dice, hot }) =>
    game.states.findIndex(([count, faces]) => count === dice && letters(faces) === letters(hot));

  /** What a form could not even show. */
  function checkShape(game, { hot, scores, players, busts }) {
    if (scores.length !== startingScores(players).length) {
      throw new Problem("To win, give two scores, the roller’s first, as in scores=40,55.");
    }
    if (busts < 0 || busts >= game.afterBust.length) {
      throw new Problem(`Busts in a row cannot be ${busts} in this game.`);
    }
    const cold = hot.find((face) => !hotFaces(game).includes(face));
    if (cold) throw new Problem(`Face ${cold} cannot be hot in this game.`);
  }

  function check(game, position) {
    const { dice, hot, turn, scores } = position;
    for (const points of [turn, ...scores]) {
      if (!(points >= 0 && points <= game.largestTurn * game.unit)) {
        const most = (game.largestTurn * game.unit).toLocaleString("en");
        throw new Problem(`Points must be from 0 to ${most}.`);
      }
      if (points % game.unit) {
        throw new Problem(`${points} cannot arise: every score is a multiple of ${game.unit}.`);
      }
    }
    if (stateOf(game, position) < 0) {
      const withHot = hot.length ? ` with ${hot.join(" and ")} hot` : "";
      throw new Problem(`A roll of ${Hotdice.dom.countDice(dice)}${withHot} cannot arise.`);
    }
    const over = scores.slice(0, game.lastTurnEnding ? 1 : 2).find((s) => s >= game.shownTarget);
    if (over) {
      throw new Problem(`A player on ${over} has reached the target, so the roller has no turn.`);
    }
  }

  function hotFaces(game) {
    return Hotdice.sorted(new Set(game.states.flatMap(([, hot]) => hot)));
  }

  /** What each way to end the turn pays, and `cap`: how far the turn must be followed. */
  async function pointsStakes(game, { busts }, width) {
    const { menu, margin } = await game.file("points");
    return {
      menu,
      floor: game.minBank,
      cap: Math.max(width, game.minBank) + margin,
      bank: (turn) => turn * game.unit,
      bust: game.penalty.map((penalty) => (game.afterBust[busts] - penalty) * game.unit),
    };
  }

  async function winStakes(game, position, width) {
    const [own, rival] = position.scores.map((score) => score / game.unit);
    const { menu, ceiling, forcedMargin, chase } = await game.file("win");
    const floor = own ? game.minBank : game.opening;
    const stakes = (bank, reach) => ({
      menu,
      floor,
      cap: Math.max(reach, width + forcedMargin, floor),
      bank,
      bust: game.states.map(() => bank(0)),
    });
    if (isLastTurn(game, position)) {
      return stakes(
        (turn) => (Math.sign(own + turn - rival) + 1) / 2,
        rival - own + forcedMargin + 2,
      );
    }
    const short = await game.lookUp("banks", String(rival));
    const caught = (score) => chase[rival ? 0 : 1]?.[score - rival] ?? 0;
    return stakes((turn) => short[own + turn] ?? 1 - caught(own + turn), ceiling - own);
  }

  /** The worth of banking, rolling and busting, for turn points up to one roll from here. */
  async function plan(game, position) {
    const { turn, scores, players, busts } = position;
    const start = Math.floor(turn / game.unit / game.window) * game.window;
    const width = start + game.window + game.largestRoll;
    const stakes = await (players > 1 ? winStakes : pointsStakes)(game, position, width);
    const banked = (units) => (units < stakes.floor ? -Infinity : stakes.bank(units));
    const rolled = await remembered([game.id, scores, busts, start], () => {
      const bank = range(stakes.cap + game.largestRoll - start, start).map(banked);
      return Hotdice.sweep(stakes.menu, bank, stakes.bust, stakes.cap - start);
    });
    return { banked, rolled: (units, state) => rolled(units - start, state), bust: stakes.bust };
  }

  /** Every legal play, best first, and the position's worth before the roll and after it. */
  async function advise(game, position) {
    const { roll, hot, turn } = position;
    const key = `${letters(roll)}/${letters(hot.filter((face) => roll.includes(face)))}`;
    const [options, worth] = await Promise.all([game.lookUp("rolls", key), plan(game, position)]);
    const [banks, rolls] = [[], []];
    for (const [kept, units, state, mayBank] of options) {
      const [dice, nowHot] = game.states[state];
      const after = turn / game.unit + units;
      const play = { keep: faces(kept), points: units * game.unit, dice, hot: nowHot };
      if (mayBank) banks.push({ ...play, action: "bank", value: worth.banked(after) });
      rolls.push({ ...play, action: "roll", value: worth.rolled(after, state) });
    }
    const plays = ranked([...banks, ...rolls].filter((play) => play.value > -Infinity));
    const state = stateOf(game, position);
    const before = worth.rolled(turn / game.unit, state);
    return { plays, before, after: plays[0]?.value ?? worth.bust[state] };
  }

  /** Equal plays keep their order. Of several ways to score the same dice, the best stands. */
  function ranked(plays) {
    const merit = (play) => Number(play.value.toPrecision(13));
    const best = new Map();
    for (const play of plays.sort((a, b) => merit(b) - merit(a))) {
      const key = `${play.keep} ${play.action}`;
      if (!best.has(key)) best.set(key, play);
    }
    return [...best.values()];
  }

  /**
   * After a bank of `points`, or a bust if that is null: the next turn's fields, or the `shares`
   * of the win if the game is over. `scores` is then in the order of the turn just ended.
   */
  function endTurn(game, position, points) {
    if (position.players === 1) {
      return { busts: points === null ? (position.busts + 1) % game.afterBust.length : 0 };
    }
    const [own, rival] = [position.scores[0] + points, position.scores[1]];
    if (isLastTurn(game, position) || (own >= game.shownTarget && !game.lastTurnEnding)) {
      const share = (Math.sign(own - rival) + 1) / 2;
      return { scores: [own, rival], shares: [share, 1 - share] };
    }
    return { scores: [rival, own] };
  }

  const simple = {
    describe: (game) =>
      `Your opponent keeps the most points, and banks from ${game.meanTurn * game.unit} or on reaching the target.`,
    choose(game, position, plays) {
      const [most] = [...plays].sort((a, b) => b.points - a.points || b.dice - a.dice);
      const [own, rival] = position.scores;
      const turn = position.turn + most.points;
      const enough = isLastTurn(game, position)
        ? own + turn > rival
        : turn >= game.meanTurn * game.unit || own + turn >= game.shownTarget;
      const alike = plays.filter((play) => play.points === most.points && play.dice === most.dice);
      return alike.find((play) => play.action === (enough ? "bank" : "roll")) ?? most;
    },
  };

  return {
    words: { turn: "Turn points so far", mean: "Expected points", bank: "Bank" },
    cumulative: true, // Scores add up over turns, and a position holds everybody's.
    diceCounts: (game) => [...new Set(game.states.map(([dice]) => dice))],
    bustCounts: (game) => game.afterBust.length,
    playersFor,
    startingScores,
    hotFaces,
    isLastTurn,
    checkShape,
    check,
    advise,
    endTurn,
    simple,
  };
})();
