// Keeps this tab's table in step with the server: sends the user's actions and requests agents' moves.
import { fetchJson } from "doudizhu/shared/api.js";
import { cardName } from "doudizhu/shared/cards.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { drawTable, ownHand, promptFor } from "doudizhu/table/view.js";
import { t } from "doudizhu/shared/language.js";
import { preferences } from "doudizhu/table/setup.js";

const MILLISECONDS_PER_TURN = 700;
const NOT_FOUND = 404;
const CONFLICT = 409;

const { select, selection } = ownHand;
let table = null;
let isSending = false;
let stepTimer = null;
let pendingStep = null;

export const currentTable = () => table;

export function isUnfinished() {
  if (!table?.version) return false;
  return !table.result || Boolean(table.challenge && (table.can_deal || table.has_step));
}

/** The handlers of the table's buttons. page.js adds `review` and `newTable`. */
export const handlers = {
  bid: (bid) => sendPlayerAction("bid", { bid }),
  play: () => (selection().length ? sendPlayerAction("play", { cards: selection() }) : showNotice(t("selectFirst"), true)),
  pass: () => sendPlayerAction("play", { cards: [] }),
  undo: () => sendPlayerAction("undo"),
  deal: () => sendPlayerAction("deal"),
  hint: () => fetchJson(`tables/${table.id}/hint`, {}).then(showHint, handleRefusal),
};

export function redraw() {
  if (!table) return;
  drawTable(table, handlers, preferences);
  showNotice(promptFor(table));
}

/** Opens a new table, and returns whether the server accepted the setup. */
export async function openTable(setup) {
  try {
    const opened = await fetchJson("tables", { ...setup, replaces: table?.id });
    await lockTable(opened.id);
    sessionStorage.setItem("table", opened.id);
    select([]);
    table = null;
    show(opened);
    return true;
  } catch (refusal) {
    showNotice(refusal.message, true);
    return false;
  }
}

/** Restores this tab's table after a reload, and returns whether there was one. */
export async function resumeTable() {
  const id = sessionStorage.getItem("table");
  const snapshot = id && (await lockTable(id)) && (await fetchJson(`tables/${id}`).catch(() => null));
  if (snapshot) show(snapshot);
  return Boolean(snapshot);
}

/** A duplicated tab inherits the table's id. It fails to get this lock, and so opens its own table. */
function lockTable(id) {
  if (!navigator.locks) return true;
  return new Promise((resolve) => {
    const holdForever = () => new Promise(() => resolve(true));
    const name = `table-${id}`; // an id may start with "-", but a lock's name may not
    navigator.locks.request(name, { signal: AbortSignal.timeout(1500) }, holdForever).catch(() => resolve(false));
  });
}

function show(snapshot) {
  if (table && (snapshot.id !== table.id || snapshot.version < table.version)) return;
  if (table?.result || table?.turn === null) select([]);
  table = snapshot;
  redraw();
  clearTimeout(stepTimer);
  if (table.has_step) {
    const pause = preferences.quick ? 0 : MILLISECONDS_PER_TURN * (table.turn === null ? 2 : 1);
    stepTimer = setTimeout(() => (pendingStep = send("step")), pause);
  }
}

function send(action, details) {
  const { id, version } = table;
  return fetchJson(`tables/${id}/${action}`, { version, ...details }).then(show, (refusal) => id === table.id && handleRefusal(refusal));
}

async function sendPlayerAction(action, details) {
  if (isSending) return;
  isSending = true;
  if (action === "undo") {
    // An agent's move in flight changes the table's version, so the undo would be refused as stale.
    await pendingStep;
    clearTimeout(stepTimer);
  }
  await send(action, details);
  isSending = false;
}

function refresh() {
  return fetchJson(`tables/${table.id}`).then(show, handleRefusal);
}

function handleRefusal(refusal) {
  if (refusal.status === CONFLICT) return refresh();
  const offer = (key, onclick) => html("button", { onclick }, t(key));
  const remedy = { 0: offer("retry", refresh), [NOT_FOUND]: offer("newTable", handlers.newTable) }[refusal.status];
  showNotice([refusal.message, remedy], true);
}

function showHint({ version, bid, cards }) {
  if (version !== table.version) return;
  select(cards ?? []);
  const ranks = cards?.map(([rank]) => cardName(rank)).join(" ");
  showNotice(t("hintIs", cards ? ranks || t("pass") : bid ? t("bid", bid) : t("noBid")));
}

function showNotice(content, isProblem = false) {
  fill(document.querySelector("#notice"), content).classList.toggle("refused", isProblem);
}
