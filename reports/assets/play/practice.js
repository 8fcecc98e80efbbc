// The practice page: settings, the table, and what has happened since your last turn.
"use strict";

(() => {
  const { link, dom, letters, Match } = Hotdice;
  const { el, fill, button } = dom;
  const OPPONENTS = [
    ["perfect", "Perfect player"],
    ["simple", "Simple player"],
  ];
  const STARTERS = [
    ["you", "You"],
    ["opponent", "Opponent"],
  ];
  const games = Hotdice.games.filter((game) => game.players.includes(2));

  const notice = el("div", { role: "alert" });
  const options = el("div", {});
  const board = el("div.play-scores", {});
  const story = el("div.play-story", { "aria-live": "polite", "aria-atomic": "true" });
  const hand = el("div.play-hand", {});
  const hint = el("div.play-hint", { "aria-live": "polite" });
  const review = el("div", {});
  const rules = el("div", {});
  const root = document.getElementById("practice");
  root.classList.add("play");
  root.append(notice, options, el("div.play-card", {}, board, story, hand, hint), review, rules);

  let settings, match;
  let steps = 0; // A change of settings may overtake a step that waits for its tables.
  let picked = new Set(); // places in the pending roll

  const newSeed = () => 1 + Math.floor(Math.random() * 999_999);

  function readSettings(found) {
    const choice = (key, pairs) =>
      link.choice(
        found,
        key,
        pairs.map(([value]) => value),
      );
    return {
      game: link.game(found, games).id,
      opponent: choice("opponent", OPPONENTS),
      first: choice("first", STARTERS),
      hints: link.choice(found, "hints", ["off", "on"]),
      seed: String(link.number(found, "seed", newSeed())),
    };
  }

  async function followLink() {
    try {
      await start(readSettings(link.fields(["game", "opponent", "first", "hints", "seed"])));
    } catch (error) {
      const message = dom.problem(error, dom.BAD_LINK);
      await start(readSettings(new URLSearchParams()));
      fill(notice, message);
    }
  }

  function change(fields) {
    settings = { ...settings, ...fields };
    link.show(link.write(settings));
  }

  async function start(fields, moveFocus = false) {
    change(fields);
    const wanted = settings.game;
    await attempt(async () => {
      const game = await Hotdice.open(games.find((each) => each.id === wanted));
      if (wanted !== settings.game) return;
      match = new Match(game, settings);
      drawOptions();
      fill(rules, dom.rules(game));
      await match.runOn();
    }, moveFocus);
  }

  /** Runs a step of the game. A step whose tables fail to load can be taken up again. */
  async function attempt(step, moveFocus = true) {
    const number = ++steps;
    root.ariaBusy = "true";
    hand.inert = true;
    fill(notice);
    let failure = null;
    try {
      await step();
    } catch (error) {
      failure = dom.problem(error);
    }
    if (number !== steps) return;
    picked = new Set();
    if (failure) fill(hand, failure, button(".play-primary", "main", retry, {}, "Try again"));
    else draw();
    hand.inert = false;
    root.ariaBusy = "false";
    if (moveFocus) hand.querySelector("button").focus();
  }

  const retry = () =>
    match?.game.id === settings.game ? attempt(() => match.runOn()) : start({}, true);

  function drawOptions() {
    const restart = (key) => (value) => start({ [key]: value, seed: newSeed() });
    const hints = (value) => {
      change({ hints: value });
      drawHint();
    };
    const { game } = match;
    fill(
      options,
      el(
        "div.play-fields",
        {},
        dom.select(
          "Game",
          "game",
          games.map((each) => [each.id, each.name]),
          game.id,
          restart("game"),
        ),
        dom.select("Against", "opponent", OPPONENTS, settings.opponent, restart("opponent")),
        dom.select("First to roll", "first", STARTERS, settings.first, restart("first")),
        dom.select(
          "Hints",
          "hints",
          [
            ["off", "Off"],
            ["on", "On"],
          ],
          settings.hints,
          hints,
        ),
      ),
      el(
        "p.play-muted",
        {},
        settings.opponent === "simple"
          ? game.family.simple.describe(game)
          : "Your opponent always takes the play with the best chance to win.",
      ),
    );
  }

  function draw() {
    const over = match.share !== null;
    fill(
      board,
      ["You", "Opponent"].map((name, player) =>
        el(
          "p",
          {},
          el("span", {}, name),
          " ",
          el("strong", {}, match.scores[player] === null ? "–" : dom.decimal(match.scores[player])),
        ),
      ),
    );
    fill(
      story,
      match.pending
        ? prompt()
        : [recentTurns(), el("p.play-headline", {}, over ? outcome() : invitation())],
    );
    fill(review, over && Hotdice.review(match));
    drawHand();
  }

  const outcome = () => ["You lost.", "A draw: you share the win.", "You won!"][2 * match.share];

  function invitation() {
    const { game, position } = match;
    if (game.family.isLastTurn(game, position)) {
      return `Your last turn: you need ${dom.decimal(position.scores[1] - position.scores[0] + game.unit)} to win.`;
    }
    if (game.family.cumulative) return `Your turn. The target is ${dom.decimal(game.shownTarget)}.`;
    const goal = game.sign > 0 ? "Highest" : "Lowest";
    return `Your turn. ${goal} wins${position.scores.length ? `: beat ${dom.decimal(position.scores[0])}` : ""}.`;
  }

  function prompt() {
    const { game, position } = match;
    return [
      game.family.isLastTurn(game, position) && el("p", {}, invitation()),
      el(
        "p",
        {},
        `${game.family.words.turn}: `,
        el("strong", {}, dom.decimal(position.turn)),
        ". ",
        position.hot.length > 0 && ["Hot: ", dom.dice(position.hot), ". "],
        el("span.play-spoken", {}, `You rolled ${position.roll.join(", ")}.`),
      ),
    ];
  }

  /** Your last turn, and all that came after it. */
  function recentTurns() {
    const last = match.turns.findLastIndex((turn) => turn.mover === Match.YOU && turn.rolls.length);
    return match.turns.slice(Math.max(0, last)).map(({ mover, rolls, news, penalty }, at) => [
      (at > 0 || last < 0) && news && el("p", {}, news),
      rolls.length > 0 &&
        el(
          "div.play-turn",
          {},
          el(
            "p",
            {},
            el("strong", {}, mover === Match.YOU ? "You" : "Your opponent"),
            ` ${ending(rolls.at(-1))}.`,
            penalty > 0 && ` The penalty is ${dom.decimal(penalty)}.`,
          ),
          el(
            "p.play-rolls",
            {},
            rolls.map(({ position, play }) => dom.dice(position.roll, play?.keep ?? [])),
          ),
        ),
    ]);
  }

  function ending({ position, play }) {
    if (!play)
      return position.turn ? `went bust and lost ${dom.decimal(position.turn)}` : "went bust";
    return `${match.game.family.cumulative ? "banked" : "scored"} ${dom.decimal(position.turn + play.points)}`;
  }

  function drawHand() {
    if (match.pending) fill(hand, choices());
    else if (match.share === null) {
      const roll = () => attempt(() => match.roll().then(() => match.runOn()));
      fill(
        hand,
        el("div.play-actions", {}, button(".play-primary", "main", roll, {}, "Roll the dice")),
      );
    } else {
      fill(
        hand,
        el(
          "div.play-actions",
          {},
          button(".play-primary", "new", () => start({ seed: newSeed() }, true), {}, "New game"),
          button("", "again", () => start({}, true), {}, "Same dice"),
        ),
      );
    }
    drawHint();
  }

  const pickedFaces = () => [...picked].map((at) => match.position.roll[at]);
  const pickedPlays = () =>
    match.pending.plays.filter((play) => letters(play.keep) === letters(pickedFaces()));

  function choices() {
    const { game, position } = match;
    const toggles = position.roll.map((face, at) => {
      const flip = () => {
        if (!picked.delete(at)) picked.add(at);
        drawHand();
      };
      const state = { "aria-pressed": String(picked.has(at)), "aria-label": `Keep ${face}` };
      return button(".play-die", `die-${at}`, flip, state, dom.die(face));
    });
    // In a fixed order, so that the buttons' places give no hint.
    const actions = pickedPlays()
      .sort((a, b) => b.action.localeCompare(a.action))
      .map((play) => {
        const take = () =>
          attempt(() => match.take(play).then(() => match.runOn()));
        return button(".play-primary", play.action, take, {}, dom.action(game, position, play));
      });
    return [
      el("div.play-pad", { role: "group", "aria-label": "Your roll" }, toggles),
      el("div.play-actions", {}, actions),
    ];
  }

  function drawHint() {
    if (!match.pending) return fill(hint);
    const { position, plays, after } = match.pending;
    const [play] = pickedPlays();
    const held =
      play &&
      `Worth ${dom.decimal(play.points)}, for ${dom.decimal(position.turn + play.points)} this turn.`;
    fill(
      hint,
      el(
        "p.play-muted",
        {},
        held ||
          (picked.size ? "Those dice do not all score." : "Tap the dice that you want to keep."),
      ),
      settings.hints === "on" &&
        el(
          "p.play-tip",
          {},
          "Hint: ",
          dom.phrase(match.game, position, plays[0]),
          `. Chance to win: ${dom.percent(after)}.`,
        ),
    );
  }

  if (games.length) link.watch(followLink);
  else
    fill(
      root,
      el("p", {}, "Practice needs a game that is solved for two players, and this site has none."),
    );
})();
