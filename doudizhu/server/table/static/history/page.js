// The history page: it fetches the games and the progress, exports records and orders reviews.
import "doudizhu/history/strings.js";
import { challengesPanel, gamesList, levelsPanel, roomsList } from "doudizhu/history/lists.js";
import { trendPanels } from "doudizhu/history/trends.js";
import { fetchJson, fetchJsonLines, onReconnect } from "doudizhu/shared/api.js";
import { ask } from "doudizhu/shared/dialogs.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { goTo } from "doudizhu/shared/pages.js";
import { fetchUnfinished, unfinishedList, warningFor } from "doudizhu/shared/unfinished.js";
import { startAfresh, tabKey } from "doudizhu/table/seats.js";

const $ = (selector) => document.querySelector(`#history ${selector}`);

let page = 1;
let list = null;
let progress = null;
let skill; // undefined until it is measured
let unfinished = [];
let rooms = { rooms: [], has_more: false };
let problem = null;
let reviewsLeft = 0;

export function show(parameters) {
  page = /^[1-9]\d{0,5}$/.test(parameters.page) ? parameters.page : 1;
  attempt(load);
  attempt(async () => ({ skill } = await fetchJson("history/skill")));
}

export function redraw() {
  Object.assign($(".problem"), { hidden: !problem, textContent: problem?.message ?? "" });
  $("#unfinished").hidden = !unfinished.length;
  $("#rooms").hidden = !rooms.rooms.length;
  $("#games").hidden = !list && !problem;
  if (!list) return void fill($("#games"), html("div", {}, exportButton()));
  keepingFocus(() => {
    fill($("#unfinished"), unfinishedList(unfinished, unfinishedButtons));
    fill($("#trends"), list.count > 0 && trendPanels(progress, skill, reviewButton()));
    fill($("#rooms"), roomsList(rooms, () => attempt(loadMoreRooms)));
    fill($("#games"), gamesList(list, exportButton()));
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
  const answers = await Promise.all([fetchJson(`history?page=${page}`), fetchJson("history/progress"), fetchUnfinished(), fetchJson("history/rooms")]);
  if (asked === page) [list, progress, unfinished, rooms] = answers;
}

async function loadMoreRooms() {
  rooms = await fetchJson(`history/rooms?count=${2 * rooms.rooms.length}`);
}

function unfinishedButtons(game) {
  return [
    html("button", { class: "primary", onclick: () => goTo("table", { seat: game.key }) }, t("goOn")),
    html("button", { onclick: () => attempt(() => giveUp(game)) }, t("giveUp")),
  ];
}

async function giveUp({ key, room, is_at_stake }) {
  if (!(await ask(html("p", {}, t(warningFor(room, is_at_stake))), t("giveUp")))) return;
  await fetchJson(`seats/${key}/leave`, {});
  if (key === tabKey()) return startAfresh();
  await load();
}

function exportButton() {
  return html("button", { "data-key": "exportRecords", onclick: () => attempt(exportRecords) }, t("exportRecords"));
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

onReconnect(() => problem?.status === 0 && show({ page }));
