// The advisor for a scorecard game. It ranks a roll's plays, and keeps everybody's card.

import * as card from "./card.js";
import { adviser } from "./card-advice.js";
import * as cardLink from "./card-link.js";
import { namesOf, sheetsTable } from "./card-sheets.js";
import { advisedGames, cardGames } from "./catalog.js";
import * as controls from "./controls.js";
import { latest, range } from "./data.js";
import * as dom from "./dom.js";
import { button, decimal, el, fill, select } from "./dom.js";
import * as link from "./link.js";
import * as playerNames from "./names.js";
import * as storage from "./storage.js";
import { MOST_PLAYERS } from "./turn.js";
import * as undo from "./undo.js";
import * as words from "./words.js";

const SHOWN_PLAYS = 4;
const CHANCE = { worth: dom.percent, cost: dom.chanceCost };
const SCALES = {
  total: {
    heading: "Average total",
    worth: (value) => decimal(value, 2),
    cost: (amount) => dom.cost(amount, 2),
  },
  win: { ...CHANCE, heading: "Chance to win" },
  estimate: { ...CHANCE, heading: "Estimated chance" },
};

export function cardView(page, chooseGame) {
  const form = el("div.play-card", {});
  const verdict = el("div.play-verdict", { "aria-live": "polite", "aria-atomic": "true" });
  const onward = el("div.play-tools", {});
  const [offer, ranking, cards, naming, extras] = range(5).map(() => el("div", {}));
  const advisers = latest(2);

  let game;
  let shown; // the `seats`, the `roll` so far, the rolls `left` after it, and the game's `id`

  async function standing(opened, { seats, roll, left }) {
    const sheets = seats.map((seat) => card.sheetOf(opened, seat));
    const mover = card.moverOf(opened, sheets);
    const advice = mover >= 0 &&
      await advisers([opened.id, sheets], () => adviser(opened, sheets, mover));
    const plays = advice && roll.length === opened.dice ? advice.rank(roll, left) : [];
    return { seats, sheets, mover, advice, plays };
  }

  async function follow(found, isLatest, moved) {
    const opened = { ...await page.open(link.game(found, cardGames)), numbered: true };
    const wanted = cardLink.read(opened, found);
    const table = await standing(opened, wanted);
    if (!isLatest()) return;
    [game, shown] = [opened, wanted];
    const turn = el("div", {}, form, verdict, onward, ranking);
    fill(page.view, offer, el("div.play-beside", {}, turn, el("div", {}, cards, naming)), extras);
    drawNames();
    draw(table, moved);
  }

  /** With `isStep`, Back and Undo take the change back. */
  const change = (fields, { focusKey, isStep = false } = {}) =>
    page.run(async (isLatest) => {
      const wanted = { ...shown, ...fields };
      if (fields.seats) wanted.id ??= Math.random().toString(36).slice(2, 8);
      const table = await standing(game, wanted);
      if (!isLatest()) return;
      shown = wanted;
      (isStep ? undo.step : link.show)(cardLink.write(game, shown));
      drawNames();
      draw(table, isStep);
      if (focusKey) dom.focus(form, focusKey);
      if (focusKey && isStep) form.scrollIntoView({ block: "nearest" });
      if (fields.roll?.length === game.dice) onward.scrollIntoView({ block: "nearest" });
    });

  const withSeat = (at, fields) =>
    shown.seats.map((seat, n) => (n === at ? { ...seat, ...fields } : seat));
  const newTurn = () => ({ roll: [], left: game.rolls - 1 });
  const NEXT_ROLL = { focusKey: "face-first", isStep: true };

  function take({ sheets, mover }, { keep, entry }) {
    if (keep) return change({ roll: keep, left: shown.left - 1 }, NEXT_ROLL);
    const { cells, repeats } = shown.seats[mover];
    const seats = withSeat(mover, {
      cells: cells.map((cell, box) => (box === entry.box ? [entry.points, entry.extra] : cell)),
      repeats: repeats + card.paysRepeat(sheets[mover], entry),
    });
    return change({ seats, ...newTurn() }, NEXT_ROLL);
  }

  function edit(at, fields) {
    const seat = { ...shown.seats[at], ...fields };
    seat.repeats = Math.min(seat.repeats, cardLink.mostRepeats(game, seat));
    return change({ seats: withSeat(at, seat) }, { isStep: true });
  }

  function drawNames() {
    const typed = shown.seats.map(({ name }) => name);
    fill(naming, playerNames.editor(typed, rename, Boolean(naming.firstChild?.open)));
  }

  async function rename(at, name) {
    shown = { ...shown, seats: withSeat(at, { name }) };
    link.show(cardLink.write(game, shown));
    draw(await standing(game, shown), false);
  }

  function draw(table, moved) {
    const { seats, sheets, mover } = table;
    drawTurn(table);
    const steps = sheets.reduce((count, sheet) => count + card.countFilled(game, sheet), 0);
    const clear = () => shown.seats.map(({ name }) => cardLink.newSeat(game, name));
    const restart = () => change({ seats: clear(), id: null, ...newTurn() }, NEXT_ROLL);
    fill(
      cards,
      el("div.play-tools", {}, steps > 0 && button("", "restart", restart, {}, "New game")),
      sheetsTable(game, table, { take: (play) => take(table, play), edit }),
      el(
        "p.play-muted",
        {},
        table.plays.length > 0 && "Tap a button to write the roll there. ",
        "Tap any other box to set its points.",
      ),
    );
    const scores = namesOf(seats).map((name, at) => `${name} ${decimal(sheets[at].total)}`);
    const title = mover >= 0 && `${game.name}: ${scores.join(", ")}`;
    const saved = { id: shown.id, hash: cardLink.write(game, shown), steps, title };
    if (shown.id) storage.remember(saved, moved);
    const { first, others } = storage.unfinished(saved, !steps);
    fill(offer, first);
    fill(extras, page.copyLink(), others, words.rules(game));
  }

  function drawTurn(table) {
    const { seats, sheets, mover, advice, plays } = table;
    const [names, totals] = [namesOf(seats), sheets.map(({ total }) => total)];
    const tap = (roll, focusKey) => change({ roll }, { focusKey });
    fill(
      form,
      settings(mover),
      seats.length > 1 && controls.scores(names, totals, mover),
      mover >= 0 &&
        controls.facePad(game, { dice: game.dice, roll: shown.roll }, () => game.faces, tap),
    );
    const next = plays[0]?.keep ? "Next roll" : "Next turn";
    const takeBest = () => take(table, plays[0]);
    fill(onward, plays.length > 0 && button(".play-primary", "next", takeBest, {}, next));
    fill(ranking, plays.length > 0 && playsTables(table));
    if (mover < 0) return fill(verdict, result(names, totals));
    const scale = SCALES[advice.aim];
    const missing = game.dice - shown.roll.length;
    const whose = seats.length > 1 ? `${names[mover]} to play. ` : "";
    const isStart = missing === game.dice && shown.left === game.rolls - 1;
    const best = advice.aim === "estimate"
      ? "Near-best"
      : advice.aim === "total" && whose
      ? "Best for the total"
      : "Best";
    fill(
      verdict,
      missing
        ? el(
          "p",
          {},
          whose,
          `Tap in ${shown.roll.length ? `${missing} more` : `the ${dom.countDice(missing)}`}.`,
        )
        : el("p.play-headline", {}, `${best}: `, phrase(plays[0])),
      (isStart || !missing) &&
        el("p", {}, `${scale.heading}: ${scale.worth(plays[0]?.value ?? advice.value)}.`),
      caveat(table),
    );
  }

  function settings(mover) {
    const seat = (players) => range(players).map((at) => shown.seats[at] ?? cardLink.newSeat(game));
    const counts = range(MOST_PLAYERS, 1).map((count) => [count, count]);
    const lefts = range(game.rolls).reverse().map((left) => [left, left]);
    return el(
      "div.play-fields",
      {},
      select("Game", "game", advisedGames(), game.id, chooseGame),
      select(
        "Players",
        "seats",
        counts,
        shown.seats.length,
        (n) => change({ seats: seat(n) }, { isStep: true }),
      ),
      mover >= 0 && select("Rolls left", "left", lefts, shown.left, (left) => change({ left })),
    );
  }

  function result(names, totals) {
    if (names.length === 1) {
      return el("p.play-headline", {}, `The card is full, with ${decimal(totals[0])} points.`);
    }
    const shares = card.shares(game, totals);
    const [headline, scores] = words.result(names, totals, shares);
    return [
      el("p.play-headline", {}, headline),
      el("p", {}, scores, !shares && " Play a new card to settle it."),
    ];
  }

  function caveat({ seats, sheets, mover, advice }) {
    if (advice.aim === "estimate") {
      return el("p.play-muted", {}, "A tie, which is played again, counts as shared.");
    }
    if (advice.aim !== "total" || seats.length === 1) return null;
    const why = !card.isInStep(game, sheets, mover) || (seats.length === 2 && game.shards.wins)
      ? "No game leads to these cards yet"
      : `This card is not solved to win for ${seats.length} players`;
    return el(
      "p.play-muted",
      {},
      `${why}, so the advice is for the average total. A last turn is played to win.`,
    );
  }

  const pointsOf = ({ points, extra }) => decimal(points + extra);

  function phrase({ keep, entry }) {
    if (entry) return `write ${pointsOf(entry)} in ${game.boxes[entry.box].title}`;
    return keep.length
      ? ["keep ", dom.dice(game, keep), ", and roll the rest"]
      : "roll all the dice again";
  }

  function playsTables(table) {
    const { advice, plays } = table;
    const scale = SCALES[advice.aim];
    // The totals are stored to a few steps, and a smaller cost is only that rounding.
    const negligible = advice.aim === "total" ? 2 * game.step : dom.NEGLIGIBLE;
    function row(play) {
      const { keep, entry, value } = play;
      const [cost, box] = [plays[0].value - value, entry && game.boxes[entry.box]];
      const label = entry
        ? `Write ${pointsOf(entry)} in ${box.title}`
        : `Keep ${dom.names(game, keep) || "nothing"}, and roll`;
      const key = `play-${plays.indexOf(play)}`;
      return el(
        cost < negligible ? "tr.play-best" : "tr",
        { "data-keep": keep?.join() ?? false, "data-box": box?.name ?? false, "data-value": value },
        el(
          "td",
          {},
          entry
            ? `${pointsOf(entry)} in ${box.title}`
            : keep.length
            ? dom.dice(game, keep)
            : "Keep nothing",
        ),
        el(
          "td",
          {},
          button(
            "",
            key,
            () => take(table, play),
            { "aria-label": label },
            entry ? "Write" : "Roll",
          ),
        ),
        el("td", {}, scale.worth(value)),
        el("td", {}, cost < negligible ? "Best" : scale.cost(cost)),
      );
    }
    const headings = ["Play", "Then", scale.heading, "Cost"];
    const listed = (some, label) =>
      el(
        "table.play-plays",
        { "aria-label": label },
        el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))),
        el("tbody", {}, some.map(row)),
      );
    const others = plays.slice(SHOWN_PLAYS);
    return [
      listed(plays.slice(0, SHOWN_PLAYS), "The best plays"),
      others.length > 0 &&
      el(
        "details.play-others",
        {},
        el("summary", {}, `Other plays (${others.length})`),
        listed(others, "The other plays"),
      ),
    ];
  }

  return { follow, lasting: playerNames.KEYS };
}
