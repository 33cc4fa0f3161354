// The puzzle page and its three tabs.
import "doudizhu/puzzles/strings.js";
import { onBoardKey } from "doudizhu/puzzles/board.js";
import * as endgames from "doudizhu/puzzles/endgames.js";
import * as entry from "doudizhu/puzzles/entry.js";
import * as mistakes from "doudizhu/puzzles/mistakes.js";

const TABS = new Map(Object.entries({ endgames, entry, mistakes }));
const page = document.querySelector("#puzzles");

export function show({ tab, ...parameters }) {
  const name = (page.dataset.shown = TABS.has(tab) ? tab : "endgames");
  for (const link of page.querySelectorAll("[data-tab]")) link.ariaCurrent = link.dataset.tab === name ? "true" : null;
  TABS.get(name).show(parameters);
}

export function redraw() {
  TABS.get(page.dataset.shown)?.redraw();
}

window.addEventListener("keydown", (event) => {
  if (!page.hidden && page.dataset.shown !== "entry" && !event.target.closest("select, summary")) onBoardKey(event);
});
