// The lab's worker. It answers the questions of `asking.js`, about one set of rules.

import { Problem } from "../../play/data.js";
import { solverFor } from "./solving.js";

const PROGRESS_MS = 100;
let solving, reported = 0;

function progress(done) {
  if (performance.now() - reported < PROGRESS_MS) return;
  reported = performance.now();
  postMessage({ done });
}

onmessage = ({ data: { rules, question, about } }) => {
  try {
    solving ??= solverFor(rules);
    const answer = solving[question](question === "toWin" ? progress : about);
    postMessage({ answer }, answer?.buffers ?? []);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    postMessage({ problem: error.message, tooLarge: error.tooLarge });
  }
};
