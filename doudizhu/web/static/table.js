// This tab's table on the server: sending what you do, and asking the others to move.
import { ask } from "doudizhu/api.js";
import { cardName } from "doudizhu/cards.js";
import { fill, html } from "doudizhu/dom.js";
import { drawTable, promptFor } from "doudizhu/felt.js";
import { select, selection } from "doudizhu/hand.js";
import { t } from "doudizhu/language.js";
import { preferences } from "doudizhu/setup.js";

const MILLISECONDS_A_TURN = 700;
const GONE = 404;
const MOVED_ON = 409;

let table = null;
let isSending = false;
let nextStep = null;
let stepping = null;

export const currentTable = () => table;

export function isUnfinished() {
  if (!table?.version) return false;
  return !table.result || Boolean(table.challenge && (table.can_deal || table.has_step));
}

/** What the buttons and keys do. The page adds `review` and `newTable`. */
export const does = {
  bid: (bid) => change("bid", { bid }),
  play: () => (selection().length ? change("play", { cards: selection() }) : say(t("selectFirst"), true)),
  pass: () => change("play", { cards: [] }),
  undo: () => change("undo"),
  deal: () => change("deal"),
  hint: () => ask(`tables/${table.id}/hint`, {}).then(showHint, recover),
};

export function redraw() {
  if (!table) return;
  drawTable(table, does, preferences);
  say(promptFor(table));
}

/** Whether it could be opened. */
export async function openTable(setup) {
  try {
    const opened = await ask("tables", { ...setup, replaces: table?.id });
    await claim(opened.id);
    sessionStorage.setItem("table", opened.id);
    select([]);
    table = null;
    show(opened);
    return true;
  } catch (refusal) {
    say(refusal.message, true);
    return false;
  }
}

/** Whether there was a table to go back to. */
export async function resumeTable() {
  const id = sessionStorage.getItem("table");
  const kept = id && (await claim(id)) && (await ask(`tables/${id}`).catch(() => null));
  if (kept) show(kept);
  return Boolean(kept);
}

/** A duplicated tab inherits the table's id, but cannot get its lock, and so opens its own. */
function claim(id) {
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
  clearTimeout(nextStep);
  if (table.has_step) {
    const pause = preferences.quick ? 0 : MILLISECONDS_A_TURN * (table.turn === null ? 2 : 1);
    nextStep = setTimeout(() => (stepping = send("step")), pause);
  }
}

function send(action, details) {
  const { id, version } = table;
  return ask(`tables/${id}/${action}`, { version, ...details }).then(show, (refusal) => id === table.id && recover(refusal));
}

async function change(action, details) {
  if (isSending) return;
  isSending = true;
  if (action === "undo") {
    await stepping; // or the agent's move would arrive first, and the undo be refused as stale
    clearTimeout(nextStep);
  }
  await send(action, details);
  isSending = false;
}

function refresh() {
  return ask(`tables/${table.id}`).then(show, recover);
}

function recover(refusal) {
  if (refusal.status === MOVED_ON) return refresh();
  const offer = (key, onclick) => html("button", { onclick }, t(key));
  const remedy = { 0: offer("retry", refresh), [GONE]: offer("newTable", does.newTable) }[refusal.status];
  say([refusal.message, remedy], true);
}

function showHint({ version, bid, cards }) {
  if (version !== table.version) return;
  select(cards ?? []);
  const ranks = cards?.map(([rank]) => cardName(rank)).join(" ");
  say(t("hintIs", cards ? ranks || t("pass") : bid ? t("bid", bid) : t("noBid")));
}

function say(content, isProblem = false) {
  fill(document.querySelector("#notice"), content).classList.toggle("refused", isProblem);
}
