// Grades as a report, with the same parts and charts as `_records.qmd`.
"use strict";

Hotdice.records.report = (() => {
  const { el, decimal, signed, percent } = Hotdice.dom;
  const { counted } = Hotdice.records.words;
  const [MOST_ROWS, FEW_ROWS] = [200, 32];
  const specs = JSON.parse(document.getElementById("class-charts").textContent);

  /** A column is a heading, a class, and what to show of a row. */
  function table(name, rows, columns, note) {
    const reflows = columns.filter(([, kind]) => kind === "prose").length > 1;
    const head = columns.map(([text, kind]) => el("th", { scope: "col", class: kind }, text));
    const cell = (row) => ([heading, kind, show]) =>
      el("td", { class: kind, "data-heading": heading }, show(row));
    const body = rows.slice(0, MOST_ROWS).map((row) => el("tr", {}, columns.map(cell(row))));
    const keys = Object.keys(rows[0]).filter((key) => key !== "worst");
    const data = Hotdice.record.csv([keys, ...rows.map((row) => keys.map((k) => row[k] ?? ""))]);
    return [
      el(
        `div.table-wrap${reflows ? ".whole.reflow" : rows.length <= FEW_ROWS ? ".whole" : ""}`,
        { tabindex: 0, role: "group", "aria-label": note, "data-table": name },
        el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)),
      ),
      el(
        "p.note",
        {},
        note,
        rows.length > MOST_ROWS && ` The first ${MOST_ROWS} of ${decimal(rows.length)} are shown.`,
        " ",
        Hotdice.record.download("Download the data (CSV)", `${name}.csv`, data),
      ),
    ];
  }

  /** It is drawn by `draw`, once it is on the page and has a width. */
  function figure(name, rows, title, note = "") {
    const holder = el("div", { "aria-hidden": "true" });
    const about = { role: "img", "aria-label": `Chart: ${title}. ${note}`, "data-chart": name };
    const chart = Object.assign(el("div.chart", about, holder), { rows });
    const caption = el("figcaption", {}, title, " ", el("span.note", {}, note));
    return el("figure.exhibit", {}, caption, chart);
  }

  async function draw(parent) {
    dispatchEvent(new Event("tablesadded")); // for `tables.js`
    for (const chart of parent.querySelectorAll(".chart")) {
      const spec = {
        ...specs[chart.dataset.chart],
        datasets: structuredClone({ rows: chart.rows }),
      };
      await vegaEmbed(chart.firstChild, spec, { actions: false, renderer: "svg" });
      chart.dataset.drawn = "true";
    }
  }

  const PLAYER = ["Player", "name", (row) => row.player];
  const whole = (heading, key) => [heading, "number", (row) => decimal(row[key])];

  const figureOf = (heading, key, style) => [
    heading,
    "number",
    (row) => (row[key] === null ? "–" : style(row[key], 2)),
  ];
  const COST = figureOf("Cost", "cost", decimal);

  /** Chances to win are shown as percentages. */
  function scaled({ aim }, row) {
    const shown = (value) => (aim === "win" && value ? 100 * value : value);
    return { ...row, cost: shown(row.cost), ...("luck" in row && { luck: shown(row.luck) }) };
  }

  function players(grades) {
    const rows = grades.players.map((row) => scaled(grades, row));
    const totals = [whole("Turns", "turns"), whole("Points", "points")];
    if (rows.every(({ cost }) => cost === null)) {
      const note = "Totals cannot tell skill from luck. For that, record each roll.";
      return [el("h2", {}, "The players"), table("players", rows, [PLAYER, ...totals], note)];
    }
    const unit = grades.aim === "win" ? "percentage points of a win" : "points";
    const counts = [whole("Decisions", "decisions"), whole("Not best", "mistakes")];
    return [
      el("h2", {}, "Skill and luck"),
      table(
        "players",
        rows,
        [PLAYER, COST, figureOf("Luck", "luck", signed), ...totals, ...counts],
        "Cost is what the decisions gave up against best play, and luck is what the rolls added, " +
          `in ${unit}.`,
      ),
      figure(
        "players",
        rows,
        "Further left is better play, and higher is better luck",
        `Each dot is a player, in ${unit} over all their turns.`,
      ),
    ];
  }

  function mistakes(grades) {
    const rows = grades.players.flatMap(({ player, worst }) =>
      worst.map((each) => scaled(grades, { player, ...each }))
    );
    const columns = [
      PLAYER,
      ["Roll", "", (row) => row.roll],
      whole("Held", "turn"),
      ["Played", "prose", (row) => row.played],
      ["Better", "prose", (row) => row.better],
      COST,
    ];
    const note = "Up to three for each player. Held is the turn’s points before the roll.";
    return rows.length > 0 &&
      [el("h2", {}, "The dearest decisions"), table("mistakes", rows, columns, note)];
  }

  const answers = ({ findings }, ...topics) =>
    topics.flatMap((topic) => findings.filter((each) => each.topic === topic))
      .map(({ answer }) => el("p", {}, answer));

  const theory = (grades) => [
    el("h2", {}, "Against the theory"),
    answers(grades, "points", "rolls", "lost", "strategy"),
    figure(
      "scores",
      grades.scores,
      "The class’s scores, against the exact chances",
      `The nearest way to play is “${grades.strategies[0].title}”.`,
    ),
    table(
      "strategies",
      grades.strategies,
      [
        ["Way to play", "name", (row) => row.title],
        ["Mean turn", "number", (row) => decimal(row.mean, 2)],
        ["Gap", "number", (row) => percent(row.gap)],
      ],
      "The gap is the largest difference from the class in the share of turns at " +
        "or below any score.",
    ),
  ];

  const dice = (grades) => [
    el("h2", {}, "Are the dice sound?"),
    answers(grades, "dice"),
    figure("faces", grades.faces, "How often each face came up"),
  ];

  const streaks = (grades) => [
    el("h2", {}, "Does luck continue, or is a bust due?"),
    answers(grades, "streaks"),
    figure(
      "streaks",
      grades.streaks,
      "Busts, by the length of the streak before them",
      "Only rolls that could bust are counted.",
    ),
  ];

  const problems = (grades) => [
    el("h2", {}, "Rows to correct"),
    table(
      "problems",
      grades.problems,
      [
        ["Where", "", (row) => row.source],
        ["Row", "number", (row) => row.row],
        ["Problem", "prose", (row) => row.message],
      ],
      "These turns are left out. Rows are numbered from the first that was given.",
    ),
  ];

  function of(game, grades, simulated) {
    const turns = Hotdice.sum(grades.players, (player) => player.turns);
    const summary = `${game.name}: ${counted(turns, "turn")} of ` +
      `${counted(grades.players.length, "player")}, graded ` +
      `${grades.aim === "win" ? "to win" : "for points"}.`;
    return [
      el("p.play-headline", { tabindex: -1 }, summary),
      simulated &&
      el("p", {}, el("strong", {}, "These records are simulated."), " No people played them."),
      !turns && el("p", {}, "No turn fits the rules. Is this the game that was played?"),
      answers(grades, "estimate"),
      grades.problems.length > 0 && problems(grades),
      turns > 0 && players(grades),
      grades.scores.length > 0 && theory(grades),
      grades.faces.length > 0 && dice(grades),
      grades.streaks.length > 0 && streaks(grades),
      mistakes(grades),
    ];
  }

  return { of, draw };
})();
