// The advisor: a position in, every legal play out.
"use strict";

(() => {
  const { link, dom } = Hotdice;
  const { el, fill, button } = dom;
  const SHOWN = 8; // plays listed before the reader asks for the rest

  const notice = el("div", { role: "alert" });
  const controls = el("div.play-card", {});
  const verdict = el("div.play-verdict", { "aria-live": "polite", "aria-atomic": "true" });
  const ranking = el("div", {});
  const rules = el("div", {});
  const root = document.getElementById("advisor");
  root.classList.add("play");
  root.append(notice, controls, verdict, ranking, rules);

  let game, position;
  let asked = 0; // Tables load slowly, so an answer may arrive after the next question.

  const freshTurn = () => ({ dice: game.dice, roll: [], turn: 0, hot: [] });

  async function followLink() {
    const question = ++asked;
    root.ariaBusy = "true";
    try {
      const found = await link.readPosition();
      if (question !== asked) return;
      ({ game, position } = found);
      draw();
      fill(notice);
      await answer();
    } catch (error) {
      const message = dom.problem(error, dom.BAD_LINK);
      await chooseGame(Hotdice.games[0].id);
      fill(notice, message);
    }
  }

  async function chooseGame(id) {
    const question = ++asked;
    try {
      const opened = await Hotdice.open(Hotdice.games.find((each) => each.id === id));
      if (question !== asked) return;
      game = opened;
      await edit({ ...freshTurn(), scores: [], players: 1, busts: [], opened: [] });
    } catch (error) {
      if (game) draw();
      fill(notice, dom.problem(error));
      root.ariaBusy = "false";
    }
  }

  function type(fields, news) {
    position = { ...position, ...fields };
    fill(notice);
    link.show(link.toPosition(game, position));
    return answer(news);
  }

  function edit(fields, focusKey, news) {
    const answered = type(fields, news);
    draw();
    if (focusKey) dom.focus(controls, focusKey);
    return answered;
  }

  function draw() {
    fill(controls, Hotdice.form(game, position, { chooseGame, edit, type }));
    if (rules.dataset.game !== game.id) fill(rules, dom.rules(game));
    rules.dataset.game = game.id;
  }

  async function answer(news = "") {
    const question = ++asked;
    const slow = setTimeout(
      () => question === asked && fill(verdict, el("p", {}, "Working it out…")),
      150,
    );
    root.ariaBusy = "true";
    fill(ranking);
    try {
      game.family.check(game, position);
      const missing = position.dice - position.roll.length;
      if (missing) {
        const more = position.roll.length ? `${missing} more` : `the ${dom.countDice(missing)}`;
        fill(verdict, el("p.play-muted", {}, `${news} Tap in ${more} to see the best play.`));
      } else {
        const advice = await game.family.advise(game, position);
        if (question === asked) show(advice);
      }
    } catch (error) {
      if (question === asked) fill(verdict, dom.problem(error));
    } finally {
      clearTimeout(slow);
      if (question === asked) root.ariaBusy = "false";
    }
  }

  const toWin = () => position.players > 1;
  const digits = () => (game.unit >= 10 ? 0 : 2);
  const worth = (value) => (toWin() ? dom.percent(value) : dom.decimal(value, digits()));
  const loss = () => game.losses?.[position.players]; // where the advice is near-best
  const chance = () => (loss() === undefined ? "Chance to win" : "Estimated chance");
  const measure = () => (toWin() ? chance() : game.family.words.mean);
  const best = () => (loss() === undefined ? "Best" : "Near-best");

  function show({ plays, after }) {
    const lastTurn = game.family.isLastTurn(game, position) && " This is the last turn.";
    if (!plays.length) {
      const detail = toWin() && `${measure()}: ${worth(after)}.`;
      fill(verdict, el("p.play-headline", {}, "Bust: nothing scores."), el("p", {}, detail));
      fill(
        ranking,
        button(".play-primary", "next", () => endTurn(null), {}, "Next turn"),
      );
      return;
    }
    fill(
      verdict,
      el("p.play-headline", {}, `${best()}: `, dom.phrase(game, position, plays[0])),
      el("p", {}, `${measure()}: ${worth(after)}.`, lastTurn),
    );
    const rows = plays.map((play, rank) => row(play, Math.abs(after - play.value), rank));
    const showAll = button(
      "",
      "all",
      () => {
        for (const each of rows) each.hidden = false;
        rows[SHOWN].querySelector("button").focus();
        showAll.remove();
      },
      {},
      `Show all ${plays.length} plays`,
    );
    const headings = ["Keep", "Then", measure(), "Cost"].map((text) =>
      el("th", { scope: "col" }, text),
    );
    fill(
      ranking,
      el(
        "table.play-plays",
        { "aria-label": "Every legal play, best first" },
        el("thead", {}, el("tr", {}, headings)),
        el("tbody", {}, rows),
      ),
      plays.length > SHOWN && showAll,
      el(
        "p.play-muted",
        {},
        "Tap a play’s button to go on from it. ",
        loss() === undefined
          ? `Every figure assumes best play afterwards${toWin() ? " by everybody" : ""}. `
          : "This advice is near-best, and its chances are estimates. In the groups of three to " +
              "five that could be solved, it gave up at most " +
              `${dom.decimal(100 * loss(), 2)} percentage points. `,
        toWin() && "Costs are in percentage points. ",
        game.family.bustCounts(game) > 1 &&
          "A bust is also charged for bringing the penalty nearer. ",
        el("a", { href: link.toPosition(game, position) }, "Link to this position"),
        ".",
      ),
    );
  }

  function row(play, cost, rank) {
    const isBest = cost < dom.NEGLIGIBLE;
    const text = dom.action(game, position, play);
    const data = { "data-keep": play.keep, "data-action": play.action, "data-value": play.value };
    const named = { "aria-label": `Keep ${play.keep.join(", ")}. ${text}` };
    return el(
      isBest ? "tr.play-best" : "tr",
      { ...data, hidden: rank >= SHOWN },
      el(
        "td",
        {},
        dom.dice(play.keep),
        " ",
        el("small.play-muted", {}, play.points >= 0 && "+", dom.decimal(play.points)),
      ),
      el(
        "td",
        {},
        button("", `play-${rank}`, () => take(play), named, text),
      ),
      el("td", {}, worth(play.value)),
      el("td", {}, isBest ? best() : toWin() ? dom.chanceCost(cost) : dom.cost(cost, digits())),
    );
  }

  function take(play) {
    const turn = position.turn + play.points;
    if (play.action === "bank") return endTurn(turn);
    goOn(
      { turn, dice: play.dice, hot: play.hot, roll: [] },
      `The turn stands at ${dom.decimal(turn)}.`,
    );
  }

  async function endTurn(points) {
    const { shares, tied, ...next } = await game.family.endTurn(game, position, points);
    if (shares || tied) {
      const news = `${tied ? "A tie" : "The game is over"}: ${next.scores.join(" to ")}. Starting again.`;
      const scores = game.family.startingScores(position.players);
      return goOn({ ...freshTurn(), scores, busts: [], opened: [] }, news);
    }
    goOn({ ...freshTurn(), ...next }, toWin() ? "Now the next player rolls." : "A new turn.");
  }

  function goOn(fields, news) {
    edit(fields, "face-first", news);
    document.activeElement.scrollIntoView({ block: "nearest" });
  }

  if (Hotdice.games.length) link.watch(followLink);
  else fill(root, el("p", {}, "This site has no games to advise on."));
})();
