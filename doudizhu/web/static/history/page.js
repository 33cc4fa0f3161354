// The history page: it fetches the games and the progress, exports records and orders reviews.
import "doudizhu/history/strings.js";
import { challengesPanel, gamesList, levelsPanel } from "doudizhu/history/lists.js";
import { trendPanels } from "doudizhu/history/trends.js";
import { fetchJson, fetchJsonLines } from "doudizhu/shared/api.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { replaceFragment } from "doudizhu/shared/pages.js";

const $ = (selector) => document.querySelector(`#history ${selector}`);

let page = 1;
let list = null;
let progress = null;
let problem = null;
let reviewsLeft = 0;

/** `owner` is the key in the link that the server prints, which makes this browser the owner's. */
export function show(parameters) {
  if (parameters.owner) {
    localStorage.playerKey = encodeURIComponent(parameters.owner);
    replaceFragment("history");
  }
  page = /^[1-9]\d{0,5}$/.test(parameters.page) ? parameters.page : 1;
  attempt(load);
}

export function redraw() {
  Object.assign($(".problem"), { hidden: !problem, textContent: problem?.message ?? "" });
  $("#games").hidden = !list;
  if (!list) return;
  keepingFocus(() => {
    fill($("#trends"), list.count > 0 && trendPanels(progress, reviewButton()));
    fill($("#games"), gamesList(list, () => attempt(exportRecords)));
    fill($("#results"), levelsPanel(progress.levels), challengesPanel(progress.challenges));
  });
}

async function attempt(work) {
  problem = null;
  await work().catch((refusal) => (problem = refusal));
  redraw();
}

async function load() {
  const asked = page;
  const answers = await Promise.all([fetchJson(`history?page=${page}`), fetchJson("history/progress")]);
  if (asked === page) [list, progress] = answers;
}

async function exportRecords() {
  const { records } = await fetchJson("history/records");
  const href = URL.createObjectURL(new Blob([records], { type: "application/jsonl" }));
  html("a", { href, download: "doudizhu-games.jsonl" }).click();
}

function reviewButton() {
  const count = progress.unreviewed.length;
  const label = reviewsLeft ? t("reviewsLeft", reviewsLeft) : t("reviewLatest", count);
  const onclick = () => attempt(reviewLatest);
  return count > 0 && html("button", { "data-key": "reviewLatest", disabled: reviewsLeft > 0, onclick }, label);
}

async function reviewLatest() {
  const games = progress.unreviewed;
  try {
    for (const [done, game] of games.entries()) {
      reviewsLeft = games.length - done;
      redraw();
      for await (const line of fetchJsonLines("review", { game })) if (line.review) await load();
    }
  } finally {
    reviewsLeft = 0;
  }
}
