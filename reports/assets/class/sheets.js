// From a file or pasted cells to grids of text: {source, name, rows, hidden, guessedEncoding}.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import readWorkbook from "read-excel-file/universal";
import { load, Problem } from "../play/data.js";
import { namedHeader } from "./headers.js";
import {
  figure,
  heading,
  LIMITS,
  say,
  SEPARATORS,
  tidied,
  UNREADABLE_SUFFIXES,
} from "./vocabulary.js";

export const SAMPLE_LINES = 50;
const OTHER_WORKBOOKS = [".xls", ".xlsb", ".ods"]; // Only the command reads these.
const FILLED_LINE = /^[\t;,| "]*[^\t;,| "\n]/gm;
// What browsers call the encodings, where that differs from the detector's name.
const LABELS = {
  "utf-8-sig": "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  cp874: "windows-874",
  cp932: "shift_jis",
  cp949: "euc-kr",
  macroman: "macintosh",
};

export async function sheetsOf(file) {
  const [source, suffix] = [file.name, file.name.toLowerCase().match(/\.\w+$/)?.[0]];
  if (file.size > LIMITS.bytes) {
    throw new Problem(say("too_many_bytes", { source, most: figure(LIMITS.bytes) }));
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isWorkbook = [".xlsx", ".xlsm"].includes(suffix) && bytes.includes(0);
  const encoding = !isWorkbook && await encodingOf(bytes);
  if (UNREADABLE_SUFFIXES.includes(suffix) || (!encoding && OTHER_WORKBOOKS.includes(suffix))) {
    throw new Problem(say("unreadable_suffix", { source, suffix }));
  }
  if (!encoding) return worksheets(bytes, source);
  const guessedEncoding = /^(utf|ascii)/i.test(encoding) ? "" : encoding;
  return [{ ...sheetOfText(decoded(bytes, encoding, source), source), guessedEncoding }];
}

async function encodingOf(bytes) {
  const isAscii = bytes.every((byte) => byte > 4 && byte < 128);
  return isAscii ? "ascii" : (await load("assets/encodings.js"))(bytes);
}

function decoded(bytes, encoding, source) {
  const name = encoding.toLowerCase();
  if (name.startsWith("utf-32")) throw new Problem(say("bad_workbook", { source }));
  const label = name === "utf-16" && bytes[0] === 0xfe ? "utf-16be" : LABELS[name] ?? name;
  return new TextDecoder(label).decode(bytes);
}

function refuseTooMany(rows, source) {
  if (rows <= LIMITS.rows) return;
  throw new Problem(say("too_many_rows", { source, most: figure(LIMITS.rows) }));
}

export function sheetOfText(given, source) {
  const plain = given.replace(/^\ufeff+/, "").replace(/\r\r\n|\r\n?/g, "\n");
  const text = plain.endsWith("\x1a") ? plain.slice(0, -1) : plain;
  refuseTooMany(text.match(FILLED_LINE)?.length ?? 0, source);
  const lines = text.split("\n");
  const delimiter = separatorOf(lines);
  const spaceBeforeQuote = new RegExp(`(^|[${delimiter}]) +"`, "g");
  const mended = lines.map((line) =>
    line.includes('"') ? withDittos(line, delimiter).replace(spaceBeforeQuote, '$1"') : line
  );
  const { data, errors } = Papa.parse(mended.join("\n"), { delimiter, newline: "\n" });
  if (errors.length) throw new Problem(say("open_quote", { source, row: errors[0].row + 1 }));
  return { source, name: source, rows: data };
}

export const textOfRows = (rows) => Papa.unparse(rows, { delimiter: "\t", newline: "\n" });

/** The one that makes a header, or else the one that most lines have. */
function separatorOf(lines) {
  const sample = lines.filter((line) => line.trim()).slice(0, SAMPLE_LINES);
  const nameOf = (cell) => heading(tidied(cell).replace(/^"+|"+$/g, ""));
  const merit = (mark) =>
    SAMPLE_LINES * 2 * sample.some((line) => namedHeader(line.split(mark).map(nameOf))) +
    sample.filter((line) => line.includes(mark)).length;
  return SEPARATORS.reduce((a, b) => (merit(b) > merit(a) ? b : a));
}

function withDittos(line, separator) {
  const hasQuotes = line.split(separator).some((cell) => cell.includes('"') && cell.trim() !== '"');
  return hasQuotes ? line : line.replaceAll('"', "〃");
}

async function worksheets(bytes, source) {
  let parts, grids;
  try {
    parts = unpacked(bytes, source);
    grids = await readWorkbook(zipSync(parts, { level: 0 }).buffer);
  } catch (error) {
    throw error instanceof Problem ? error : new Problem(say("bad_workbook", { source }));
  }
  const book = new DOMParser().parseFromString(strFromU8(parts["xl/workbook.xml"]), "text/xml");
  const hidden = [...book.querySelectorAll("sheet[state]:not([state=visible])")]
    .map((sheet) => sheet.getAttribute("name"));
  const sheets = grids.map(({ sheet: name, data }) => ({
    ...(grids.length > 1 ? { source: `${source}, sheet ${name}`, name } : { source, name: source }),
    rows: data.map((row) => row.map(asText)),
    hidden: hidden.includes(name),
  }));
  refuseTooMany(
    sheets.flatMap(({ rows }) => rows).filter((row) => row.some(Boolean)).length,
    source,
  );
  return sheets;
}

/** The reader gives a cell such as #REF! as empty, so errors are first turned into text. */
function unpacked(bytes, source) {
  const tooLarge = new Problem(say("workbook_too_large", { source }));
  let size = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if ((size += originalSize) > LIMITS.unpacked_bytes) throw tooLarge;
      return /\.(xml|rels)$/.test(name);
    },
  });
  for (const name of Object.keys(parts).filter((each) => /^xl\/worksheets\/.*xml$/.test(each))) {
    const xml = strFromU8(parts[name]);
    if (cellsSpanned(xml) > LIMITS.cells) throw tooLarge;
    if (xml.includes(' t="e"')) parts[name] = strToU8(xml.replaceAll(' t="e"', ' t="str"'));
  }
  return parts;
}

function cellsSpanned(xml) {
  const [, letters = "", rows = 0] = xml.match(/dimension ref="\w+:([A-Z]+)(\d+)"/) ?? [];
  return rows * [...letters].reduce((width, letter) => 26 * width + parseInt(letter, 36) - 9, 0);
}

/** As Python writes it. A date comes out as 2005-03-05, which `cells` knows for one. */
function asText(cell) {
  if (typeof cell === "boolean") return cell ? "True" : "False";
  if (!(cell instanceof Date)) return String(cell ?? "");
  const [day, time] = cell.toISOString().slice(0, 19).split("T");
  return day < "1900" ? time : `${day} ${time}`.replace(" 00:00:00", "");
}
