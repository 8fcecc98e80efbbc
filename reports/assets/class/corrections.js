// The part of the report in which slips are corrected. Each change is made on the `desk`, and then
// `changed()` grades the records again.

import { button, el, field } from "../play/dom.js";
import { RUNNING, SEPARATE } from "./sums.js";
import { counted, say } from "./vocabulary.js";

const MOST_SHOWN = 20;
const MOST_CELLS = 24;

const placeOf = ({ source, group, player, row }) =>
  [!`${source}${player}`.includes(group) && group, player, `${source}, row ${row}`]
    .filter(Boolean).join(" · ");

export function notes(remarks) {
  const items = remarks.slice(0, MOST_SHOWN).map((each) =>
    el("li", {}, el("strong", {}, placeOf(each), ". "), each.message)
  );
  const more = remarks.length - MOST_SHOWN;
  return remarks.length > 0 &&
    el("ul.class-notes", {}, items, more > 0 && el("li", {}, `And ${counted(more, "more note")}.`));
}

/** `tables` give the columns their headings. */
export function problems(remarks, sheets, tables, desk, changed) {
  function item(problem, number) {
    const { source, row } = problem;
    const { rows } = sheets.find((sheet) => sheet.source === source);
    const table = tables.findLast((e) => e.sheet.source === source && e.head.number <= row);
    const correct = (change) => {
      desk.correct(source, change);
      changed();
    };
    const body = table?.head.number === row
      ? headerChoices(problem, correct)
      : editor(`slip-${number}`, rows, row, table, correct);
    const words = el("p", {}, el("strong", {}, placeOf(problem), ". "), problem.message);
    return el("li.play-card", {}, words, body);
  }
  const more = remarks.length - MOST_SHOWN;
  return remarks.length > 0 && [
    el("h2", { id: "class-slips" }, `${counted(remarks.length, "row")} to correct`),
    el("ol.class-slips", {}, remarks.slice(0, MOST_SHOWN).map(item)),
    more > 0 && el("p", {}, `The other ${more} appear as these are corrected.`),
  ];
}

function headerChoices({ row, message }, correct) {
  const choice = (words, label) =>
    button("", words, () => correct((rows) => rows[row - 1].push(words)), {}, label);
  return message === say("running_doubt") && el(
    "div.play-tools",
    {},
    choice(`${RUNNING}s`, "They are running totals"),
    choice(SEPARATE, "Each is one turn"),
  );
}

/** A roll must agree with the one before, so that row can be edited too. */
function editor(key, rows, row, table, correct) {
  const headings = table?.head.cells ?? [];
  const withAbove = table?.header.kind === "rolls" && row - 1 > table.head.number;
  const lines = (withAbove ? [row - 1, row] : [row]).map((number) => {
    const cells = rows[number - 1];
    const width = Math.max(...[headings, cells].map((each) => each.findLastIndex(Boolean) + 1));
    const inputs = Array.from({ length: Math.min(width, MOST_CELLS) }, (_, at) =>
      el("input", {
        value: cells[at] ?? "",
        "aria-label": `Row ${number}, ${headings[at] || `column ${at + 1}`}`,
        spellcheck: "false",
        autocomplete: "off",
        autocapitalize: "off",
      }));
    return { number, inputs };
  });
  const typedInto = (sheetRows) => {
    for (const { number, inputs } of lines) {
      sheetRows[number - 1].splice(0, inputs.length, ...inputs.map(({ value }) => value));
    }
  };
  const grid = el(
    "table",
    {},
    el(
      "tr",
      {},
      el("th", {}, "Row"),
      lines.at(-1).inputs.map((_, at) => el("th", {}, headings[at])),
    ),
    lines.map(({ number, inputs }) =>
      el("tr", {}, el("th", { scope: "row" }, number), inputs.map((each) => el("td", {}, each)))
    ),
  );
  const blank = () => rows[row - 1].map(() => "");
  const removeRow = () => correct((sheetRows) => (sheetRows[row - 1] = blank()));
  function onsubmit(event) {
    event.preventDefault();
    correct(typedInto);
  }
  /** The new row must hold something, or it would not be reported and could not be filled in. */
  function addRow(at) {
    const added = blank();
    added[table.header.places.roll] = "?";
    added[table.header.places.player] = rows[row - 1][table.header.places.player];
    correct((sheetRows) => {
      typedInto(sheetRows);
      sheetRows.splice(at, 0, added);
    });
  }
  const tools = el(
    "div.play-tools",
    {},
    el("button.play-primary", { type: "submit" }, "Save"),
    button("", `${key}-remove`, removeRow, {}, `Remove row ${row}`),
    table?.header.kind === "rolls" && [
      button("", `${key}-above`, () => addRow(row - 1), {}, "Add row above"),
      button("", `${key}-below`, () => addRow(row), {}, "Add row below"),
    ],
  );
  return el("form", { onsubmit }, el("div.class-cells", {}, grid), tools);
}

export function samePupil({ groups }, desk, changed) {
  const names = [...new Set(groups.flatMap(({ players }) => players))];
  const [first, second] = [0, 1].map((at) =>
    el(
      "select",
      { id: `play-same-${at}` },
      names.map((name, place) => el("option", { value: name, selected: place === at }, name)),
    )
  );
  function join() {
    desk.joinNames(first.value, second.value);
    changed();
  }
  return names.length > 1 && el(
    "details.class-same",
    {},
    el("summary", {}, "Are two of these names one pupil?"),
    el(
      "div.play-fields",
      {},
      field("This name", "same-0", first),
      field("Is the same as", "same-1", second),
    ),
    el("div.play-tools", {}, button("", "join", join, {}, "Join them")),
  );
}
