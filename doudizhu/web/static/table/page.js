// The table page: which table it shows, and the ways to another.
import "doudizhu/table/strings.js";
import { onHandKey } from "doudizhu/shared/keys.js";
import { t } from "doudizhu/shared/language.js";
import { goTo, replaceFragment } from "doudizhu/shared/pages.js";
import { currentTable, handlers, isUnfinished, openTable, resumeTable } from "doudizhu/table/connection.js";
import { askForSetup, chosenSetup, loadLevels, offeredLevel, preferences } from "doudizhu/table/setup.js";
import { ownHand } from "doudizhu/table/view.js";

export { redraw } from "doudizhu/table/connection.js";

const $ = (selector) => document.querySelector(selector);

export async function show({ deal, role, player, level }) {
  replaceFragment("table"); // so that a reload resumes a linked deal instead of restarting it
  if (deal && (await openTable({ deal, role, player, level: offeredLevel(level) }))) return;
  if (!currentTable() && !(await resumeTable())) await openTable(chosenSetup());
  if (deal) alert(t("badLink"));
}

/** Takes over a recorded game after `turn` turns. */
export async function playFrom(record, turn) {
  if (isUnfinished() && !confirm(t("leaveGame"))) return;
  await openTable({ record, turn, role: preferences.role, level: preferences.level });
  goTo("table");
}

handlers.review = () => goTo("review", { record: currentTable().result.record });
handlers.newTable = async () => {
  goTo("table");
  if (!(await askForSetup())) return;
  document.activeElement.blur();
  await openTable(chosenSetup());
};

$("#new-table").addEventListener("click", handlers.newTable);
window.addEventListener("keydown", (event) => $("#table").hidden || onHandKey(event, ownHand, $("#actions")));
await loadLevels();
