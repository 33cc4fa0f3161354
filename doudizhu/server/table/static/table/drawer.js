// The drawer beside the table, and the buttons that open it: the moves so far, a room's scores, and the options.
import { moveTiles } from "doudizhu/shared/cards.js";
import { tell } from "doudizhu/shared/dialogs.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { levelName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { scoreSheet } from "doudizhu/shared/rooms.js";
import { invitationOf } from "doudizhu/table/invitation.js";
import { holderAt } from "doudizhu/table/people.js";
import { OPTIONS, preferences, savePreferences } from "doudizhu/table/setup.js";

const drawer = document.querySelector("#drawer");
const tools = document.querySelector("#tools");

let openTool = null;

/** `optionChanged` runs after the user has changed one. */
export function drawDrawer(table, optionChanged) {
  const contents = { moves: () => movesSoFar(table), ...(table.room && { scores: () => scores(table) }), options: () => options(table, optionChanged) };
  if (!(openTool in contents)) openTool = null;

  function toggle(tool) {
    const hadFocus = drawer.contains(document.activeElement);
    openTool = tool === openTool ? null : tool;
    keepingFocus(() => drawDrawer(table, optionChanged));
    if (hadFocus) tools.querySelector(`[data-key="${tool}"]`).focus();
  }

  const opener = (tool) => html("button", { "data-key": tool, "aria-expanded": String(tool === openTool), onclick: () => toggle(tool) }, t(`tool ${tool}`));
  fill(tools, Object.keys(contents).map(opener));
  drawer.hidden = !openTool;
  if (!openTool) return void fill(drawer);

  const before = drawer.querySelector(`.content.${openTool}`);
  const isAtEnd = !before || before.scrollTop + before.clientHeight >= before.scrollHeight - 2;
  const scrolled = before?.scrollTop ?? 0;
  const content = html("div", { class: `content ${openTool}`, "data-key": "drawerContent" }, contents[openTool]());
  const close = html("button", { "data-key": "closeDrawer", onclick: () => toggle(openTool) }, t("tool close"));
  fill(drawer, html("div", { class: "buttons" }, html("h2", {}, t(`tool ${openTool}`)), close), content);
  content.scrollTop = openTool === "moves" && isAtEnd ? content.scrollHeight : scrolled;
}

export const toggleMoves = () => tools.querySelector('[data-key="moves"]')?.click();

export const closeDrawer = () => drawer.querySelector('[data-key="closeDrawer"]')?.click();

/** A line is drawn above each lead: the first move, and any that follows two passes. */
function movesSoFar(table) {
  const events = table.game?.events ?? [];
  if (!events.length) return html("p", { class: "small" }, t("tool noMoves"));
  const isLead = (index) => events[index].move && (!events[index - 1]?.move || [1, 2].every((back) => events[index - back]?.move === "pass"));
  const item = ({ place, move, word }, index) =>
    html("li", { class: isLead(index) && "lead" }, html("span", { class: "who" }, holderAt(table, place)), move ? moveTiles(move) : t(word));
  return html("ol", { class: "moves-so-far" }, events.map(item));
}

/** With the invitation, for a friend who has lost it. */
function scores(table) {
  const invite = html("button", { "data-key": "invite", onclick: () => tell(invitationOf(table)) }, t("invite"));
  return [scoreSheet(table.room), html("p", { class: "buttons" }, invite)];
}

function options({ level }, optionChanged) {
  function option(name) {
    function onchange({ target }) {
      preferences[name] = target.checked;
      savePreferences();
      optionChanged(name);
    }
    const box = html("input", { type: "checkbox", "data-key": name, checked: preferences[name], onchange });
    return html("label", { class: "check" }, box, t(`option ${name}`));
  }
  return [OPTIONS.map(option), html("p", { class: "small" }, t("option level", levelName(level)))];
}
