// Requests to the server. None waits without a word or for ever, and after an outage the pages hear of its end.
import { html } from "doudizhu/shared/dom.js";
import { reasonOf, t } from "doudizhu/shared/language.js";

// The seconds after which a request is said to be `late`, and is given up at its `limit`.
const PATIENTLY = { late: 5, limit: 90 };
export const BRIEFLY = { late: 2, limit: 10 };

const PROBE_MILLISECONDS = 1500;

const reconnectListeners = [];
const lateNote = html("p");
let lateRequests = 0;
let isOffline = false;

/** A request that the server refused. The status is 0 if the server could not be reached. */
class Refusal extends Error {
  constructor(status, body) {
    super();
    Object.assign(this, { status, body });
  }

  /** In the language of the moment. */
  get message() {
    return this.body ? reasonOf(this.body) : t(isOffline ? "offline" : "serverIsBack");
  }
}

export const onReconnect = (listener) => reconnectListeners.push(listener);

/** Starts asking the server, until it answers. Returns the refusal to throw meanwhile. */
function outage() {
  if (!isOffline) probe();
  return new Refusal(0);
}

async function probe() {
  isOffline = true;
  while (isOffline) {
    await new Promise((resolve) => setTimeout(resolve, PROBE_MILLISECONDS));
    const answer = await fetch("api/owner", { signal: AbortSignal.timeout(1000 * BRIEFLY.limit) }).catch(() => null);
    isOffline = !answer?.ok;
  }
  for (const listener of reconnectListeners) listener();
}

function countLate(step) {
  lateRequests += step;
  lateNote.textContent = t("serverIsSlow");
  if (lateRequests) document.querySelector("#alerts").append(lateNote);
  else lateNote.remove();
}

/** Waits for one step of the request that `control` can abort. A caller's own `signal` ends it without an outage. */
async function waitFor(step, control, { late, limit, signal }) {
  let isLate = false;
  const abort = () => control.abort();
  const turnLate = () => {
    isLate = true;
    countLate(1);
  };
  const timers = [setTimeout(turnLate, 1000 * late), setTimeout(abort, 1000 * limit)];
  signal?.addEventListener("abort", abort);
  try {
    return await step;
  } catch {
    throw signal?.aborted ? signal.reason : outage();
  } finally {
    timers.forEach(clearTimeout);
    signal?.removeEventListener("abort", abort);
    if (isLate) countLate(-1);
  }
}

/** The secret by which the server tells whose history this browser may see. */
function playerKey() {
  localStorage.playerKey ??= crypto.getRandomValues(new BigUint64Array(2)).join("-");
  return localStorage.playerKey;
}

async function send(path, body, control, patience) {
  const headers = { "Content-Type": "application/json", "Player-Key": playerKey() };
  const options = { headers, signal: control.signal, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await waitFor(fetch(`api/${path}`, options), control, patience);
  if (!response.ok) throw new Refusal(response.status, await waitFor(response.json(), control, patience));
  return response;
}

export async function fetchJson(path, body, patience = PATIENTLY) {
  const control = new AbortController();
  return waitFor((await send(path, body, control, patience)).json(), control, patience);
}

/** Yields each object of a JSON Lines response as it arrives. */
export async function* fetchJsonLines(path, body) {
  const control = new AbortController();
  const reader = (await send(path, body, control, PATIENTLY)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => waitFor(reader.read(), control, PATIENTLY);
  let rest = "";
  try {
    for (let chunk = await read(); !chunk.done; chunk = await read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      yield* lines.map((line) => JSON.parse(line));
    }
  } finally {
    reader.cancel().catch(() => {}); // so that the server stops if the caller has left
  }
}
