// Controls that each edit one key of a draft of the rules. What is typed goes into the draft even
// if it is wrong, so that `format.js` alone says what is allowed.

import { range } from "../play/data.js";
import { el, field, select } from "../play/dom.js";
import * as numbers from "./numbers.js";

/** `typed()` follows an edit, and `reshaped(focusKey)` one that changes the form itself. */
export function inputsFor({ typed, reshaped }) {
  const opened = new Set(["combos", "ending", "house"]); // the folds

  // A phone's numeric keypad may have no minus sign and no space.
  const KINDS = {
    words: { read: (text) => text },
    number: { read: numbers.whole, inputmode: "numeric" },
    decimal: { read: numbers.decimal, inputmode: "decimal" },
    signed: { read: numbers.whole },
    list: { read: numbers.list, empty: [] },
  };

  function box(label, key, kind, value, set, placeholder = false) {
    const { read, inputmode = false, empty = null } = KINDS[kind];
    const input = el("input", {
      id: `play-${key}`,
      "data-key": key,
      inputmode,
      placeholder,
      autocomplete: "off",
      value: Array.isArray(value) ? value.join(" ") : value ?? "",
      onfocus: () => inputmode && input.select(),
      oninput() {
        set(input.value.trim() ? read(input.value.trim()) : empty);
        typed();
      },
    });
    return field(label, key, input);
  }

  /** For the keys of one table. `prefix` sets its controls apart from those of the others. */
  function of(table, prefix = "") {
    const text = (label, key, kind, placeholder) =>
      box(label, prefix + key, kind, table[key], (n) => (table[key] = n), placeholder);

    /** `set` may return the key of a control to go on from. */
    const menu = (label, key, choices, chosen, set) =>
      select(label, prefix + key, choices, chosen, (value) => reshaped(set(value)));

    /** `then()` brings the other keys into line. */
    const choice = (label, key, choices, then) =>
      menu(label, key, choices, table[key], (value) => {
        table[key] = value;
        then?.();
      });

    function tick(label, key, [off, on] = [false, true]) {
      function onchange({ target }) {
        table[key] = target.checked ? on : off;
        typed();
      }
      const state = { type: "checkbox", "data-key": prefix + key, checked: table[key] === on };
      return el("label.lab-tick", {}, el("input", { ...state, onchange }), label);
    }

    /**
     * A box for each number from 1 to `count`. Entries beyond those stay in the draft. With
     * `blank`, the key holds a list, which that fills out.
     */
    function grid(legend, key, count, kind, { name = String, hint, blank } = {}) {
      const isList = blank !== undefined;
      const cells = isList
        ? Object.fromEntries((table[key] ?? []).map((each, at) => [at + 1, each]))
        : table[key];
      const length = Math.max(count, ...Object.keys(cells));
      const set = (number) => (value) => {
        if (value === null) delete cells[number];
        else cells[number] = value;
        if (!isList) return;
        const list = range(length, 1).map((each) => cells[each] ?? blank);
        table[key] = list.some((each) => each !== blank) ? list : null;
      };
      const boxes = range(count, 1).map((n) =>
        box(name(n), `${prefix}${key}-${n}`, kind, cells[n], set(n), hint?.(n) ?? blank ?? false)
      );
      return el("fieldset", {}, el("legend", {}, legend), el("div.lab-grid", {}, boxes));
    }

    return { text, menu, choice, tick, grid };
  }

  /** It stays as the reader left it when the form is drawn again. */
  function fold(key, summary, ...children) {
    const onclick = () => opened[details.open ? "delete" : "add"](key);
    const details = el(
      "details",
      { open: opened.has(key) },
      el("summary", { onclick }, summary),
      el("div.lab-fields", {}, children),
    );
    return details;
  }

  const counts = (most) => range(most, 1).map((count) => [count, count]);

  return { of, box, fold, counts, unfold: (key) => opened.add(key), reshaped };
}
