// Keeps this tab's table in step with the server: sends the user's actions, and polls for the others'.
import { fetchJson } from "doudizhu/shared/api.js";
import { rememberSeat } from "doudizhu/table/seats.js";

const RETRY_MILLISECONDS = 2000;
export const NOT_FOUND = 404;
const CONFLICT = 409;

let table = null;
let isSending = false;
let watchedKey = null;
let isOutOfStep = false;

/** page.js sets these. `change` also gets the snapshot before. */
export const listeners = { change: null, refusal: null };

export const currentTable = () => table;

export const fetchSeat = (key) => fetchJson(`seats/${key}`);

/** Opens a table, or with an invitation joins one, and gives up the seat of `leaves`. Throws a refusal. */
export async function takeSeat(request, leaves = table?.key) {
  sitAt(await fetchJson(request.invitation ? "seats" : "tables", { ...request, leaves }));
}

export function sitAt(snapshot) {
  rememberSeat(snapshot.key);
  table = null;
  accept(snapshot);
}

/** Resolves to the server's answer, or to nothing if it was refused or another action is under way. */
export async function send(action, details) {
  if (isSending) return;
  isSending = true;
  const { key, version } = table;
  try {
    const answer = await fetchJson(`seats/${key}/${action}`, { version, ...details });
    if (answer.key) accept(answer);
    return answer;
  } catch (refusal) {
    if (key !== table.key) return;
    if (refusal.status !== CONFLICT) listeners.refusal(refusal);
    isOutOfStep ||= [0, CONFLICT].includes(refusal.status);
    watch();
  } finally {
    isSending = false;
  }
}

/** Answers can overtake each other. But a restarted server is right, even if it lost a move. */
function accept(snapshot) {
  if (table && (snapshot.key !== table.key || (snapshot.version < table.version && !isOutOfStep))) return;
  const before = table;
  const isNews = isOutOfStep || JSON.stringify(snapshot) !== JSON.stringify(before);
  [table, isOutOfStep] = [snapshot, false];
  if (isNews) listeners.change(table, before);
  watch();
}

/** It polls only while news can come, since a browser allows a server few connections. */
async function watch() {
  const { key } = table;
  if (watchedKey === key) return;
  watchedKey = key;
  while (key === table.key && (table.has_step || table.invitation || isOutOfStep)) {
    try {
      accept(await fetchJson(`seats/${key}${isOutOfStep ? "" : `?after=${table.version}`}`));
    } catch (refusal) {
      if (key !== table.key) break;
      listeners.refusal(refusal);
      if (refusal.status === NOT_FOUND) break;
      isOutOfStep ||= refusal.status === 0;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
  }
  if (watchedKey === key) watchedKey = null;
}
