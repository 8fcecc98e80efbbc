// The advisor's page: one position, or the score of a whole game.

import { siteGames } from "./catalog.js";
import { companionView } from "./companion.js";
import { button, el, fill } from "./dom.js";
import * as link from "./link.js";
import { createPage } from "./page.js";
import { positionView } from "./position.js";

const page = createPage("advisor");

const views = [
  { title: "One position", given: {}, ...positionView(page) },
  { title: "Keep score", given: { mode: "setup" }, ...companionView(page) },
];
let current = views[0];

/** Each view is found again as it was left. */
function switchTo(view) {
  if (view === current) return;
  current.left = location.hash;
  location.hash = view.left || link.write({ game: page.view.dataset.game, ...view.given });
}

const tabs = el("div.play-tabs", { role: "group", "aria-label": "Use" });

function follow(found, isLatest) {
  current = views[Number(Boolean(found?.has("mode")))];
  const tab = (view, at) => {
    const state = { "aria-pressed": String(view === current) };
    return button("", `view-${at}`, () => switchTo(view), state, view.title);
  };
  fill(tabs, views.map(tab));
  return current.follow(found ?? new URLSearchParams(), isLatest);
}

if (siteGames.length) {
  page.notice.before(tabs);
  page.watch(follow);
} else fill(page.view, "This site has no games to advise on.");
