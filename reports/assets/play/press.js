// Press-your-luck: what plays are worth, and whose turn comes next. Tables count points in units.
// To win, `scores`, `busts` and `opened` are in playing order, the roller's first.
"use strict";

Hotdice.families["press-your-luck"] = (() => {
  const { Problem, faces, letters, range, stakes } = Hotdice;
  const remembered = Hotdice.latest();

  const playersFor = (scores) => scores.length || 1;
  const startingScores = (players) => (players > 1 ? range(players).fill(0) : []);
  const isLastTurn = (game, { scores }) => scores.some((score) => score >= game.shownTarget);
  /** Whether a score can fail to show that its player has opened. */
  const asksOpened = (game) => game.falls && game.opening > game.minBank;
  const stateOf = (game, { dice, hot }) =>
    game.states.findIndex(([count, faces]) => count === dice && letters(faces) === letters(hot));

  /** What a form could not even show. */
  function checkShape(game, { hot, scores, players, busts, opened }) {
    if (scores.length !== startingScores(players).length) {
      throw new Problem("To win, give every score, the roller’s first, as in scores=40,55.");
    }
    if (busts.length > players || busts.some((n) => n < 0 || n >= game.afterBust.length)) {
      throw new Problem(`Busts in a row cannot be ${busts} in this game.`);
    }
    if (opened.length > players) throw new Problem("“opened” has more values than players.");
    const cold = hot.find((face) => !hotFaces(game).includes(face));
    if (cold) throw new Problem(`Face ${cold} cannot be hot in this game.`);
  }

  function check(game, position) {
    const { dice, hot, turn, scores } = position;
    for (const [at, points] of [turn, ...scores].entries()) {
      const signed = at > 0 && game.falls;
      if (!((signed || points >= 0) && points <= game.largestTurn * game.unit)) {
        const most = (game.largestTurn * game.unit).toLocaleString("en");
        throw new Problem(`Points must be ${signed ? "at most" : "from 0 to"} ${most}.`);
      }
      if (points % game.unit) {
        throw new Problem(`${points} cannot arise: every score is a multiple of ${game.unit}.`);
      }
    }
    if (stateOf(game, position) < 0) {
      const withHot = hot.length ? ` with ${hot.join(" and ")} hot` : "";
      throw new Problem(`A roll of ${Hotdice.dom.countDice(dice)}${withHot} cannot arise.`);
    }
    const playing = game.lastTurnEnding ? scores.slice(0, 1) : scores;
    const over = playing.find((score) => score >= game.shownTarget);
    if (over) {
      throw new Problem(`A player on ${over} has reached the target, so the roller has no turn.`);
    }
  }

  function hotFaces(game) {
    return Hotdice.sorted(new Set(game.states.flatMap(([, hot]) => hot)));
  }

  /** The worth of banking, rolling and busting, for turn points up to one roll from here. */
  async function plan(game, position) {
    const { turn, scores, players, busts, opened } = position;
    const start = Math.floor(turn / game.unit / game.window) * game.window;
    const width = start + game.window + game.largestRoll;
    const pays = await (players > 1 ? stakes.toWin : stakes.forPoints)(game, position, width);
    const banked = (units) => (units < pays.least ? -Infinity : pays.bank(units));
    const rolled = await remembered([game.id, scores, busts, opened, start], () => {
      const bank = range(pays.cap + game.largestRoll - start, start).map(banked);
      return Hotdice.sweep(pays.turn, bank, pays.bust, pays.cap - start);
    });
    const bust = pays.turn.kind.map((kind) => pays.bust[kind]);
    return { banked, rolled: (units, state) => rolled(units - start, state), bust };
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
  async function endTurn(game, position, points) {
    if (position.players === 1) {
      const busts = points === null ? (position.busts[0] ?? 0) + 1 : 0;
      return { busts: [busts % game.afterBust.length] };
    }
    const [before, ...rivals] = stakes.standings(game, position);
    const own =
      points === null
        ? await stakes.afterBust(game, before, stateOf(game, position))
        : [before[0] + points / game.unit, 0, 1];
    // Whoever reached the target first has no more turns, and the game stops there.
    if ((game.lastTurnEnding ? rivals[0] : own)[0] >= game.target) {
      const scores = [own, ...rivals].map(([score]) => score * game.unit);
      const leads = scores.map((score) => score === Math.max(...scores));
      return { scores, shares: leads.map((lead) => lead / leads.filter(Boolean).length) };
    }
    const next = [...rivals, own];
    return {
      scores: next.map(([score]) => score * game.unit),
      busts: next.map(([, busts]) => busts),
      opened: next.map(([score, , opened]) => Number(asksOpened(game) && score <= 0 && opened)),
    };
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
    asksOpened,
    checkShape,
    check,
    advise,
    endTurn,
    simple,
  };
})();
