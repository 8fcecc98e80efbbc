// The advisor's controls. They show a position, and report each edit as the fields that changed.
"use strict";

Hotdice.form = (() => {
  const { range, sorted, liveFaces } = Hotdice;
  const { el, button, select, field, die, countDice } = Hotdice.dom;

  /** `edit(fields)` is for changes that redraw the form; `type(fields)` for those that must not. */
  function situation(game, position, { chooseGame, edit, type }) {
    const { family } = game;
    const games = Hotdice.games.map((each) => [each.id, each.name]);
    const aims = [[1, "Points"], ...game.players.map((n) => [n, `${n}-player win`])];
    const aim = (players) =>
      edit({ players, scores: family.startingScores(players), busts: [], opened: [] });
    const counts = family.diceCounts(game).map((count) => [count, countDice(count)]);
    return [
      el(
        "div.play-fields",
        {},
        select("Game", "game", games, game.id, chooseGame),
        select("Aim", "players", aims, position.players, aim),
        position.players > 1 && scoreFields(game, position, edit, type),
        historyFields(game, position, edit),
        number(game, family.words.turn, "turn", position.turn, (turn) => type({ turn })),
        select("Dice rolled", "dice", counts, position.dice, (dice) => edit({ dice, roll: [] })),
      ),
      hotFaces(game, position, edit),
    ];
  }

  /** In playing order. */
  function names({ players }) {
    const rivals = range(players - 1, 1).map((n) => (players > 2 ? `Rival ${n}` : "Rival"));
    return ["Roller", ...rivals];
  }

  /** What the scores do not show. Near-best advice takes no note of the rivals' busts. */
  function historyFields(game, position, edit) {
    const { players } = position;
    function choose(label, key, choices, at) {
      const values = range(players).map((each) => position[key][each] ?? 0);
      const change = (value) => edit({ [key]: values.with(at, value) });
      return select(label, at ? `${key}-${at}` : key, choices, values[at], change);
    }
    const counts = range(game.family.bustCounts(game)).map((count) => [count, count]);
    const answers = ["If above 0", "Yes"].map((text, value) => [value, text]);
    const busts = (name, at) =>
      choose(players > 1 ? `${name}’s busts in a row` : "Busts in a row", "busts", counts, at);
    return [
      counts.length > 1 && (players > 2 ? ["Roller"] : names(position)).map(busts),
      players > 1 &&
        game.family.asksOpened(game) &&
        names(position).map((name, at) => choose(`${name} has opened`, "opened", answers, at)),
    ];
  }

  function scoreFields(game, position, edit, type) {
    const scores = [...position.scores];
    const score = (label, at) =>
      number(game, label, `score-${at}`, scores[at], (value) => {
        scores[at] = value;
        type({ scores: [...scores] });
      });
    if (game.family.cumulative) {
      return names(position).map((name, at) => score(`${name}’s score`, at));
    }
    const seats = range(position.players).map((seat) => [seat, `Seat ${seat + 1}`]);
    const worst = game.totals[0].at(-1);
    const sit = (seat) => edit({ scores: range(seat).map((at) => scores[at] ?? worst) });
    return [
      select("Roller", "seat", seats, scores.length, sit),
      scores.map((_, at) => score(`Seat ${at + 1} scored`, at)),
    ];
  }

  function number(game, label, key, value, change) {
    // A phone's numeric keypad may have no minus sign.
    const signed = game.totals?.flat().some((total) => total < 0) ?? (game.falls && key !== "turn");
    const input = el("input", {
      id: `play-${key}`,
      "data-key": key,
      type: "number",
      inputmode: !signed && "numeric",
      min: !signed && 0,
      step: game.unit ?? 1,
      value,
      onfocus: () => input.select(),
      oninput: () => change(Number(input.value)),
    });
    return field(label, key, input);
  }

  function hotFaces(game, { hot }, edit) {
    const toggle = (face) => {
      const isHot = hot.includes(face);
      const flip = () =>
        edit({ hot: isHot ? hot.filter((f) => f !== face) : sorted([...hot, face]) });
      const state = { "aria-pressed": String(isHot), "aria-label": `${face} is hot` };
      return button(".play-die", `hot-${face}`, flip, state, die(face));
    };
    const toggles = game.family.hotFaces(game).map(toggle);
    return (
      toggles.length > 0 &&
      el(
        "fieldset.play-hot",
        {},
        el("legend", {}, "Hot before this roll"),
        el("div.play-pad", {}, toggles),
      )
    );
  }

  function roll(game, position, { edit }) {
    const { dice, roll } = position;
    const add = (face) => edit({ roll: roll.length < dice ? [...roll, face] : [face] });
    const remove = (at) => edit({ roll: roll.filter((_, other) => other !== at) }, "face-first");
    const slots = range(dice).map((at) =>
      at < roll.length
        ? button(
            ".play-die",
            `rolled-${at}`,
            () => remove(at),
            { "aria-label": `Remove ${roll[at]}` },
            die(roll[at]),
          )
        : el("span.play-slot", {}),
    );
    const pad = liveFaces(game).map((face, at) =>
      button(
        ".play-die",
        `face-${at ? face : "first"}`,
        () => add(face),
        { "aria-label": `Add ${face}` },
        die(face),
      ),
    );
    function onkeydown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "Backspace") remove(roll.length - 1);
      else if (liveFaces(game).map(String).includes(event.key)) add(Number(event.key));
    }
    return el(
      "fieldset.play-roll",
      { onkeydown },
      el("legend", {}, "Tap in the roll"),
      el("div.play-pad", {}, pad),
      el("div.play-tray", {}, slots),
    );
  }

  return (game, position, handlers) => [
    situation(game, position, handlers),
    roll(game, position, handlers),
  ];
})();
