// The part of an address after #. A position's fields mean what they do in `hotdice advise`.
"use strict";

Hotdice.link = (() => {
  const { Problem, liveFaces } = Hotdice;
  const POSITION = ["game", "roll", "turn", "hot", "scores", "players", "busts", "opened"];

  function fields(known) {
    const found = new URLSearchParams(location.hash.slice(1));
    // An address such as #main points at a part of the page, and is not ours to judge.
    if (!location.hash.includes("=")) return new URLSearchParams();
    for (const key of found.keys()) {
      if (!known.includes(key)) {
        throw new Problem(`“${key}” means nothing here. A link may give ${known.join(", ")}.`);
      }
    }
    return found;
  }

  /** One of `choices`; the first by default. */
  function choice(found, key, choices) {
    const value = found.get(key) ?? choices[0];
    if (choices.includes(value)) return value;
    throw new Problem(`The ${key} “${value}” is not on this page. Try ${choices.join(", ")}.`);
  }

  function game(found, games) {
    const id = choice(
      found,
      "game",
      games.map((each) => each.id),
    );
    return games.find((each) => each.id === id);
  }

  function numbers(found, key) {
    const text = found.get(key)?.trim();
    if (!text) return [];
    if (/^-?\d{1,10}(\s*,\s*-?\d{1,10})*$/.test(text)) return text.split(",").map(Number);
    throw new Problem(`“${key}” takes whole numbers, not “${text}”.`);
  }

  function number(found, key, fallback) {
    const [value = fallback, ...extra] = numbers(found, key);
    if (extra.length) throw new Problem(`“${key}” takes one number, not “${found.get(key)}”.`);
    return value;
  }

  function faces(found, key, game) {
    const text = found.get(key)?.trim() ?? "";
    if (!text) return [];
    const runTogether = /^\d+$/.test(text) && game.chances.length < 10;
    const words = runTogether ? [...text] : text.split(/[\s,–-]+/);
    const wrong = words.find((word) => !liveFaces(game).map(String).includes(word));
    if (wrong === undefined) return words.map(Number);
    throw new Problem(`These dice cannot show “${wrong}”. Write faces as in ${key}=1,2,2.`);
  }

  async function readPosition() {
    const found = fields(POSITION);
    const opened = await Hotdice.open(game(found, Hotdice.games));
    const roll = faces(found, "roll", opened);
    if (roll.length > opened.dice) {
      throw new Problem(`The roll has ${roll.length} dice, but this game has ${opened.dice}.`);
    }
    const scores = numbers(found, "scores");
    const players = number(found, "players", opened.family.playersFor(scores));
    if (players !== 1 && !opened.players.includes(players)) {
      const known = opened.players.length ? `, or to win with ${opened.players.join(", ")}` : "";
      throw new Problem(`There is no advice for ${players} players here: only for points${known}.`);
    }
    const position = {
      dice: roll.length || opened.dice,
      roll,
      turn: number(found, "turn", 0),
      hot: [...new Set(faces(found, "hot", opened))],
      scores: scores.length ? scores : opened.family.startingScores(players),
      players,
      busts: numbers(found, "busts"),
      opened: numbers(found, "opened"),
    };
    opened.family.checkShape(opened, position);
    return { game: opened, position };
  }

  function write(values) {
    const given = Object.entries(values).filter(([, value]) => value && String(value));
    const escaped = (value) => encodeURIComponent(value).replaceAll("%2C", ",");
    return `#${given.map(([key, value]) => `${key}=${escaped(value)}`).join("&")}`;
  }

  function toPosition(game, { dice, roll, turn, hot, scores, players, busts, opened }) {
    const trimmed = (counts) => counts.slice(0, counts.findLastIndex(Boolean) + 1);
    return write({
      game: game.id,
      roll: roll.length === dice && roll,
      turn,
      hot,
      scores,
      players: players !== game.family.playersFor(scores) && players,
      busts: trimmed(busts),
      opened: trimmed(opened),
    });
  }

  /** Calls `follow` now, and whenever the reader opens another of this page's links. */
  function watch(follow) {
    addEventListener("hashchange", () => location.hash.includes("=") && follow());
    follow();
  }

  /** Keeps the address current. Safari refuses rapid changes, and then the next one will do. */
  function show(hash) {
    try {
      if (hash !== location.hash) history.replaceState(null, "", hash);
    } catch (error) {
      if (error.name !== "SecurityError") throw error;
    }
  }

  return { fields, choice, game, number, readPosition, write, toPosition, watch, show };
})();
