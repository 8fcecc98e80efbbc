// Keep-and-reroll: what keeps are worth, and whose turn comes next.
// To win, `scores` is those of the earlier seats.
"use strict";

Hotdice.families["keep-and-reroll"] = (() => {
  const { Problem, faces, letters } = Hotdice;
  const EQUAL = 1e-13;
  const remembered = Hotdice.latest();

  /** What a form could not even show. */
  function checkShape(game, { hot, scores, players, busts }) {
    if (hot.length || busts.some(Boolean)) {
      throw new Problem("This game has no hot faces and no busts.");
    }
    if (scores.length >= players) {
      throw new Problem(
        `The scores are those of earlier seats, so they need players=${scores.length + 1} or more.`,
      );
    }
  }

  function check(game, { dice, turn, scores }) {
    const [finals, kept] = [game.totals[0], game.dice - dice];
    if (!game.totals[dice].includes(turn)) {
      throw new Problem(
        kept
          ? `With ${Hotdice.dom.countDice(kept)} kept, the points so far cannot be ${turn}.`
          : "With all the dice rolled, no points are kept yet.",
      );
    }
    const wrong = scores.find((score) => !finals.includes(score));
    if (wrong !== undefined) {
      const [low, high] = Hotdice.sorted([finals[0], finals.at(-1)]);
      throw new Problem(`No turn can score ${wrong}. Scores run from ${low} to ${high}.`);
    }
  }

  const isBetter = (a, b) =>
    Math.abs(a.value - b.value) > EQUAL ? a.value > b.value : a.mean > b.mean;

  /** By dice left and points kept: the chance to win, and the mean score signed so more is better. */
  function sweep(game, menu, payoff) {
    const ended = (points, rank) => [points, { value: payoff[rank], mean: game.sign * points }];
    const nodes = [new Map(game.totals[0].map(ended))];
    function solve(dice, points) {
      const node = { value: 0, mean: 0 };
      for (const [chance, keeps] of menu[dice]) {
        let best = null;
        for (const [left, gained] of keeps) {
          const next = nodes[left].get(points + gained);
          if (!best || isBetter(next, best)) best = next;
        }
        node.value += chance * best.value;
        node.mean += chance * best.mean;
      }
      return node;
    }
    for (let dice = 1; dice <= game.dice; dice++) {
      nodes.push(new Map(game.totals[dice].map((points) => [points, solve(dice, points)])));
    }
    return (dice, points) => nodes[dice].get(points);
  }

  async function plan(game, { players, scores }) {
    if (players === 1) {
      const expected = (dice, points) => points + game.means[dice];
      return (dice, points) => ({
        value: expected(dice, points),
        mean: game.sign * expected(dice, points),
      });
    }
    const board = `${scores.length}/${[...scores].sort((a, b) => game.sign * (b - a))}`;
    const [{ menu }, payoff] = await Promise.all([
      game.file("win"),
      game.lookUp(`payoffs-${players}`, board),
    ]);
    return remembered([game.id, players, board], () => sweep(game, menu, payoff));
  }

  /** Every legal play, best first, and the position's worth before the roll and after it. */
  async function advise(game, position) {
    const { dice, roll, turn, players } = position;
    const [keeps, worth] = await Promise.all([
      game.lookUp("rolls", letters(roll)),
      plan(game, position),
    ]);
    const plays = keeps.map(([kept, points]) => {
      const left = dice - kept.length;
      const action = left ? "roll" : "bank";
      return {
        keep: faces(kept),
        points,
        dice: left,
        hot: [],
        action,
        ...worth(left, turn + points),
      };
    });
    const chance = (play) => (players > 1 ? play.value.toFixed(13) : 0);
    plays.sort((a, b) => chance(b) - chance(a) || b.mean.toFixed(10) - a.mean.toFixed(10));
    return { plays, before: worth(dice, turn).value, after: plays[0].value };
  }

  /**
   * After a turn of `points`: the next turn's fields, or, after the last seat, the `shares` of the
   * win or `tied`. `scores` and `shares` then begin with the player who has just finished.
   */
  function endTurn(game, { scores, players }, points) {
    if (players === 1) return {};
    if (scores.length + 1 < players) return { scores: [...scores, points] };
    const all = [points, ...scores];
    const best = Math.max(...all.map((score) => game.sign * score));
    const shares = all.map((score) => Number(game.sign * score === best));
    return shares.filter(Boolean).length > 1
      ? { scores: all, tied: true }
      : { scores: all, shares };
  }

  const simple = {
    describe: () => "Your opponent plays for the best average score, and ignores yours.",
    choose(game, position, plays) {
      const merit = (play) => game.sign * (play.points + game.means[play.dice]);
      return [...plays].sort((a, b) => merit(b) - merit(a) || a.dice - b.dice)[0];
    },
  };

  return {
    words: { turn: "Points kept so far", mean: "Expected score", bank: "Finish on" },
    cumulative: false,
    diceCounts: (game) => Hotdice.range(game.dice, 1).reverse(),
    bustCounts: () => 1,
    playersFor: (scores) => scores.length + 1,
    startingScores: () => [],
    hotFaces: () => [],
    isLastTurn: () => false,
    asksOpened: () => false,
    checkShape,
    check,
    advise,
    endTurn,
    simple,
  };
})();
