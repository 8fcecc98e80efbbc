// The form's lists of combos and of events.

import { range } from "../play/data.js";
import { button, el, fill } from "../play/dom.js";
import * as draft from "./draft.js";
import * as format from "./format.js";
import * as sentences from "./sentences.js";

export function matchersFor(rules, inputs) {
  const KINDS = {
    faces: "These very dice",
    alike: "Dice that are alike",
    dice: "Any dice, or a total",
    nothing: "A roll with no other score",
  };
  const EFFECTS = { bust: "You bust", wipe: "You lose your whole score", win: "You win at once" };
  const USUAL = {
    "three-pairs": { alike: [2, 2, 2] },
    "straight": { faces: range(Math.min(rules.dice, rules.sides), 1) },
    "two-triples": { alike: [3, 3] },
    "four-and-pair": { alike: [4, 2] },
    "full-house": { alike: [3, 2] },
    "pair": { alike: [2] },
    "triple": { alike: [3] },
    "four-alike": { alike: [4] },
    "five-alike": { alike: [5] },
    "six-alike": { alike: [6] },
    "nothing": { nothing: rules.dice },
  };

  const inPlay = (combo) => draft.comboInPlay(combo, rules.sides);

  function dice(matcher, { menu, choice, text }, kinds) {
    const { kind } = matcher;
    const counts = inputs.counts(format.DICE);
    function become(wanted) {
      if (matcher.mode === "table") matcher.points ??= usualPoints();
      matcher[wanted] ??= { faces: [1], alike: [2], dice: 1, nothing: rules.dice }[wanted];
      matcher.kind = wanted;
    }
    return [
      menu("Which dice", "kind", kinds.map((key) => [key, KINDS[key]]), kind, become),
      kind === "faces" && text("The dice, as in 1 2 3", "faces", "list"),
      kind === "alike" && text("Group sizes: 2 2 is two pairs", "alike", "list"),
      (kind === "dice" || kind === "nothing") && choice("How many dice", kind, counts),
      kind === "dice" && text("Their total, if it matters", "total", "number"),
    ];
  }

  /** It keeps the game's scale and its unit, and so keeps it quick to solve. */
  function usualPoints() {
    const amounts = ({ points }) => (format.isTable(points) ? Object.values(points) : points);
    return Math.max(1, ...rules.combos.map(inPlay).flatMap(amounts).filter(Number.isInteger));
  }

  function points(combo, { menu, text }, prefix) {
    const mode = draft.modeOf(combo);
    const modes = [["fixed", "A fixed number"], ["sum", "The sum of the pips"]];
    if (combo.kind === "alike") modes.push(["table", "A number for each face"]);
    function become(wanted) {
      const usual = usualPoints();
      const table = Object.fromEntries(range(rules.sides, 1).map((face) => [face, usual]));
      if (wanted === "fixed") combo.points ??= usual;
      if (wanted === "table") combo.byFace ??= table;
      combo.mode = wanted;
    }
    const { grid } = inputs.of({ points: combo.byFace }, prefix);
    return [
      mode === "fixed" && text("Points", "points", "number"),
      mode === "table" && grid("Points by face", "points", rules.sides, "number", {
        name: (face) => `${face}s`,
      }),
      menu("It scores", "mode", modes, mode, become),
    ];
  }

  const flags = (combo, { tick }) => [
    tick("You must roll again after taking it", "must_roll"),
    combo.kind === "alike" && tick("Hot: each further die of that number scores it again", "hot"),
  ];

  const worth = (combo) => combo.points && sentences.pointsOf(rules, combo);

  function entry(key, matcher, at) {
    const prefix = `${key}-${at}-`;
    const controls = inputs.of(matcher, prefix);
    const kinds = format.MATCHERS.filter((kind) => rules.combos || kind !== "nothing");
    const effects = Object.entries(EFFECTS).filter(([effect]) => rules.combos || effect === "win");
    function remove() {
      rules[key].splice(at, 1);
      inputs.reshaped(`${key}-add`);
    }
    const title = el("span.lab-title", {});
    const retitle = () =>
      fill(
        title,
        el("span", {}, sentences.titled(matcher.name || "unnamed")),
        " ",
        el("span.play-muted", {}, EFFECTS[matcher.effect] ?? worth(inPlay(matcher))),
      );
    retitle();
    const fold = inputs.fold(
      matcher,
      title,
      key === "combos" && points(matcher, controls, prefix),
      dice(matcher, controls, kinds),
      key === "combos" ? flags(matcher, controls) : controls.choice("Then", "effect", effects),
      controls.text("Name", "name", "words"),
      el("div.lab-wide", {}, button("", `${prefix}remove`, remove, {}, "Remove")),
    );
    fold.oninput = retitle;
    return fold;
  }

  /** Returns the key of the control to go on from. */
  function add(key, name, matcher, focus) {
    const names = range(rules[key].length + 1, 1).map((n) => (n > 1 ? `${name} ${n}` : name));
    const free = names.find((each) => !rules[key].some((other) => other.name === each));
    rules[key].push(draft.ofMatcher({ name: free, ...structuredClone(matcher) }));
    inputs.unfold(rules[key].at(-1));
    return `${key}-${rules[key].length - 1}-${focus}`;
  }

  function combos() {
    const same = (usual, combo) => String(usual[combo.kind]) === String(combo[combo.kind]);
    const isNew = (usual) => !rules.combos.some((combo) => same(usual, combo));
    const offered = Object.keys(USUAL)
      .filter((name) => sentences.canMatch(rules, USUAL[name]) && isNew(USUAL[name]))
      .map((name) => [name, sentences.titled(name)]);
    const choices = [["", "Choose…"], ...offered, ["new combo", "Something else"]];
    function chosen(name) {
      const combo = { ...(USUAL[name] ?? { faces: [1] }), points: usualPoints() };
      return add("combos", name, combo, "points");
    }
    return [
      el("div.lab-wide.lab-list", {}, rules.combos.map((each, at) => entry("combos", each, at))),
      inputs.of(rules).menu("Add a way to score", "combos-add", choices, "", chosen),
    ];
  }

  function events() {
    const event = { alike: [rules.dice], effect: rules.combos ? "bust" : "win" };
    const more = () => inputs.reshaped(add("events", "special roll", event, "kind"));
    return [
      el("div.lab-wide.lab-list", {}, rules.events.map((each, at) => entry("events", each, at))),
      el("div.lab-wide", {}, button("", "events-add", more, {}, "Add a special roll")),
    ];
  }

  return { combos, events };
}
