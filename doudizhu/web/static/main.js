// The entry point: start-up, and navigation between the table, advice and review pages.
import { drawAdvice } from "doudizhu/advice.js";
import { fetchJsonLines } from "doudizhu/api.js";
import { onTableKey } from "doudizhu/keys.js";
import { switchLanguage, t, translatePage } from "doudizhu/language.js";
import { showReview } from "doudizhu/review.js";
import { askForSetup, chosenSetup, loadLevels, offeredLevel, preferences } from "doudizhu/setup.js";
import { currentTable, handlers, isUnfinished, openTable, redraw, resumeTable } from "doudizhu/table.js";

const $ = (selector) => document.querySelector(selector);
const reviewForm = $("#review form");
let redrawReview = () => {};

function showPage(name) {
  for (const button of document.querySelectorAll("nav button")) {
    const isShown = button.dataset.page === name;
    $(`#${button.dataset.page}`).hidden = !isShown;
    button.ariaCurrent = isShown ? "page" : null;
  }
}

async function review(record) {
  const [output, progress, problem] = ["#review .output", "#review progress", "#review .problem"].map($);
  if (!progress.hidden) return;
  const tryAgain = (turn) => {
    if (isUnfinished() && !confirm(t("leaveGame"))) return;
    showPage("table");
    openTable({ record, turn, role: preferences.role, level: preferences.level });
  };
  showPage("review");
  reviewForm.elements.record.value = record;
  output.replaceChildren();
  problem.textContent = "";
  redrawReview = () => {};
  Object.assign(progress, { hidden: false, value: 0 });
  try {
    for await (const line of fetchJsonLines("review", { record })) {
      if (line.review) redrawReview = showReview(output, line.review, tryAgain);
      else progress.value = line.progress;
    }
  } catch (refusal) {
    problem.textContent = refusal.message;
  }
  progress.hidden = true;
}

/**
 * Opens the deal in the URL's fragment, and returns whether there was a valid one.
 * The fragment is cleared, so that a reload resumes the game instead of restarting it.
 */
async function followLink() {
  const { deal, role, player, level } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!deal) return false;
  history.replaceState(null, "", location.pathname);
  showPage("table");
  return openTable({ deal, role, player, level: offeredLevel(level) });
}

handlers.review = () => review(currentTable().result.record);
handlers.newTable = async () => {
  if (!(await askForSetup())) return;
  document.activeElement.blur();
  showPage("table");
  await openTable(chosenSetup());
};

$("nav").addEventListener("click", ({ target }) => target.dataset.page && showPage(target.dataset.page));
$("#new-table").addEventListener("click", handlers.newTable);
$("#language").addEventListener("click", () => {
  switchLanguage();
  redraw();
  drawAdvice();
  redrawReview();
});
reviewForm.addEventListener("submit", (event) => {
  event.preventDefault();
  review(reviewForm.elements.record.value);
});
window.addEventListener("keydown", (event) => $("#table").hidden || onTableKey(event));
window.addEventListener("hashchange", followLink);

showPage("table");
await loadLevels();
translatePage();
const hasLink = location.hash.includes("deal=");
if (!(await followLink())) {
  if (!(await resumeTable())) await openTable(chosenSetup());
  if (hasLink) alert(t("badLink"));
}
