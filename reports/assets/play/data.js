// Loads a game's tables on demand. They are classic scripts, since a page on disk may not fetch.
"use strict";

window.Hotdice = (() => {
  /** A problem that the reader is meant to see. */
  class Problem extends Error {}

  const loads = new Map();

  function load(url) {
    if (!loads.has(url)) {
      const script = Object.assign(document.createElement("script"), { src: url });
      const loaded = new Promise((resolve, reject) => {
        script.onload = script.onerror = () => {
          script.remove();
          if (script.received) return resolve(script.received);
          loads.delete(url);
          reject(new Problem("This game’s tables did not load. Check your connection."));
        };
      });
      loads.set(url, loaded);
      document.head.append(script);
    }
    return loads.get(url);
  }

  /** Every data script calls this. */
  function receive(data) {
    document.currentScript.received = data;
  }

  /** A game of the manifest, joined to its small tables and to its family's functions. */
  async function open(listed) {
    const file = (name) => load(`play/${encodeURIComponent(listed.slug)}/${name}.js`);
    const summary = await file("game");
    async function lookUp(name, key) {
      const number = summary.shards[name].findLastIndex((first) => first <= key);
      const { index, values } = await file(`${name}-${number}`);
      return values[index[key]];
    }
    return { ...listed, ...summary, family: Hotdice.families[listed.family], file, lookUp };
  }

  const sorted = (numbers) => [...numbers].sort((a, b) => a - b);
  const letters = (faces) =>
    sorted(faces)
      .map((face) => face.toString(36))
      .join("");
  const faces = (text) => [...text].map((letter) => parseInt(letter, 36));
  const range = (length, first = 0) => Array.from({ length }, (_, i) => first + i);
  const liveFaces = (game) => range(game.chances.length, 1).filter((f) => game.chances[f - 1]);

  /** Remembers the last answer only: the rolls of one turn share a plan, and plans are large. */
  function latest() {
    let held = {};
    return (parts, compute) => {
      const key = JSON.stringify(parts);
      if (held.key !== key) held = { key, value: compute() };
      return held.value;
    };
  }

  return { Problem, families: {}, receive, open, latest, sorted, letters, faces, range, liveFaces };
})();
