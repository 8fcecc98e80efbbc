// One turn of a race, solved backwards. With t points and about to roll in state s,
//
//     rolled(t, s) = P(bust) bust(s) + Σ P(roll) max over moves (p, s') of kept(t + p, s')
//     kept(t, s)   = max(bank(t), rolled(t, s)), or rolled(t, s) alone where it must roll
//
// The tables are those of `solver/grouping.py`.
"use strict";

Hotdice.sweep = (() => {
  const BUSY_MS = 30; // the longest that the page goes without answering a tap
  const DIP = 1e-12; // A smaller fall in the payoffs is only rounding.
  const typedCopies = new WeakMap();

  function typed(groups) {
    if (!typedCopies.has(groups)) {
      const copy = ([name, numbers]) => {
        const kind = name === "weight" || name === "times" ? Float64Array : Int32Array;
        return [name, kind.from(numbers)];
      };
      typedCopies.set(groups, Object.fromEntries(Object.entries(groups).map(copy)));
    }
    return typedCopies.get(groups);
  }

  /**
   * `bank` is by turn points, and `bust` by kind. From `cap` up, the turn is banked as soon as the
   * rules allow. Gives rolled(t, s) below that.
   */
  async function sweep(turn, bank, bust, cap) {
    const { cells, forced, escape } = turn;
    const plan = new Float64Array(cells * bank.length);
    const rolled = new Float64Array(forced.length * bank.length);
    let [groups, lowest, rested] = [turn.pruned, Infinity, performance.now()];
    for (let t = bank.length - 1; t >= 0; t--) {
      const row = rolled.subarray(forced.length * t, forced.length * (t + 1));
      if (t < cap) solveRow(turn, typed(groups), plan, cells * t, bust, row);
      else row.set(escape.map((chances) => mean(chances, [...bust, bank[t]])));
      for (let state = 0; state < row.length; state++) {
        plan[cells * t + state] = t < cap ? Math.max(row[state], bank[t]) : bank[t];
        if (forced[state]) plan[cells * t + forced[state]] = row[state];
      }
      // Below a dip in the payoffs, fewer points may be better, so every move counts.
      if (bank[t] > lowest + DIP) groups = turn.merged;
      lowest = Math.min(lowest, bank[t]);
      if (performance.now() - rested > BUSY_MS) {
        await new Promise((resume) => setTimeout(resume));
        rested = performance.now();
      }
    }
    return (t, state) => rolled[forced.length * t + state];
  }

  const mean = (chances, worths) => chances.reduce((sum, p, at) => sum + p * worths[at], 0);

  function solveRow(turn, groups, plan, first, bust, row) {
    const { uses, group, times } = groups;
    const worth = solveGroups(groups, plan, first);
    let use = 0;
    for (let state = 0; state < row.length; state++) {
      let sum = turn.bust[state] * bust[turn.kind[state]];
      for (const end = use + uses[state]; use < end; use++) sum += times[use] * worth[group[use]];
      row[state] = sum / turn.total[state];
    }
  }

  /** A move's `step` is how far on in the plan it leads. */
  function solveGroups({ rolls, weight, moves, step }, plan, first) {
    const worth = new Float64Array(rolls.length);
    let [roll, move] = [0, 0];
    for (let group = 0; group < rolls.length; group++) {
      for (const lastRoll = roll + rolls[group]; roll < lastRoll; roll++) {
        let best = -Infinity;
        for (const lastMove = move + moves[roll]; move < lastMove; move++) {
          const value = plan[first + step[move]];
          if (value > best) best = value;
        }
        worth[group] += weight[roll] * best;
      }
    }
    return worth;
  }

  return sweep;
})();
