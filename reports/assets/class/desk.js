// The records that the page holds: pasted cells, files, and the corrections made to either.
// They are kept in the tab's session storage. So a reload loses nothing, and on a shared computer
// the names go when the tab is closed.

import { csv } from "../play/record.js";
import { sheetOfText, sheetsOf, textOfRows } from "./sheets.js";

const KEY = `hotdice:${location.pathname.replace(/\.html$/, "")}:records`;
const [PASTED, SAME_PUPIL] = ["Pasted cells", "Same pupil"];

export class Desk {
  pasted = "";
  files = []; // each {name, sheets}
  throws = null; // {column, sides}, if the records are throws of one die
  isKept = true; // false if the browser would not store them

  constructor() {
    try {
      Object.assign(this, JSON.parse(sessionStorage.getItem(KEY)));
    } catch {
      this.isKept = false;
    }
  }

  save() {
    const { pasted, files, throws } = this;
    try {
      sessionStorage.removeItem(KEY); // Older records must not come back in place of these.
      sessionStorage.setItem(KEY, JSON.stringify({ pasted, files, throws }));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
  }

  /** The sheets of each file, and first those of the pasted cells. */
  sheets() {
    const pasted = this.pasted.trim() ? [[sheetOfText(this.pasted, PASTED)]] : [];
    return [...pasted, ...this.files.map(({ sheets }) => sheets)];
  }

  /** It takes the place of an earlier file of the same name. */
  async add(file) {
    const sheets = await sheetsOf(file);
    this.remove(file.name);
    this.files.push({ name: file.name, sheets });
  }

  remove(name) {
    this.files = this.files.filter((file) => file.name !== name);
  }

  clear() {
    Object.assign(this, { pasted: "", files: [], throws: null });
  }

  /** `change(rows)` edits the cells of one sheet in place. */
  correct(source, change) {
    const { rows } = this.sheets().flat().find((sheet) => sheet.source === source);
    change(rows);
    if (source === PASTED) this.pasted = textOfRows(rows);
  }

  joinNames(name, other) {
    if (!this.files.some((file) => file.name === SAME_PUPIL)) {
      const sheet = { source: SAME_PUPIL, name: SAME_PUPIL, rows: [["name", "same as"]] };
      this.files.push({ name: SAME_PUPIL, sheets: [sheet] });
    }
    this.correct(SAME_PUPIL, (rows) => rows.push([name, other]));
  }
}

/** A record's tables as one file for `hotdice grade`. Each is titled with its sheet's name. */
export function correctedCsv({ tables }) {
  const rows = tables.filter(({ lines }) => lines.length).flatMap((
    { sheet, titles, head, lines },
  ) => [
    ...[sheet.name, ...titles.slice(-2)].map((title) => [title]),
    ...[head, ...lines].map(({ cells }) => cells),
  ]);
  return csv(rows);
}
