// Keeps this tab's table in step with the server: sends the user's actions, and polls for the others'.
import { BRIEFLY, fetchJson, onReconnect } from "doudizhu/shared/api.js";
import { holdSeat, onSeatTaken } from "doudizhu/table/seats.js";

const RETRY_MILLISECONDS = 2000;
const POLLING = { late: 10, limit: 15 }; // the server answers a poll within 8 seconds
export const NOT_FOUND = 404;
const CONFLICT = 409;

let table = null;
let isSending = false;
let polling = null;
let isOutOfStep = false;

/** page.js sets these. `change` also gets the snapshot before, and `displaced` the key that another tab has taken. */
export const listeners = { change: null, refusal: null, displaced: null };

export const currentTable = () => table;

export const fetchSeat = (key) => fetchJson(`seats/${encodeURIComponent(key)}`, null, BRIEFLY);

/** Throws the refusal that `takeSeat` would. */
export const checkSetup = (setup) => fetchJson("tables/check", setup, BRIEFLY);

/** Opens a table, or with an invitation joins one, and gives up the seat of `leaves`. Throws a refusal. */
export async function takeSeat(request, leaves = table?.key) {
  sitAt(await fetchJson(request.invitation ? "seats" : "tables", { ...request, leaves }));
}

export function sitAt(snapshot) {
  holdSeat(snapshot.key);
  stopPolling();
  table = null;
  accept(snapshot);
}

/** Does nothing while another action is under way. */
export async function send(action, details) {
  if (isSending) return;
  isSending = true;
  const { key, version } = table;
  try {
    accept(await fetchJson(`seats/${key}/${action}`, { version, ...details }, BRIEFLY), key);
  } catch (refusal) {
    if (key !== table?.key) return;
    if (refusal.status === CONFLICT) catchUp();
    else listeners.refusal(refusal);
  } finally {
    isSending = false;
  }
}

/** It holds up no action. Resolves to nothing if it was refused, or if the table has moved on. */
export async function fetchHint() {
  const { key, version } = table;
  const isCurrent = () => key === table?.key && version === table.version && !isSending;
  const hint = await fetchJson(`seats/${key}/hint`, {}).catch((refusal) => void (isCurrent() && listeners.refusal(refusal)));
  return isCurrent() && hint?.version === version ? hint : null;
}

/** Answers can overtake each other. But a restarted server is right, even if it lost a move. */
function accept(snapshot, askedKey) {
  if (askedKey && (askedKey !== table?.key || (snapshot.version < table.version && !isOutOfStep))) return;
  const before = table;
  const isNews = isOutOfStep || JSON.stringify(snapshot) !== JSON.stringify(before);
  [table, isOutOfStep] = [snapshot, false];
  if (isNews) listeners.change(table, before);
  poll();
}

function catchUp() {
  stopPolling();
  isOutOfStep = true;
  poll();
}

function stopPolling() {
  polling?.abort();
  polling = null;
}

/** It polls only while news can come, since a browser allows a server few connections. */
async function poll() {
  if (polling) return;
  const { signal } = (polling = new AbortController());
  const { key } = table;
  while (!signal.aborted && (table.has_step || table.room || isOutOfStep)) {
    try {
      accept(await fetchJson(`seats/${key}${isOutOfStep ? "" : `?after=${table.version}`}`, null, { ...POLLING, signal }), key);
    } catch (refusal) {
      if (signal.aborted) return;
      listeners.refusal(refusal);
      if ([0, NOT_FOUND].includes(refusal.status)) break; // the end of an outage starts it again
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
  if (!signal.aborted) polling = null;
}

onReconnect(() => table && catchUp());
onSeatTaken(() => {
  const { key } = table;
  stopPolling();
  table = null;
  listeners.displaced(key);
});
