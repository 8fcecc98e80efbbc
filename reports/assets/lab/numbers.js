// Typed numbers, read as `files/fields.py` reads those of a rule file. Text that a rule file would
// refuse is returned as it is, so that `format.js` refuses it under the name of its rule.

const LONGEST = 40;
const LEADING_ZERO = /^[-+]?0[\d_]+$/;
const DIGITS = /^[-+]?(\d+(_\d+)*|[1-9]\d{0,2}(,\d{3})+)$/;
// 10.000 is left out: it is ten in some countries and ten thousand in others.
const POINT_OR_POWER = /^[-+]?\d+(\.00?|(\.\d+)?e\+?\d{1,2})$/i;
const DECIMAL = /^[-+]?(\d+(_\d+)*\.?\d*|\.\d+)(e[-+]?\d{1,3})?$/i;
// A dash parts two dice, as in 1-2-3, unless it could be a minus sign.
const BETWEEN_ITEMS = /\s*[,/]\s*|(?<=\d)[-–](?=\d)|\s+[-–]\s+|\s+/;

/** Without the power of ten, the sign, the point and the zeros at either end. */
const significant = (numeral) => numeral.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

/** Null unless the text fits one of the patterns, and a float holds all of its digits. */
function read(text, ...patterns) {
  const numeral = text.replaceAll("−", "-");
  if (numeral.length > LONGEST || LEADING_ZERO.test(numeral)) return null;
  if (!patterns.some((pattern) => pattern.test(numeral))) return null;
  const number = Number(numeral.replace(/[,_]/g, ""));
  const isExact = Number.isFinite(number) && significant(String(number)) === significant(numeral);
  return isExact ? number : null;
}

export function whole(text) {
  const number = read(text, DIGITS, POINT_OR_POWER);
  return Number.isInteger(number) ? number : text;
}

export const decimal = (text) => read(text, DECIMAL) ?? text;

export function list(text) {
  const items = text.replace(/\s*,$/, "").split(BETWEEN_ITEMS).map(whole);
  return items.every(Number.isInteger) ? items : text;
}
