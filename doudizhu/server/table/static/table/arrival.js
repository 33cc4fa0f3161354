// The ways to a table: a link, an invitation, the seat from before, a review, or the dialog.
import { ask, choose, tell } from "doudizhu/shared/dialogs.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { fetchUnfinished, unfinishedList, warningFor } from "doudizhu/shared/unfinished.js";
import { checkSetup, currentTable, fetchSeat, NOT_FOUND, sitAt, takeSeat } from "doudizhu/table/connection.js";
import { askForName, readInvitation } from "doudizhu/table/invitation.js";
import { isOpenElsewhere, recentKeys, tabKey } from "doudizhu/table/seats.js";
import { askForSetup, chosenSetup, hasPreferences, plainSetup, preferences, savePreferences, settings } from "doudizhu/table/setup.js";

const paragraph = (...text) => html("p", {}, t(...text));

/** `link` holds the parameters of the URL's fragment. On a first visit without one, no table is opened. */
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
  return changeTable({ ...plainSetup(level), record, turn });
}

/** Resolves to the refusal if this tab had a table, and the server no longer has it. */
async function resumeTab() {
  if (currentTable() || !tabKey() || (await isOpenElsewhere(tabKey()))) return;
  try {
    sitAt(await fetchSeat(tabKey()));
  } catch (refusal) {
    if (refusal.status !== NOT_FOUND) throw refusal;
    return refusal;
  }
}

/** A new tab offers the unfinished games, or takes up the only one if it is this browser's latest. */
async function resumeOrOpen() {
  const [latestKey] = recentKeys();
  const unfinished = await fetchUnfinished();
  if (!latestKey && !unfinished.length && !hasPreferences()) return;
  const areTaken = await Promise.all(unfinished.map(({ key }) => isOpenElsewhere(key)));
  const games = unfinished.filter((_, index) => !areTaken[index]);
  const isPlain = games.every(({ key }) => key === latestKey);
  const goOn = ({ key }) => html("button", { class: "primary", value: key }, t("goOn"));
  const chosen = isPlain ? latestKey : await choose(unfinishedList(games, goOn), t("newGame"));
  const seat = chosen && !(await isOpenElsewhere(chosen)) && (await fetchSeat(chosen).catch(() => null));
  if (seat?.is_unfinished) sitAt(seat);
  else await takeSeat(chosenSetup(), seat?.key);
}

/** The key of a warning, if there is anything to lose. A room's points are kept in the history. */
function costOfLeaving() {
  const { is_unfinished, is_at_stake, has_totals, room, challenge } = currentTable() ?? {};
  return is_unfinished ? warningFor(room, is_at_stake) : has_totals && !room && !challenge && "leaveTotals";
}

function mayLeave() {
  return !costOfLeaving() || ask(paragraph(costOfLeaving()), t("leave"));
}

/** A table that cannot be opened is refused before the user is asked to leave theirs. */
async function changeTable(setup) {
  if (costOfLeaving()) await checkSetup(setup);
  if (!(await mayLeave())) return false;
  await takeSeat(setup);
  return true;
}

/** An outage is no fault of the link's, so it is thrown. */
async function follow({ seat, join, start, deal, role, player, auction = "points", level, ...detour }) {
  try {
    if (seat) await resumeSeat(await fetchSeat(seat));
    else if (join) await acceptInvitation(join, detour);
    else if (settings.levels.includes(start)) await startAt(start);
    else if (deal && role && player) await changeTable({ ...plainSetup(level), deal, role, player, auction });
    else await tell(paragraph("badLink"));
  } catch (refusal) {
    if (refusal.status === 0) throw refusal;
    await tell(paragraph("linkRefused", refusal.message));
  }
}

/** An unfinished game stays on offer when this tab turns to another, but mere totals do not. */
async function resumeSeat(seat) {
  if (currentTable()?.is_unfinished || (await mayLeave())) sitAt(seat);
}

async function startAt(level) {
  if (!(await changeTable(plainSetup(level)))) return;
  Object.assign(preferences, { level, challenge: "0" });
  savePreferences();
}

async function acceptInvitation(code, detour) {
  const invitation = await readInvitation(code, detour);
  if (invitation.key) return returnTo(invitation.key);
  if (!(await mayLeave())) return;
  for (let name, problem; (name = await askForName(invitation, problem)); ) {
    preferences.name = name;
    try {
      await takeSeat({ invitation: code, name });
      return savePreferences();
    } catch (refusal) {
      if (refusal.body?.code !== "name_taken") throw refusal;
      problem = refusal.message;
    }
  }
}

/** To the seat that this person has at the invitation's table. Another tab keeps it, unless they say otherwise. */
async function returnTo(key) {
  if (key === currentTable()?.key) return tell(paragraph("tab here"));
  const playHere = html("button", { value: "here" }, t("tab playHere"));
  if ((await isOpenElsewhere(key)) && !(await choose([paragraph("tab taken"), html("div", {}, playHere)], t("ok"), { isNoneDefault: true }))) return;
  await resumeSeat(await fetchSeat(key));
}
