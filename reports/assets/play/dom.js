// Elements and wording that both pages use. Text only ever enters the page as text.
"use strict";

Hotdice.dom = (() => {
  const NEGLIGIBLE = 1e-9; // A smaller cost is the tables' rounding.

  /** `el("p.a.b", {attribute, onevent}, ...children)`. False children and attributes are dropped. */
  function el(selector, attributes, ...children) {
    const [tag, ...classes] = selector.split(".");
    const element = document.createElement(tag);
    if (classes.length) element.className = classes.join(" ");
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element[name] = value;
      else if (value !== false) element.setAttribute(name, value === true ? "" : value);
    }
    element.append(...present(children));
    return element;
  }

  const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

  /** Replaces children. Focus stays with the control of the same `data-key`, if there is one. */
  function fill(parent, ...children) {
    const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
    parent.replaceChildren(...present(children));
    if (key) focus(parent, key);
  }

  function focus(parent, key) {
    parent.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
  }

  const button = (classes, key, onclick, attributes, ...children) =>
    el(`button${classes}`, { type: "button", "data-key": key, onclick, ...attributes }, children);

  /** `choices` is pairs of a value and its label. */
  function select(label, key, choices, chosen, change) {
    const options = choices.map(([value, text]) =>
      el("option", { value, selected: value === chosen }, text),
    );
    const onchange = (event) => change(choices[event.target.selectedIndex][0]);
    return field(
      label,
      key,
      el("select", { id: `play-${key}`, "data-key": key, onchange }, options),
    );
  }

  const field = (label, key, control) =>
    el("div.play-field", {}, el("label", { for: `play-${key}` }, label), control);

  const die = (face) =>
    face <= 6
      ? el(`span.die.die-${face}`, { role: "img", "aria-label": face })
      : el("span.die", {}, face);

  /** Dice not among `kept`, where that is given, are dimmed. */
  function dice(faces, kept = faces) {
    const waiting = [...kept];
    const drawn = faces.map((face) => {
      const at = waiting.indexOf(face);
      if (at < 0) return el("span.play-left", {}, die(face));
      waiting.splice(at, 1);
      return die(face);
    });
    return el("span.play-dice", {}, drawn);
  }

  const rules = (game) =>
    el(
      "details.play-rules",
      {},
      el("summary", {}, `The rules of ${game.name}`),
      el(
        "ul",
        {},
        game.rules.map((rule) => el("li", {}, rule)),
      ),
    );

  /** A problem's message. Anything else is a bug, and is thrown on. */
  function problem(error, lead = "") {
    if (!(error instanceof Hotdice.Problem)) throw error;
    return el("p.play-problem", {}, lead, error.message);
  }

  const BAD_LINK = "That link could not be opened. ";

  const decimal = (value, digits = 0) =>
    (Number(value.toFixed(digits)) || 0)
      .toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits })
      .replace("-", "−");

  /** Never rounds a doubt into a certainty. */
  function percent(chance) {
    if (chance > NEGLIGIBLE && chance < 0.0005) return "<0.1%";
    if (chance < 1 - NEGLIGIBLE && chance >= 0.9995) return ">99.9%";
    return `${decimal(100 * chance, 1)}%`;
  }

  /** Never rounds a cost down to nothing. */
  const cost = (amount, digits) =>
    amount < 10 ** -digits ? `<${decimal(10 ** -digits, digits)}` : decimal(amount, digits);
  const chanceCost = (chance) => `${cost(100 * chance, 2)}%`;
  const countDice = (count) => (count === 1 ? "1 die" : `${count} dice`);

  const action = (game, position, play) =>
    play.action === "roll"
      ? `Roll ${countDice(play.dice)}`
      : `${game.family.words.bank} ${decimal(position.turn + play.points)}`;

  /** As in "keep ⚄⚄, roll 2 dice". */
  const phrase = (game, position, play) => [
    "keep ",
    dice(play.keep),
    `, ${action(game, position, play).toLowerCase()}`,
  ];

  return {
    NEGLIGIBLE,
    BAD_LINK,
    el,
    fill,
    focus,
    button,
    select,
    field,
    die,
    dice,
    rules,
    problem,
    decimal,
    percent,
    cost,
    chanceCost,
    countDice,
    action,
    phrase,
  };
})();
