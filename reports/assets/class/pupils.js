// Which group each row belongs to, and which names are one pupil: {name, group, rows, sameAs}.

import { nameKey, problemIn } from "./rows.js";
import { countsOf, groupBy, quoted, remark, say } from "./vocabulary.js";

const GROUP_TITLE = /\b(group|team|table) \w+/i;
const SHORTEST_ALIKE = 4; // Shorter names often differ by one letter.
const RARER = 3; // A mistyped name has at most a third of the rows of the right one.

const fullName = ({ name, group }) => `${name} (${group})`;
const personOf = (pupil) => (pupil.sameAs ? personOf(pupil.sameAs) : pupil);

/** What a column, a title or a tab calls the group. Empty if none does. */
export function statedGroup({ titles, sheet }, { group }) {
  if (group) return /^\d+$/.test(group) ? `Group ${group}` : group;
  const texts = [...titles.toReversed(), sheet.name];
  return texts.map((text) => text.match(GROUP_TITLE)).find(Boolean)?.[0] ?? "";
}

/** The rows of play, each with its group and with a name that only its pupil has. */
export function identify(tables, rows, problems, notes) {
  const play = rows.filter(({ kind }) => kind !== "names");
  findGroups(tables, play, notes);
  const named = groupBy(
    play.filter((row) => row.player),
    (r) => `${r.group}\n${nameKey(r.player)}`,
  );
  const pupils = [...named.values()].map((own) => (
    { name: own[0].player, group: own[0].group, rows: own }
  ));
  for (const row of rows) {
    const slip = row.kind === "names" && join(row, pupils);
    if (slip) problems.push(remark(row.source, row.number, slip));
  }
  const people = pupils.filter(({ sameAs }) => !sameAs);
  const namesakes = groupBy(people, ({ name }) => nameKey(name));
  for (const pupil of pupils) {
    const person = personOf(pupil);
    const name = namesakes.get(nameKey(person.name)).length > 1 ? fullName(person) : person.name;
    for (const row of pupil.rows) row.player = name;
  }
  for (const [{ name, rows: [row] }, ...others] of namesakes.values()) {
    const message = say("namesakes", { name: quoted(name), count: others.length + 1 });
    if (others.length) notes.push(problemIn(row, message));
  }
  reportLikenesses(people, problems, notes);
  return play;
}

function findGroups(tables, rows, notes) {
  const [groups, byPlayers] = [[], new Map()];
  for (const part of groupBy(rows, (row) => row.group.toLowerCase() || row.table).values()) {
    const table = tables[part[0].table];
    const stated = statedGroup(table, part[0]);
    const key = [...new Set(part.map((row) => nameKey(row.player)))].filter(Boolean).sort().join(
      "\n",
    );
    if (!byPlayers.has(key)) byPlayers.set(key, []);
    const twin = byPlayers.get(key).find((other) =>
      !(stated && other.stated) || other.stated.toLowerCase() === stated.toLowerCase()
    );
    if (twin) {
      const message = say("same_group", { group: quoted(twin.label) });
      notes.push(remark(table.sheet.source, table.head.number, message));
      twin.parts.push(part);
    } else {
      groups.push({ stated, label: stated || table.sheet.name, parts: [part] });
      byPlayers.get(key).push(groups.at(-1));
    }
  }
  const [uses, seen] = [countsOf(groups.map(({ label }) => label)), new Map()];
  for (const { label, parts } of groups) {
    seen.set(label, (seen.get(label) ?? 0) + 1);
    const name = uses.get(label) > 1 ? `${label}, table ${seen.get(label)}` : label;
    for (const row of parts.flat()) row.group = name;
  }
}

/** Follow a row of `name, same as`, or say what is wrong with it. */
function join(row, pupils) {
  const names = [row.player, row.cells["same as"]];
  const keys = names.map(nameKey);
  const [own, others] = keys.map((key) =>
    pupils.filter((pupil) => key === nameKey(pupil.name) || key === fullName(pupil).toLowerCase())
  );
  if (!own.length || !others.length) {
    return say("unknown_name", { name: quoted(names[own.length ? 1 : 0]) });
  }
  for (const pupil of own) {
    const near = others.filter(({ group }) => group === pupil.group);
    const targets = keys[0] === keys[1] ? others.slice(0, 1) : near.length ? near : others;
    if (new Set(targets.map(personOf)).size > 1) {
      return say("unclear_name", { name: quoted(names[1]), example: quoted(fullName(targets[0])) });
    }
    if (personOf(pupil) !== personOf(targets[0])) personOf(pupil).sameAs = personOf(targets[0]);
  }
  return "";
}

/** Names in one group that differ by accents or marks are a problem, and by a letter a note. */
function reportLikenesses(people, problems, notes) {
  const seen = new Map();
  for (const person of people.toSorted((a, b) => b.rows.length - a.rows.length)) {
    const letters = lettersOf(person.name);
    const keys = [letters, ...lessALetter(person.name)].filter(Boolean)
      .map((each) => `${person.group}\n${each}`);
    const other = seen.get(keys.find((key) => seen.has(key)));
    if (other) {
      const message = say("like_name", { name: quoted(person.name), other: quoted(other.name) });
      const problem = problemIn(person.rows[0], message);
      if (letters === lettersOf(other.name)) problems.push(problem);
      else if (RARER * person.rows.length <= other.rows.length) notes.push(problem);
    }
    for (const key of keys) if (!seen.has(key)) seen.set(key, person);
  }
}

const lettersOf = (name) => name.toLowerCase().normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");

/** Two names that share one of these are one keystroke apart. Numbers and initials are meant. */
function lessALetter(name) {
  const letters = [...lettersOf(name)];
  if (letters.length < SHORTEST_ALIKE || letters.length > 30 || /\d| .\.?$/.test(name)) return [];
  return letters.map((_, at) => letters.toSpliced(at, 1).join(""));
}
