// Rules as a file that hotdice reads. It is whole, so that it needs no game to extend.

import { brief } from "./format.js";

const PLAIN = /^[a-z][\w-]*( [\w-]+)*$/i;
const KEYWORD = /^(null|true|false|yes|no|on|off)$/i;

function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (typeof value === "object") {
    const entries = Object.entries(value).map(([key, each]) => `${key}: ${written(each)}`);
    return `{${entries.join(", ")}}`;
  }
  return PLAIN.test(value) && !KEYWORD.test(value) ? value : JSON.stringify(value);
}

function lines([key, value]) {
  if (key !== "combos" && key !== "events") return `${key}: ${written(value)}`;
  return [`${key}:`, ...value.map(({ name, ...rest }) => `  ${written(name)}: ${written(rest)}`)];
}

export const text = (rules) => `${Object.entries(brief(rules)).flatMap(lines).join("\n")}\n`;

export function fileName({ name }) {
  const words = name.normalize("NFD").toLowerCase().replace(/\p{M}/gu, "").match(/[a-z0-9]+/g);
  return `${words?.slice(0, 6).join("-").slice(0, 60) ?? "our-game"}.yaml`;
}
