// Requests to the server.
import { reasonOf, t } from "doudizhu/shared/language.js";

/** A request that the server refused. The status is 0 if the server could not be reached. */
class Refusal extends Error {
  constructor(status, body) {
    super();
    Object.assign(this, { status, body });
  }

  /** In the language of the moment. */
  get message() {
    return this.body ? reasonOf(this.body) : t("offline");
  }
}

/** The secret by which the server tells whose history this browser may see. */
function playerKey() {
  localStorage.playerKey ??= crypto.getRandomValues(new BigUint64Array(2)).join("-");
  return localStorage.playerKey;
}

async function send(path, body) {
  const headers = { "Content-Type": "application/json", "Player-Key": playerKey() };
  const options = { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(`api/${path}`, options).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw refusal ? new Refusal(response.status, refusal) : new Refusal(0);
}

export async function fetchJson(path, body) {
  return (await send(path, body)).json();
}

/** Yields each object of a JSON Lines response as it arrives. */
export async function* fetchJsonLines(path, body) {
  const reader = (await send(path, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => Promise.reject(new Refusal(0)));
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
