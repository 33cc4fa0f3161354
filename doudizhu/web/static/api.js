import { reasonOf, t } from "doudizhu/language.js";

/** The server's refusal, or status 0 if it could not be reached. */
class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function send(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, options).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  throw refusal ? new Refusal(response.status, reasonOf(refusal)) : new Refusal(0, t("offline"));
}

export async function ask(path, body) {
  return (await send(path, body)).json();
}

/** The objects of a response that comes one line at a time. */
export async function* askLines(path, body) {
  const reader = (await send(path, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
