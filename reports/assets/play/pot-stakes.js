// What each final score of a pot's turn pays, and which plays are certain.
// See `engines/pot/advisor.py`.
// A score's `rank` is its place in `game.scores`, the best first.

import { range, sum } from "./data.js";
import { LOST, OPEN, rolls, WON } from "./turn.js";

const choose = (n, k) => range(k, 1).reduce((ways, at) => (ways * (n + 1 - at)) / at, 1);
const countOf = (ranks, wanted) => ranks.filter((rank) => rank === wanted).length;
const ranksOf = (game, scores) => scores.map((score) => game.scores.indexOf(score));

/** The mover's share by rank as `payoff`, with its `basis` and any known `error`. */
export async function payoffs(game, { players, scores }) {
  const isLast = scores.length === players - 1;
  // Two who tie draw lots for their seats, so a replay is worth a half to each.
  const isExact = isLast && (game.ties !== "replay" || players === 2);
  if (game.players.includes(players) && !isExact) {
    const board = `${scores.length}/${[...scores].sort((a, b) => game.sign * (b - a))}`;
    return { payoff: await game.lookUp(`payoffs-${players}`, board), ...game.accuracy[players] };
  }
  const { rivals } = await game.file("win");
  const earlier = ranksOf(game, scores);
  const payoff = game.scores.map((_, rank) => share(game, rivals, players, earlier, rank));
  return { payoff, basis: isExact ? "exact" : "estimate" };
}

/** The later seats score each rank with these `chances`, and a replay is worth an even share. */
function share(game, chances, players, earlier, rank) {
  const later = players - 1 - earlier.length;
  const best = Math.min(rank, ...earlier);
  const leaders = countOf([rank, ...earlier], best);
  const worse = sum(chances.slice(best + 1));
  return sum(range(later + 1), (joining) => {
    // So many of the later seats match the best score, and the others do worse.
    const chance = choose(later, joining) * chances[best] ** joining * worse ** (later - joining);
    if (leaders + joining > 1 && game.ties === "replay") return chance / players;
    return rank === best ? chance / (leaders + joining) : 0;
  });
}

/** By state and points. A node is certain if the best moves of all its rolls are, and agree. */
export function certainties(game, menu, { players, scores }) {
  const earlier = ranksOf(game, scores);
  const isLast = earlier.length === players - 1;
  const best = Math.min(game.scores.length, ...earlier);
  // Under `replay`, a score that is beaten plays again if the best score is tied.
  const mayReplay = game.ties === "replay" && (!isLast || countOf(earlier, best) > 1);
  const nodes = [];

  function ofFinal(state, points) {
    if (game.wins.includes(state)) return WON;
    const rank = game.scores.indexOf(game.busts.includes(state) ? 0 : points);
    if (rank < best && isLast) return WON;
    return rank > best && !mayReplay ? LOST : OPEN;
  }

  function ofNode(state, points) {
    if (!rolls(game, state)) return ofFinal(state, points);
    const ofRoll = ([, moves]) =>
      moves.reduce((most, [next, gained]) => Math.max(most, at(next, points + gained)), LOST);
    const first = ofRoll(menu[state][0]);
    return menu[state].every((roll) => ofRoll(roll) === first) ? first : OPEN;
  }

  const at = (state, points) => nodes[state].get(points);
  for (let state = menu.length - 1; state >= 0; state--) {
    nodes[state] = new Map(game.totals[state].map((points) => [points, ofNode(state, points)]));
  }
  return at;
}
