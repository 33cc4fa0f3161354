// The warning for a player who keeps a room waiting. It counts down, and shows on whichever page is open.
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { send } from "doudizhu/table/connection.js";

const text = html("span");
const answer = html("button", { class: "primary", onclick: () => send("return") });
const warning = html("p", { id: "warning", role: "alert", "aria-live": "off" }, text, " ", answer);

let deadline = null;
let timer = null;

/** `seconds` are left until the others may replace the user. With null, there is nothing to warn of. */
export function warn(seconds) {
  deadline = seconds === null ? null : performance.now() + 1000 * seconds;
  drawWarning();
}

export function drawWarning() {
  clearTimeout(timer);
  if (deadline === null) return warning.remove();
  const seconds = Math.ceil((deadline - performance.now()) / 1000);
  text.textContent = seconds > 0 ? t("room warning", seconds) : t("room lastWarning");
  answer.textContent = t("room here");
  if (!warning.isConnected) document.querySelector("#alerts").append(warning);
  timer = setTimeout(drawWarning, 1000);
}
