// Questions and notes in the page's own dialog. A browser's `confirm` can be switched off unseen.
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";

/** Resolves to whether the user pressed the button labelled `yes`. */
export function ask(content, yes) {
  return showDialog(content, yes, html("button", {}, t("cancel")));
}

export function tell(content) {
  return showDialog(content, t("ok"));
}

function showDialog(content, yes, otherButton) {
  const buttons = html("div", { class: "buttons" }, html("button", { class: "primary", value: "yes" }, yes), otherButton);
  const dialog = html("dialog", { class: "panel" }, html("form", { method: "dialog" }, content, buttons));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
