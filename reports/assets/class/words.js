// What the tests of a class's play show, in sentences.
"use strict";

Hotdice.records.words = (() => {
  const { sum, records: { statistics: { misfit } } } = Hotdice;
  const SURPRISING = 0.05;
  const MEASURES = {
    points: ["points", "best play for points"],
    rolls: ["rolls", "keeping the most points and never banking"],
    lost: ["points lost to the bust", "keeping the most points and never banking"],
  };

  /** A half that falls short by a rounding error is still a half. */
  const decimal = (value, digits) => Hotdice.dom.decimal(Number(value.toFixed(7)), digits);
  const finding = (topic, answer, chance = null) => ({ topic, answer, p_value: chance });
  const ESTIMATED = finding(
    "estimate",
    "Some of these positions are not solved exactly, so costs and luck are estimates.",
  );
  const counted = (count, one) => `${decimal(count)} ${one}${count === 1 ? "" : "s"}`;
  const p = (value) => (value < 0.001 ? "p < 0.001" : `p = ${decimal(value, 3)}`);

  function ofMean({ measure, turns, mean, expected, low, high, p_value: chance, exact }) {
    const [what, play] = MEASURES[measure];
    const side = mean > expected ? "high" : "low";
    const verdict = chance < SURPRISING ? `surprisingly ${side}` : "no surprise";
    const method = exact ? "" : ", by the normal approximation";
    const answer = `The mean of ${counted(turns, "turn")} is ${decimal(mean, 2)} ${what}, which ` +
      `is ${verdict} for ${play} (${p(chance)}${method}). That averages ${decimal(expected, 2)}, ` +
      `and 19 times in 20 a sample of this size averages from ${decimal(low, 2)} to ` +
      `${decimal(high, 2)}.`;
    return finding(measure, answer, chance);
  }

  /** Where players bank, these depend on how they play, so there is nothing to test. */
  function ofCount(measure, seen) {
    const mean = decimal(sum(seen) / seen.length, 2);
    if (measure === "rolls") return finding(measure, `A turn took ${mean} rolls on average.`);
    return finding(measure, `A bust lost ${mean} points on average.`);
  }

  function ofLikeness([nearest, ...rest]) {
    const others = rest.filter((each) => each.p_bound >= SURPRISING).length;
    let doubt = "Chance can explain the gap to that one alone.";
    if (nearest.p_bound < SURPRISING) {
      doubt = "Yet the gap is too large for chance, so the class plays none of them.";
    } else if (others) doubt = `So few turns cannot rule out ${others} of the others.`;
    const answer = `Of ${rest.length + 1} ways to play, the scores are nearest to`;
    return finding("strategy", `${answer} “${nearest.title}”. ${doubt}`);
  }

  function ofDice(faces, chance) {
    const total = decimal(sum(faces, ({ seen }) => seen));
    if (chance === null) return finding("dice", `Too few dice were rolled to test them: ${total}.`);
    if (chance >= SURPRISING) {
      const answer = `The ${total} dice that were rolled show no sign of bias (${p(chance)}).`;
      return finding("dice", answer, chance);
    }
    const oddness = (face) => Number(misfit(face).toFixed(6));
    const odd = faces.reduce((a, b) => (oddness(b) > oddness(a) ? b : a));
    const answer = `The ${total} dice are surprisingly uneven (${p(chance)}): ${odd.face} came ` +
      `up ${counted(odd.seen, "time")}, against ${decimal(odd.expected, 1)} expected. Fair dice ` +
      "fail this test 1 time in 20, and slips in the record can be the cause too.";
    return finding("dice", answer, chance);
  }

  function ofStreaks({ rolls, seen, expected }, chance) {
    const count = `After two or more scoring rolls, ${decimal(seen)} of ` +
      `${counted(rolls, "risky roll")} bust, against ${decimal(expected, 1)} expected from the ` +
      "dice that were picked up.";
    if (chance === null) {
      return finding("streaks", `${count} That is too few to test either belief about streaks.`);
    }
    const belief = seen > expected ? "a bust were due" : "luck continued";
    const verdict = chance >= SURPRISING
      ? `There is no sign that luck continues, or that a bust is due (${p(chance)}).`
      : `It looks as if ${belief} (${p(chance)}). Dice with no memory are flagged so 1 time in ` +
        "20, so play on, and check that every bust was written down.";
    return finding("streaks", `${count} ${verdict}`, chance);
  }

  return { ESTIMATED, counted, ofMean, ofCount, ofLikeness, ofDice, ofStreaks };
})();
