// Questions and notes in the page's own dialog. A browser's `confirm` can be switched off unseen.
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";

const primary = (label) => html("button", { class: "primary", value: "yes" }, label);

/** Resolves to whether the user pressed the button labelled `yes`. */
export async function ask(content, yes) {
  return (await showDialog(content, primary(yes), html("button", { formnovalidate: true }, t("cancel")))) === "yes";
}

export function tell(content) {
  return showDialog(content, primary(t("ok")));
}

/** Resolves to the value of the button in `content` that the user pressed, or to nothing. */
export function choose(content, none, { isNoneDefault = false } = {}) {
  return showDialog(content, html("button", { autofocus: isNoneDefault, class: isNoneDefault && "primary" }, none));
}

function showDialog(content, ...choices) {
  const buttons = html("div", { class: "buttons" }, choices);
  const dialog = html("dialog", { class: "panel" }, html("form", { method: "dialog" }, content, buttons));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
