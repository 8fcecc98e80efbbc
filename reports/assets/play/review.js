// A finished practice game: where the result came from, and a grade for each of your decisions.
"use strict";

Hotdice.review = (() => {
  const { dom, link, Match } = Hotdice;
  const { el } = dom;

  // Each grade, with the cost in chance to win that it stays under.
  const GRADES = [
    ["Best", dom.NEGLIGIBLE],
    ["Close", 0.005],
    ["Slip", 0.03],
    ["Blunder", Infinity],
  ];
  const PARTS = {
    start: "Starting chance",
    you: "Your choices",
    opponent: "Opponent’s choices",
    luck: "Luck",
  };

  function split(match) {
    const parts = match.split;
    // Luck takes up the rounding, so that the figures add up as printed too.
    const tenths = (key) => Math.round(1000 * parts[key]);
    const luck = 1000 * match.share - tenths("start") - tenths("you") - tenths("opponent");
    const scale = Math.max(...Object.values(parts).map(Math.abs));
    const rows = Object.entries(PARTS).map(([key, label]) => {
      const shown = (key === "luck" ? luck : tenths(key)) / 10;
      const kind = key === "start" ? "" : shown < 0 ? ".play-loss" : ".play-gain";
      const bar = el(`span.play-bar${kind}`, {
        style: `width:${(50 * Math.abs(parts[key])) / scale}%`,
      });
      return el(
        "tr",
        { "data-part": key, "data-value": parts[key] },
        el("th", { scope: "row" }, label),
        el("td", {}, `${shown > 0 && key !== "start" ? "+" : ""}${dom.decimal(shown, 1)}%`),
        el("td", {}, el("span.play-axis", {}, bar)),
      );
    });
    const result = el(
      "tr",
      { "data-part": "result", "data-value": match.share },
      el("th", { scope: "row" }, "Your result"),
      el("td", {}, dom.percent(match.share)),
      el("td", {}),
    );
    return el(
      "table.play-split",
      { "aria-label": "Your result, in parts" },
      el("tbody", {}, rows),
      el("tfoot", {}, result),
    );
  }

  function chart(chances) {
    const svg = (tag, attributes, ...children) => {
      const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const entry of Object.entries(attributes)) element.setAttribute(...entry);
      element.append(...children);
      return element;
    };
    const points = chances.map(
      (chance, at) => `${(100 * at) / (chances.length - 1)},${100 - 100 * chance}`,
    );
    const [low, high] = [Math.min(...chances), Math.max(...chances)].map(dom.percent);
    const label = `Your chance to win began at ${dom.percent(chances[0])} and ranged from ${low} to ${high}.`;
    return el(
      "figure.play-chart",
      {},
      el("figcaption", {}, "Your chance to win, roll by roll"),
      el(
        "div.play-ticks",
        { "aria-hidden": "true" },
        ["100%", "50%", "0%"].map((tick) => el("span", {}, tick)),
      ),
      svg(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
        svg("path", { d: "M0 0H100M0 50H100M0 100H100" }),
        svg("polyline", { points: points.join(" ") }),
      ),
    );
  }

  function decision(game, { position, plays, play, cost, grade }) {
    const { scores, turn } = position;
    const standing = game.family.cumulative
      ? `Scores ${scores.map((score) => dom.decimal(score)).join("–")}`
      : scores.length
        ? `${dom.decimal(scores[0])} to beat`
        : "Going first";
    const data = { "data-cost": cost, "data-keep": play.keep, "data-action": play.action };
    return el(
      `li.play-${grade.toLowerCase()}`,
      data,
      el(
        "p.play-grade",
        {},
        el("strong", {}, grade),
        grade !== "Best" && ` cost ${dom.chanceCost(cost)}`,
      ),
      el(
        "p",
        {},
        dom.dice(position.roll),
        " ",
        el(
          "a",
          { href: `advisor.html${link.toPosition(game, position)}`, target: "_blank" },
          `${standing}, turn at ${dom.decimal(turn)}`,
        ),
      ),
      el("p", {}, "You: ", dom.phrase(game, position, play)),
      grade !== "Best" && el("p", {}, "Best: ", dom.phrase(game, position, plays[0])),
    );
  }

  function graded(roll) {
    const cost = Math.max(0, roll.after - roll.play.value);
    return { ...roll, cost, grade: GRADES.find(([, limit]) => cost < limit)[0] };
  }

  return (match) => {
    const decisions = match.rolls
      .filter((r) => r.mover === Match.YOU && r.plays.length > 1)
      .map(graded);
    const best = decisions.filter(({ grade }) => grade === "Best").length;
    const limits = GRADES.slice(1, -1).map(
      ([grade, limit]) => `“${grade}” is under ${100 * limit}%`,
    );
    return [
      el("h2", {}, "Skill or luck?"),
      split(match),
      el(
        "p.play-muted",
        {},
        "Each roll moved your chance to win by luck, and each choice by what it gave up against " +
          "the best play. Chances assume best play by both from then on.",
      ),
      chart(match.chances),
      el("h2", {}, "Your decisions"),
      el(
        "p",
        {},
        decisions.length
          ? `You found a best play in ${best} of ${decisions.length}. Costs are percentage points of your chance to win: ${limits.join(", and ")}. Links open the advisor in a new tab.`
          : "The dice left you no choices.",
      ),
      el(
        "ol.play-decisions",
        {},
        decisions.map((each) => decision(match.game, each)),
      ),
    ];
  };
})();
