// Play to win for two, on request. `refusal(problem, players)` shows why it cannot be had.

import { Problem } from "../play/data.js";
import { button, decimal, el, fill, percent } from "../play/dom.js";

export function winPanel(game, refusal) {
  const { tables, toWin } = game;
  const place = el("div.lab-win", { "aria-live": "polite" });

  const offer = () =>
    fill(
      place,
      el(
        "p",
        {},
        "Does it pay to go first? Working that out takes seconds, or for a large game minutes.",
      ),
      button(".play-primary", "win", solve, {}, "Solve play to win"),
    );

  async function solve() {
    const bar = el("progress", { "aria-label": "Solving play to win" });
    function cancel() {
      tables.cancel();
      offer();
    }
    tables.progress = (done) => (bar.value = done);
    fill(place, el("div.lab-progress", {}, bar, button("", "win", cancel, {}, "Cancel")));
    try {
      fill(place, answer((await tables.toWin()).found));
    } catch (error) {
      fill(place, refusal(error, 2));
    }
  }

  function answer({ share, headStart, floor }) {
    const first = `The first of two perfect players wins ${percent(share)} of games.`;
    return [
      el("p.play-headline", { tabindex: -1, "data-key": "win" }, first),
      headStart && el("p", {}, fairness(headStart)),
      floor && el("p.play-muted", {}, `Scores were followed down to ${decimal(floor)}.`),
    ];
  }

  function fairness({ seat, points, share }) {
    const instead = game.race.head_start.some(Boolean) ? ", in place of yours," : "";
    const best = points
      ? `The fairest head start${instead} is ${decimal(points)} for the ${
        seat ? "second" : "first"
      } player.`
      : "It is fairest with no head start.";
    return `${best} The first player then wins ${percent(share)}.`;
  }

  if (toWin.refusal) {
    const problem = Object.assign(new Problem(toWin.refusal), { tooLarge: toWin.tooLarge });
    fill(place, refusal(problem, 2));
  } else offer();
  return [el("h3", {}, "Playing to win"), place];
}
