// Dice, numbers and words, as people type them into cells. Like each script here that is named for
// a module of `records/`, it mirrors that module. A test holds them equal, down to the messages.
"use strict";

Hotdice.records = {};

Hotdice.records.cells = (() => {
  /** What is wrong with one row, and the likely fix. */
  class Slip extends Error {}

  const NOTHING = "|-|–|—|x|0|none|nothing|bust|busted|farkle|zilch".split("|");
  const meaning = (action, words) => words.split("|").map((word) => [word, action]);
  const ACTIONS = new Map([
    ...meaning("roll", "roll|r|reroll|re-roll|roll again|again|continue"),
    ...meaning("bank", "bank|b|banked|stop|quit|hold|end"),
    ...meaning("", "|-|–|—"),
    ...meaning("bust", "bust|busted|farkle|zilch"),
  ]);
  const LONGEST_QUOTE = 30;

  const MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]";
  const NAMED_DATE = new RegExp(`^[\\d\\s.,/-]*(${MONTH})[a-z]*[\\d\\s.,/-]*$`);
  const NUMBERED_DATE = /^(\d{4}|\d\d?)([./-])(\d{4}|\d\d?)(\2(\d{4}|\d\d?))?$/;
  const PIPS = "⚀⚁⚂⚃⚄⚅";
  const BETWEEN_DIGITS = /\band\b|[\s,;+&/|.·'’()[\]{}\-–—−]/g;
  const THOUSANDS = /^-?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*$/;
  const GAP = /^(\s*[,\-–]\s*|\s+|$)/;

  function quoted(text) {
    const letters = [...text];
    const cut = letters.slice(0, LONGEST_QUOTE).join("");
    return `“${cut.replace(/[“”]/g, '"')}${letters.length > LONGEST_QUOTE ? "…" : ""}”`;
  }

  function readDice(game, column, text) {
    const faces = facesIn(game, text.toLowerCase());
    if (faces) return faces;
    if (NOTHING.includes(text.toLowerCase())) return [];
    refuseDate(game, column, text);
    const serial = /^[34]\d{4}$/.test(text) ? " It may be a date in disguise." : "";
    throw new Slip(
      `The ${column} ${quoted(text)} is not a list of these dice’s faces.${serial} ` +
        `Type the dice, as in ${example(game)}.`,
    );
  }

  function refuseDate(game, column, text) {
    if (!isDate(game, text.toLowerCase())) return;
    throw new Slip(
      `The ${column} ${quoted(text)} is a date, which a spreadsheet has made of the dice. ` +
        `Type them again, as in ${example(game)}.`,
    );
  }

  const example = (game) =>
    Hotdice.record.spelled(game, [3, 5, 5].map((face) => Math.min(face, game.sides)));

  function facesIn(game, typed) {
    if (isDate(game, typed)) return null;
    const text = typed.replace(/^(\d+)[.,]0+$/, "$1")
      .replace(/[⚀-⚅]/g, (pips) => ` ${PIPS.indexOf(pips) + 1} `);
    const digits = text.replace(BETWEEN_DIGITS, "");
    const oneByOne = game.sides < 10 && game.numbered && /^\d+$/.test(digits);
    const listed = text.replace(/[;+&/]/g, ",").replace(/^[()[\] ]+|[()[\] ]+$/g, "");
    return parse(game, oneByOne ? [...digits].join() : text) ?? parse(game, listed);
  }

  /** Labels or numbers with gaps between them, as `FaceNames.parse` reads them. */
  function parse(game, text) {
    const labels = Object.entries(game.labels)
      .map(([face, label]) => [label.toLowerCase(), Number(face)])
      .sort(([a], [b]) => b.length - a.length);
    const faces = [];
    let rest = text.replaceAll("\u2011", "-").trim().replace(/\s+/g, " ");
    while (true) {
      const number = game.numbered && rest.match(/^\d{1,20}/)?.[0];
      const starts = ([word]) => word && rest.startsWith(word) && GAP.test(rest.slice(word.length));
      const [word, face] = [...labels, [number, Number(number)]].find(starts) ?? [];
      if (!(face >= 1 && face <= game.sides)) return null;
      faces.push(face);
      if (rest === word) return Hotdice.sorted(faces);
      rest = rest.slice(word.length).replace(GAP, "");
    }
  }

  /** 3/5/5 is three dice, but no die shows the 05 or the 2005 that a spreadsheet would make. */
  function isDate(game, text) {
    if (/\d:\d\d/.test(text) || (NAMED_DATE.test(text) && /\d/.test(text))) return true;
    if (!NUMBERED_DATE.test(text) || /^\d+\.0+$/.test(text)) return false;
    const noFace = (part) => part.length > 1 && (part[0] === "0" || Number(part) > game.sides);
    return text.split(/[./-]/).some(noFace);
  }

  function readAction(text) {
    if (ACTIONS.has(text.toLowerCase())) return ACTIONS.get(text.toLowerCase());
    throw new Slip(`Under then, ${quoted(text)} means nothing. Write roll or bank.`);
  }

  /** Since these are whole, a mark before three digits can only part the thousands. */
  function readNumber(column, text) {
    let plain = text.replace(/[−–]/g, "-").replace(/^\+/, "");
    if (THOUSANDS.test(plain)) plain = plain.replace(/[^\d-]/g, "");
    const whole = plain.match(/^(-?\d{1,9})([.,]0+)?$/);
    if (whole) return Number(whole[1]) + 0;
    throw new Slip(`Under ${column}, ${quoted(text)} is not a whole number. Write digits only.`);
  }

  /** A slip's message. Anything else is a bug, and is thrown on. */
  function messageOf(error) {
    if (error instanceof Slip) return error.message;
    throw error;
  }

  return { Slip, NOTHING, ACTIONS, readDice, refuseDate, readAction, readNumber, messageOf };
})();
