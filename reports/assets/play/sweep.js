// One press-your-luck turn, solved backwards. With t points and about to roll in state s,
//
//     rolled(t, s) = P(bust) bust(s) + Σ P(roll) max over options (p, s') of kept(t + p, s')
//     kept(t, s)   = max(bank(t), rolled(t, s)), or rolled(t, s) alone after a `must_roll` keep
"use strict";

Hotdice.sweep = (() => {
  const BUSY_MS = 30; // the longest that the page goes without answering a tap

  /** `bank` is by turn points. From `cap` up, rolling counts as a bust. Gives rolled(t, s). */
  async function sweep(listed, bank, bust, cap) {
    const menu = {
      ...listed,
      weight: Float64Array.from(listed.weight),
      options: Int32Array.from(listed.options),
      step: Int32Array.from(listed.step),
    };
    const [states, worstBust] = [bust.length, bust.reduce((a, b) => Math.min(a, b))];
    const plan = new Float64Array(2 * states * bank.length); // [t, state, may bank]
    let rested = performance.now();
    for (let t = bank.length - 1; t >= 0; t--) {
      const row = 2 * states * t;
      if (t >= cap) plan.fill(worstBust, row, row + 2 * states);
      else solveRow(menu, plan, row, bust);
      for (let at = row; at < row + 2 * states; at += 2) plan[at + 1] = Math.max(plan[at], bank[t]);
      if (performance.now() - rested > BUSY_MS) {
        await new Promise((resume) => setTimeout(resume));
        rested = performance.now();
      }
    }
    return (t, state) => plan[2 * (states * t + state)];
  }

  /** An option's `step` is how far on in the plan it leads. */
  function solveRow({ rolls, weight, options, step, total, bust: busts }, plan, row, bust) {
    let roll = 0;
    let option = 0;
    for (let state = 0; state < bust.length; state++) {
      let sum = busts[state] * bust[state];
      for (const lastRoll = roll + rolls[state]; roll < lastRoll; roll++) {
        let best = -Infinity;
        for (const lastOption = option + options[roll]; option < lastOption; option++) {
          const value = plan[row + step[option]];
          if (value > best) best = value;
        }
        sum += weight[roll] * best;
      }
      plan[row + 2 * state] = sum / total[state];
    }
  }

  return sweep;
})();
