// The ways to a table: a link, an invitation, the seat from before, a review, or the dialog.
import { ask, choose, tell } from "doudizhu/shared/dialogs.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { fetchUnfinished, unfinishedList } from "doudizhu/shared/unfinished.js";
import { currentTable, fetchSeat, NOT_FOUND, sitAt, takeSeat } from "doudizhu/table/connection.js";
import { claimSeat, recentKeys, tabKey, tableIdOf, withoutOpenSeats } from "doudizhu/table/seats.js";
import { askForSetup, chosenSetup, plainSetup, preferences, savePreferences } from "doudizhu/table/setup.js";

const paragraph = (...text) => html("p", {}, t(...text));

/** `link` holds the parameters of the URL's fragment. */
export async function arrive(link) {
  const isLink = Object.keys(link).length > 0;
  const lost = await resumeTab();
  if (isLink) await follow(link);
  if (currentTable()) return;
  await resumeOrOpen();
  if (lost && !isLink) tell(paragraph("tableLost", lost.message));
}

export async function openChosenTable() {
  if (!(await askForSetup(costOfLeaving()))) return;
  document.activeElement.blur();
  await takeSeat(chosenSetup());
}

/** Resolves to false if the user would rather keep their game. */
export async function takeOver(record, turn, level) {
  await resumeTab();
  if (!(await mayLeave())) return false;
  await takeSeat({ ...plainSetup(level), record, turn });
  return true;
}

/** Resolves to the refusal if this tab had a table, and the server no longer has it. */
async function resumeTab() {
  if (currentTable() || !tabKey() || !(await claimSeat(tabKey()))) return;
  try {
    sitAt(await fetchSeat(tabKey()));
  } catch (refusal) {
    if (refusal.status !== NOT_FOUND) throw refusal;
    return refusal;
  }
}

async function freeSeat(key) {
  return key && (await claimSeat(key)) && fetchSeat(key).catch(() => null);
}

/** A new tab offers the unfinished games, or takes up the only one if it is this browser's latest. */
async function resumeOrOpen() {
  const [latestKey] = recentKeys();
  const games = await withoutOpenSeats(await fetchUnfinished());
  const isPlain = games.every(({ key }) => key === latestKey);
  const goOn = ({ key }) => html("button", { class: "primary", value: key }, t("goOn"));
  const chosen = isPlain ? latestKey : await choose(unfinishedList(games, goOn), t("newGame"));
  const seat = await freeSeat(chosen);
  if (seat?.is_unfinished) sitAt(seat);
  else await takeSeat(chosenSetup(), seat?.key);
}

/** The key of a warning, if there is anything to lose. */
function costOfLeaving() {
  const table = currentTable();
  return table?.is_unfinished && (table.is_at_stake ? "leaveAndLose" : "leaveGame");
}

function mayLeave() {
  return !costOfLeaving() || ask(paragraph(costOfLeaving()), t("leave"));
}

async function follow({ seat, join, deal, role, player, auction = "points", level }) {
  try {
    if (seat) sitAt(await fetchSeat(encodeURIComponent(seat)));
    else if (join) await acceptInvitation(join);
    else if (!deal || !role || !player) await tell(paragraph("badLink"));
    else if (await mayLeave()) await takeSeat({ ...plainSetup(level), deal, role, player, auction });
  } catch (refusal) {
    await tell(paragraph("linkRefused", refusal.message));
  }
}

/** Whoever has sat at that table before gets the same seat again. */
async function acceptInvitation(invitation) {
  const isThatTable = (key) => tableIdOf(key) === tableIdOf(invitation);
  if (currentTable() && isThatTable(currentTable().key)) return;
  if (!(await mayLeave())) return;
  const keys = recentKeys().filter(isThatTable);
  for (const key of keys) {
    const seat = await freeSeat(key);
    if (seat) return sitAt(seat);
  }
  // A forgotten tab may still hold the seat. Only where one is open can this be another person.
  const held = keys.length > 0 && (await fetchSeat(keys[0]).catch(() => null));
  if (held && held.chairs.every(({ status }) => status !== "open")) return sitAt(held);
  const name = html("input", { name: "name", maxlength: 20, autocomplete: "nickname", value: preferences.name });
  if (!(await ask([paragraph("invited"), html("label", {}, t("yourName"), name)], t("sitDown")))) return;
  preferences.name = name.value;
  savePreferences();
  await takeSeat({ invitation, name: name.value });
}
